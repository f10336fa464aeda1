"""A declaration with every name resolved: one table of states and one of edges, by full dotted path.

The compiled machine, the diagrams and the checks are all made from these two tables.
"""

import difflib
import typing
from collections.abc import Iterator, Sequence
from types import UnionType
from typing import Any

from attrs import frozen

from turnchart.engine._chart.effects import Effect, Write
from turnchart.engine._chart.states import DONE, FAILED, NEXT, Intent, State, Transition
from turnchart.engine._chart.turn import Handler, Reader, Turn, report, say
from turnchart.engine._errors import ChartError

ROOT = ""


@frozen(eq=False)
class Node:
    path: str
    state: State
    lineage: tuple[str, ...]
    """Paths from the top-level ancestor down to this state."""
    children: tuple[str, ...]
    initial: str | None
    phase: str
    effects: tuple[type[Effect], ...]
    """The kinds of effect that the state may start."""
    prompt: Handler | None
    readers: tuple[Reader, ...]
    """The state's own, then its ancestors'."""
    intents: tuple[Intent, ...]


@frozen(eq=False)
class Edge:
    """One transition from one of its sources. The source is ROOT for a chart's own "*"."""

    source: str
    dest: str | None
    transition: Transition

    @property
    def trigger(self) -> str:
        return self.transition.trigger

    def __str__(self) -> str:
        return f"{self.source or '*'} --{self.trigger}--> {self.dest or '(stays)'}"


