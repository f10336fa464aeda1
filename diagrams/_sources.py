"""The graph of a turnchart chart, or of any `transitions` machine."""

import math
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import partial
from typing import Any

from transitions import Machine
from transitions.core import listify

from turnchart.diagrams._graph import ROOT, Arrow, Graph, GraphState
from turnchart.diagrams._holders import machines_in
from turnchart.engine import Chart, Chip, InputError

_DOT_LOOKALIKE = "\N{ONE DOT LEADER}"
_DEFAULT_INITIAL = "initial"
"""The state that `transitions` adds when it is given no initial one."""
_ADDRESSED = re.compile(r"<(?:[\w<>]++\.)*+(\w++) object at 0x\w++>| at 0x\w++")


def graph_of(source: object) -> Graph:
    """Takes a Chart, a machine, or an object that holds one. Raises InputError."""
    machine = machine_of(source)
    return _of_chart(machine) if isinstance(machine, Chart) else _MachineReader(machine).graph(owner=source)


def machine_of(source: object) -> Any:
    found = machines_in(source)
    if not found and isinstance(source, type):
        raise InputError(f"{source.__name__} is a class. Name an instance: a turnchart Chart or a transitions Machine.")
    if not found:
        raise InputError(f"Expected a turnchart Chart or a transitions Machine, not this {type(source).__name__}.")
    if len(found) > 1 and ".machine" not in found:
        raise InputError(f"This {type(source).__name__} holds several machines: {', '.join(found)}. Give one of them.")
    return found.get(".machine", next(iter(found.values())))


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
            timeout=math.inf if callable(node.state.timeout) else node.state.timeout,
            chips=tuple((chip.label if isinstance(chip, Chip) else None, chip.action) for chip in node.state.chips),
        )
        for path, node in nodes.items()
        if path != ROOT
    }
    arrows = tuple(
        Arrow(
            edge.source,
            edge.dest,
            edge.trigger,
            _names(edge.transition.conditions),
            _names(edge.transition.unless),
            edge.trigger in chart.signals,
        )
        for edge in chart.hierarchy.edges
    )
    initial = nodes[ROOT].initial or ROOT
    return Graph(chart.name, initial, states, arrows, tuple(chart.declared_actions), dict(chart.aliases))


def _names(guards: Iterable[Any]) -> tuple[str, ...]:
    return tuple(map(_guard_name, guards))


def _guard_name(guard: Any) -> str:
    if isinstance(guard, partial):
        given = (*map(_shown, guard.args), *(f"{name}={_shown(value)}" for name, value in guard.keywords.items()))
        return _guard_name(guard.func) + (f"({', '.join(given)})" if given else "")
    name = _trigger_name(guard) if isinstance(guard, str) else getattr(guard, "__name__", type(guard).__name__)
    return name.strip("<>")


def _shown(argument: object) -> str:
    """As it would be written, and the same in every run: with no address, and with sets in order."""
    if isinstance(argument, Enum):
        return f"{type(argument).__name__}.{argument.name}"
    if isinstance(argument, set | frozenset):
        return "{" + ", ".join(sorted(map(_shown, argument))) + "}"
    if callable(argument):
        return _guard_name(argument)
    return _ADDRESSED.sub(r"\1", repr(argument))


def _state_name(state: Any) -> str:
    return str(getattr(state, "name", state) if not isinstance(state, str) or isinstance(state, Enum) else state)


