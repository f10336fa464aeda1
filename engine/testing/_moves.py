"""Everything that could happen next to a conversation, as inputs to the step."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from turnchart.engine._chart.actions import Action
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Effect, MatchText
from turnchart.engine._chart.secrets import GONE, REFERENCE
from turnchart.engine._codec import from_json
from turnchart.engine._errors import ChartError, ServiceError
from turnchart.engine._interpreter.concealing import conceal
from turnchart.engine._interpreter.question import LiveChip, live_chips, turn_at
from turnchart.engine._interpreter.snapshot import Pending, Snapshot
from turnchart.engine._interpreter.step import Input
from turnchart.engine._runtime.effects import results

Results = Mapping[type[Effect], Iterable[Any] | Callable[[Any], Iterable[Any]]]
_ANY_SECRET = f"secret:{0:032}"
_FAILURES = (ServiceError("server_error", retryable=True), ServiceError("limit_exceeded"))


@frozen
class Move:
    words: str
    input: Input
    at: float
    chip: bool = False


@frozen
class Samples:
    chart: Chart
    texts: Sequence[str]
    actions: Sequence[Mapping[str, Any]]
    results: Results
    meaning: bool

    def moves(self, snapshot: Snapshot, now: float, has_model: bool) -> Iterator[Move]:
        for move in self._moves(snapshot, now, has_model):
            yield evolve(move, input=conceal(self.chart, snapshot, move.input, now, lambda value: _ANY_SECRET))

    def _moves(self, snapshot: Snapshot, now: float, has_model: bool) -> Iterator[Move]:
        chips = live_chips(self.chart, snapshot, turn_at(self.chart, snapshot, now, has_model, self.meaning))
        for chip in chips:
            yield Move(f"tap {chip.label!r}", _action(chip.action), now, chip=True)
        if effect := snapshot.running:
            yield from self._endings(effect, chips, now)
        else:
            for text in self.texts:
                yield Move(f"say {text!r}", _action({"type": "submit_text", "text": text}), now)
        legal = dict.fromkeys(edge.trigger for edge in self.chart.hierarchy.edges_from(snapshot.state))
        plain = [{"type": name} for name in legal if self.chart.actions.get(name) is Action]
        for action in (*plain, *(sample for sample in self.actions if sample["type"] in legal)):
            if action["type"] in self.chart.signals:
                yield Move(f"signal {dict(action)}", {"kind": "signal", "signal": action}, now)
            elif all(chip.action != action for chip in chips):
                yield Move(f"send {dict(action)}", _action(action), now)
        if (timed := snapshot.next_timer) is not None:
            yield Move(f"{timed} times out", {"kind": "timeout", "state": timed}, max(now, snapshot.timers[timed]))
        if (due := snapshot.next_due) and "scheduled" in due[1]:
            yield Move(f"{due[1]['scheduled']} falls due", due[1], max(now, due[0]))

    def _endings(self, effect: Pending, chips: Sequence[LiveChip], now: float) -> Iterator[Move]:
        kind = self.chart.effects[effect.name]
        if kind not in self.results and not effect.is_reading:
            raise ChartError(f"The explorer needs sample results for {effect.name}. Add them to `results`.")
        given = self.results.get(kind, ())
        endings = [*(given(from_json(effect.args, kind)) if callable(given) else given)]
        if kind is MatchText:
            labels = effect.args["labels"]
            endings += [[], *([label] for label in labels), labels[:2]]
        elif effect.is_reading:
            # A model may answer anything, on offer or not.
            endings += [None, *(chip.action for chip in chips), *({"type": name} for name in self.chart.actions)]
        if held := REFERENCE.findall(str(effect.args)):
            endings.append(ServiceError(GONE, " ".join(held), retryable=True))
        for ending in (*endings, *_FAILURES):
            if isinstance(ending, ServiceError):
                yield Move(f"{effect.name} fails with {ending.type}", results.failed(effect.key, ending, "sample"), now)
            else:
                yield Move(f"{effect.name} gives {ending!r}", results.done(effect.key, ending), now)


def _action(action: Mapping[str, Any]) -> Input:
    return {"kind": "action", "action": action}
