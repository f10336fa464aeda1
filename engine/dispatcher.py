"""Load, step, commit: the one way in which a conversation changes.

Each commit is a compare-and-swap. If another thread or process got there first, the input is looked at again in the
state that it left, so nothing here holds a lock.
"""

import math
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from attrs import frozen

from turnchart.engine import leases, migrating, results
from turnchart.engine import snapshot as snapshots
from turnchart.engine.actions import admit
from turnchart.engine.chart import Chart
from turnchart.engine.codec import dumps, from_json, loads
from turnchart.engine.copying import changed
from turnchart.engine.effects import Call
from turnchart.engine.errors import (
    ChartError,
    ConversationError,
    InputError,
    ServiceError,
    StoreError,
    StrandedError,
    UnconfirmedError,
)
from turnchart.engine.events import Committed, Event, Raised, Streamed
from turnchart.engine.forecast import preview
from turnchart.engine.log import Log
from turnchart.engine.messages import Message
from turnchart.engine.record import record_of
from turnchart.engine.snapshot import MisfitError, Snapshot
from turnchart.engine.step import Input, Outcome, Step, step, unstarted, warning
from turnchart.engine.stores import Row, Store
from turnchart.engine.streams import Streams, accounts_for

CONFIRM_WITHIN = 3.0
"""Seconds spent finding out whether a commit landed, once its connection is lost."""
MAX_NAME = 200
_STEPS_KEPT = 8
_FAILED_MIGRATIONS_KEPT = 10_000


@frozen(slots=False)
class Loaded:
    row: Row
    snapshot: Snapshot
    dumped: Mapping[str, Any]
    steps: tuple[Step, ...] = ()
    """The latest steps, where they were taken here. They spare a reply from reading the journal."""


@frozen
class Verdict:
    """What became of an action. A refusal's messages are for its sender, and are not stored."""

    outcome: Outcome
    refusal: tuple[Message, ...] = ()


ACCEPTED = Verdict("accepted")


class _HandlerError(Exception):
    def __init__(self, error: Exception, reference: str) -> None:
        self.error, self.reference = error, reference


