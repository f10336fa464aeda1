"""The engine that a host embeds. `Engine` blocks and `AsyncEngine` awaits; `Turns.take` does the work of both."""

import asyncio
import os
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Self, cast

from turnchart.engine import _telemetry as telemetry
from turnchart.engine._chart.actions import Signal
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import MatchText, ReadText
from turnchart.engine._errors import ChartError, TurnchartError
from turnchart.engine._events import Event
from turnchart.engine._runtime.admission import admit_signal
from turnchart.engine._runtime.dispatch import Dispatcher, Facts
from turnchart.engine._runtime.effects.lending import lending
from turnchart.engine._runtime.listeners import calling
from turnchart.engine._runtime.log import Logger, Redactor, open_log
from turnchart.engine._runtime.observing import observing
from turnchart.engine._runtime.reply import Reply
from turnchart.engine._runtime.turns import PausableTurn, Request, Sendable, Turns, Wait
from turnchart.engine._runtime.vault import KEY_VARIABLE, LASTS, SharedVault, Vault
from turnchart.engine._runtime.worker import Worker
from turnchart.engine._services import Services, Setup
from turnchart.engine.stores import Store, open_store

_LISTENERS_GRACE = 2.0
"""How long `close` waits for listeners to hear what is left."""
_UNOBSERVED: AbstractContextManager[Callable[[Reply], Reply]] = nullcontext(lambda reply: reply)


def services_for(chart: Chart, given: Services | None, setup: Setup, *, meaning: bool = False) -> Services:
    """The chart's default services, overlaid with those given."""
    services = {**(chart.services(setup) if chart.services else {}), **(given or {})}
    if setup.models and ReadText not in services:
        from turnchart.engine.models import Gateway, TextReader

        services[ReadText] = TextReader(Gateway(setup.models))
    if meaning and MatchText not in services:
        from turnchart.engine.models._encoder import Encoder

        encoder = Encoder()  # First, since it names the extra that the matcher's numpy comes with.
        from turnchart.engine.models._matching import TextMatcher

        services[MatchText] = TextMatcher(chart, encoder)
    return services


def check_served(chart: Chart, services: Services) -> None:
    for kind in chart.effects.values():
        if kind not in services and kind not in (ReadText, MatchText):
            raise ChartError(f"{chart.name} has no service for the effect {kind.__name__}. Pass one in `services`.")


