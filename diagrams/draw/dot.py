"""A scene as DOT."""

from graphviz import Digraph

from turnchart.diagrams.draw import labels
from turnchart.diagrams.draw.labels import FAINT, INK, label
from turnchart.diagrams.draw.marks import PAINTS
from turnchart.diagrams.draw.scene import Box, Link, Scene
from turnchart.diagrams.graph import ROOT
from turnchart.diagrams.mermaid import safe_id

_FONT = "Helvetica,Arial,sans-serif"
_LINE = "#7b8794"
_LOOKS = {
    "waits": {"fillcolor": "#e8f3ef", "color": "#3d8570"},
    "works": {"fillcolor": "#fff3d6", "color": "#c08a1e"},
    "passes": {"fillcolor": "#ffffff", "color": "#9aa5b1"},
    "outside": {"fillcolor": "#ffffff", "color": "#9aa5b1", "style": "rounded,filled,dashed"},
}
_FRAME_FILLS = ("#f8f9fb", "#eff2f6")


def to_dot(scene: Scene) -> str:
    return _Drawing(scene).source()


class _Drawing:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.boxes = {box.path: box for box in scene.root.walk()}
        self.sources = {link.source for link in scene.links}

    def source(self) -> str:
        dot = Digraph(
            graph_attr={
                "fontname": _FONT,
                "compound": "true",
                "newrank": "true",
                "nodesep": "0.25",
                "ranksep": "0.3",
                "pad": "0.2",
            },
            node_attr={
                "fontname": _FONT,
                "shape": "box",
                "style": "rounded,filled",
                "margin": "0.12,0.06",
                "height": "0.4",
            },
            edge_attr={"fontname": _FONT, "color": _LINE, "arrowsize": "0.7"},
        )
        self._fill(dot, self.scene.root, 0)
        for link in self.scene.links:
            self._link(dot, link)
        dot.attr(label=label(labels.title(self.scene.root.title, size=18)), labelloc="t")
        return str(dot.source)

    def _fill(self, dot, box, depth):
        if box.starts:
            dot.node(
                f"start {safe_id(box.path)}", "", shape="circle", width="0.14", height="0.14", fillcolor=INK, color=INK
            )
        for child in box.children:
            if child.children:
                with dot.subgraph(name=f"cluster {safe_id(child.path)}") as inner:
                    inner.attr(
                        label=label(
                            [*labels.title(child.title, size=15), *(r for f in child.facts for r in labels.rows(f))]
                        ),
                        labeljust="l",
                        style="rounded,filled",
                        fillcolor=_FRAME_FILLS[depth % 2],
                        color="#b8c2cc",
                    )
                    self._fill(inner, child, depth + 1)
            else:
                rows = [
                    *labels.title(child.title),
                    *(r for f in child.facts for r in labels.rows(f)),
                    *labels.captions(child.stays, FAINT, "↻ "),
                ]
                dot.node(safe_id(child.path), label(rows), **_LOOKS[child.role])
        if box.stays or box.path in self.sources:
            dot.node(
                f"any {safe_id(box.path)}",
                label([*labels.rows("any state"), *labels.captions(box.stays, FAINT, "↻ ")]),
                **_LOOKS["outside"],
            )
        for start in box.starts:
            self._edge(dot, f"start {safe_id(box.path)}", start)

    def _edge(self, dot, tail, dest, **attrs):
        box = self.boxes[dest]
        dot.edge(tail, f"start {safe_id(dest)}" if box.children else safe_id(dest), **attrs)

    def _link(self, dot, link):
        tail = f"any {safe_id(link.source)}" if self.boxes[link.source].children else safe_id(link.source)
        self._edge(dot, tail, link.dest, label=label(labels.captions(link.captions)))
