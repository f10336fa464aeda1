"""Effects, handlers and guards of the tool loop. machines/tool_loop.py has its table, and shows how to mount it."""

import json
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from attrs import evolve, frozen

from turnchart.engine import Effect, Retry, Turn, Write, from_json
from turnchart.engine.models import Completion, Round, ToolCall

__all__ = ["AskModel", "RunTools", "ToolLoop"]

_ALWAYS_KEPT = 200
_SHORTENED = "too long to keep; it began"


@frozen
class AskModel(Effect[Completion]):
    """The model's next move. Its service loads the current state each time, and gives `rounds` to the `Prompt`."""

    timeout = 300.0
    asks_model = ("tools",)

    request: str
    rounds: tuple[Round, ...]


@frozen
class RunTools(Write[list[Any]]):
    """Run the calls in order, once under the effect's key, and give each one's JSON result or `{"error": text}`."""

    retry = Retry(attempts=3)

    group: str
    """The same for all the calls of one request."""
    calls: tuple[ToolCall, ...]


@frozen
class Progress:
    """One request's way through the loop. The last round may have calls that still lack their results."""

    group: str = ""
    request: str | None = None
    """None if the calls came from the chart, and no model waits for their results."""
    rounds: tuple[Round, ...] = ()
    approved: bool = False
    """The user has agreed to the first waiting call."""

    @property
    def waiting(self) -> tuple[ToolCall, ...]:
        return self.rounds[-1].reply.calls[len(self.rounds[-1].results) :] if self.rounds else ()

    @property
    def calls_made(self) -> int:
        return sum(len(round.reply.calls) for round in self.rounds)

    def with_results(self, results: Sequence[Any]) -> "Progress":
        *earlier, last = self.rounds
        return evolve(self, rounds=(*earlier, evolve(last, results=(*last.results, *results))), approved=False)