class _Assembly:
    """The constructor of both engines, which puts the runtime's parts together."""

    _has_own_loop = False

    def __init__(
        self,
        chart: Chart,
        services: Services | None = None,
        *,
        store: str | Path | Store | None = None,
        models: Sequence[str] = (),
        log: str | Path | Logger | None = None,
        redact: Redactor | None = None,
        clock: Callable[[], float] = time.time,
        sweep: bool = True,
        log_unread: bool = False,
        meaning: bool = False,
        secret_key: str | bytes | None = None,
        secret_ttl: float = LASTS,
    ) -> None:
        """
        - `services`: a function for each kind of effect, in place of or beside the chart's own.
        - `store`: a SQLite file's path, a `postgresql://` URL or a `Store`. With none, nothing outlasts the engine.
        - `models`: litellm model names, one for each tier.
        - `meaning`: match text that no rule reads to the states' intents, with the local sentence encoder.
        - `log`: a file or structlog logger for the replayable log. `redact` may edit each event first.
        - `log_unread`: also log each text that was not understood, for `turnchart stats`.
        - `secret_key`: a Fernet key, to keep secrets in the store and not in memory. Default: TURNCHART_SECRET_KEY.
        - `secret_ttl`: the seconds after which a secret is forgotten.
        - `sweep`: fire timers and finish effects for the whole store, not only for conversations used here.
        """
        self.chart, self.clock = chart, clock
        self._owns_store = not isinstance(store, Store)
        self.store = store if isinstance(store, Store) else open_store(store)
        models = (models,) if isinstance(models, str) else tuple(models)
        services = services_for(chart, services, Setup(self.store.location, models), meaning=meaning)
        check_served(chart, services)
        self._vault: Vault | None = None
        if chart.hierarchy.secrets:
            key = os.environ.get(KEY_VARIABLE) if secret_key is None else secret_key
            vault = SharedVault(self.store, clock, secret_ttl, key) if key else Vault(self.store, clock, secret_ttl)
            self._vault, services = vault, {kind: lending(service, vault) for kind, service in services.items()}
        for action in (*chart.actions.values(), *chart.signals.values()):
            action.model_rebuild()  # On first use, pydantic would take a global lock that a fork could copy while held.
        self._log = open_log(log, redact, log_unread)
        self._dispatcher = Dispatcher(chart, self.store, clock, self._log, services)
        self._dispatcher.committer.vault = self._vault
        self._turns = Turns(self._dispatcher)
        self._new_worker: Callable[[], Worker] = lambda: Worker(self._dispatcher, services, None if sweep else set())
        self._worker, self._is_closed = self._new_worker(), False
        _engines.add(self)
        if self._has_own_loop:
            self._worker.start()

    def listen(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Hear of commits, streamed output and unexpected errors, until the returned function is called.

        The listener is called on a thread of its own, in order. On PostgreSQL, it hears other processes too.
        """
        return self._dispatcher.listeners.add(listener)

    def _signalling(
        self, conversation: str, signal: object, id: str | int | None, owner: str | None, wait: bool
    ) -> Request:
        return Request("signal", conversation, owner, wait, start=False, action=admit_signal(self.chart, signal, id))

    def _begin(self, request: Request, loop: asyncio.AbstractEventLoop | None = None) -> PausableTurn:
        if self._is_closed and request.verb != "read":
            raise TurnchartError("This engine is closed.")
        self._start(loop)
        return self._turns.take(request, self._worker, blocking=loop is None)

    def _observing(self, request: Request) -> AbstractContextManager[Callable[[Reply], Reply]]:
        if request.verb == "read" or not telemetry.is_loaded():
            return _UNOBSERVED
        return observing(self.chart.name, request)

    def _start(self, loop: asyncio.AbstractEventLoop | None) -> None:
        if loop and self._worker.is_started and not self._worker.is_stopped and self._worker.loop.is_closed():
            self._worker = self._new_worker()  # As after `asyncio.run`, which ended the last one's tasks.
        if not self._worker.is_started:
            self._worker.start(loop)
            self._dispatcher.listeners.follow()

    def _forked(self) -> None:
        """The parent's threads are gone, and its effects are its own. The child's worker starts at its first call."""
        _parents_workers.append(self._worker)
        self._worker = self._new_worker()
        self._dispatcher.streams.clear()
        self._dispatcher.listeners.forked()

    def _release(self) -> None:
        self._dispatcher.listeners.close(_LISTENERS_GRACE)
        self._is_closed = True
        _engines.discard(self)
        if self._vault:
            self._vault.close()
        if self._log:
            self._log.close()
        if self._owns_store:
            self.store.close()


class Engine(_Assembly):
    """Runs a chart's conversations for blocking code. It may be shared by threads, and by forked processes.

    With `wait`, a call returns once no effect is running or awaiting a retry. A call from a listener or from an
    `async def` service never waits, since others could be waiting for that very thread.
    """

    _has_own_loop = True

    def open(
        self, conversation: str | None = None, *, owner: str = "local", wait: bool = True, facts: Facts = None
    ) -> Reply:
        """Resume a conversation, or start it. The reply holds its last 30 messages."""
        return self._answer(Request("open", _or_new(conversation), owner, wait, facts=facts))

    def send(
        self,
        conversation: str,
        action: Sendable,
        *,
        owner: str = "local",
        wait: bool = True,
        since: int | None = None,
        start: bool = True,
        facts: Facts = None,
    ) -> Reply:
        """Act. The reply holds what is new, or all said after turn `since`.

        Without `start`, the conversation must exist. `facts` replace the last ones, and raise InputError if bad.
        """
        return self._answer(Request("send", conversation, owner, wait, since, start, action, facts))

    def signal(
        self,
        conversation: str,
        signal: Signal | Mapping[str, Any],
        *,
        id: str | int | None = None,
        owner: str | None = None,
        wait: bool = True,
    ) -> Reply:
        """Deliver an event to a conversation that exists, once for each `id`. Raises InputError if it is unknown.

        During an effect it is stored, and applied afterwards. With `owner`, the conversation must be theirs.
        """
        return self._answer(self._signalling(conversation, signal, id, owner, wait))

    def read(self, conversation: str, *, owner: str = "local", wait: bool = False, since: int | None = None) -> Reply:
        """The conversation as it stands, with its last 30 messages, or those after turn `since`."""
        return self._answer(Request("read", conversation, owner, wait, since, start=False))

    def close(self) -> None:
        if self._is_called_back():
            raise TurnchartError("An engine cannot be closed by a listener or by one of its services.")
        self._worker.close()
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _is_called_back(self) -> bool:
        return calling.listener or threading.current_thread() is self._worker.thread

    def _answer(self, request: Request) -> Reply:
        is_called_back = self._is_called_back()
        turn = self._begin(request._replace(wait=False) if is_called_back else request)
        try:
            with self._observing(request) as observe:
                if isinstance(answer := next(turn), Wait):
                    answer = turn.send(self._worker.block_until_idle(request.conversation))
                return observe(cast(Reply, answer))
        finally:
            if not is_called_back:
                self._dispatcher.listeners.flush()


class AsyncEngine(_Assembly):
    """`Engine` for asyncio. Services run on the caller's loop, and whatever may block is kept off it.

    Timers fire from the first call, or from `async with`.
    """

    async def open(
        self, conversation: str | None = None, *, owner: str = "local", wait: bool = True, facts: Facts = None
    ) -> Reply:
        return await self._answer(Request("open", _or_new(conversation), owner, wait, facts=facts))

    async def send(
        self,
        conversation: str,
        action: Sendable,
        *,
        owner: str = "local",
        wait: bool = True,
        since: int | None = None,
        start: bool = True,
        facts: Facts = None,
    ) -> Reply:
        return await self._answer(Request("send", conversation, owner, wait, since, start, action, facts))

    async def signal(
        self,
        conversation: str,
        signal: Signal | Mapping[str, Any],
        *,
        id: str | int | None = None,
        owner: str | None = None,
        wait: bool = True,
    ) -> Reply:
        return await self._answer(self._signalling(conversation, signal, id, owner, wait))

    async def read(
        self, conversation: str, *, owner: str = "local", wait: bool = False, since: int | None = None
    ) -> Reply:
        return await self._answer(Request("read", conversation, owner, wait, since, start=False))

    async def close(self) -> None:
        self._start(asyncio.get_running_loop())
        await self._worker.stop()
        await asyncio.to_thread(self._release)

    async def __aenter__(self) -> Self:
        self._start(asyncio.get_running_loop())
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _answer(self, request: Request) -> Reply:
        turn, listeners = self._begin(request, loop := asyncio.get_running_loop()), self._dispatcher.listeners
        # The worker's limit on threads belongs to its own loop.
        call: Callable[..., Any] = self._worker.threads.call_turn if loop is self._worker.loop else asyncio.to_thread
        try:
            with self._observing(request) as observe:
                if isinstance(answer := await call(next, turn), Wait):
                    idle = await self._worker.until_idle(request.conversation)
                    answer = await call(turn.send, idle) if answer.needs_store(idle) else turn.send(idle)
                return observe(cast(Reply, answer))
        finally:
            if listeners.unflushed() and not calling.listener:
                await asyncio.to_thread(listeners.flush)


_engines: weakref.WeakSet[_Assembly] = weakref.WeakSet()
_parents_workers: list[Worker] = []
"""Kept, since collecting one would close a loop, and unwind tasks, that the parent is still using."""


def _after_fork() -> None:
    for engine in _engines:
        engine._forked()


if hasattr(os, "register_at_fork"):  # Windows cannot fork.
    os.register_at_fork(after_in_child=_after_fork)


def _or_new(conversation: str | None) -> str:
    return uuid.uuid4().hex if conversation is None else conversation
