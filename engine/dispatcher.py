"""Load, step, commit: the one way in which a conversation changes.

Each commit is a compare-and-swap. If another thread or process got there first, the input is looked at again in the
state that it left, so nothing here holds a lock.
"""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

from attrs import frozen

from turnchart.engine import results
from turnchart.engine import snapshot as snapshots
from turnchart.engine.actions import admit
from turnchart.engine.chart import Chart
from turnchart.engine.codec import dumps, from_json, loads
from turnchart.engine.copying import changed
from turnchart.engine.effects import Call
from turnchart.engine.errors import ChartError, ConversationError, InputError, ServiceError, StoreError
from turnchart.engine.events import Committed, Event, Raised, Streamed
from turnchart.engine.log import Log
from turnchart.engine.messages import Message
from turnchart.engine.record import record_of
from turnchart.engine.snapshot import Snapshot
from turnchart.engine.step import Input, Outcome, Step, step, unstarted, warning
from turnchart.engine.stores import Row, Store

LEASE = 5.0
MAX_NAME = 200
_STEPS_KEPT = 8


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
        self.listeners: list[Callable[[Event], None]] = []
        self.on_commit: Callable[[Loaded, Loaded, Step], None] = lambda before, after, step: None

    def load(self, conversation: str, owner: str | None = None) -> Loaded | None:
        """Raises ConversationError if the conversation is another chart's, or is not `owner`'s."""
        row = self.store.load(conversation)
        if row is None:
            return None
        if owner not in (None, row.owner):
            raise ConversationError(f"The conversation id {conversation!r} is taken by another owner. Choose another.")
        if row.chart != self.chart.name:
            raise ConversationError(f"Conversation {conversation!r} belongs to {row.chart}, not to {self.chart.name}.")
        dumped = loads(row.snapshot)
        return Loaded(row, snapshots.load(self.chart, dumped), dumped)

    def open(self, conversation: str, owner: str) -> tuple[Loaded, int]:
        """The conversation, started if it is new, and its turn before this call."""
        for kind, name in (("A conversation id", conversation), ("An owner", owner)):
            if not (0 < len(name) <= MAX_NAME and name.isprintable()):
                raise ConversationError(f"{kind} is from 1 to {MAX_NAME} printable characters.")
        while (loaded := self.load(conversation, owner)) is None:
            fresh = unstarted(self.chart, secrets.token_hex(8))
            row = Row(id=conversation, chart=self.chart.name, owner=owner, turn=0, state="", snapshot="", updated=0)
            try:
                started, _ = self._apply(Loaded(row, fresh, snapshots.dump(self.chart, fresh)), {"kind": "start"})
            except _HandlerError as raised:
                raise ChartError(f"{self.chart.name} cannot start: {raised.error!r}") from raised.error
            if started:
                return started, 0
        self._logging(loaded, lambda log: log.take_over(loaded.row, loaded.dumped, self.store))
        return loaded, loaded.row.turn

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
        return loaded

    def expire(self, conversation: str) -> Loaded | None:
        """Fire the overdue timers, and give the conversation as they leave it."""
        while (loaded := self.load(conversation)) and self._fire_timer(loaded):
            pass
        return loaded

    def take_over(self, loaded: Loaded) -> Loaded | None:
        """Claim the conversation's effect if its lease has lapsed."""
        row, now = loaded.row, self.store.now()
        if not row.effect or row.lease > now or not self.store.claim(row, now + LEASE):
            return None
        self._logging(loaded, lambda log: log.take_over(row, loaded.dumped, self.store))
        return changed(loaded, row=changed(row, fence=row.fence + 1, lease=now + LEASE))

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

    def store_failure(self, conversation: str, error: StoreError) -> Verdict:
        reference = results.new_reference()
        self.tell(Raised(conversation, error, reference))
        return _failure("store_error", reference)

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
            dumped = snapshots.dump(self.chart, taken.snapshot)
            record = record_of(self.chart, loaded.dumped, dumped, input, now, taken)
            # Read back, so that a run of steps here behaves as it would across restarts, and in a replay.
            snapshot = changed(taken.snapshot, context=from_json(dumped["context"], self.chart.context))
            steps = (*loaded.steps[-_STEPS_KEPT:], taken)
            after = Loaded(_next_row(row, taken, dumps(dumped), self.store.now()), snapshot, dumped, steps)
            text = dumps(record)
        except Exception as error:
            raise self._raised(loaded, {"at": now, "input": input}, error) from error
        action_id = str(input["id"]) if "id" in input else None
        if not self.store.commit(row if row.turn else None, after.row, text, action_id, blobs or {}):
            return None, taken
        if self.log:
            self._logging(loaded, lambda log: log.take_over(row, loaded.dumped, self.store))
            self._logging(after, lambda log: log.step(after.row, dumped, record))
        self.on_commit(loaded, after, taken)
        self.announce(Committed(row.id, after.row.turn))
        return after, taken

    def _raised(self, loaded: Loaded, attempt: dict[str, Any], error: Exception) -> _HandlerError:
        reference = attempt["reference"] = results.new_reference()
        self._logging(loaded, lambda log: log.failure(loaded.row, loaded.dumped, attempt, error))
        self.tell(Raised(loaded.row.id, error, reference))
        return _HandlerError(error, reference)

    def _logging(self, loaded: Loaded, write: Callable[[Log], None]) -> None:
        # A log that cannot be written must not make a committed step look failed.
        try:
            if self.log:
                write(self.log)
        except Exception as error:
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
        lease=now + LEASE if taken.started else 0.0,
        fence=row.fence + bool(taken.started),
    )


def _failure(type: str, reference: str) -> Verdict:
    data = {"type": type, "retryable": True, "reference": reference}
    return Verdict("failed", (Message("agent", "error", f"error.{type}", data),))