class Dispatcher:
    def __init__(
        self, chart: Chart, store: Store, clock: Callable[[], float], log: Log | None = None, has_model: bool = False
    ) -> None:
        self.chart, self.store, self.clock, self.log, self.has_model = chart, store, clock, log, has_model
        self.streams = Streams()
        self.listeners: list[Callable[[Event], None]] = []
        self.on_commit: Callable[[Loaded, Loaded, Step], None] = lambda before, after, step: None
        self.heeds_leases = True
        self._failed_migrations: dict[int, str] = {}

    def load(self, conversation: str, owner: str | None = None) -> Loaded | None:
        """Migrates first if need be. Raises ConversationError if it is another chart's, not `owner`'s, or stranded."""
        row = self.store.load(conversation)
        if row is None:
            return None
        if owner not in (None, row.owner):
            raise ConversationError(f"The conversation id {conversation!r} is taken by another owner. Choose another.")
        if row.chart != self.chart.name:
            raise ConversationError(f"Conversation {conversation!r} belongs to {row.chart}, not to {self.chart.name}.")
        dumped = loads(row.snapshot)
        try:
            return Loaded(row, snapshots.load(self.chart, dumped), dumped)
        except MisfitError:
            pass
        return self._migrate(row, dumped) or self.load(conversation, owner)

    def open(self, conversation: str, owner: str) -> tuple[Loaded, int]:
        """The conversation, started if it is new, and its turn before this call."""
        for kind, name in (("A conversation id", conversation), ("An owner", owner)):
            if not (0 < len(name) <= MAX_NAME and name.isprintable()):
                raise ConversationError(f"{kind} is from 1 to {MAX_NAME} printable characters.")
        while (loaded := self.load(conversation, owner)) is None:
            fresh = unstarted(self.chart, secrets.token_hex(8))
            row = Row(id=conversation, chart=self.chart.name, owner=owner, turn=0, state="", snapshot="", updated=0)
            row = changed(row, fence=leases.first_fence())
            try:
                started, _ = self._apply(Loaded(row, fresh, snapshots.dump(self.chart, fresh)), {"kind": "start"})
            except _HandlerError as raised:
                raise ChartError(f"{self.chart.name} cannot start: {raised.error!r}") from raised.error
            if started:
                return started, 0
        self._logging(loaded, lambda log: log.take_over(loaded.row, loaded.dumped, self.store))
        return loaded, loaded.row.turn - len(loaded.steps)

    def act(self, loaded: Loaded, raw: object) -> tuple[Loaded, Verdict]:
        """The checks run in this order: invalid, duplicate, overdue timers, stale, rejected."""
        try:
            input, blobs = admit(raw)
            if not isinstance(raw, str):
                self.chart.parse(input["action"])
        except InputError as error:
            return loaded, Verdict("invalid", (warning("invalid", cause=str(error)),))
        try:
            while True:
                if "id" in input and self.store.has_action(loaded.row.id, str(input["id"])):
                    return loaded, Verdict("duplicate", (warning("duplicate"),))
                if not self._fire_timer(loaded):
                    after, taken = self._apply(loaded, input, blobs)
                    if after:
                        return after, ACCEPTED if after is not loaded else Verdict(taken.outcome, taken.messages)
                loaded = self.reload(loaded)
        except _HandlerError as raised:
            return loaded, _failure("server_error", raised.reference)
        except StoreError as error:
            return loaded, self.store_failure(loaded.row.id, error)

    def finish(self, held: Loaded, input: Input) -> Loaded | None:
        """Give an effect's end to its conversation, unless the visit is over or another worker has taken it on."""
        loaded: Loaded | None = held
        while loaded and (loaded.row.effect, loaded.row.fence) == (held.row.effect, held.row.fence):
            if after := self._insist(loaded, input):
                return after
            loaded = self.load(held.row.id)
        return self.keep_text(held) or loaded

    def keep_text(self, held: Loaded) -> Loaded | None:
        """Store what an effect streamed here, if it has ended without a result and no step has the text yet."""
        row, after = held.row, None
        while (cut := self.streams.so_far(row)) and (loaded := self.load(row.id)) and loaded.row.effect != row.effect:
            inputs = (loads(record)["input"] for _, record in self.store.journal(row.id, row.turn))
            if loaded.snapshot.seed != held.snapshot.seed or any(accounts_for(input, row.effect) for input in inputs):
                break
            if after := self._apply(loaded, {"kind": "cut_short", "cut_short": cut})[0]:
                break
        self.streams.forget(row)
        return after

    def expire(self, conversation: str) -> Loaded | None:
        """Fire the overdue timers, and give the conversation as they leave it."""
        while (loaded := self.load(conversation)) and self._fire_timer(loaded):
            pass
        return loaded

    def take_over(self, loaded: Loaded) -> Loaded | None:
        """Claim the conversation's effect if its lease has lapsed. If it has had all its runs, fail it instead."""
        row, now = loaded.row, self.store.now()
        if not row.effect or leases.free_at(row) > now or not self.store.claim(row, now + leases.LEASE):
            return None
        self._logging(loaded, lambda log: log.take_over(row, loaded.dumped, self.store))
        held = changed(loaded, row=changed(row, fence=row.fence + 1, lease=now + leases.LEASE))
        if not leases.is_exhausted(row):
            return held
        error = ServiceError("interrupted", f"{leases.takeovers(held.row)} workers began the effect, and none ended it")
        self.tell(Raised(row.id, error, reference := results.new_reference()))
        is_write = loaded.snapshot.effect and loaded.snapshot.effect.write
        self.finish(held, results.failed(row.effect, results.unconfirmed(error) if is_write else error, reference))
        return None

    def reload(self, loaded: Loaded) -> Loaded:
        if (again := self.load(loaded.row.id, loaded.row.owner)) is None:
            raise ConversationError(f"Conversation {loaded.row.id!r} has been deleted.")
        return again

    def call(self, row: Row, **hooks: Any) -> Call:
        """What a service is told about the effect of `row`."""

        def blob(digest: str) -> bytes:
            if (data := self.store.blob(row.id, digest)) is None:
                raise ServiceError("server_error", f"no picture {digest}", advice="Send the picture again.")
            return data

        return Call(row.effect or "", row.owner, row.id, blob=blob, **hooks)

    def store_failure(self, conversation: str, error: StoreError, type: str = "") -> Verdict:
        reference = results.new_reference()
        self.tell(Raised(conversation, error, reference))
        return _failure(type or ("unconfirmed" if isinstance(error, UnconfirmedError) else "store_error"), reference)

    def announce(self, event: Committed | Streamed) -> None:
        """Tell the listeners here, and those of other processes if the store reaches them."""
        self.store.announce(self.chart.name, event)
        self.tell(event)

    def tell(self, event: Event) -> None:
        for listener in tuple(self.listeners):
            try:
                listener(event)
            except Exception as error:
                if not isinstance(event, Raised):
                    self.tell(Raised(event.conversation, error))

    def _migrate(self, row: Row, dumped: Mapping[str, Any]) -> Loaded | None:
        """None if another writer got there first."""
        if self.heeds_leases and row.effect and dumped["effect"]["write"] and row.lease > self.store.now():
            # A commit would keep an older worker from storing the result of its write, which would then run again.
            # Nothing else can happen during a write, so it is enough to show the conversation as it will be.
            with suppress(Exception):
                ahead = preview(self.chart, dumped, self.clock())
                if ahead.running and ahead.running.key == row.effect:
                    return Loaded(changed(row, lease=math.inf), ahead, dumped)
        # The step is pure, so it would only raise again, and each sweep would log that anew.
        if not (reference := self._failed_migrations.get(hash(row.snapshot))):
            before = Loaded(row, migrating.shell(self.chart, dumped), dumped)
            try:
                return self._apply(before, migrating.input_for(dumped))[0]
            except _HandlerError as raised:
                if len(self._failed_migrations) >= _FAILED_MIGRATIONS_KEPT:
                    self._failed_migrations.clear()
                reference = self._failed_migrations[hash(row.snapshot)] = raised.reference
        raise StrandedError(f"its migration failed (reference {reference})")

    def _fire_timer(self, loaded: Loaded) -> bool:
        """Whether one was due, in which case `loaded` is out of date."""
        timed = loaded.snapshot.next_timer
        if timed is None or loaded.snapshot.timers[timed] > self.clock():
            return False
        self._insist(loaded, {"kind": "timeout", "state": timed})
        return True

    def _insist(self, loaded: Loaded, input: Input) -> Loaded | None:
        """Apply an input that nobody can send again. If its handler raises, fail; if that handler raises too, park."""
        about = {name: input[name] for name in ("key", "state") if name in input}
        for fallback in ("parked",) if input["kind"] == "failed" else ("failed", "parked"):
            try:
                return self._apply(loaded, input)[0]
            except _HandlerError as raised:
                error = results.describe(results.as_service_error(raised.error), raised.reference)
                input = {"kind": fallback, **about, "error": error}
        return self._apply(loaded, input)[0]

    def _apply(
        self, loaded: Loaded, input: Input, blobs: Mapping[str, bytes] | None = None
    ) -> tuple[Loaded | None, Step]:
        """The conversation after the step, or None if another writer got there first; and the step."""
        now, row = self.clock(), loaded.row
        input = {**input, "model": True} if self.has_model else input
        try:
            taken = step(self.chart, loaded.snapshot, input, now)
            if taken.outcome != "accepted":
                return loaded, taken
            if row.effect and (cut := self.streams.cut_by(row, input, taken)):
                input = {**input, "cut_short": cut}
                taken = step(self.chart, loaded.snapshot, input, now)
            dumped = snapshots.dump(self.chart, taken.snapshot)
            record = record_of(self.chart, loaded.dumped, dumped, input, now, taken)
            # Read back, so that a run of steps here behaves as it would across restarts, and in a replay.
            snapshot = changed(taken.snapshot, context=from_json(dumped["context"], self.chart.context))
            steps = (*loaded.steps[-_STEPS_KEPT:], taken)
            after = Loaded(_next_row(row, taken, dumps(dumped), self.store.now()), snapshot, dumped, steps)
            text = dumps(record)
        except StrandedError:
            raise
        except Exception as error:
            raise self._raised(loaded, {"at": now, "input": input}, error) from error
        action_id = str(input["id"]) if "id" in input else None
        if self.log:  # Before the commit, so that the log never lacks more than the last step.
            self._logging(loaded, lambda log: log.take_over(row, loaded.dumped, self.store), needs_store=True)
        before = row if row.turn else None
        try:
            won = self.store.commit(before, after.row, text, action_id, blobs or {})
        except UnconfirmedError as error:
            won = self._confirm(error, before, after.row, text, action_id, blobs or {})
        if not won:
            return None, taken
        if row.effect and after.row.effect != row.effect:
            self.streams.forget(row)
        if self.log:
            self._logging(after, lambda log: log.step(after.row, dumped, record))
        self.on_commit(loaded, after, taken)
        self.announce(Committed(row.id, after.row.turn))
        return after, taken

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

    def _raised(self, loaded: Loaded, attempt: dict[str, Any], error: Exception) -> _HandlerError:
        reference = attempt["reference"] = results.new_reference()
        self._logging(loaded, lambda log: log.failure(loaded.row, loaded.dumped, attempt, error))
        self.tell(Raised(loaded.row.id, error, reference))
        return _HandlerError(error, reference)

    def _logging(self, loaded: Loaded, write: Callable[[Log], None], *, needs_store: bool = False) -> None:
        # A log that cannot be written must not make a committed step look failed.
        try:
            if self.log:
                write(self.log)
        except Exception as error:
            if needs_store and isinstance(error, StoreError):
                raise
            self.tell(Raised(loaded.row.id, error))


def _next_row(row: Row, taken: Step, snapshot: str, now: float) -> Row:
    after = taken.snapshot
    return changed(
        row,
        turn=after.turn,
        state=after.state,
        snapshot=snapshot,
        updated=now,
        due=after.timers[after.next_timer] if after.next_timer is not None else None,
        effect=after.running.key if after.running else None,
        # The process that commits an effect holds its first lease.
        lease=now + leases.LEASE if taken.started else 0.0,
        fence=leases.next_fence(row.fence) if taken.started else row.fence,
    )


def _failure(type: str, reference: str) -> Verdict:
    data = {"type": type, "retryable": True, "reference": reference}
    return Verdict("failed", (Message("agent", "error", f"error.{type}", data),))
