"""A step made ready for the store: its row, its record, and the conversation as a later turn will load it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.wording import Language, Message
from turnchart.engine._codec import dumps
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter.compacting import LARGE, compact
from turnchart.engine._interpreter.record import Record, worded_record
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Input, Step
from turnchart.engine._runtime import leases
from turnchart.engine.stores import Row

STEPS_KEPT = 8


class Told(NamedTuple):
    """What one step has for a reply."""

    turn: int
    messages: Sequence[Message]
    path: Sequence[str]
    understood: Any
    language: Language | None = None
    words: Sequence[str] = ()
    """The messages in that language."""


class Loaded(NamedTuple):
    row: Row
    snapshot: Snapshot
    dumped: Mapping[str, Any]
    steps: tuple[Told, ...] = ()
    """The latest steps, where they were taken here. They spare a reply from reading the journal."""
    is_assumed: bool = False
    """The store has not been asked. A commit checks the whole snapshot, and any other outcome must be checked too."""
    unsaved: "Prepared | None" = None
    """The start of a new conversation, which is to share the commit of its first action."""

    def holds_steps_after(self, turn: int) -> bool:
        return self.row.turn - len(self.steps) <= max(turn, 0)


class Prepared(NamedTuple):
    before: Loaded
    after: Loaded
    step: Step
    record: Record
    entry: tuple[int, str | None, str]
    """For the journal: the turn, the action's id, and the record as text."""


def prepare(
    chart: Chart, before: Loaded, input: Input, now: float, taken: Step, real_now: float, most_bytes: int | None
) -> Prepared:
    """Raises ChartError for a step that could not be loaded again, or that takes more than `most_bytes`."""
    dumped = snapshots.dump(chart, taken.snapshot)
    language = chart.locales.language(taken.snapshot.facts)
    words = list(map(language.put_into_words, taken.messages))
    record = worded_record(chart, before.dumped, dumped, input, now, taken, words)
    saved, text = dumps(dumped), dumps(record)
    if len(text) >= LARGE:
        text = dumps(record := compact(record, before.dumped))
    if most_bytes and len(json.dumps([saved, text])) > most_bytes:
        raise ChartError(f"The step and its snapshot take more than this host's {most_bytes:,} bytes.")
    # Read back, so that nothing is committed that cannot be loaded, and later steps here see what others would.
    snapshot, stored = snapshots.read_back(chart, saved, text)
    row = _next_row(before.row, taken, saved, real_now)
    told = Told(row.turn, taken.messages, taken.path, taken.understood, language, words)
    after = Loaded(row, snapshot, stored, (*before.steps[-STEPS_KEPT:], told))
    return Prepared(before, after, taken, record, (row.turn, str(input["id"]) if "id" in input else None, text))


def _next_row(row: Row, taken: Step, snapshot: str, now: float) -> Row:
    after = taken.snapshot
    return changed(
        row,
        turn=after.turn,
        state=after.state,
        snapshot=snapshot,
        updated=now,
        due=due[0] if (due := after.next_due) else None,
        effect=running.key if (running := after.running) else None,
        # The process that commits an effect holds its first lease.
        lease=now + leases.LEASE if taken.started else 0.0,
        fence=leases.next_fence(row.fence) if taken.started else row.fence,
    )
