"""Diagrams of a chart or of a plain `transitions` machine. The names listed here are the public API."""

from turnchart.diagrams._check.api import check
from turnchart.diagrams._check.report import Problem, Report
from turnchart.diagrams._draw.api import draw, draw_all, shapes
from turnchart.diagrams._mermaid import Diagram, read_diagrams
from turnchart.diagrams._scaffold.files import scaffold

__all__ = ["Diagram", "Problem", "Report", "check", "draw", "draw_all", "read_diagrams", "scaffold", "shapes"]
