"""Which input a conversation takes next: its start, a migration, an overdue timer, an action or an effect's end.

Each commit is a compare-and-swap. If another thread or process got there first, the input is looked at again in the
state that it left, so nothing here holds a lock.
"""

import contextvars
import copy
import math
import secrets
import threading
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from typing import Any

from attrs import frozen

from turnchart.engine import _telemetry as telemetry
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Effect, MatchText, ReadText
from turnchart.engine._chart.wording import Message
from turnchart.engine._codec import loads
from turnchart.engine._copying import changed
from turnchart.engine._errors import (
    ChartError,
    ConversationError,
    InputError,
    ServiceError,
    StoreError,
    StrandedError,
    UnconfirmedError,
)
from turnchart.engine._events import Raised
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter import upgrade, writes
from turnchart.engine._interpreter.snapshot import HELD, MisfitError, Snapshot
from turnchart.engine._interpreter.step import Input, Outcome, Step, unstarted, warning
from turnchart.engine._interpreter.view import preview
from turnchart.engine._runtime import leases
from turnchart.engine._runtime.admission import admit_action, admit_names
from turnchart.engine._runtime.commit import Committer, HandlerError, OutdatedError
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.effects.streams import accounts_for
from turnchart.engine._runtime.listeners import Listeners
from turnchart.engine._runtime.log import Log
from turnchart.engine._runtime.prepare import Loaded
from turnchart.engine._services import Call
from turnchart.engine.stores import Row, Store
from turnchart.engine.stores._batches import takes_batches
from turnchart.engine.stores._forks import delaying_forks

Facts = Mapping[str, Any] | None
"""None keeps the last ones."""

_FAILED_MIGRATIONS_KEPT = 10_000


@frozen
class Status:
    """What became of an action. These messages are for its sender, and are not stored."""

    outcome: Outcome
    messages: tuple[Message, ...] = ()
    turn: int | None = None
    """The step that the messages follow in a reply, if it is not the last."""


ACCEPTED = Status("accepted")


