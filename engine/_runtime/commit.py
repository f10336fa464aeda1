"""One input into the store: step, commit by compare-and-swap, log, and tell the listeners."""

import json
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from attrs import Factory, define, frozen

from turnchart.engine import _telemetry as telemetry
from turnchart.engine._chart.chart import Chart
from turnchart.engine._codec import dumps
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError, StoreError, StrandedError, UnconfirmedError
from turnchart.engine._events import Committed, Raised
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter.compacting import compact
from turnchart.engine._interpreter.record import record_of
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Input, Step, step
from turnchart.engine._runtime import leases
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.effects.streams import Streams
from turnchart.engine._runtime.keeping import concealed, finished_with
from turnchart.engine._runtime.listeners import Listeners
from turnchart.engine._runtime.log import Log
from turnchart.engine._runtime.vault import Vault
from turnchart.engine.stores import Row, Store
from turnchart.engine.stores._forks import delaying_forks

CONFIRM_WITHIN = 3.0
"""Seconds spent finding out whether a commit landed, once its connection is lost."""
_STEPS_KEPT = 8


@frozen(slots=False)
class Loaded:
    row: Row
    snapshot: Snapshot
    dumped: Mapping[str, Any]
    steps: tuple[Step, ...] = ()
    """The latest steps, where they were taken here. They spare a reply from reading the journal."""

    def holds_steps_after(self, turn: int) -> bool:
        return self.row.turn - len(self.steps) <= max(turn, 0)


class HandlerError(Exception):
    def __init__(self, error: Exception, reference: str) -> None:
        self.error, self.reference = error, reference


@define
class Committer:
    chart: Chart
    store: Store
    clock: Callable[[], float]
    log: Log | None
    tiers: Mapping[str, bool]
    """What each input says of the ways of reading text that are at hand."""
    listeners: Listeners
    streams: Streams = Factory(Streams)
    on_commit: Callable[[Loaded, Loaded, Step], None] = lambda before, after, step: None
    vault: Vault | None = None
    """None if the chart takes no secrets."""
    most_bytes: int | None = None
    """Of a snapshot and its record together, as strings in JSON, for a host that carries them so."""

    @delaying_forks()  # A handler may hold a lock, or be half-way through an import.
    def apply(
        self, loaded: Loaded, input: Input, blobs: Mapping[str, bytes] | None = None
    ) -> tuple[Loaded | None, Step]:
        """The conversation after the step, or None if another writer got there first; and the step."""
        now, row, vault = self.clock(), loaded.row, self.vault
        input, values = {**input, **self.tiers}, dict[str, str]()
        if vault and input["kind"] == "action":
            try:
                input, values = concealed(self.chart, vault, row, loaded.snapshot, input, now)
            except ChartError as error:  # The input is not logged, since it still holds the secret.
                self._logging(loaded, partial(Log.trouble, chart=row.chart, error=error))
                self.listeners.tell(Raised(row.id, error, reference := results.new_reference()))
                raise HandlerError(error, reference) from None
        if telemetry.is_tracing() and (trace := telemetry.carrier()):
            input = {**input, "trace": trace}
        try:
            taken = step(self.chart, loaded.snapshot, input, now)
            if taken.outcome != "accepted":
                self._logging(loaded, lambda log: log.unread(row, loaded.snapshot, input, taken, now))
                return loaded, taken
            if row.effect and (cut := self.streams.cut_by(row, input, taken)):
                input = {**input, "cut_short": cut}
                taken = step(self.chart, loaded.snapshot, input, now)
            dumped = snapshots.dump(self.chart, taken.snapshot)
            record = compact(record_of(self.chart, loaded.dumped, dumped, input, now, taken), loaded.dumped)
            saved, text = dumps(dumped), dumps(record)
            if self.most_bytes and len(json.dumps([saved, text])) > self.most_bytes:
                raise ChartError(f"The step and its snapshot take more than this host's {self.most_bytes:,} bytes.")
            # Read back, so that nothing is committed that cannot be loaded, and later steps here see what others would.
            snapshot = snapshots.read_back(self.chart, saved, text)
            steps = (*loaded.steps[-_STEPS_KEPT:], taken)
            after = Loaded(_next_row(row, taken, saved, self.store.now()), snapshot, dumped, steps)
        except StrandedError:
            raise
        except Exception as error:
            raise self._raised(loaded, {"at": now, "input": input}, error) from error
        action_id = str(input["id"]) if "id" in input else None
        if self.log:  # Before the commit, so that the log never lacks more than the last step.
            self.log_last_step(loaded, needs_store=True)
        before, values = row if row.turn else None, {name: it for name, it in values.items() if name in saved}
        if vault:  # Before the commit, which may start the effect that needs them.
            vault.keep(row.id, values)
        try:
            won = self.store.commit(before, after.row, text, action_id, blobs or {})
        except UnconfirmedError as error:
            won = self._confirm(error, before, after.row, text, action_id, blobs or {})
        if vault:
            vault.forget(row.id, finished_with(self.chart, row, after.row, snapshot, now) if won else values)
        if not won:
            return None, taken
        if row.effect and after.row.effect != row.effect:
            self.streams.forget(row)
        if self.log:
            self._logging(after, lambda log: log.step(after.row, dumped, record))
            self._logging(after, lambda log: log.unread(after.row, loaded.snapshot, input, taken, now))
        self.on_commit(loaded, after, taken)
        self.listeners.announce(Committed(row.id, after.row.turn, row.owner))
        return after, taken

    def log_last_step(self, loaded: Loaded, *, needs_store: bool = False) -> None:
        """Unless it was logged here: its writer may have died before logging it."""
        self._logging(loaded, lambda log: log.take_over(loaded.row, loaded.dumped, self.store), needs_store=needs_store)

    def _confirm(self, doubt: UnconfirmedError, before: Row | None, after: Row, record: str, *rest: Any) -> bool:
        """Commit again. At most one try can win, and once one has, or another writer has, the journal says which."""
        deadline = time.monotonic() + CONFIRM_WITHIN
        while True:
            try:
                won = self.store.commit(before, after, record, *rest)
                return won or self.store.journal(after.id, after.turn - 1)[:1] == [(after.turn, record)]
            except StoreError:
                if time.monotonic() > deadline:
                    raise doubt from None
                time.sleep(CONFIRM_WITHIN / 30)

    def _raised(self, loaded: Loaded, attempt: dict[str, Any], error: Exception) -> HandlerError:
        reference = attempt["reference"] = results.new_reference()
        self._logging(loaded, lambda log: log.failure(loaded.row, loaded.dumped, attempt, error))
        self.listeners.tell(Raised(loaded.row.id, error, reference))
        return HandlerError(error, reference)

    def _logging(self, loaded: Loaded, write: Callable[[Log], None], *, needs_store: bool = False) -> None:
        # A log that cannot be written must not make a committed step look failed.
        try:
            if self.log:
                write(self.log)
        except Exception as error:
            if needs_store and isinstance(error, StoreError):
                raise
            self.listeners.tell(Raised(loaded.row.id, error))


def _next_row(row: Row, taken: Step, snapshot: str, now: float) -> Row:
    after = taken.snapshot
    return changed(
        row,
        turn=after.turn,
        state=after.state,
        snapshot=snapshot,
        updated=now,
        due=due[0] if (due := after.next_due) else None,
        effect=after.running.key if after.running else None,
        # The process that commits an effect holds its first lease.
        lease=now + leases.LEASE if taken.started else 0.0,
        fence=leases.next_fence(row.fence) if taken.started else row.fence,
    )
