"""The pure step: (snapshot, input, time) gives the next snapshot, and all that the outside must now say or do.

It does no I/O, and reads no clock or random source. Replay, exploration and tests are small functions over it.
An input is JSON, so that a log can hold it:

    {"kind": "start"}
    {"kind": "action", "action": {"type": ...}, "id": ..., "turn": ..., "secrets": {name: reference or refusal}}
    {"kind": "signal", "signal": {"type": ...}, "id" or "scheduled": ...}
    {"kind": "facts"}
    {"kind": "done", "key": ..., "result": ...}
    {"kind": "timeout", "state": ...}
    {"kind": "failed", "key", "state" or "scheduled": ..., "error": {"type", "retryable", "reference", ...}}
    {"kind": "parked", "error": ...}
    {"kind": "migrate", "snapshot": ...}
    {"kind": "cut_short"}

Any of them may hold `"model": true` or `"meaning": true`, which say that a language model or the sentence encoder is at
hand, and `"cut_short": {"key", "text"}`, the text that an effect had streamed when it ended without a result. The last
kind does nothing but bring that text. The host's `"facts"` replace the last ones.
`writes.py` reads `"landed"`, `"in_doubt"` and `"without_result"`. `"shared"` and `"trace"` are the runtime's.
"""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import frozen

from turnchart.engine._chart.actions import Action, SubmitImage, SubmitText, validate
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import result_type
from turnchart.engine._chart.hierarchy import ROOT, Edge
from turnchart.engine._chart.secrets import GONE, REFERENCE
from turnchart.engine._chart.states import DONE, FAILED, TIMEOUT
from turnchart.engine._chart.turn import FACTS, SCHEDULED, Done, Failed, Refusal, Timeout
from turnchart.engine._chart.wording import Language, Message
from turnchart.engine._codec import from_json
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError, InputError
from turnchart.engine._interpreter import question, reading, writes
from turnchart.engine._interpreter.firing import Run
from turnchart.engine._interpreter.snapshot import EFFECT_FACTS, HELD, Pending, Snapshot
from turnchart.engine._interpreter.upgrade import MIGRATE, migrate
from turnchart.engine.limits import MAX_WAITING_SIGNALS

Input = Mapping[str, Any]
Outcome = Literal["accepted", "rejected", "invalid", "stale", "duplicate", "failed"]


@frozen(slots=False)
class Step:
    """Unless the outcome is `accepted`, the snapshot is the one given, and the messages say why."""

    outcome: Outcome
    snapshot: Snapshot
    messages: tuple[Message, ...] = ()
    path: tuple[str, ...] = ()
    """The leaves entered, in order."""
    edges: tuple[Edge, ...] = ()
    guards: tuple[tuple[str, bool], ...] = ()
    """Each guard asked, with its answer."""
    understood: Any = None
    started: Pending | None = None
    """The effect to run, once this step is committed."""
    guarded: tuple[Edge, ...] = ()
    """For each of `guards`, the edge that it was asked for."""


class _RefusedError(Exception):
    def __init__(self, outcome: Outcome, key: str, params: Mapping[str, Any] | None = None) -> None:
        self.outcome, self.message = outcome, warning(key, **params or {})


def unstarted(chart: Chart, seed: str) -> Snapshot:
    """A conversation before its `start` input."""
    return Snapshot(state=chart.hierarchy.leaf_entered(ROOT), context=chart.context(), seed=seed)


def warning(key: str, /, **params: Any) -> Message:
    return Message("agent", "text", key, {"variant": "warning", **params})


def step(chart: Chart, snapshot: Snapshot, input: Input, now: float) -> Step:
    """Whatever a handler raises is raised here, and nothing has changed."""
    if "cut_short" in input:
        return _keep_text(chart, snapshot, input, now)
    has_model = bool(input.get("model"))
    run = Run(chart, snapshot, now, has_model, bool(input.get("meaning")))
    if snapshot.effect:
        run.turn = writes.note_end(run.turn, snapshot.running, input)
    if "facts" in input:
        earlier = {snapshot.effect.key: snapshot.effect_facts} if snapshot.effect else None
        run.turn = run.turn.note(FACTS, input["facts"] or None).note(EFFECT_FACTS, earlier)
        run.turn = changed(run.turn, _language=chart.locales.language(run.turn.facts))
    try:
        _INPUTS[input["kind"]](run, input)
    except _RefusedError as refused:
        shown = question.in_locale(snapshot, input.get("facts"))
        asked = question.ask(chart, shown, question.turn_at(chart, shown, now, has_model))
        return Step(refused.outcome, snapshot, (refused.message, *asked), guards=tuple(run.guards), guarded=run.guarded)
    run.pass_through()
    while reading.REST in run.turn.notes and not (run.effect or run.parked):
        reading.read_rest(run)
        run.pass_through()
    if SCHEDULED in run.turn.notes and input["kind"] != MIGRATE:
        _check_schedule(run)
    return _conclude(run)


