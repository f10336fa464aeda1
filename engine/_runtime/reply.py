"""What a host shows: the conversation's state and chips, and its messages put into words."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

from attrs import frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.wording import Message
from turnchart.engine._codec import loads, to_json
from turnchart.engine._interpreter.concealing import asks_for_secret
from turnchart.engine._interpreter.question import LiveChip, in_locale
from turnchart.engine._interpreter.record import messages_of
from turnchart.engine._interpreter.step import Outcome
from turnchart.engine._interpreter.view import Said, offered_chips, said
from turnchart.engine._runtime.dispatch import Dispatcher, Facts, Status
from turnchart.engine._runtime.prepare import Loaded, Told

HISTORY = 30


@frozen(kw_only=True, slots=False)
class Reply:
    conversation: str
    turn: int
    outcome: Outcome
    state: str
    phase: str
    input_enabled: bool
    """False while an effect runs."""
    path: tuple[str, ...]
    """The leaf states that this call entered, in order."""
    messages: tuple[Said, ...]
    chips: tuple[LiveChip, ...]
    """Send a chip's `action` back as it is."""
    understood: Any
    secret: bool = False
    """Whether the next text answers a question for a secret, and so should be masked as it is typed."""

    @property
    def text(self) -> str:
        """All that the assistant said, a message a line."""
        return "\n".join(message.text for message in self.messages if message.role != "user")

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = to_json(self)
        return fields


def reply_of(
    dispatcher: Dispatcher, loaded: Loaded, status: Status, since: int | None, began: int, facts: Facts = None
) -> Reply:
    """Messages are those after turn `since`, or the last 30 for None. The path is of the steps after turn `began`."""
    chart, snapshot = dispatcher.chart, in_locale(loaded.snapshot, facts)
    language, now = chart.locales.language(snapshot.facts), dispatcher.clock()
    first = min(began, snapshot.turn - HISTORY if since is None else since)
    steps = _told(dispatcher, loaded, first)
    messages = [said(it, language) for it in _history(dispatcher, loaded, steps, first)] if since is None else []
    later: list[Said] = []
    path: list[str] = []
    understood = None
    for step in steps:
        if since is not None and step.turn > since:
            words = step.words if step.language is language else repeat(None)
            shown = later if status.turn and step.turn > status.turn else messages
            shown += map(said, step.messages, repeat(language), words)
        if step.turn > began:
            path += step.path
            understood = understood if step.understood is None else step.understood
    return Reply(
        conversation=loaded.row.id,
        turn=snapshot.turn,
        outcome=status.outcome,
        state=snapshot.state,
        phase=chart.hierarchy.nodes[snapshot.state].phase,
        input_enabled=snapshot.running is None,
        path=tuple(path),
        messages=(*messages, *map(said, status.messages, repeat(language)), *later),
        chips=offered_chips(chart, snapshot, now, dispatcher.has_model),
        understood=understood,
        secret=asks_for_secret(chart, snapshot, now),
    )


def reply_unread(chart: Chart, conversation: str, status: Status, turn: int, facts: Facts) -> Reply:
    """For a conversation that the store cannot give. Its state is not known, and is left empty."""
    return Reply(
        conversation=conversation,
        turn=turn,
        outcome=status.outcome,
        state="",
        phase="",
        input_enabled=True,
        path=(),
        messages=tuple(said(message, chart.locales.language(facts or {})) for message in status.messages),
        chips=(),
        understood=None,
    )


def _told(dispatcher: Dispatcher, loaded: Loaded, after: int) -> Sequence[Told]:
    """The steps after turn `after`, and perhaps a few before."""
    if loaded.holds_steps_after(after):
        return loaded.steps
    journal = dispatcher.store.journal(loaded.row.id, after)
    records = ((turn, loads(record)) for turn, record in journal if turn <= loaded.row.turn)
    return [Told(turn, messages_of(it), it.get("path", ()), it.get("understood")) for turn, it in records]


def _history(dispatcher: Dispatcher, loaded: Loaded, steps: Sequence[Told], after: int) -> list[Message]:
    oldest = loaded.snapshot.history_from
    while True:
        messages = [message for step in steps if step.turn >= oldest for message in step.messages]
        if len(messages) >= HISTORY or after < max(oldest, 1):
            return messages[-HISTORY:]
        after -= loaded.row.turn - after
        steps = _told(dispatcher, loaded, after)
