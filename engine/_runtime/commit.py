"""One input into the store: step, commit by compare-and-swap, log, and tell the listeners."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from turnchart.engine import _telemetry as telemetry
from turnchart.engine._chart.chart import Chart
from turnchart.engine._errors import ChartError, StoreError, StrandedError
from turnchart.engine._events import Committed, Raised
from turnchart.engine._interpreter.step import Input, Step, step
from turnchart.engine._runtime.batches import Batches, Blobs
from turnchart.engine._runtime.cache import Cache
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.effects.streams import Streams
from turnchart.engine._runtime.keeping import concealed, finished_with
from turnchart.engine._runtime.listeners import Listeners
from turnchart.engine._runtime.log import SHARED, Log
from turnchart.engine._runtime.prepare import Loaded, Prepared, prepare
from turnchart.engine._runtime.vault import Vault
from turnchart.engine.stores import Store
from turnchart.engine.stores._forks import delaying_forks


class HandlerError(Exception):
    def __init__(self, error: Exception, reference: str) -> None:
        self.error, self.reference = error, reference


class OutdatedError(Exception):
    """An assumed conversation is not the stored one. Nothing has happened, so begin again from the store."""


class Committer:
    def __init__(
        self,
        chart: Chart,
        store: Store,
        clock: Callable[[], float],
        log: Log | None,
        tiers: Mapping[str, bool],
        listeners: Listeners,
    ) -> None:
        """`tiers` is what each input says of the ways of reading text that are at hand."""
        self.chart, self.store, self.clock, self.log = chart, store, clock, log
        self.tiers, self.listeners = tiers, listeners
        self.streams, self.cache, self.batches = Streams(), Cache(), Batches(store)
        self.on_commit: Callable[[Loaded, Loaded, Step], None] = lambda before, after, step: None
        """Is given the conversation before and after a commit, and its last step."""
        self.vault: Vault | None = None
        """None if the chart takes no secrets."""
        self.most_bytes: int | None = None
        """Of a snapshot and its record together, as strings in JSON, for a host that carries them so."""

    def apply(self, loaded: Loaded, input: Input, blobs: Blobs | None = None) -> tuple[Loaded | None, Step]:
        """The conversation after the step, or None if another writer got there first; and the step."""
        with delaying_forks():  # A handler may hold a lock, or be half-way through an import.
            now, row, vault = self.clock(), loaded.row, self.vault
            self.cache.take(row)
            input, values = self._as_recorded(loaded, input, now)
            try:
                taken = step(self.chart, loaded.snapshot, input, now)
                is_accepted = taken.outcome == "accepted"
                if is_accepted and row.effect and (cut := self.streams.cut_by(row, input, taken)):
                    input = {**input, "cut_short": cut}
                    taken = step(self.chart, loaded.snapshot, input, now)
                if is_accepted:
                    first = prepare(self.chart, loaded, input, now, taken, self.store.now(), self.most_bytes)
            except StrandedError:
                raise
            except Exception as error:
                self.check(loaded)
                raise self._raised(loaded, {"at": now, "input": input}, error) from error
            if not is_accepted:
                self.check(loaded)
                self._logging(loaded, lambda log: log.unread(row, loaded.snapshot, input, taken, now))
                return loaded, taken
            # Before the commit, so that the log never lacks more than the last one.
            if self.log and not loaded.unsaved:
                self.log_last_step(loaded, needs_store=True)
            if vault:  # Before the commit, which may start the effect that needs them.
                values = {name: it for name, it in values.items() if name in first.after.row.snapshot}
                vault.keep(row.id, values)
            steps = self.batches.commit([loaded.unsaved, first] if loaded.unsaved else [first], blobs or {})
            if vault:
                spent = finished_with(self.chart, row, first.after.row, first.after.snapshot, now) if steps else values
                vault.forget(row.id, spent)
            return self._publish(steps) if steps else None, taken

    def check(self, loaded: Loaded) -> None:
        """Raises OutdatedError, unless an outcome that commits nothing holds for the stored conversation."""
        if loaded.is_assumed and not ((row := self.store.load(loaded.row.id)) and row.snapshot == loaded.row.snapshot):
            raise OutdatedError

    def attempt(self, loaded: Loaded, input: Input) -> Prepared:
        """A step that may share a commit. It is not stored, and what it raises is not reported."""
        now = self.clock()
        input, _ = self._as_recorded(loaded, input, now)
        taken = step(self.chart, loaded.snapshot, input, now)
        if taken.outcome != "accepted":
            raise ChartError(f"The step was {taken.outcome}.")
        return prepare(self.chart, loaded, input, now, taken, self.store.now(), self.most_bytes)

    def log_last_step(self, loaded: Loaded, *, needs_store: bool = False) -> None:
        """Unless it was logged here: its writer may have died before logging it."""
        if self.log:
            take_over = partial(Log.take_over, row=loaded.row, snapshot=loaded.dumped, store=self.store)
            self._logging(loaded, take_over, needs_store=needs_store)

    def _as_recorded(self, loaded: Loaded, input: Input, now: float) -> tuple[Input, dict[str, str]]:
        """The input without its secrets, and their values by reference."""
        input, row = {**input, **self.tiers}, loaded.row
        values: dict[str, str] = {}
        if loaded.unsaved:
            input[SHARED] = True
        if self.vault and input["kind"] == "action":
            try:
                input, values = concealed(self.chart, self.vault, row, loaded.snapshot, input, now)
            except ChartError as error:  # The input is not logged, since it still holds the secret.
                self._logging(loaded, partial(Log.trouble, chart=row.chart, error=error))
                self.listeners.tell(Raised(row.id, error, reference := results.new_reference()))
                raise HandlerError(error, reference) from None
        if telemetry.is_tracing() and (trace := telemetry.carrier()):
            input = {**input, "trace": trace}
        return input, values

    def _publish(self, steps: list[Prepared]) -> Loaded:
        before, after = steps[0].before, steps[-1].after
        if before.row.effect and after.row.effect != before.row.effect:
            self.streams.forget(before.row)
        for one in steps if self.log else ():
            self._log_step(one)
        self.cache.put(after)
        self.on_commit(before, after, steps[-1].step)
        for one in steps:
            self.listeners.announce(Committed(after.row.id, one.after.row.turn, after.row.owner))
        return after

    def _log_step(self, prepared: Prepared) -> None:
        before, after, taken, record, _ = prepared
        self._logging(after, lambda log: log.step(after.row, after.dumped, record))
        self._logging(after, lambda log: log.unread(after.row, before.snapshot, record["input"], taken, record["at"]))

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