def _keep_text(chart: Chart, snapshot: Snapshot, input: Input, now: float) -> Step:
    if input["kind"] == "cut_short":
        taken = Step("accepted", changed(snapshot, turn=snapshot.turn + 1))
    else:
        taken = step(chart, snapshot, {name: held for name, held in input.items() if name != "cut_short"}, now)
    kept = Message("agent", "text", "streamed_text", {"text": input["cut_short"]["text"], "cut_short": True})
    return changed(taken, messages=(kept, *taken.messages)) if taken.outcome == "accepted" else taken


def _conclude(run: Run) -> Step:
    before, turn, number = run.before, run.turn, run.before.turn + 1
    is_new = bool(run.path) or turn.asking == "anew"
    after = Snapshot(
        state=run.state,
        context=turn.context,
        seed=before.seed,
        turn=number,
        asked=number if is_new else before.asked,
        misses=0 if is_new else turn.misses,
        history_from=number if turn.clears_history else before.history_from,
        notes=turn.notes,
        effect=run.effect,
        timers=run.timers,
        parked=run.parked,
    )
    messages = tuple(said for said in turn.messages if said.role != "user") if turn.clears_history else turn.messages
    if is_new or turn.asking:
        messages += question.ask(run.chart, after, turn)
    started = after.running if after.effect and after.running is not before.running else None
    path, edges, guards = tuple(run.path), tuple(run.edges), tuple(run.guards)
    return Step("accepted", after, messages, path, edges, guards, turn.understood, started, run.guarded)


def _start(run: Run, input: Input) -> None:
    nodes = run.chart.hierarchy.nodes
    for path in nodes[run.state].lineage:
        run.enter(nodes[path])


def _act(run: Run, input: Input) -> None:
    try:
        action = run.chart.parse(input["action"])
    except InputError as error:
        raise _RefusedError("invalid", "invalid", {"cause": str(error)}) from None
    if input.get("turn", run.before.asked) < run.before.asked:
        raise _RefusedError("stale", "stale")
    running = run.before.running
    if running and (running.write or isinstance(action, SubmitText)):
        raise _RefusedError("rejected", "busy")
    chips = question.live_chips(run.chart, run.before, run.turn)
    run.turn = changed(run.turn, messages=_echo(action, input["action"], chips, run.turn._language))
    if taken := input.get("secrets"):
        secrets = {name: it if isinstance(it, str) else Refusal(**it) for name, it in taken.items()}
        run.turn = changed(run.turn, secrets=secrets)
    run.forget(question.NARROWED, reading.REST)
    if running and running.is_reading:
        run.effect = None
        if action.type == "cancel_request":
            run.turn = run.turn.say("reading_cancelled").ask_again()
            return
    if isinstance(action, SubmitText):
        read = reading.read(run, action, chips)
        if isinstance(read, Refusal):
            raise _RefusedError("rejected", read.key, read.params)
        if read is None:
            return
        action = read
    if action.type == "retry" and writes.has_landed(run.before):
        writes.go_on(run, with_result="without_result" not in input)
    elif run.parked and action.type == "retry":
        run.parked, run.turn = False, run.turn.ask_anew()
    elif not run.fire(action.type, action):
        reason = "not_understood" if isinstance(action, SubmitText) else "busy" if run.before.running else "rejected"
        raise _RefusedError("rejected", reason)


