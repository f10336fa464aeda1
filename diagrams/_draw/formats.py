"""One view of a graph, in one format."""

from typing import Literal

from turnchart.diagrams._draw.dot import to_dot
from turnchart.diagrams._draw.marks import Marks
from turnchart.diagrams._draw.mermaid import to_mermaid
from turnchart.diagrams._draw.svg import to_svg
from turnchart.diagrams._draw.views import WHOLE, View, scene_of
from turnchart.diagrams._graph import Graph

Format = Literal["mermaid", "dot", "svg"]
SUFFIXES: dict[Format, str] = {"mermaid": ".mmd", "dot": ".dot", "svg": ".svg"}


def draw(graph: Graph, format: Format = "mermaid", view: View = WHOLE, *, marks: Marks | None = None) -> str:
    """Raises InputError if the view names no compound state, or if SVG is asked for and there is no Graphviz."""
    scene = scene_of(graph, view, marks or Marks(), as_spec=(format, view) == ("mermaid", WHOLE))
    if format == "mermaid":
        return to_mermaid(scene)
    return to_dot(scene) if format == "dot" else to_svg(to_dot(scene))
