"""A scene as DOT. A state's node has the same id as in Mermaid, and every other node has a space in its id."""

from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from itertools import pairwise

from graphviz import Digraph

from turnchart.diagrams._draw import labels
from turnchart.diagrams._draw.labels import FAINT, INK, label
from turnchart.diagrams._draw.marks import PAINTS, Tone
from turnchart.diagrams._draw.routes import Plan, Route
from turnchart.diagrams._draw.scene import Box, Scene
from turnchart.diagrams._graph import ROOT
from turnchart.diagrams._mermaid import safe_id

_FONT = "Helvetica,Arial,sans-serif"
_LINE = "#8793a1"
_GRAPH = {"fontname": _FONT, "compound": "true", "newrank": "true", "nodesep": "0.14", "ranksep": "0.26", "pad": "0.2"}
_NODE = {
    "fontname": _FONT,
    "shape": "box",
    "style": "rounded,filled",
    "margin": "0.14,0.07",
    "height": "0",
    "width": "0",
}
_EDGE = {"color": _LINE, "arrowsize": "0.7"}
_DASHED = {"margin": "0.08,0.05", "fillcolor": "white", "color": _LINE, "style": "rounded,filled,dashed"}
_TAG = {"fillcolor": "white", "color": "#dde2e8", "margin": "0.06,0.04"}
_DOT = {"shape": "circle", "width": "0.14", "fillcolor": INK, "color": INK}
_LOOKS = {
    "waits": {"fillcolor": "#dcefe8", "color": "#2f7d67"},
    "works": {"fillcolor": "#ffefc7", "color": "#b9820f"},
    "passes": {"fillcolor": "#e6e9ee", "color": "#7b8794"},
    "focus": {"fillcolor": "#b5e0d0", "color": INK, "penwidth": "2.5"},
}
_FRAME_FILLS = ("#eef1f6", "#f8f9fb")


def to_dot(scene: Scene) -> str:
    return _Drawing(scene).source()


def node_id(path: str, kind: str = "") -> str:
    return f"{kind} {safe_id(path) if path else '*'}".lstrip()


def label_id(route: Route) -> str:
    return " ".join(filter(None, (node_id(route.sources[0], "from"), node_id(route.dest, "to"), route.tone)))


def _painted(tone: Tone | None) -> dict[str, str]:
    return {"color": PAINTS[tone].ink, "fillcolor": PAINTS[tone].fill, "penwidth": "2"} if tone else {}