@frozen(kw_only=True)
class ToolLoop:
    max_rounds: int = 24
    max_calls: int = 60
    room: int = 60_000
    """Characters of arguments, results and text to keep for the model. Past that, the oldest are shortened."""
    on_result: Callable[[Turn, ToolCall, Any], Turn] = lambda turn, call, result: turn
    """Hears each call with its whole result, to show it or to remember something of it."""
    on_text: Callable[[Turn, str], Turn] = lambda turn, text: turn.say("said", text=text)
    """Hears whatever the model writes."""
    needs_consent: Callable[[Turn, ToolCall], object] = lambda turn, call: False
    """Whether a call must wait for the user. The calls before it run, and those after it wait too."""
    results: Callable[[Turn], Sequence[Any]] = lambda turn: turn.event.result
    """Finds the calls' results in `turn.event`, where an effect of the chart's own gives more than their list."""
    name: str = "tool_loop"
    """Of the note that holds the progress."""

    # The ways in, and out

    def begin(self, turn: Turn, request: str, group: str = "") -> Turn:
        """Before entering the asking state."""
        return turn.note(self.name, Progress(group or turn.fresh_id(self.name), request))

    def call(self, turn: Turn, calls: Sequence[ToolCall], group: str = "") -> Turn:
        """Before entering the running state with calls that no model made."""
        only = Round(Completion("", tuple(calls)), ())
        return turn.note(self.name, Progress(group or turn.fresh_id(self.name), rounds=(only,)))

    def approve(self, turn: Turn) -> Turn:
        """Before returning to the running state, to run the call that waits for consent."""
        return turn.note(self.name, evolve(self.progress(turn), approved=True))

    def refuse(self, turn: Turn) -> Turn:
        """Before returning to the running state, to skip the call that waits for consent."""
        return turn.note(self.name, self.progress(turn).with_results([{"error": "The user said no to this call."}]))

    def forget(self, turn: Turn) -> Turn:
        return turn.note(self.name, None)

    def progress(self, turn: Turn) -> Progress:
        progress: Progress = from_json(turn.notes.get(self.name, {}), Progress)
        return progress

    # Effects

    def ask_model(self, turn: Turn) -> AskModel:
        progress = self.progress(turn)
        return AskModel(progress.request or "", progress.rounds)

    def run_tools(self, turn: Turn) -> RunTools:
        return RunTools(self.progress(turn).group, tuple(call for call in self._due(turn) if not call.error))

    # Guards

    def calls_tools(self, turn: Turn) -> bool:
        return bool(turn.event.result.calls)

    def starts_with_a_held_call(self, turn: Turn) -> bool:
        return any(self._is_held(turn, call) for call in turn.event.result.calls[:1])

    def holds_a_call(self, turn: Turn) -> bool:
        return len(self._due(turn)) < len(self.progress(turn).waiting)

    def no_model_asked(self, turn: Turn) -> bool:
        return self.progress(turn).request is None

    def at_limit(self, turn: Turn) -> bool:
        progress = self.progress(turn)
        return len(progress.rounds) >= self.max_rounds or progress.calls_made >= self.max_calls

    def can_resume(self, turn: Turn) -> bool:
        """Whether the model failed for a passing reason, so that entering the asking state again carries on."""
        return not self.no_model_asked(turn) and not self.progress(turn).waiting

    # Handlers

    def keep_calls(self, turn: Turn) -> Turn:
        progress, reply = self.progress(turn), turn.event.result
        allowed = Completion(reply.text, reply.calls[: self.max_calls - progress.calls_made], verbatim=reply.verbatim)
        turn = turn.note(self.name, evolve(progress, rounds=(*progress.rounds, Round(allowed, ()))))
        return self.on_text(turn, reply.text.strip()) if reply.text.strip() else turn

    def keep_results(self, turn: Turn) -> Turn:
        due, given = self._due(turn), iter(self.results(turn))
        results = [{"error": call.error} if call.error else next(given) for call in due]
        progress = self.progress(turn).with_results(results)
        turn = turn.note(self.name, evolve(progress, rounds=_fit(progress.rounds, self.room)))
        for call, result in zip(due, results, strict=True):
            turn = self.on_result(turn, call, result)
        return turn

    def give_answer(self, turn: Turn) -> Turn:
        reply = turn.event.result
        turn = self.on_text(turn, reply.text.strip()) if reply.text.strip() else turn
        return turn.say("The model's answer was cut short.", variant="warning") if reply.truncated else turn

    def tell_of_limit(self, turn: Turn) -> Turn:
        return turn.say(
            "I stopped at the limit for one message: {rounds} model rounds or {calls} tool calls. "
            "What was done is kept. Ask again to carry on.",
            variant="warning",
            rounds=self.max_rounds,
            calls=self.max_calls,
        )

    def tell_of_cancel(self, turn: Turn) -> Turn:
        return turn.say("Stopped. What was done is kept." if self.progress(turn).rounds else "Stopped.", variant="info")

    def forget_unless_retryable(self, turn: Turn) -> Turn:
        return turn if turn.event.retryable else self.forget(turn)

    def _due(self, turn: Turn) -> tuple[ToolCall, ...]:
        progress = self.progress(turn)
        agreed = int(progress.approved)
        free = takewhile(lambda call: not self._is_held(turn, call), progress.waiting[agreed:])
        return (*progress.waiting[:agreed], *free)

    def _is_held(self, turn: Turn, call: ToolCall) -> bool:
        return not call.error and bool(self.needs_consent(turn, call))


def _fit(rounds: Sequence[Round], room: int) -> tuple[Round, ...]:
    """Give the room to the newest first. Whatever finds none keeps its beginning, and a call yet to run stays whole.

    What a provider has signed holds only while nothing before it changes, so all of that is kept, or none.
    """

    def fit(value: Any) -> Any:
        nonlocal room
        is_short_already = isinstance(value, dict) and value.keys() == {_SHORTENED}
        text = value[_SHORTENED] if is_short_already else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        allowed = max(room, _ALWAYS_KEPT)
        room -= len(text)
        return value if len(text) <= allowed else {_SHORTENED: text[:allowed]}

    fitted = []
    for round in reversed(rounds):
        results = [fit(result) for result in reversed(round.results)][::-1]
        run, waiting = round.reply.calls[: len(results)], round.reply.calls[len(results) :]
        calls = [evolve(call, arguments=fit(call.arguments), error=None) for call in run]
        text = round.reply.text[: max(room, _ALWAYS_KEPT)]
        room -= len(text)
        fitted.append(Round(Completion(text, (*calls, *waiting)), tuple(results)))
    if room >= sum(len(round.reply.verbatim) for round in rounds):
        fitted = [
            evolve(short, reply=evolve(short.reply, verbatim=whole.reply.verbatim))
            for short, whole in zip(fitted, reversed(rounds), strict=True)
        ]
    return tuple(reversed(fitted))
