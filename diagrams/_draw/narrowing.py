"""A smaller scene: nested states collapsed below a depth, or only the states near one."""

from collections.abc import Container, Iterable

from attrs import evolve

from turnchart.diagrams._draw.scene import Box, Link, Scene, count_of, merged
from turnchart.diagrams._graph import ROOT, Graph


def to_depth(scene: Scene, graph: Graph, depth: int, top: str = ROOT) -> Scene:
    """Only `depth` levels below `top`."""
    most = depth + len(graph.lineage(top))
    hidden = {box.path for box in scene.root.walk() if len(graph.lineage(box.path)) > most and box.role != "outside"}
    shown = {box.path for box in scene.root.walk()} - hidden
    drawn_as = {path: graph.lineage(path)[most - 1] for path in hidden}
    links = []
    for link in scene.links:
        source, dest = (drawn_as.get(end, end) for end in (link.source, link.dest))
        if source != dest or hidden.isdisjoint((link.source, link.dest)):
            links.append(evolve(link, source=source, dest=dest))
    return Scene(_pruned(scene.root, shown, drawn_as), merged(links))


def around(scene: Scene, graph: Graph, path: str, steps: int) -> Scene:
    """The arrows on any way of up to `steps` that leads to `path` or from it, and their states."""
    centre = {path, *graph.descendants(path)}
    links: set[Link] = set()
    ahead, behind = set(centre), set(centre)
    for _ in range(min(steps, len(graph.states))):
        # An arrow from a compound leaves its children too, and an arrow to one enters its initial states.
        leaving = {ROOT, *(outer for each in ahead for outer in graph.lineage(each))}
        onward = [link for link in scene.links if link.source in leaving]
        back = [link for link in scene.links if not behind.isdisjoint((link.dest, *graph.leaves_entered(link.dest)))]
        links.update(onward, back)
        ahead.update(end for link in onward for end in (link.dest, *graph.leaves_entered(link.dest)))
        behind.update(link.source for link in back)
    ends = {*centre, *(end for link in links for end in (link.source, link.dest))}
    root = _pruned(scene.root, {outer for end in ends for outer in graph.lineage(end)}, {}, focus=path)
    return Scene(evolve(root, title=f"{root.title}: around {path}"), tuple(filter(links.__contains__, scene.links)))


def _pruned(box: Box, shown: Container[str], drawn_as: dict[str, str], focus: str | None = None) -> Box:
    children = tuple(_pruned(child, shown, drawn_as, focus) for child in box.children if child.path in shown)
    starts: Iterable[str] = (drawn_as.get(start, start) for start in box.starts) if children else ()
    leaves = sum(not inner.children for inner in box.walk())
    return evolve(
        box,
        children=children,
        starts=tuple(dict.fromkeys(start for start in starts if start in shown)),
        facts=(*box.facts, count_of(leaves)) if box.children and not children else box.facts,
        role="focus" if box.path == focus else box.role,
    )