class _Drawing:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.plan = scene, Plan(scene)
        self.dot = Digraph(graph_attr=_GRAPH, node_attr=_NODE, edge_attr=_EDGE)
        self.framed: dict[str, list[Route]] = defaultdict(list)
        for route in self.plan.routes:
            self.framed[route.frame].append(route)
        self.panels: dict[str, list[str]] = defaultdict(list)
        self.above: dict[str, dict[str, int]] = defaultdict(dict)
        """The tails of the edges into each node, with the least number of rows that each spans."""
        self.ways_out: Counter[str] = Counter()

    def source(self) -> str:
        root = self.scene.root
        self._fill(self.dot, root)
        for box in root.walk():
            for start in box.starts:
                self._edge(node_id(box.path, "start"), self._top(start), head_frame=start, weight="4")
        for route in self.plan.routes:
            self._route(route)
        if self.plan.is_in_panels:
            self._stack_panels()
        tones = {box.tone for box in root.walk()} | {link.tone for link in self.scene.links}
        self.dot.attr(label=label(labels.heading(root, tones)), labelloc="t")
        return str(self.dot.source)

    def _fill(self, dot: Digraph, box: Box) -> None:
        if box.starts or box.path:
            self._node(
                dot,
                box.path or box.starts[0],
                node_id(box.path, "start"),
                "",
                _DOT if box.starts else {"style": "invis"},
            )
        for child in sorted(box.children, key=lambda child: self.plan.place[child.path]):
            if child.children:
                self._frame(dot, child)
            elif child.role != "outside":
                look = {**_LOOKS[child.role], **_painted(child.tone), **({"peripheries": "2"} if child.final else {})}
                self._node(dot, child.path, safe_id(child.path), label(labels.state(child)), look)
        if any(box.path in route.sources for route in self.framed[box.path]):
            text = f"anywhere in {box.title}" if box.path else "any state"
            self._node(dot, box.path, node_id(box.path, "any"), label(labels.rows(text, FAINT, 12, 16)), _DASHED)
        for route in self.framed[box.path]:
            look = {**(_DASHED if route.course in ("in", "out") else _TAG), **_painted(route.tone)}
            self._node(dot, box.path, label_id(route), label(labels.route(route)), look)

    def _frame(self, dot: Digraph, box: Box) -> None:
        fill = _FRAME_FILLS[len(self.plan.lineage[box.path]) % 2 - 1]
        look = {"style": "rounded,filled", "fillcolor": fill, "color": "#b8c2cc", "penwidth": "1", **_painted(box.tone)}
        with dot.subgraph(name=node_id(box.path, "cluster")) as inner:
            inner.attr(label=label(labels.state(box), "left"), labeljust="l", **look)
            self._fill(inner, box)

    def _node(self, dot: Digraph, beside: str, id: str, text: str, look: dict[str, str]) -> None:
        dot.node(id, text, **look)
        self.panels[self.plan.panel(beside)].append(id)

    def _top(self, path: str) -> str:
        return node_id(path, "start") if self.plan.boxes[path].children else safe_id(path)

    def _bottom(self, path: str) -> str:
        return safe_id(max(self.plan.boxes[path].walk(), key=lambda box: self.plan.place[box.path]).path)

    def _route(self, route: Route) -> None:
        """Every edge is written downwards, so that a label lies between its ends whichever way its arrow points."""
        id = label_id(route)
        look = {"color": PAINTS[route.tone].ink, "penwidth": "2"} if route.tone else {}
        if route.captions and all(caption.is_signal for caption in route.captions):
            look["style"] = "dashed"
        line = {**look, "dir": "none"}
        for source in route.sources if route.course != "in" else ():
            if route.course == "out":
                # Many ways out of one state take several rows, to keep the page narrow.
                line = {**look, "minlen": str(1 + self.ways_out[source] // 2)}
                self.ways_out[source] += 1
            if source == route.frame:
                self._edge(node_id(source, "any"), id, **line)
            elif route.course == "up":
                self._edge(id, self._top(source), head_frame=source, **line)
            else:
                self._edge(self._bottom(source), id, tail_frame=source, **line)
        if route.dest == route.frame and route.course == "in":
            self._edge(id, self._top(route.dest), **look)
        elif route.dest == route.frame:
            self._edge(self._top(route.dest), id, dir="back", **look)
        elif route.course in ("up", "loop"):
            self._edge(self._bottom(route.dest), id, tail_frame=route.dest, dir="back", **look)
        elif route.course != "out":
            self._edge(id, self._top(route.dest), head_frame=route.dest, **look)

    def _edge(self, tail: str, head: str, *, tail_frame: str = ROOT, head_frame: str = ROOT, **look: str) -> None:
        """An end that stands for a compound stops at its frame."""
        for key, path in (("ltail", tail_frame), ("lhead", head_frame)):
            if path and self.plan.boxes[path].children:
                look |= {key: node_id(path, "cluster"), "minlen": "2"}
        self.dot.edge(tail, head, **look)
        self.above[head][tail] = int(look.get("minlen", 1))

    def _stack_panels(self) -> None:
        """Unseen edges hang each panel from the lowest node of the one before."""
        depth: dict[str, int] = defaultdict(int)
        for id in TopologicalSorter(self.above).static_order():
            depth[id] = max((depth[tail] + rows for tail, rows in self.above.get(id, {}).items()), default=0)
        for upper, lower in pairwise(self.panels.values()):
            lowest = max(upper, key=depth.__getitem__)
            for id in lower:
                if not depth[id]:
                    self.dot.edge(lowest, id, style="invis", minlen="2", weight="1" if id == lower[0] else "0")
