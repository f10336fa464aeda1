"""Pictures of a chart, laid out once, in which each shape names the states and arrows that highlight it."""

from functools import lru_cache
from typing import Any

from turnchart.diagrams import shapes
from turnchart.engine import Chart, InputError

_MOST_STATES_IN_ONE_PICTURE = 12


def hop(source: str, dest: str, *, phases: bool = False) -> str:
    """The name of an arrow, in a step and in a shape."""
    return f"{source} {'=>' if phases else '->'} {dest}"


@lru_cache(maxsize=32)
def pictures(chart: Chart) -> dict[str, Any]:
    """A large chart also has a picture of its phases, and one of each top-level compound."""
    _, *nodes = chart.hierarchy.nodes.values()
    compounds = [node.path for node in nodes if node.children and len(node.lineage) == 1]
    views = [("whole chart", False, "")]
    if compounds and len(nodes) > _MOST_STATES_IN_ONE_PICTURE:
        views = [("phases", True, ""), *((path, False, path) for path in compounds), *views]
    try:
        return {"views": [_picture(chart, *view) for view in views]}
    except InputError as error:
        return {"views": [], "error": str(error)}


def _picture(chart: Chart, name: str, phases: bool, state: str) -> dict[str, Any]:
    waiting = [svg := shapes(chart, phases=phases, state=state)]
    for shape in waiting:
        waiting += shape.get("children", ())
        if arrows := shape.pop("arrows", ()):
            shape["hops"] = [hop(source.replace("*", ""), dest, phases=phases) for source, dest in arrows]
    return {"name": name, "phases": phases, "within": state, "svg": svg}