def _trigger_name(trigger: object) -> str:
    if isinstance(trigger, Enum):
        return trigger.value if isinstance(trigger.value, str) else trigger.name
    return str(trigger)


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
        initial = self.machine.initial
        if initial == _DEFAULT_INITIAL and len(states) > 1 and self._is_unused(initial, arrows):
            del states[initial]
            initial = None
        # With no initial state of its own, a machine starts wherever its model was put.
        placed = [getattr(model, self.machine.model_attribute) for model in self.machine.models[:1]]
        starts = self._find_all((), initial or placed)
        kind = owner if isinstance(owner, type) else type(owner)
        own_kind = "machine" if kind.__module__.partition(".")[0] in ("transitions", "builtins") else kind.__name__
        triggers = (trigger for names in self.scopes for trigger in self._events(names))
        return Graph(
            str(self.machine.name or "").removesuffix(": ") or own_kind,
            starts[0] if starts else next(iter(states)),
            states,
            arrows,
            aliases={trigger.name: _trigger_name(trigger) for trigger in triggers if isinstance(trigger, Enum)},
            plain=True,
            regions=starts if len(starts) > 1 else (),
            has_start=bool(starts),
        )

    def _is_unused(self, name: str, arrows: Iterable[Arrow]) -> bool:
        """Whether no model is in the state, it has no children, and no transition names it."""
        holds_model = any(getattr(model, self.machine.model_attribute) == name for model in self.machine.models)
        is_named = any(name in (arrow.source, arrow.dest) for arrow in arrows)
        return not (holds_model or is_named or self._inside(self.scopes[name,]))

    def _walk(self, names: tuple[str, ...], scope: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
        yield names, scope
        for name, state in self._inside(scope).items():
            yield from self._walk((*names, _state_name(name)), state)

    def _inside(self, scope: Any) -> Any:
        return scope.states if self.separator or scope is self.machine else {}

    def _events(self, scope: tuple[str, ...]) -> Any:
        return self.scopes[scope].events if self.separator or not scope else {}

    def _state(self, names: tuple[str, ...]) -> GraphState:
        state = self.scopes[names]
        starts = self._find_all(names, self.separator and state.initial)
        value = getattr(state.value, "value", None)
        return GraphState(
            self.paths[names],
            names[-1],
            parent=self.paths[names[:-1]],
            children=tuple(self.paths[(*names, _state_name(child))] for child in self._inside(state)),
            initial=starts[0] if starts else None,
            phase=self.paths[names[:1]],
            final=bool(getattr(state, "final", False)),
            timeout=getattr(state, "timeout", None) or None,
            regions=starts if len(starts) > 1 else (),
            alias=value if isinstance(value, str) else "",
        )

    def _arrows(self, scope: tuple[str, ...]) -> Iterator[Arrow]:
        for trigger, event in self._events(scope).items():
            for source, rows in event.transitions.items():
                for row in self._declared(scope, event, rows):
                    where = f"The transition {trigger!r}"
                    yield Arrow(
                        self._find(scope, source, where),
                        None if row.dest is None else self._find(scope, row.dest, where),
                        _trigger_name(trigger),
                        _names(condition.func for condition in row.conditions if condition.target),
                        _names(condition.func for condition in row.conditions if not condition.target),
                    )

    def _declared(self, scope: tuple[str, ...], event: Any, rows: list[Any]) -> list[Any]:
        """`rows` without the automatic ones. A further one just like them is the user's own."""
        automatic = [row for row in rows if self._looks_automatic(scope, event, row)]
        # The one with no callback is the likeliest, though `before_to_x` can add some.
        automatic.sort(key=lambda row: bool(row.prepare or row.before or row.after))
        if len(automatic) > 1:
            automatic = automatic[: self._count_automatic(automatic[0].source, automatic[0].dest)]
        return [row for row in rows if row not in automatic]

    def _count_automatic(self, source: str, dest: str) -> int | None:
        """A state that is added again gets its automatic transitions again, in both directions."""
        if self.separator:
            # So does one that arrives with its children.
            return None if dest.startswith(source + self.separator) else 1

        def count(source: str, dest: str) -> int:
            event = self.machine.events.get(self._automatic_name(dest))
            return len(event.transitions.get(source, ())) if event else 0

        if source == dest:
            others = [name for name in map(_state_name, self.machine.states) if name != dest]
            return count(dest, dest) - all(count(other, dest) > count(dest, other) for other in others)
        is_repeated = count(source, source) > 1 or count(dest, dest) > 1
        return (count(dest, source) or None) if is_repeated else 1

    def _automatic_name(self, dest: str) -> str:
        attribute = self.machine.model_attribute
        return f"to_{dest}" if attribute == "state" or self.separator else f"to_{attribute}_{dest}"

    def _looks_automatic(self, scope: tuple[str, ...], event: Any, row: Any) -> bool:
        siblings = self.scopes[scope].states
        if event.name != self._automatic_name(row.dest) or row.conditions or row.source not in siblings:
            return False
        if event.machine is not self.machine and event.machine.auto_transitions:
            # A machine that is nested in another brings its own along.
            return True
        # One that does not leave every state was removed, and then declared by the user.
        return self.machine.auto_transitions and not scope and len(event.transitions) >= len(siblings)

    def _find_all(self, scope: tuple[str, ...], named: Any) -> tuple[str, ...]:
        if isinstance(named, list | tuple):
            return tuple(path for each in named for path in self._find_all(scope, each))
        return tuple(self._find(scope, state, "An initial state") for state in listify(named or None))

    def _find(self, scope: tuple[str, ...], state: Any, where: str) -> str:
        name = _state_name(state)
        for depth in range(len(scope), -1, -1):
            outer = scope[:depth]
            if path := self.paths.get((*outer, name)) or self.spelt.get(self.separator.join((*outer, name))):
                return path
        raise InputError(f"{where} names {name!r}, which is not a state of the machine.")
