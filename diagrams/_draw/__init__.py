"""Pictures of a graph, as Mermaid, DOT or SVG. The same graph always gives the same text."""

from turnchart.diagrams._draw.formats import SUFFIXES, Format, draw
from turnchart.diagrams._draw.marks import Marks, Tone
from turnchart.diagrams._draw.views import PHASES, WHOLE, View

__all__ = ["PHASES", "SUFFIXES", "WHOLE", "Format", "Marks", "Tone", "View", "draw"]
