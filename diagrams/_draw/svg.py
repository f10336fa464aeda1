"""A scene as SVG, laid out by whichever Graphviz is at hand."""

import shutil
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import graphviz

from turnchart.diagrams._draw.dot import label_id, node_id, to_dot
from turnchart.diagrams._draw.routes import Plan
from turnchart.diagrams._draw.scene import Scene
from turnchart.engine import InputError

_SHAPES = {"svg", "g", "path", "polygon", "polyline", "ellipse", "text"}


def to_svg(scene: Scene) -> str:
    if shutil.which("dot"):
        try:
            return str(graphviz.pipe_string("dot", "svg", to_dot(scene), encoding="utf-8", quiet=True))
        except graphviz.CalledProcessError as error:
            cause = error.stderr.strip().partition("\n")[0] or f"status {error.returncode}"
            raise InputError(f"Graphviz could not lay the picture out ({cause}). Try --phases or --state.") from error
    try:
        import pygraphviz
    except ImportError:
        advice = "pip install '.[svg]' in turnchart's checkout"
        raise InputError(f"SVG needs Graphviz's `dot` program, or: {advice}") from None
    return str(pygraphviz.AGraph(string=to_dot(scene)).draw(format="svg", prog="dot").decode())


def to_shapes(scene: Scene) -> dict[str, Any]:
    """Graphviz titles each group with the id of its node, cluster or edge, and those ids are made from paths."""
    plan = Plan(scene)
    states = {node_id(path, kind): path for path in plan.boxes if path for kind in ("", "cluster")}
    routes = {label_id(route): route for route in plan.routes}

    def arrows(ends: list[str]) -> list[list[str]]:
        """A label serves several sources, but a line from one of them serves only that one."""
        if not (route := next((routes[end] for end in ends if end in routes), None)):
            return []
        own = [
            source for source in route.sources if any(node_id(source, kind) in ends for kind in ("", "any", "start"))
        ]
        return [[source or "*", route.dest] for source in own or route.sources]

    def tree(element: Element) -> dict[str, Any]:
        title = element.findtext("{*}title", "")
        attributes = {name: value for name, value in element.attrib.items() if name != "id" and "{" not in name}
        parts = {
            "text": element.text if _tag(element) == "text" else "",
            "children": [tree(child) for child in element if _tag(child) in _SHAPES],
            "state": states.get(title),
            "arrows": arrows(title.split("->")),
        }
        return {"tag": _tag(element), "attributes": attributes, **{name: part for name, part in parts.items() if part}}

    return tree(fromstring(to_svg(scene)))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
