"""Diagrams of a chart or of a plain `transitions` machine. The names listed here are the public API."""

from turnchart.diagrams._check.api import check
from turnchart.diagrams._check.report import Problem, Report
from turnchart.diagrams._draw.api import draw, draw_all, shapes
from turnchart.diagrams._holders import machines_in
from turnchart.diagrams._mermaid import Diagram
from turnchart.diagrams._scaffold.files import scaffold
from turnchart.diagrams._specs import read_diagrams

__all__ = [
    "Diagram",
    "Problem",
    "Report",
    "check",
    "draw",
    "draw_all",
    "machines_in",
    "read_diagrams",
    "scaffold",
    "shapes",
]
