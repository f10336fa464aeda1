"""Pictures of a chart, laid out once, in which each shape says what lights it."""

from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from turnchart.diagrams._draw import PHASES, WHOLE, Marks, View, draw
from turnchart.diagrams._draw.routes import Plan
from turnchart.diagrams._draw.views import scene_of
from turnchart.diagrams._graph import Graph
from turnchart.diagrams._mermaid import safe_id
from turnchart.diagrams._sources import graph_of
from turnchart.engine import Chart, InputError

_MOST_STATES_AT_A_GLANCE = 12
_SHAPES = {"svg", "g", "path", "polygon", "polyline", "ellipse", "text"}


def hop(source: str, dest: str, *, phases: bool = False) -> str:
    """The name of an arrow, as a step lists it and a shape waits for it."""
    return f"{source} {'=>' if phases else '->'} {dest}"


@lru_cache(maxsize=32)
def pictures(chart: Chart) -> dict[str, Any]:
    """A large chart also has a picture of its phases, and one of each top-level compound."""
    graph = graph_of(chart)
    compounds = [path for path in graph.children() if graph.states[path].children]
    views = {"whole chart": WHOLE}
    if compounds and len(graph.states) > _MOST_STATES_AT_A_GLANCE:
        views = {"phases": PHASES, **{path: View(state=path) for path in compounds}, **views}
    try:
        return {"views": [_picture(graph, name, view) for name, view in views.items()]}
    except InputError as error:
        return {"views": [], "error": str(error)}


def _picture(graph: Graph, name: str, view: View) -> dict[str, Any]:
    shapes = _Shapes(graph, view)
    svg = shapes.tree(fromstring(draw(graph, "svg", view)))
    return {"name": name, "phases": view.phases, "within": view.state, "svg": svg}


class _Shapes:
    """Graphviz titles each group with the id of its node, cluster or edge, and those ids are made from paths."""

    def __init__(self, graph: Graph, view: View) -> None:
        plan = Plan(scene_of(graph, view, Marks()))
        self._states = {f"{kind}{_id(path)}": path for path in plan.boxes if path for kind in ("", "cluster ")}
        self._labels: dict[str, dict[str, str]] = {}
        for route in plan.routes:
            hops = {_id(source): hop(source, route.dest, phases=view.phases) for source in route.sources}
            self._labels[f"from {_id(route.sources[0])} to {_id(route.dest)}"] = hops

    def tree(self, element: Element) -> dict[str, Any]:
        """As JSON, from which a page builds the picture without parsing any markup."""
        title = element.findtext("{*}title", "")
        attributes = {name: value for name, value in element.attrib.items() if name != "id" and "{" not in name}
        parts = {
            "text": (element.text or "") if _tag(element) == "text" else "",
            "children": [self.tree(child) for child in element if _tag(child) in _SHAPES],
            "state": self._states.get(title),
            "hops": self._hops(title.split("->")),
        }
        return {"tag": _tag(element), "attributes": attributes, **{name: part for name, part in parts.items() if part}}

    def _hops(self, ends: list[str]) -> list[str]:
        """A label serves several sources, but a line from one of them serves only that one."""
        hops = next((self._labels[end] for end in ends if end in self._labels), {})
        named = (end.removeprefix("any ").removeprefix("start ") for end in ends)
        return [hops[name] for name in named if name in hops] or list(hops.values())


def _id(path: str) -> str:
    return safe_id(path) if path else "*"


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
