"""How links are arranged so that a busy chart still fits a page.

A label is a node on its arrow, so Graphviz keeps every line clear of it. Links that differ only in their source share
one label. A link that would run a long way is cut, and its label names the far end, as on a circuit diagram.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import evolve, frozen

from turnchart.diagrams._draw.marks import Tone
from turnchart.diagrams._draw.scene import Box, Caption, Link, Scene
from turnchart.diagrams._graph import ROOT

_MOST_LINKS_UNCUT = 30


@frozen
class Route:
    sources: tuple[str, ...]
    dest: str
    captions: tuple[Caption, ...]
    tone: Tone | None
    frame: str
    """The compound that the label lies in. An end that is this very frame is drawn as a node within it."""
    course: Literal["down", "up", "loop", "in", "out"]
    """A route `in` is drawn without its sources, and a route `out` without its dest."""


class Plan:
    def __init__(self, scene: Scene) -> None:
        self.boxes = {box.path: box for box in scene.root.walk()}
        self.lineage: dict[str, tuple[str, ...]] = {ROOT: (ROOT,)}
        for box in self.boxes.values():
            self.lineage.update({child.path: (*self.lineage[box.path], child.path) for child in box.children})
        has_outside = any(box.role == "outside" for box in scene.root.children)
        self.is_in_panels = len(scene.links) > _MOST_LINKS_UNCUT and not has_outside
        self._onward = self._between_siblings(scene.links)
        self.place = {path: number for number, path in enumerate(self._downwards(scene.root))}
        """Each box's turn, from the top of the page."""
        self.routes = list(self._routes(scene.links))

    def panel(self, path: str) -> str:
        """The top-level compound that holds `path`. The other top-level states share the panel ROOT."""
        top = self.lineage[path][:2][-1]
        return top if self.boxes[top].children else ROOT

    def _between_siblings(self, links: Sequence[Link]) -> dict[str, list[str]]:
        onward: dict[str, list[str]] = defaultdict(list)
        for link in links:
            for source, dest in zip(self.lineage[link.source], self.lineage[link.dest], strict=False):
                if source != dest:
                    onward[source].append(dest)
                    break
        return onward

    def _downwards(self, box: Box) -> Iterator[str]:
        """States are mostly declared in the order of the story, so that order stands unless another is far tidier."""
        yield box.path
        starts = (self.lineage[start][len(self.lineage[box.path])] for start in box.starts)
        declared = list(dict.fromkeys((*starts, *(child.path for child in box.children))))
        walked = self._depth_first(declared)
        for path in walked if self._count_upward(walked) * 3 < self._count_upward(declared) * 2 else declared:
            yield from self._downwards(self.boxes[path])

    def _depth_first(self, paths: list[str]) -> list[str]:
        """In reverse postorder only a link that closes a loop points up."""
        order: list[str] = []
        seen = set()
        for first in paths:
            finished, stack = [], [(first, False)]
            while stack:
                path, is_finished = stack.pop()
                if is_finished:
                    finished.append(path)
                elif path not in seen:
                    seen.add(path)
                    stack += [(path, True), *((dest, False) for dest in reversed(self._onward[path]))]
            order += reversed(finished)
        return order

    def _count_upward(self, order: list[str]) -> int:
        place = {path: number for number, path in enumerate(order)}
        return sum(place[dest] < place[source] for source in order for dest in set(self._onward[source]))

    def _routes(self, links: Sequence[Link]) -> Iterator[Route]:
        shared: dict[Route, list[str]] = defaultdict(list)
        for route in map(self._route, links):
            shared[evolve(route, sources=())] += route.sources
        for route, sources in shared.items():
            # Two ways out are clearer beside their own states than at the end of two long lines.
            if route.course == "out" and len(sources) == 2:
                yield from (evolve(route, sources=(source,)) for source in sources)
            else:
                yield evolve(route, sources=tuple(sources))

    def _route(self, link: Link) -> Route:
        source, dest = link.source, link.dest
        route = Route((source,), dest, link.captions, link.tone, self._around(source, dest), "down")
        if self.boxes[source].role == "outside":
            return evolve(route, frame=self._beside(dest), course="in")
        if self.boxes[dest].role == "outside" or (self.is_in_panels and self.panel(source) != self.panel(dest)):
            return evolve(route, frame=self._beside(source), course="out")
        if source in self.lineage[dest][:-1]:
            return evolve(route, frame=source)
        if dest in self.lineage[source][:-1]:
            return evolve(route, frame=dest, course="up")
        if source == dest:
            return evolve(route, course="loop")
        return evolve(route, course="up") if self.place[source] > self.place[dest] else route

    def _beside(self, path: str) -> str:
        """Where a cut route's label goes. Outside an outermost frame it would only widen the page."""
        return path if path == self.panel(path) else self._around(path)

    def _around(self, *paths: str) -> str:
        levels: Iterator[tuple[str, ...]] = zip(*(self.lineage[path][:-1] or (ROOT,) for path in paths), strict=False)
        return [level[0] for level in levels if len(set(level)) == 1][-1]