class Dispatcher:
    def __init__(
        self,
        chart: Chart,
        store: Store,
        clock: Callable[[], float],
        log: Log | None = None,
        served: Container[type[Effect]] = (),
    ) -> None:
        self.chart, self.store, self.clock, self.has_model = chart, store, clock, ReadText in served
        self.listeners = Listeners(chart.name, store)
        tiers = {name: True for name, kind in (("model", ReadText), ("meaning", MatchText)) if kind in served}
        self.committer = Committer(chart, store, clock, log, tiers, self.listeners)
        self.streams = self.committer.streams
        self.respects_leases = True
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
        if row.effect and row.lease > leases.latest(now := self.store.now()):
            with suppress(StoreError):  # A live holder will renew it as usual, and a dead one's will now lapse.
                self.store.renew(row, now + leases.LEASE)
        if kept := self.committer.cache.take(row):
            return kept
        dumped = loads(row.snapshot)
        try:
            return Loaded(row, snapshots.load(self.chart, dumped), dumped)
        except MisfitError:
            pass
        return self._migrate(row, dumped) or self.load(conversation, owner)

    def open(
        self, conversation: str, owner: str | None, *, start: bool = True, facts: Facts = None, assume: bool = False
    ) -> tuple[Loaded, int]:
        """The conversation, started if it is new, and its turn before this call.

        With `assume`, it may be one that the store has not vouched for, and `act` may raise OutdatedError.
        """
        admit_names(conversation, owner, start=start)
        store, assume = self.store, assume and not self.committer.vault
        if not takes_batches(store):
            assume = False
        elif assume and store._checks_assumed and (loaded := self.committer.cache.assume(conversation, owner)):
            return loaded, loaded.row.turn
        while (loaded := self.load(conversation, owner)) is None:
            if not start or owner is None:
                raise ConversationError(f"There is no conversation {conversation!r}.")
            if started := self._start(conversation, owner, facts, assume):
                return started, 0
        if not start:
            return loaded, loaded.row.turn
        self.committer.log_last_step(loaded)
        return loaded, loaded.row.turn - len(loaded.steps)

    def act(self, loaded: Loaded, raw: object, facts: Facts = None) -> tuple[Loaded, Status]:
        """The checks run in this order: invalid, duplicate, overdue timers, stale, rejected."""
        try:
            input, blobs = admit_action(self.chart, raw)
        except InputError as error:
            if loaded.is_assumed:
                raise OutdatedError from None
            return loaded, invalid(str(error))
        return self.deliver(loaded, input, facts, blobs)

    def deliver(
        self, loaded: Loaded, input: Input, facts: Facts = None, blobs: Mapping[str, bytes] | None = None
    ) -> tuple[Loaded, Status]:
        """Commit an input that has a sender, who is told what became of it."""
        try:
            while True:
                if "id" in input and self.store.has_action(loaded.row.id, str(input["id"])):
                    self.committer.check(loaded)
                    return loaded, Status("duplicate", (warning("duplicate"),))
                if not self._fire_timer(loaded):
                    after, taken = self._apply_action(loaded, _with_facts(input, loaded.snapshot, facts), blobs or {})
                    if after is loaded:
                        return loaded, Status(taken.outcome, taken.messages)
                    if after:
                        return self._release_signals(after), ACCEPTED
                if loaded.is_assumed:
                    raise OutdatedError
                loaded = self.reload(loaded)
        except HandlerError as raised:
            return loaded, failure("server_error", raised.reference)
        except StoreError as error:
            if loaded.unsaved:  # There is no conversation to show.
                raise
            return loaded, self.store_failure(loaded.row.id, error)

    def finish(self, held: Loaded, input: Input) -> Loaded | None:
        """Give an effect's end to its conversation, unless the visit is over or another worker has taken it on."""
        loaded: Loaded | None = held
        while loaded and (loaded.row.effect, loaded.row.fence) == (held.row.effect, held.row.fence):
            if after := self._apply_or_fail(loaded, input):
                return self._release_signals(after)
            loaded = self.load(held.row.id)
        return self.keep_text(held) or loaded

    def keep_text(self, held: Loaded) -> Loaded | None:
        """Store what an effect streamed here, if it has ended without a result and no step has the text yet."""
        row, after = held.row, None
        while (cut := self.streams.so_far(row)) and (loaded := self.load(row.id)) and loaded.row.effect != row.effect:
            inputs = (loads(record)["input"] for _, record in self.store.journal(row.id, row.turn))
            if loaded.snapshot.seed != held.snapshot.seed or any(accounts_for(input, row.effect) for input in inputs):
                break
            if after := self.committer.apply(loaded, {"kind": "cut_short", "cut_short": cut})[0]:
                break
        self.streams.forget(row)
        return after

    def fire_timers(self, conversation: str) -> Loaded | None:
        """Fire the overdue timers, and give the conversation as they leave it."""
        while (loaded := self.load(conversation)) and self._fire_timer(loaded):
            pass
        return loaded

    def take_over(self, loaded: Loaded) -> Loaded | None:
        """Claim the conversation's effect if its lease has lapsed. If it has had all its runs, fail it instead."""
        row, now = loaded.row, self.store.now()
        if not row.effect or leases.free_at(row) > now or not self.store.claim(row, now + leases.LEASE):
            return None
        self.committer.log_last_step(loaded)
        held = loaded._replace(row=changed(row, fence=row.fence + 1, lease=now + leases.LEASE))
        if not leases.is_exhausted(row):
            return held
        self.give_up(held, f"{leases.takeovers(held.row)} workers began the effect, and none ended it")
        return None

    def give_up(self, held: Loaded, cause: str) -> None:
        """Fail the running effect as `interrupted`."""
        error = ServiceError("interrupted", cause)
        self.listeners.tell(Raised(held.row.id, error, reference := results.new_reference()))
        is_write = bool(held.snapshot.effect and held.snapshot.effect.write)
        error = results.unconfirmed(error) if is_write else error
        self.finish(held, results.failed(held.row.effect or "", error, reference, in_doubt=is_write))

    def context_of(self, held: Loaded) -> contextvars.Context:
        """For an effect whose sender is gone: empty, but for the trace of the step that started it."""
        context = contextvars.Context()
        if telemetry.is_tracing():
            with suppress(StoreError):
                records = (loads(record) for _, record in self.store.journal(held.row.id, held.snapshot.asked - 1))
                traces = [record["input"].get("trace", {}) for record in records if "effect" in record]
                context.run(telemetry.resume, traces[-1] if traces else {})
        return context

    def reload(self, loaded: Loaded) -> Loaded:
        if (again := self.load(loaded.row.id, loaded.row.owner)) is None:
            raise ConversationError(f"Conversation {loaded.row.id!r} has been deleted.")
        return again

    def call(self, held: Loaded, on_chunk: Callable[[Any], None] | None, **hooks: Any) -> Call:
        """What a service is told about one attempt at the effect. Without `on_chunk`, what it streams is dropped."""
        row, facts = held.row, copy.deepcopy(it) if (it := held.snapshot.effect_facts) else {}
        keep, cancelled = self.streams.attempt(row), threading.Event()

        def stream(chunk: Any) -> None:
            if on_chunk and not cancelled.is_set():
                keep(chunk)
                on_chunk(chunk)

        def blob(digest: str) -> bytes:
            if (data := self.store.blob(row.id, digest)) is None:
                raise ServiceError("server_error", f"no picture {digest}", advice="Send the picture again.")
            return data

        return Call(row.effect or "", row.owner, row.id, stream, blob, cancelled=cancelled, facts=facts, **hooks)

    def store_failure(self, conversation: str, error: StoreError, type: str = "") -> Status:
        reference = results.new_reference()
        self.listeners.tell(Raised(conversation, error, reference))
        return failure(type or ("unconfirmed" if isinstance(error, UnconfirmedError) else "store_error"), reference)

    def _start(self, conversation: str, owner: str, facts: Facts, may_wait: bool) -> Loaded | None:
        """None if another writer got there first."""
        fresh, fence = unstarted(self.chart, secrets.token_hex(8)), leases.first_fence()
        row = Row(id=conversation, chart=self.chart.name, owner=owner, turn=0, state="", snapshot="", updated=0)
        loaded = Loaded(changed(row, fence=fence), fresh, snapshots.dump(self.chart, fresh))
        input = _with_facts({"kind": "start"}, fresh, facts)
        if may_wait:
            with delaying_forks(), suppress(Exception):  # It is raised again below.
                if not (start := self.committer.attempt(loaded, input)).step.started:
                    return start.after._replace(is_assumed=True, unsaved=start)
        try:
            return self.committer.apply(loaded, input)[0]
        except HandlerError as raised:
            raise ChartError(f"{self.chart.name} cannot start: {raised.error!r}") from raised.error

    def _migrate(self, row: Row, dumped: Mapping[str, Any]) -> Loaded | None:
        """None if another writer got there first."""
        if self.respects_leases and row.effect and dumped["effect"]["write"] and row.lease > self.store.now():
            # A commit would keep an older worker from storing the result of its write, which would then run again.
            # Nothing else can happen during a write, so it is enough to show the conversation as it will be.
            with suppress(Exception):
                ahead = preview(self.chart, dumped, self.clock())
                if ahead.running and ahead.running.key == row.effect:
                    return Loaded(changed(row, lease=math.inf), ahead, dumped)
        # The step is pure, so it would only raise again, and each sweep would log that anew.
        if not (reference := self._failed_migrations.get(hash(row.snapshot))):
            before = Loaded(row, upgrade.shell(self.chart, dumped), dumped)
            try:
                return self.committer.apply(before, upgrade.input_for(dumped))[0]
            except HandlerError as raised:
                if len(self._failed_migrations) >= _FAILED_MIGRATIONS_KEPT:
                    self._failed_migrations.clear()
                reference = self._failed_migrations[hash(row.snapshot)] = raised.reference
        raise StrandedError(f"its migration failed (reference {reference})")

    def _fire_timer(self, loaded: Loaded) -> bool:
        """Whether one was due, in which case `loaded` is out of date."""
        if not (due := loaded.snapshot.next_due) or due[0] > self.clock():
            return False
        if loaded.is_assumed:
            raise OutdatedError
        # Nobody sent it, so the effect that it starts must not see the values of whoever happens to be calling.
        contextvars.Context().run(self._fire, loaded, *due)
        return True

    def _fire(self, loaded: Loaded, deadline: float, input: Input) -> None:
        chart: telemetry.Attributes = {"turnchart.chart": self.chart.name}
        with telemetry.span(f"{input['kind']} {self.chart.name}", {**chart, "gen_ai.conversation.id": loaded.row.id}):
            lag = self.clock() - deadline
            if self._apply_or_fail(loaded, input) and deadline != HELD:
                telemetry.measure("turnchart.timer.lag", chart, lag)

    def _release_signals(self, loaded: Loaded) -> Loaded:
        """Apply those that were held for an effect, so that one reply tells of both."""
        if (due := loaded.snapshot.next_due) and due[0] == HELD:
            with suppress(StoreError):  # The sweep will find them.
                return self.fire_timers(loaded.row.id) or loaded
        return loaded

    def _apply_action(self, loaded: Loaded, input: Input, blobs: Mapping[str, bytes]) -> tuple[Loaded | None, Step]:
        try:
            return self.committer.apply(loaded, input, blobs)
        except HandlerError:
            if not writes.has_result(loaded.snapshot):
                raise
        return self.committer.apply(loaded, {**input, "without_result": True}, blobs)

    def _apply_or_fail(self, loaded: Loaded, input: Input) -> Loaded | None:
        """Apply an input that nobody can send again, or else the one that says that its handler raised."""
        while input["kind"] != "parked" or "result" in input:
            try:
                return self.committer.apply(loaded, input)[0]
            except HandlerError as raised:
                input = results.in_place_of(input, loaded.snapshot.effect, raised.error, raised.reference)
        return self.committer.apply(loaded, input)[0]


def _with_facts(input: Input, before: Snapshot, facts: Facts) -> Input:
    return input if facts is None or facts == before.facts else {**input, "facts": facts}


def invalid(cause: str) -> Status:
    return Status("invalid", (warning("invalid", cause=cause),))


def failure(type: str, reference: str) -> Status:
    data = {"type": type, "retryable": True, "reference": reference}
    return Status("failed", (Message("agent", "error", f"error.{type}", data),))
