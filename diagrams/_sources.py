"""The graph of a turnchart chart, or of any `transitions` machine."""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import partial
from typing import Any

from transitions import Machine
from transitions.core import listify

from turnchart.diagrams._graph import ROOT, Arrow, Graph, GraphState
from turnchart.engine import Chart, Chip, InputError

_DOT_LOOKALIKE = "\N{ONE DOT LEADER}"


def graph_of(source: object) -> Graph:
    """Takes a Chart, a machine, or a model that keeps its machine in `.machine`. Raises InputError."""
    if isinstance(source, Chart):
        return _of_chart(source)
    for machine in (source, getattr(source, "machine", None)):
        if isinstance(machine, Machine):
            return _MachineReader(machine).graph(owner=source)
    if isinstance(source, type):
        raise InputError(f"{source.__name__} is a class. Name an instance: a turnchart Chart or a transitions Machine.")
    raise InputError(f"Expected a turnchart Chart or a transitions Machine, not this {type(source).__name__}.")


def _of_chart(chart: Chart) -> Graph:
    nodes = chart.hierarchy.nodes
    states = {
        path: GraphState(
            path,
            node.state.name,
            parent=(ROOT, *node.lineage)[-2],
            children=node.children,
            initial=node.initial,
            phase=node.phase,
            final=node.state.final,
            effects=tuple(kind.__name__ for kind in node.effects),
            timeout=node.state.timeout,
            chips=tuple((chip.label if isinstance(chip, Chip) else None, chip.action) for chip in node.state.chips),
        )
        for path, node in nodes.items()
        if path != ROOT
    }
    arrows = tuple(
        Arrow(edge.source, edge.dest, edge.trigger, _names(edge.transition.conditions), _names(edge.transition.unless))
        for edge in chart.hierarchy.edges
    )
    initial = nodes[ROOT].initial or ROOT
    return Graph(chart.name, initial, states, arrows, tuple(chart.declared_actions), dict(chart.aliases))


def _names(guards: Iterable[Any]) -> tuple[str, ...]:
    return tuple(map(_guard_name, guards))


def _guard_name(guard: Any) -> str:
    if isinstance(guard, partial):
        return _guard_name(guard.func)
    name = guard if isinstance(guard, str) else getattr(guard, "__name__", type(guard).__name__)
    return name.strip("<>")


def _state_name(state: Any) -> str:
    return str(getattr(state, "name", state) if not isinstance(state, str) or isinstance(state, Enum) else state)


class _MachineReader:
    """A scope is the machine or one of its nested states: each has states and events, and names states from itself."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.separator: str = getattr(machine.state_cls, "separator", "")
        self.scopes: dict[tuple[str, ...], Any] = dict(self._walk((), machine))
        self.paths: dict[tuple[str, ...], str] = {(): ROOT}
        taken = {ROOT}
        for names in list(self.scopes)[1:]:
            parent, name = self.paths[names[:-1]], names[-1]
            while (path := f"{parent}.{name}" if parent else name) in taken:
                name = name.replace(".", _DOT_LOOKALIKE) if "." in name else f"{name}'"
            taken.add(path)
            self.paths[names] = path
        self.spelt = {self.separator.join(names): path for names, path in self.paths.items() if names}

    def graph(self, owner: object) -> Graph:
        if not self.spelt:
            raise InputError("The machine has no states.")
        states = {self.paths[names]: self._state(names) for names in self.scopes if names}
        innermost_first = sorted(self.scopes, key=lambda names: -len(names))
        arrows = tuple(arrow for names in innermost_first for arrow in self._arrows(names))
        # With no initial state of its own, a machine starts wherever its model was put.
        placed = [getattr(model, self.machine.model_attribute) for model in self.machine.models[:1]]
        starts = self._find_all((), self.machine.initial or placed) or (next(iter(states)),)
        kind = type(owner)
        own_kind = "machine" if kind.__module__.startswith("transitions.") else kind.__name__
        name = self.machine.name.removesuffix(": ") or own_kind
        return Graph(name, starts[0], states, arrows, plain=True, regions=starts if len(starts) > 1 else ())

    def _walk(self, names: tuple[str, ...], scope: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
        yield names, scope
        for name, state in getattr(scope, "states", {}).items():
            yield from self._walk((*names, _state_name(name)), state)

    def _state(self, names: tuple[str, ...]) -> GraphState:
        state = self.scopes[names]
        starts = self._find_all(names, getattr(state, "initial", None))
        return GraphState(
            self.paths[names],
            names[-1],
            parent=self.paths[names[:-1]],
            children=tuple(self.paths[(*names, _state_name(child))] for child in getattr(state, "states", ())),
            initial=starts[0] if starts else None,
            phase=self.paths[names[:1]],
            final=bool(getattr(state, "final", False)),
            timeout=getattr(state, "timeout", None) or None,
            regions=starts if len(starts) > 1 else (),
        )

    def _arrows(self, scope: tuple[str, ...]) -> Iterator[Arrow]:
        for trigger, event in getattr(self.scopes[scope], "events", {}).items():
            for source, rows in event.transitions.items():
                for row in self._declared(scope, event, rows):
                    where = f"The transition {trigger!r}"
                    yield Arrow(
                        self._find(scope, source, where),
                        None if row.dest is None else self._find(scope, row.dest, where),
                        _state_name(trigger),
                        _names(condition.func for condition in row.conditions if condition.target),
                        _names(condition.func for condition in row.conditions if not condition.target),
                    )

    def _declared(self, scope: tuple[str, ...], event: Any, rows: list[Any]) -> list[Any]:
        """`rows` without the automatic one. A second just like it is the user's own."""
        automatic = [row for row in rows if self._looks_automatic(scope, event, row)]
        if automatic and self.separator and automatic[0].dest.startswith(automatic[0].source + self.separator):
            # A state that arrives with its children gets each of these twice.
            return [row for row in rows if row not in automatic]
        return [row for row in rows if row not in automatic[:1]]

    def _looks_automatic(self, scope: tuple[str, ...], event: Any, row: Any) -> bool:
        if event.name not in (f"to_{row.dest}", f"to_{self.machine.model_attribute}_{row.dest}"):
            return False
        if row.conditions or row.prepare or row.before or row.after:
            return False
        siblings = self.scopes[scope].states
        # A machine that is nested in another brings its own along, and still says whether it made any.
        made_by_inner = event.machine is not self.machine and event.machine.auto_transitions
        return row.source in siblings and (made_by_inner or (self.machine.auto_transitions and not scope))

    def _find_all(self, scope: tuple[str, ...], named: Any) -> tuple[str, ...]:
        if isinstance(named, list | tuple):
            return tuple(path for each in named for path in self._find_all(scope, each))
        return tuple(self._find(scope, state, "An initial state") for state in listify(named))

    def _find(self, scope: tuple[str, ...], state: Any, where: str) -> str:
        name = _state_name(state)
        for depth in range(len(scope), -1, -1):
            outer = scope[:depth]
            if path := self.paths.get((*outer, name)) or self.spelt.get(self.separator.join((*outer, name))):
                return path
        raise InputError(f"{where} names {name!r}, which is not a state of the machine.")
