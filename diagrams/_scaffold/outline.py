"""The tree of states, and the edges, that a spec's diagrams draw between them."""

import re
from collections.abc import Sequence
from itertools import takewhile

from attrs import evolve

from turnchart.diagrams._check.names import fold, spellings
from turnchart.diagrams._graph import ROOT, Arrow, Graph, GraphState
from turnchart.diagrams._mermaid import TERMINAL, Diagram, Edge, Node, safe_id
from turnchart.diagrams._mermaid.model import Block
from turnchart.engine import InputError

_TRIGGER = re.compile(r"\w++(?: *+\[[^\]]*+\])?")
_PATH = re.compile(r"/\w++|/?[^\W\d]\w*+(?:\.\w++)++")
_ESCAPE = re.compile(r"_x([0-9A-F]{2,5})_")


def outline(name: str, diagrams: Sequence[Diagram], prose: Sequence[str]) -> tuple[Graph, set[str]]:
    """The graph, whose triggers are still labels, and its choices. `prose` is the text above each diagram."""
    tree = _Tree()
    for diagram, introduction in zip(diagrams, prose, strict=True):
        _refuse_concurrency(diagram)
        _Placer(tree, diagram, _anchor(tree, diagram, introduction)).add()
    if not tree.states:
        raise InputError(f"{diagrams[0].file}:{diagrams[0].line}: the diagram has no states.")
    return tree.graph(name), tree.choices


class _Tree:
    def __init__(self) -> None:
        self.states: dict[str, GraphState] = {}
        self.children: dict[str, list[str]] = {ROOT: []}
        self.initials: dict[str, str] = {}
        self.choices: set[str] = set()
        self.arrows: dict[Arrow, None] = {}

    def ensure(self, parent: str, name: str) -> str:
        path = f"{parent}.{name}" if parent else name
        if path not in self.states:
            self.states[path] = GraphState(path, name, parent)
            self.children[parent].append(path)
            self.children[path] = []
        return path

    def outwards(self, scope: str, name: str) -> str | None:
        while scope and f"{scope}.{name}" not in self.states:
            scope = self.states[scope].parent
        path = f"{scope}.{name}" if scope else name
        return path if path in self.states else None

    def graph(self, name: str) -> Graph:
        states = {
            path: evolve(state, children=tuple(self.children[path]), initial=self._initial(path))
            for path, state in self.states.items()
        }
        return Graph(name, self._initial(ROOT) or ROOT, states, tuple(self.arrows))

    def _initial(self, path: str) -> str | None:
        return self.initials.get(path) or next(iter(self.children[path]), None)


class _Placer:
    """One diagram, on its way into the tree."""

    def __init__(self, tree: _Tree, diagram: Diagram, anchor: str) -> None:
        self.tree, self.diagram, self.anchor = tree, diagram, anchor
        self.earlier = set(tree.states)
        self.paths: dict[str, str] = {}
        self.homes = _homes(diagram)
        self.firsts = {edge.target for edge in diagram.edges if edge.source == TERMINAL}

    def add(self) -> None:
        wildcards = _wildcards(self.diagram)
        for id in self.diagram.states:
            if id not in wildcards:
                self._place(id, ())
        for edge in self.diagram.edges:
            source = self._block(edge) if edge.source in wildcards else self.paths.get(edge.source)
            if source is None and edge.target != TERMINAL:
                self._start(edge)
            elif source and edge.target == TERMINAL:
                self.tree.states[source] = evolve(self.tree.states[source], final=True)
            elif source is not None and edge.target != TERMINAL:
                for label in _alternatives(edge.label):
                    self.tree.arrows[Arrow(source, self.paths[edge.target], label)] = None

    def _block(self, edge: Edge) -> str:
        return self.paths[edge.block[-1]] if edge.block else self.anchor

    def _place(self, id: str, within: tuple[str, ...]) -> str:
        if id not in self.paths:
            # Blocks that start each other make a loop of parents, which is broken here.
            around = [home for home in self.homes[id] if home not in (*within, id)]
            parent = self._place(around[-1], (*within, id)) if around else self.anchor
            self.paths[id] = self._path(id, parent)
            if self.diagram.states[id].kind == "choice":
                self.tree.choices.add(self.paths[id])
        return self.paths[id]

    def _path(self, id: str, parent: str) -> str:
        node = self.diagram.states[id]
        name = _written_name(node)
        if "/" in name or "*" in name or "" in name.split("."):
            raise InputError(f"{self.diagram.file}:{node.line}: {name!r} cannot name a state. Drop its '/', '*' or '.'")
        if "." in name:
            path = ROOT
            for part in name.split("."):
                path = self.tree.ensure(path, part)
            return path
        known = self.tree.outwards(parent, name)
        if known in self.earlier and not (id in self.firsts and self.tree.states[known].parent != parent):
            return known
        return self.tree.ensure(parent, name)

    def _start(self, edge: Edge) -> None:
        block, path = self._block(edge), self.paths[edge.target]
        where = f"{self.diagram.file}:{edge.line}"
        if block and not path.startswith(f"{block}."):
            raise InputError(f"{where}: {edge.target} starts two blocks. Give each block a state of its own.")
        while path != block:
            parent = self.tree.states[path].parent
            if (first := self.tree.initials.setdefault(parent, path)) != path:
                raise InputError(f"{where}: both {first} and {path} are starts, and a chart has one. Remove an arrow.")
            path = parent


