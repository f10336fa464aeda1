"""All that a log or a journal holds about one conversation, put in order."""

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import Factory, define

from turnchart.engine._interpreter.record import Record

Event = dict[str, Any]


@define
class Recording:
    """An id may be used twice, so it takes the seed as well to name a conversation."""

    conversation: str
    chart: str
    owner: str
    seed: str
    steps: dict[int, Record] = Factory(dict)
    failures: dict[int, list[Record]] = Factory(dict)
    """The attempts at each turn that raised, and so changed nothing."""
    checkpoints: dict[int, dict[str, Any]] = Factory(dict)
    redacted: dict[int, set[str]] = Factory(dict)
    """The parts of each turn that a redaction hook changed."""
    conflicts: set[int] = Factory(set)
    """Turns with two different records."""
    unread: dict[str, dict[str, Any]] = Factory(dict)
    """By id, the `at`, `state` and `text` of each text that was logged as unread, if `read_logs` was asked for them."""

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Recording":
        """From one conversation's events: at least one, in any order, and perhaps doubled."""
        events = list(events)
        recording = cls(*(events[0][name] for name in ("conversation", "chart", "owner", "seed")))
        for event in events:
            recording._add(event)
        return recording

    @property
    def last_turn(self) -> int:
        return max([0, *self.steps, *self.checkpoints, *(turn - 1 for turn in self.failures)])

    @property
    def references(self) -> list[str]:
        """The support references of its errors."""
        return list(dict.fromkeys(found for record in self.records() for found in references_in(record)))

    def records(self) -> list[Record]:
        """Steps and failures, earliest first."""
        failures = (failure for some in self.failures.values() for failure in some)
        return sorted([*failures, *self.steps.values()], key=lambda record: record["at"])

    def _add(self, event: Event) -> None:
        if unread := event.get("unread"):
            self.unread[unread["id"]] = unread
            return
        turn, redacted = event["turn"], set(event.get("redacted", ()))
        if "checkpoint" in event:
            self.checkpoints[turn] = event["checkpoint"]
        if "checkpoint" in redacted:
            self.redacted.setdefault(turn, set()).add("checkpoint")
        if failure := event.get("failure"):
            attempts = self.failures.setdefault(turn + 1, [])
            if all(known["reference"] != failure["reference"] for known in attempts):
                attempts.append({**failure, "redacted": "input" in redacted})
                attempts.sort(key=lambda attempt: attempt["at"])
            return
        if redacted:
            self.redacted.setdefault(turn, set()).update(redacted)
        step = event["step"]
        known, hidden = self.steps.setdefault(turn, step), self.redacted.get(turn, ())
        if known is not step and any(known.get(part) != step.get(part) for part in {*known, *step}.difference(hidden)):
            self.conflicts.add(turn)


def references_in(record: Record) -> Iterator[str]:
    """Those of a step or of a failure."""
    errors = (message["params"] for message in record.get("messages", ()) if message["category"] == "error")
    for holder in (record, record["input"].get("error"), *errors):
        if isinstance(holder, dict) and isinstance(reference := holder.get("reference"), str):
            yield reference
