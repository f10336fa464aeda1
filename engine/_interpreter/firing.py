"""One step in progress: the model that the flat machine drives. It is thrown away if a handler raises."""

import math
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import attrs

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Effect, Write
from turnchart.engine._chart.hierarchy import Edge, Node
from turnchart.engine._chart.machine import answers_timer
from turnchart.engine._chart.states import NEXT, TIMEOUT
from turnchart.engine._chart.turn import Guard, Handler, Turn
from turnchart.engine._codec import encode_exactly
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError
from turnchart.engine._interpreter.question import NARROWED, turn_at
from turnchart.engine._interpreter.snapshot import Pending, Snapshot
from turnchart.engine._interpreter.writes import LANDED, key_in_doubt

MAX_PASSES = 100


class Run:
    def __init__(self, chart: Chart, snapshot: Snapshot, now: float, has_model: bool, has_meaning: bool) -> None:
        self.chart, self.before, self.now = chart, snapshot, now
        self.state = snapshot.state
        self.turn = turn_at(chart, snapshot, now, has_model, has_meaning)
        self.effect, self.timers, self.parked = snapshot.effect, dict(snapshot.timers), snapshot.parked
        self.path: list[str] = []
        self.edges: list[Edge] = []
        self.guards: list[tuple[str, bool]] = []
        self.guarded: tuple[Edge, ...] = ()
        self._effect_due = False

    def fire(self, trigger: str, event: Any) -> bool:
        """Take the first edge that `trigger` allows, if any."""
        known = self.chart.machine.events.get(trigger)
        if known is None or self.state not in known.transitions:
            return False
        self.turn = changed(self.turn, event=event)
        return bool(known.trigger(self))

    def copy(self) -> "Run":
        """For trying an action out. `adopt` keeps what the copy did."""
        return changed(self, timers=dict(self.timers), path=[*self.path], edges=[*self.edges], guards=[*self.guards])

    def adopt(self, copy: "Run") -> None:
        vars(self).update(vars(copy))

    def pass_through(self) -> None:
        """Follow `next` edges until a state waits for something, and start its effect."""
        for _ in range(MAX_PASSES):
            if self._effect_due:
                self._effect_due = False
                self.start(self._build_effect())
            if self.effect or not self.fire(NEXT, self.turn.event):
                return
        raise ChartError(f"The `next` edges through {', '.join(dict.fromkeys(self.path[-10:]))} never come to rest.")

    def start(self, effect: Effect) -> None:
        name = type(effect).__name__
        if self.chart.effects.get(name) is not type(effect):
            raise ChartError(f"State {self.state!r} started {name}, which its effect function is not annotated with.")
        args = encode_exactly(effect, type(effect), name)
        key = key_in_doubt(self.turn, name, args) or self.turn.fresh_id("effect")
        self.effect = Pending(name, args, key, isinstance(effect, Write))

    def resume(self, effect: Pending) -> None:
        """Take up an effect that an earlier step started."""
        self.effect, self.before, self._effect_due = effect, changed(self.before, effect=effect), False

    def restart_effect(self) -> None:
        """Start the state's effect afresh, or ask its question if it has none."""
        self._effect_due = self.chart.hierarchy.nodes[self.state].state.effect is not None
        self.parked, self.turn = False, self.turn.ask_anew()

    def forget(self, *notes: str) -> None:
        for note in notes:
            if note in self.turn.notes:
                self.turn = self.turn.note(note, None)

    def allows(self, edge: Edge) -> bool:
        if edge.trigger == TIMEOUT and not answers_timer(self.chart.hierarchy, edge, self.turn.event.state):
            return False
        wanted, unwanted = edge.transition.conditions, edge.transition.unless
        if not (wanted or unwanted):
            return True
        allowed = all(map(self._holds, wanted)) and not any(map(self._holds, unwanted))
        self.guarded += (edge,) * (len(self.guards) - len(self.guarded))
        return allowed

    def begin(self, edge: Edge) -> None:
        self.edges.append(edge)
        self._handle(edge.transition.before)

    def leave(self, node: Node) -> None:
        self._handle(node.state.on_exit)
        self.timers.pop(node.path, None)
        self.effect, self.parked = None, False
        self.forget(NARROWED, LANDED)

    def enter(self, node: Node) -> None:
        if self.turn.state != self.state:
            self.turn = changed(self.turn, state=self.state)
        if not node.children:
            self.path.append(node.path)
            self._effect_due = node.state.effect is not None
        self._handle(node.state.on_enter)
        self.set_timer(node)

    def set_timer(self, node: Node) -> None:
        given = node.state.timeout
        span = given(self.turn.context) if callable(given) else given
        seconds = span.total_seconds() if isinstance(span, timedelta) else span
        if seconds is not None:
            if not 0 < seconds < math.inf:
                raise ChartError(f"The timeout of state {node.path!r} is {span!r}. Give a positive time, or None.")
            self.timers[node.path] = self.now + seconds

    def end(self, edge: Edge) -> None:
        self._handle(edge.transition.after)

    def _holds(self, guard: Guard) -> bool:
        holds = bool(guard(self.turn))
        self.guards.append((name_of(guard), holds))
        return holds

    def _handle(self, handlers: Iterable[Handler]) -> None:
        for handler in handlers:
            turn = handler(self.turn)
            if not isinstance(turn, Turn):
                raise ChartError(f"Handler {name_of(handler)} returned {turn!r}. It must return the turn.")
            self.turn = turn

    def _build_effect(self) -> Effect:
        build: Any = self.chart.hierarchy.nodes[self.state].state.effect
        context = self.turn.context
        if isinstance(build, type):
            names = (field.name for field in attrs.fields(build) if hasattr(context, field.name))
            effect: Effect = build(**{name: getattr(context, name) for name in names})
        else:
            effect = build(self.turn)
        return effect


def name_of(function: object) -> str:
    """What diagrams and timelines call a guard or handler."""
    return str(getattr(function, "__name__", None) or function)
