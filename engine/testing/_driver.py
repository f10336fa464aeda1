"""One conversation for a test to play, with no threads and no waiting."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from turnchart.engine._chart.actions import Signal
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Effect
from turnchart.engine._codec import dumps, from_json
from turnchart.engine._errors import ServiceError, StrandedError
from turnchart.engine._events import Event, Raised
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter.compacting import expand
from turnchart.engine._interpreter.record import record_of
from turnchart.engine._interpreter.step import Input, Step, step
from turnchart.engine._interpreter.upgrade import snapshot_for
from turnchart.engine._runtime.admission import admit_facts, admit_signal
from turnchart.engine._runtime.dispatch import ACCEPTED, Dispatcher, Facts, Status
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.effects.lending import lending
from turnchart.engine._runtime.effects.retry import RetryState
from turnchart.engine._runtime.engine import services_for
from turnchart.engine._runtime.log import Logger, open_log
from turnchart.engine._runtime.prepare import Loaded
from turnchart.engine._runtime.reply import Reply, reply_of
from turnchart.engine._runtime.turns import Sendable
from turnchart.engine._runtime.vault import Vault
from turnchart.engine._services import Service, Services, Setup
from turnchart.engine.stores import MemoryStore, Store
from turnchart.engine.testing._clock import VirtualClock


class Driver:
    """Plays the user. Each step is saved, reloaded and replayed from its record, and must come out the same.

    Services run at once. An effect whose service is None, or missing, waits for `resolve` or `fail`.
    What a handler or service raises is raised in the test, unless `raises=False` asks for what a user would see.
    """

    def __init__(
        self,
        chart: Chart,
        services: Services | dict[type[Effect], Any] | None = None,
        *,
        store: Store | None = None,
        models: Sequence[str] = (),
        clock: VirtualClock | None = None,
        log: Logger | str | None = None,
        conversation: str = "test",
        owner: str = "local",
        raises: bool = True,
        log_unread: bool = False,
        meaning: bool = False,
        facts: Facts = None,
    ) -> None:
        self.chart, self.store, self.clock = chart, store or MemoryStore(), clock or VirtualClock()
        self.services = dict(services_for(chart, services, Setup(self.store.location, tuple(models)), meaning=meaning))
        self.streamed: list[Any] = []
        self.steps: list[Step] = []
        self._raises = raises
        self._errors: list[Exception] = []
        logged = open_log(log, None, log_unread)
        self._dispatcher = Dispatcher(chart, self.store, self.clock, logged, self.services)
        self._dispatcher.listeners.inline = self._hear
        self._dispatcher.committer.on_commit = self._verify
        self._dispatcher.committer.vault = Vault(self.store, self.clock) if chart.hierarchy.secrets else None
        self._dispatcher.respects_leases = False  # An earlier Driver on this store is running nothing.
        facts = None if facts is None else admit_facts(facts)
        try:
            self._loaded, began = self._dispatcher.open(conversation, owner, facts=facts)
        except StrandedError:
            if self._errors and raises:
                raise self._errors.pop() from None
            raise
        self._bring(facts)
        self.last = self._reply(ACCEPTED, None, began)

    @property
    def state(self) -> str:
        return self.last.state

    @property
    def context(self) -> Any:
        return self._loaded.snapshot.context

    @property
    def labels(self) -> list[str]:
        return [chip.label for chip in self.last.chips]

    @property
    def pending(self) -> Any:
        """The effect that waits for `resolve` or `fail`, or None."""
        effect = self._loaded.snapshot.running
        return effect and from_json(effect.args, self.chart.effects[effect.name])

    def data(self, category: str) -> list[Any]:
        """The data of the last reply's messages of this category."""
        return [message.data for message in self.last.messages if message.category == category]

    def send(self, action: Sendable, *, facts: Facts = None) -> Reply:
        admitted = None if facts is None else admit_facts(facts)
        return self._play(lambda: self._dispatcher.act(self._loaded, action, admitted)[1], admitted)

    def signal(self, signal: Signal | Mapping[str, Any], *, id: str | int | None = None) -> Reply:
        return self._play(lambda: self._dispatcher.deliver(self._loaded, admit_signal(self.chart, signal, id))[1])

    def open(self, *, facts: Facts = None) -> Reply:
        """Come back to the conversation, perhaps with other facts."""
        return self._play(lambda: self._bring(None if facts is None else admit_facts(facts)))

    def say(self, text: str) -> Reply:
        return self.send(text)

    def do(self, type: str, /, **payload: Any) -> Reply:
        return self.send({"type": type, **payload})

    def tap(self, label: str) -> Reply:
        assert label in self.labels, f"{self.state} offers {self.labels}, and no {label!r}"
        return self.send(self.last.chips[self.labels.index(label)].action)

    def wait(self, seconds: float) -> Reply:
        """Let time pass, and timers fire."""
        return self._play(lambda: self.clock.advance(seconds))

    def resolve(self, result: Any = None) -> Reply:
        return self.serve(lambda effect, call: result)

    def fail(self, type: str = "server_error", *, retryable: bool = True) -> Reply:
        return self._end(lambda key: results.failed(key, ServiceError(type, retryable=retryable), "test"))

    def serve(self, service: Service) -> Reply:
        """End the pending effect with this service, retries included."""
        return self._end(lambda key: self._fulfil(self.pending, service))

    def _bring(self, facts: Facts) -> None:
        if facts not in (None, self._loaded.snapshot.facts):
            self._dispatcher.deliver(self._loaded, {"kind": "facts", "facts": facts})

    def _end(self, ending: Callable[[str], Input]) -> Reply:
        row = self._loaded.row
        assert row.effect, f"no effect is running in {self.state}"
        input = ending(row.effect)
        return self._play(lambda: self._dispatcher.finish(self._loaded, input))

    def _play(self, move: Callable[[], object], facts: Facts = None) -> Reply:
        began = self._loaded.row.turn
        status = move()
        self.last = self._reply(status if isinstance(status, Status) else ACCEPTED, began, began, facts)
        return self.last

    def _reply(self, status: Status, since: int | None, began: int, facts: Facts = None) -> Reply:
        while True:
            self._dispatcher.fire_timers(self._loaded.row.id)
            self._loaded = self._dispatcher.reload(self._loaded)
            if self._errors and self._raises:
                raise self._errors.pop()
            if not self.pending or not self.services.get(type(self.pending)):
                return reply_of(self._dispatcher, self._loaded, status, since, began, facts)
            self._dispatcher.finish(self._loaded, self._fulfil(self.pending, self.services[type(self.pending)]))

    def _fulfil(self, effect: Effect, service: Service) -> Input:
        pending = self._loaded.snapshot.running
        assert pending
        if vault := self._dispatcher.committer.vault:
            service = lending(service, vault)
        retry = RetryState(pending, type(effect), self._report)
        end: Input | float = 0.0
        while isinstance(end, float | int):
            call = self._dispatcher.call(self._loaded, self.streamed.append)
            try:
                result = service(effect, call)
                result = asyncio.run(_awaited(result)) if inspect.isawaitable(result) else result
            except Exception as raised:
                if self._raises and not isinstance(raised, ServiceError):
                    raise
                end = retry.raised(raised)
            else:
                end = retry.returned(result)
        return end

    def _report(self, error: Exception, reference: str) -> None:
        if self._raises:
            raise error

    def _hear(self, event: Event) -> None:
        if isinstance(event, Raised):
            self._errors.append(event.error)

    def _verify(self, before: Loaded, after: Loaded, taken: Step) -> None:
        chart, turn = self.chart, after.row.turn
        self.steps.append(taken)
        saved = json.loads(after.row.snapshot)
        assert snapshots.load(chart, saved) == taken.snapshot, f"turn {turn} changes when it is saved and reloaded"
        record = expand(json.loads(self.store.journal(after.row.id, turn - 1)[0][1]), before.dumped)
        again = step(chart, snapshot_for(record["input"], chart, before.dumped), record["input"], record["at"])
        dumped = snapshots.dump(chart, again.snapshot)
        replayed = json.loads(dumps(record_of(chart, before.dumped, dumped, record["input"], record["at"], again)))
        assert replayed == record, f"turn {turn} replays differently, so a handler is impure:\n{record}\n{replayed}"


async def _awaited(result: Awaitable[Any]) -> Any:
    return await result
