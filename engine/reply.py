"""What a host shows: the conversation's state and chips, and its messages put into words."""

import json
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from turnchart.engine.codec import to_json
from turnchart.engine.dispatcher import Dispatcher, Loaded, Verdict
from turnchart.engine.messages import Message, Wording, put_into_words
from turnchart.engine.question import LiveChip, live_chips, turn_at
from turnchart.engine.record import Record, messages_of
from turnchart.engine.step import Outcome

HISTORY = 30


@frozen
class Said:
    role: str
    category: str
    text: str
    data: Mapping[str, Any]


@frozen(kw_only=True)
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

    @property
    def text(self) -> str:
        """All that the assistant said, a message a line."""
        return "\n".join(message.text for message in self.messages if message.role != "user")

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = to_json(self)
        return fields


def reply_of(dispatcher: Dispatcher, loaded: Loaded, verdict: Verdict, since: int | None, began: int) -> Reply:
    """Messages are those after turn `since`, or the last 30 for None. The path is of the steps after turn `began`."""
    chart, snapshot = dispatcher.chart, loaded.snapshot
    first = min(began, snapshot.turn - HISTORY if since is None else since)
    records = _records(dispatcher, loaded, first)
    if since is None:
        messages = _history(dispatcher, loaded, records, first)
    else:
        messages = [message for turn, record in records if turn > since for message in messages_of(record)]
    own = [record for turn, record in records if turn > began]
    chips = live_chips(chart, snapshot, turn_at(snapshot, dispatcher.clock(), dispatcher.has_model))
    return Reply(
        conversation=loaded.row.id,
        turn=snapshot.turn,
        outcome=verdict.outcome,
        state=snapshot.state,
        phase=chart.hierarchy.nodes[snapshot.state].phase,
        input_enabled=snapshot.running is None,
        path=tuple(state for record in own for state in record.get("path", ())),
        messages=tuple(said(message, chart.wording) for message in (*messages, *verdict.refusal)),
        chips=tuple(LiveChip(chip.label, {**chip.action, "turn": snapshot.asked}, chip.primary) for chip in chips),
        understood=next((record["understood"] for record in reversed(own) if "understood" in record), None),
    )


def said(message: Message, wording: Wording) -> Said:
    try:
        text = put_into_words(message, wording)
    except (KeyError, ValueError, TypeError):
        # The journal outlives wording: an old message may have a key or parameters that are no longer used.
        text = " ".join([message.key, *map(str, message.params.values())])
    return Said(message.role, message.category, text, message.params.get("data", message.params))


def _records(dispatcher: Dispatcher, loaded: Loaded, after: int) -> list[tuple[int, Record]]:
    if after >= loaded.row.turn:
        return []
    journal = dispatcher.store.journal(loaded.row.id, after)
    return [(turn, json.loads(record)) for turn, record in journal if turn <= loaded.row.turn]


def _history(dispatcher: Dispatcher, loaded: Loaded, records: list[tuple[int, Record]], after: int) -> list[Message]:
    oldest = loaded.snapshot.history_from
    while True:
        messages = [message for turn, record in records if turn >= oldest for message in messages_of(record)]
        if len(messages) >= HISTORY or after < max(oldest, 1):
            return messages[-HISTORY:]
        after -= loaded.row.turn - after
        records = _records(dispatcher, loaded, after)
