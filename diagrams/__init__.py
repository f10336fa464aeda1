"""Diagrams of a chart or of a plain `transitions` machine. The names listed here are the public API.

assert not check(chart, "docs/design.md").problems
"""

from turnchart.diagrams._check.api import check
from turnchart.diagrams._check.report import Problem, Report
from turnchart.diagrams._draw.api import draw

__all__ = ["Problem", "Report", "check", "draw"]
