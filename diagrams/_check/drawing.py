"""One diagram in the machine's terms: each name as a path, and each arrow as a claim."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from attrs import frozen

from turnchart.diagrams._check.groups import without_groups
from turnchart.diagrams._check.labels import Label, Vocabulary
from turnchart.diagrams._check.names import Index, Names, spellings
from turnchart.diagrams._check.report import Placement, Problem, listed
from turnchart.diagrams._graph import Arrow
from turnchart.diagrams._mermaid import TERMINAL, Diagram, Edge
from turnchart.diagrams._mermaid.model import Block
from turnchart.engine import InputError


class Link(NamedTuple):
    source: str
    target: str
    label: Label
    line: int


class End(NamedTuple):
    """An arrow between `[*]` and a state, in the block `scope`."""

    state: str
    scope: str
    label: Label
    line: int


@frozen
class Spec:
    diagram: Diagram
    is_exact: bool = False


class Drawing:
    """Raises InputError if the diagram cannot be placed in the machine."""

    def __init__(self, spec: Spec, index: Index, vocabulary: Vocabulary) -> None:
        self.diagram = diagram = spec.diagram if spec.is_exact else without_groups(spec.diagram, index)
        self._arrows = len(spec.diagram.edges)
        self.names, self._vocabulary = Names(diagram, index), vocabulary
        self.problems: list[Problem] = []
        self.states: dict[str, tuple[str, int]] = {}
        """The id and first line of each state that is drawn, by path."""
        self.meant: dict[str, str] = {}
        """What each misspelt id probably means, so that one slip is not reported again as extras."""
        self.links: list[Link] = []
        self.starts: list[list[End]] = []
        """A start that goes through a choice has several ends, of which the machine takes one."""
        self.ends: list[End] = []
        self._junctions: dict[str, list[Edge]] = defaultdict(list)
        self._read_states()
        self._read_edges()
        is_flat = not any(mention.block for mention in diagram.mentions)
        names_phases = is_flat and not any(index.states[path].parent for path in self.states)
        self.compared: Literal["states", "phases", "transitions"] = (
            "transitions" if spec.is_exact else "phases" if names_phases else "states"
        )

    def placement(self) -> Placement:
        diagram = self.diagram
        return Placement(diagram.file, diagram.line, self.names.anchor or None, self.compared, self._arrows)

    def _read_states(self) -> None:
        unknown: dict[str, tuple[Block, int]] = {}
        for mention in self.diagram.mentions:
            if path := self.names.find(mention.id, mention.block):
                self.states.setdefault(path, (mention.id, mention.line))
            elif self.diagram.states[mention.id].kind != "state":
                self._junctions.setdefault(mention.id, [])
            elif not self.names.is_any_state(mention.id):
                unknown.setdefault(mention.id, (mention.block, mention.line))
        if not self.states:
            drawn = f"It draws {listed(unknown, 4)}" if unknown else "It draws no state"
            top = listed((path for path, state in self.names.index.states.items() if not state.parent), 4)
            raise InputError(
                f"{self.diagram.file}:{self.diagram.line}: no name in this diagram is a state of the machine. "
                f"{drawn}, and the machine has {top}."
            )
        if unknown:
            self.problems += self._unknown_states(unknown)

    def _unknown_states(self, unknown: dict[str, tuple[Block, int]]) -> Iterator[Problem]:
        scopes = {id: self.names.scope(block) for id, (block, _) in unknown.items()}
        paths = {id: f"{scope}.{id}" if scope and "." not in id else id for id, scope in scopes.items()}
        touching = defaultdict(list)
        for edge, source, target in self._edges_of(paths):
            for id in {edge.source, edge.target}:
                touching[id].append(Arrow(source, target, edge.label))
        for id, (_, line) in unknown.items():
            names, file = spellings(self.diagram.states[id]), self.diagram.file
            if len(several := self.names.index.within(id, scopes[id])) > 1:
                message = f"{id!r} is the name of {listed(several)}. Write the dotted path."
                yield Problem("ambiguous-state", message, file, line)
                continue
            shown = f"{id!r} ({names[1]!r})" if names[1:] else repr(id)
            similar = self.names.index.similar(names)
            hint = f" Did you mean {listed(similar, 3, 'or')}?" if similar else ""
            message = f"The code has no state {shown}.{hint}"
            yield Problem("missing-state", message, file, line, states=(paths[id],), arrows=tuple(touching[id]))
            if len(similar) == 1:
                self.meant[id] = similar[0]

    def meant_edges(self) -> Iterator[tuple[str, str]]:
        """The ends of each arrow whose misspelt state has one likely reading."""
        return ((source, target) for _, source, target in self._edges_of(self.meant))

    def _edges_of(self, paths: dict[str, str]) -> Iterator[tuple[Edge, str, str]]:
        """The arrows that touch the ids in `paths`, with both ends as paths."""
        for edge in self.diagram.edges if paths else ():
            ids = (edge.source, edge.target)
            if TERMINAL not in ids and any(id in paths for id in ids):
                source, target = (self.names.find(id, edge.block) or paths.get(id) for id in ids)
                if source and target:
                    yield edge, source, target

    def _read_edges(self) -> None:
        for edge in self.diagram.edges:
            if edge.source in self._junctions:
                self._junctions[edge.source].append(edge)
        entered = {edge.target for edge in self.diagram.edges}
        for id, onward in self._junctions.items():
            if not onward or id not in entered:
                node = self.diagram.states[id]
                message = f"The {node.kind} {id!r} is no state of the code, so it needs an arrow in and an arrow out."
                self.problems.append(Problem("loose-choice", message, self.diagram.file, node.line))
        for edge in self.diagram.edges:
            if edge.source not in self._junctions:
                self._read_edge(edge)

    def _read_edge(self, first: Edge) -> None:
        source = self._source(first)
        starts = []
        for last, label in self._through_junctions(first):
            if last.target == TERMINAL:
                if source is not None and (scope := self._block(last.block)) is not None:
                    self.ends.append(End(source, scope, label, last.line))
            elif (target := self.names.find(last.target, last.block)) is None:
                if self.names.is_any_state(last.target):
                    message = f"{last.target!r} means every state, so an arrow cannot end there."
                    self.problems.append(Problem("missing-edge", message, self.diagram.file, last.line))
            elif source is not None:
                self.links.append(Link(source, target, label, last.line))
            elif first.source == TERMINAL and (scope := self._block(first.block)) is not None:
                starts.append(End(target, scope, label, last.line))
        if starts:
            self.starts.append(starts)

    def _source(self, edge: Edge) -> str | None:
        if edge.source == TERMINAL:
            return None
        path = self.names.find(edge.source, edge.block)
        return self._block(edge.block) if path is None and self.names.is_any_state(edge.source) else path

    def _block(self, block: Block) -> str | None:
        return self.names.find(block[-1], block[:-1]) if block else self.names.anchor

    def _through_junctions(self, first: Edge) -> Iterator[tuple[Edge, Label]]:
        """The last arrow of each way on from `first`, with the first label on the way that names something."""
        waiting, seen = [(first, self._vocabulary.read(first.label))], set()
        while waiting:
            edge, label = waiting.pop()
            if edge.target not in self._junctions:
                yield edge, label
            elif (edge.target, label) not in seen:
                seen.add((edge.target, label))
                for onward in reversed(self._junctions[edge.target]):
                    own = self._vocabulary.read(onward.label)
                    takes_over = (own.triggers or own.chips) and not (label.triggers or label.chips)
                    waiting.append((onward, own if takes_over else label))