def _echo(
    action: Action, sent: Mapping[str, Any], chips: list[question.LiveChip], language: Language
) -> tuple[Message, ...]:
    if isinstance(action, SubmitImage):
        return (Message("user", "image", "picture", {"picture": action.picture}),)
    if isinstance(action, SubmitText):
        return (Message("user", "text", "said", {"text": action.text}),)
    tapped = [language.label(chip.label) for chip in chips if chip.action == sent]
    return tuple(Message("user", "text", "said", {"text": text}) for text in tapped[:1])


def _signal(run: Run, input: Input) -> None:
    if "scheduled" in input:
        _end_wait(run, input)
        # An earlier chart may have scheduled it. Otherwise it ends here, whether or not this state takes it.
        if input["signal"]["type"] in run.chart.signals:
            run.fire(input["signal"]["type"], validate(run.chart.signals, input["signal"], "signal"))
        return
    try:
        signal = validate(run.chart.signals, input["signal"], "signal")
    except InputError as error:
        raise _RefusedError("invalid", "invalid", {"cause": str(error)}) from None
    if run.effect or run.parked:
        waiting = run.turn.notes.get(SCHEDULED, {})
        if len(waiting) >= MAX_WAITING_SIGNALS:
            raise _RefusedError("rejected", "busy")
        held = {f"engine.held.{run.before.turn + 1}": {"at": HELD, "signal": input["signal"]}}
        run.turn = run.turn.note(SCHEDULED, waiting | held)
    elif not run.fire(signal.type, signal):
        raise _RefusedError("rejected", "rejected")


def _check_schedule(run: Run) -> None:
    """A signal that the chart does not list would be dropped when its time came."""
    if (waiting := run.turn.notes.get(SCHEDULED)) is not (earlier := run.before.notes.get(SCHEDULED)):
        for name, it in (waiting or {}).items():
            if it != (earlier or {}).get(name) and it["signal"]["type"] not in run.chart.signals:
                raise ChartError(f"A handler scheduled {it['signal']['type']!r}. List it in Chart(signals=...).")


def _end_wait(run: Run, input: Input) -> None:
    if input["scheduled"] not in run.turn.notes.get(SCHEDULED, {}):
        raise _RefusedError("stale", "stale")
    run.turn = run.turn.unschedule(input["scheduled"])


def _end_effect(run: Run, input: Input) -> Pending:
    effect = run.before.running
    if effect is None or effect.key != input["key"]:
        raise _RefusedError("stale", "stale")
    run.effect = None
    if not effect.is_reading:
        run.turn = run.turn.ask_anew()
    return effect


def _end_timer(run: Run, input: Input) -> None:
    if run.timers.pop(input["state"], None) is None:
        raise _RefusedError("stale", "stale")


def _done(run: Run, input: Input) -> None:
    effect = _end_effect(run, input)
    if effect.is_reading:
        reading.conclude(run, effect, input["result"])
    else:
        run.fire(DONE, Done(from_json(input["result"], result_type(run.chart.effects[effect.name]))))


def _timeout(run: Run, input: Input) -> None:
    _end_timer(run, input)
    if run.chart.hierarchy.nodes[input["state"]].state.timeout:  # An earlier chart may have set the timer.
        run.fire(TIMEOUT, Timeout(input["state"]))


def _failed(run: Run, input: Input) -> None:
    if "state" in input:
        _end_timer(run, input)
    elif "scheduled" in input:
        _end_wait(run, input)
    elif (effect := _end_effect(run, input)).is_reading:
        reading.conclude(run, effect, None)
        return
    if not run.fire(FAILED, _failure(input)):
        _park(run, input)


def _park(run: Run, input: Input) -> None:
    run.effect, run.timers, run.parked = run.before.effect, dict(run.before.timers), True
    run.turn = run.turn.note(SCHEDULED, run.before.notes.get(SCHEDULED)).report(_failure(input)).ask_anew()


def _failure(input: Input) -> Failed:
    error = input["error"]
    lost = tuple(REFERENCE.findall(error.get("detail", ""))) if error["type"] == GONE else ()
    return Failed(error["type"], error.get("retryable", False), error.get("reference"), error.get("advice", ""), lost)


_INPUTS = {
    "start": _start,
    "action": _act,
    "signal": _signal,
    "facts": lambda run, input: None,
    "done": _done,
    "timeout": _timeout,
    "failed": _failed,
    "parked": _park,
    MIGRATE: migrate,
}
