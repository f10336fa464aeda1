from turnchart.diagrams._draw import formats
from turnchart.diagrams._draw.views import View
from turnchart.diagrams._sources import graph_of


def draw(machine: object, format: formats.Format = "mermaid", *, phases: bool = False, state: str = "") -> str:
    """A chart or `transitions` machine as "mermaid", "dot" or "svg": all of it, its phases, or one compound state."""
    return formats.draw(graph_of(machine), format, View(phases, state))