def _homes(diagram: Diagram) -> dict[str, Block]:
    """The block that each state belongs to.

    That is the block that it starts or is declared in, or else the innermost around all that name it. An arrow drawn
    outside every block may reach into one, unless such arrows lead both to the state and from it.
    """
    named_in: dict[str, list[Block]] = {id: [] for id in diagram.states}
    settled = {edge.target: edge.block for edge in reversed(diagram.edges) if edge.source == TERMINAL and edge.block}
    for mention in diagram.mentions:
        named_in[mention.id] += [mention.block] if mention.block else []
        for depth, compound in enumerate(mention.block):
            settled.setdefault(compound, mention.block[:depth])
    outermost = [edge for edge in diagram.edges if not edge.block]
    passed_through = {edge.source for edge in outermost} & {edge.target for edge in outermost}
    starts = {edge.target for edge in outermost if edge.source == TERMINAL}
    return {
        id: settled.get(id, () if id in passed_through or id in starts else _shared(blocks))
        for id, blocks in named_in.items()
    }


def _shared(blocks: list[Block]) -> Block:
    return tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, zip(*blocks, strict=False)))


def _wildcards(diagram: Diagram) -> set[str]:
    """The ids that stand for every state."""
    entered = {edge.target for edge in diagram.edges}
    unentered = (node for id, node in diagram.states.items() if id not in entered and not node.is_compound)
    return {node.id for node in unentered if {"*", "any", "anystate", "allstates"} & set(map(fold, spellings(node)))}


def _alternatives(label: str) -> list[str]:
    """A label that lists triggers stands for one edge each."""
    items = [item.strip() for item in re.split(r"(?:\n|\\n|[,|])(?![^\[]{0,200}\])", label)]
    return items if all(_TRIGGER.fullmatch(item) for item in items) else [label]


def _written_name(node: Node) -> str:
    """The id, with what `safe_id` spelt out put back. An alias such as `a.b` or `/a` is an exact path, so it wins."""
    for alias in spellings(node)[1:2]:
        if _PATH.fullmatch(alias):
            return alias.removeprefix("/")
    name = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), node.id)
    return name if safe_id(name) == node.id else node.id


def _anchor(tree: _Tree, diagram: Diagram, introduction: str) -> str:
    """A later diagram with a start of its own details one state: the one that its introduction names last."""
    starts = [edge.target for edge in diagram.edges if edge.source == TERMINAL and not edge.block]
    if not starts or tree.initials.get(ROOT, starts[0]) == starts[0]:
        return ROOT
    by_name = {state.name: path for path, state in tree.states.items() if state.name not in diagram.states}
    for word in reversed(re.findall(r"\w+", introduction)):
        if word in by_name:
            return by_name[word]
    raise InputError(
        f"{diagram.file}:{diagram.line}: this diagram has its own start, and nothing says which state it details. "
        "Wrap it in `state NAME { }`, or move it to a spec of its own."
    )


def _refuse_concurrency(diagram: Diagram) -> None:
    for node in diagram.states.values():
        if node.has_regions or node.kind in ("fork", "join"):
            what = "has parallel regions" if node.has_regions else f"is a {node.kind}"
            raise InputError(
                f"{diagram.file}:{node.line}: {node.id} {what}, and a conversation is in one state at a time. "
                "Draw the branches one after another."
            )