class Hierarchy:
    def __init__(self, root: State) -> None:
        self.nodes: dict[str, Node] = {}
        """Parents come before their children, and ROOT first."""
        self._add(root, ROOT, (), "")
        for node in self.nodes.values():
            if node.state.phase is not None and node.phase not in self.nodes[ROOT].children:
                hint = _hint(node.phase, self.nodes[ROOT].children)
                raise ChartError(
                    f"State {node.path!r} reports phase {node.phase!r}, which is no top-level state.{hint}"
                )
        # A part's own transitions come before those that its caller declares for it.
        scopes = sorted(self.nodes.values(), key=lambda node: -len(node.lineage))
        self.edges = self._wildcard_loops_last([edge for node in scopes for edge in self._resolve_transitions(node)])
        self._leaving: dict[str, list[Edge]] = {}
        for edge in self.edges:
            self._leaving.setdefault(edge.source, []).append(edge)
        self.secrets = {path: node.state.secrets for path, node in self.nodes.items() if node.state.secrets}
        self.reach = {path: self._reach(path) for path in self.secrets if not self.nodes[path].children}
        """For each leaf that takes secrets, the leaves in which they may yet be needed."""
        for edge in [edge for path in reversed(self.reach) for edge in self._ways_back(path)]:
            self.edges = (edge, *self.edges)
            self._leaving.setdefault(edge.source, []).insert(0, edge)

    def leaves(self) -> list[Node]:
        return [node for node in self.nodes.values() if not node.children]

    def leaf_entered(self, path: str) -> str:
        """The leaf reached from `path` by following initial states."""
        while initial := self.nodes[path].initial:
            path = initial
        return path

    def edges_from(self, leaf: str) -> list[Edge]:
        """The edges that apply in `leaf`, in the order in which they are tried: innermost source first."""
        sources = (*reversed(self.nodes[leaf].lineage), ROOT)
        return [edge for source in sources for edge in self._leaving.get(source, ())]

    def writes(self, leaf: str) -> bool:
        return any(issubclass(kind, Write) for kind in self.nodes[leaf].effects)

    def may_write_unasked(self, leaf: str) -> bool:
        """Whether results and `next` edges alone can lead from `leaf` to a `Write`."""
        seen, leaves = {leaf}, [leaf]
        for path in leaves:
            if self.writes(path):
                return True
            triggers = (NEXT, DONE) if self.nodes[path].effects else (NEXT,)
            onward = (edge.dest for edge in self.edges_from(path) if edge.trigger in triggers)
            fresh = {self.leaf_entered(dest) for dest in onward if dest} - seen
            seen |= fresh
            leaves += fresh
        return False

    def crossing(self, leaf: str, dest: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The states left and entered, each in order, on the way from `leaf` to `dest`. An active `dest` restarts."""
        active = self.nodes[leaf].lineage
        kept = sum(path in active for path in self.nodes[dest].lineage[:-1])
        return active[kept:][::-1], self.nodes[self.leaf_entered(dest)].lineage[kept:]

    def _reach(self, leaf: str) -> list[str]:
        """What follows `leaf`, short of the chart's start, a final state, and whatever follows a write's success."""
        starts, reach = [self.leaf_entered(ROOT)], [leaf]
        for path in starts:
            onward = (edge.dest for edge in self.edges_from(path) if edge.trigger in (NEXT, DONE))
            starts += {self.leaf_entered(dest) for dest in onward if dest and path != leaf} - {*starts}
        for path in reach:
            edges = (edge for edge in self.edges_from(path) if not (edge.trigger == DONE and self.writes(path)))
            for dest in (self.leaf_entered(edge.dest) for edge in edges if edge.dest):
                if dest not in (*reach, *starts) and not self.nodes[dest].state.final:
                    reach.append(dest)
        return reach

    def _ways_back(self, leaf: str) -> Iterator[Edge]:
        """An effect whose secret is gone returns to the leaf that asks for it. No write lies between the two."""

        def secret_is_gone(turn: Turn) -> bool:
            return not set(turn.event.lost).isdisjoint(self.secrets[leaf].held(turn))

        for path in self.reach[leaf]:
            if self.nodes[path].effects:
                yield Edge(path, leaf, Transition(FAILED, path, f"/{leaf}", secret_is_gone, before=report))

    def _add(self, state: State, path: str, lineage: tuple[str, ...], phase: str) -> None:
        where = f"State {path!r}" if path else f"Chart {state.name!r}"
        names = [child.name for child in state.children]
        _check_state(state, where, names)
        prefix = f"{path}." if path else ""
        initial = prefix + (state.initial or names[0]) if names else None
        phase = state.phase or phase or path
        children = tuple(prefix + name for name in names)
        prompt = say(state.prompt) if isinstance(state.prompt, str) else state.prompt
        parent = self.nodes[lineage[-2]] if lineage[1:] else None
        readers = (*state.readers, *(parent.readers if parent else ()))
        intents = (*state.intents, *parent.intents) if parent else tuple(state.intents)
        effects = _effects_of(state, where)
        self.nodes[path] = Node(path, state, lineage, children, initial, phase, effects, prompt, readers, intents)
        for child, child_path in zip(state.children, children, strict=True):
            self._add(child, child_path, (*lineage, child_path), phase)

    def _resolve_transitions(self, scope: Node) -> Iterator[Edge]:
        for transition in scope.state.transitions:
            where = f"Transition {transition.trigger!r} from {', '.join(map(repr, transition.source))}"
            if not isinstance(transition.trigger, str) or not transition.trigger or not transition.source:
                raise ChartError(f"{where} needs one trigger, as text, and a source.")
            if transition.trigger == NEXT and transition.dest is None:
                raise ChartError(f"{where} would repeat for ever. Give it a dest.")
            _check_functions(where, transition.conditions + transition.unless + transition.before + transition.after)
            if transition.dest == "=":
                yield from (Edge(path, path, transition) for path in self._looping(transition, scope, where))
                continue
            dest = None if transition.dest is None else self._find(transition.dest, scope, where)
            for source in transition.source:
                yield Edge(scope.path if source == "*" else self._find(source, scope, where), dest, transition)

    def _looping(self, transition: Transition, scope: Node, where: str) -> Iterator[str]:
        """The states that a transition to "=" enters again. From "*", that is whichever leaf is active."""
        for source in transition.source:
            if source == "*":
                yield from (leaf.path for leaf in self.leaves() if scope.path in (ROOT, *leaf.lineage))
            else:
                yield self._find(source, scope, where)

    def _wildcard_loops_last(self, edges: list[Edge]) -> tuple[Edge, ...]:
        """A leaf gets its copy of a transition from "*" to "=" only if the trigger is not sure to be taken already."""
        loops = dict.fromkeys(edge for edge in edges if edge.transition.dest == "=" and "*" in edge.transition.source)
        others = [edge for edge in edges if edge not in loops]
        sure = {(one.source, one.trigger) for one in others if not (one.transition.conditions or one.transition.unless)}
        free = (edge for edge in loops if not any((at, edge.trigger) in sure for at in self.nodes[edge.source].lineage))
        return (*others, *free)

    def _find(self, name: object, scope: Node, where: str) -> str:
        if not isinstance(name, str):
            raise ChartError(f"{where} names {name!r} as a state. Give one name, as text.")
        outwards = () if name.startswith("/") else reversed(scope.lineage)
        for path in (*(f"{outer}.{name}" for outer in outwards), name.removeprefix("/")):
            if path and path in self.nodes:
                return path
        nested = [path for path in self.nodes if path.endswith(f".{name}")]
        hint = f" Write {nested[0]!r}." if nested else _hint(name, [node.state.name for node in self.nodes.values()])
        raise ChartError(f"{where} names {name!r}, which is not a state there.{hint}")


def _check_state(state: State, where: str, children: list[str]) -> None:
    seen = set()
    for name in children:
        if not isinstance(name, str) or not name or any(mark in name for mark in "./*"):
            raise ChartError(f"{where} has a child named {name!r}. A name is text without '.', '/' or '*'.")
        if name in seen:
            raise ChartError(f"{where} has two children named {name!r}. Rename one.")
        seen.add(name)
    if isinstance(state.initial, list | tuple):
        raise ChartError(f"{where} has several initial states, and parallel states are not supported. Name one.")
    if state.initial is not None and state.initial not in seen:
        raise ChartError(
            f"{where} starts in {state.initial!r}, which is not its child.{_hint(state.initial, children)}"
        )
    if children and (state.effect or state.chips or state.prompt):
        raise ChartError(f"{where} has children, so move its effect, prompt and chips to one of them.")
    is_seconds = isinstance(state.timeout, int | float) and state.timeout > 0
    if not (state.timeout is None or is_seconds or callable(state.timeout)):
        raise ChartError(f"{where} has timeout {state.timeout!r}. Give a positive number of seconds, or a function.")
    _check_functions(where, (*state.on_enter, *state.on_exit, *state.readers))


def _check_functions(where: str, functions: Sequence[object]) -> None:
    for function in functions:
        if not callable(function):
            raise ChartError(f"{where} has {function!r} as a callback. Give the function itself, not its name.")


def _effects_of(state: State, where: str) -> tuple[type[Effect], ...]:
    if state.effect is None:
        return ()
    _check_functions(where, [state.effect])
    made: Any = state.effect if isinstance(state.effect, type) else typing.get_type_hints(state.effect).get("return")
    kinds = typing.get_args(made) if typing.get_origin(made) in (UnionType, typing.Union) else (made,)
    if not all(isinstance(kind, type) and issubclass(kind, Effect) for kind in kinds):
        raise ChartError(f"{where} needs as its effect a subclass of Effect, or a function annotated as returning one.")
    return kinds


def _hint(name: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(str(name), known, n=1)
    return f" Did you mean {close[0]!r}?" if close else " Declare it, or correct the name."
