"""Diagrams of a chart or of a plain `transitions` machine. The names listed here are the public API.

assert not check(chart, "docs/design.md").problems
"""

from turnchart.diagrams.check.api import check
from turnchart.diagrams.check.report import Problem, Report

__all__ = ["Problem", "Report", "check"]
