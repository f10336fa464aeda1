"""The engine that a host embeds. `Engine` blocks and `AsyncEngine` awaits; both are thin shells over one core."""

import asyncio
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from concurrent import futures
from pathlib import Path
from typing import Any, Self

from attrs import define, evolve

from turnchart.engine import leases
from turnchart.engine.actions import Action
from turnchart.engine.chart import Chart
from turnchart.engine.dispatcher import ACCEPTED, Dispatcher, Loaded, Verdict
from turnchart.engine.effects import ReadText, Services
from turnchart.engine.errors import ChartError, ConversationError, StoreError, TurnchartError
from turnchart.engine.events import Event
from turnchart.engine.log import Log, Logger, Redactor
from turnchart.engine.reply import Reply, reply_of, reply_unread
from turnchart.engine.runner import Runner
from turnchart.engine.setup import Setup
from turnchart.engine.stores import Store, open_store

Sendable = str | Mapping[str, Any] | Action | bytes
"""Typed text, an action, or an action as JSON bytes."""


@define
class _Exchange:
    """A call between its own work and its reply, which may have to wait for effects."""

    loaded: Loaded
    began: int
    since: int | None
    verdict: Verdict = ACCEPTED


class _Within(threading.local):
    listener = False


_within = _Within()


def services_for(chart: Chart, given: Services | None, setup: Setup) -> Services:
    """The chart's default services, overlaid with those given."""
    services = {**(chart.services(setup) if chart.services else {}), **(given or {})}
    if setup.models and ReadText not in services:
        from turnchart.engine.models import Gateway, TextReader

        services[ReadText] = TextReader(Gateway(setup.models))
    return services


class _Core:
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
    ) -> None:
        """
        - `services`: a function for each kind of effect, in place of or beside the chart's own.
        - `store`: a SQLite file's path, a `postgresql://` URL or a `Store`. With none, nothing outlasts the engine.
        - `models`: litellm model names, one for each tier.
        - `log`: a file or structlog logger for the replayable log. `redact` may edit each event first.
        - `sweep`: fire timers and finish effects for the whole store, not only for conversations used here.
        """
        self.chart, self.clock = chart, clock
        self._owns_store = not isinstance(store, Store)
        self.store = store if isinstance(store, Store) else open_store(store)
        models = (models,) if isinstance(models, str) else tuple(models)
        self._services = services_for(chart, services, Setup(self.store.location, models))
        for kind in chart.effects.values():
            if kind not in self._services and kind is not ReadText:
                raise ChartError(f"{chart.name} has no service for the effect {kind.__name__}. Pass one in `services`.")
        self._log = None if log is None else Log(log, redact)
        self._dispatcher = Dispatcher(chart, self.store, clock, self._log, has_model=ReadText in self._services)
        self._watched: set[str] | None = None if sweep else set()
        self._runner: Runner | None = None
        self._unfollow: Callable[[], None] | None = None
        self._following = threading.Lock()
        self._latest: Loaded | None = None
        self._begin()

    def listen(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Hear of commits, streamed output and unexpected errors, until the returned function is called.

        On PostgreSQL, the commits and output of other processes are heard too.
        """

        def hear(event: Event) -> None:
            outer, _within.listener = _within.listener, True
            try:
                listener(event)
            finally:
                _within.listener = outer

        self._dispatcher.listeners.append(hear)
        with self._following:
            self._unfollow = self._unfollow or self.store.follow(self.chart.name, self._dispatcher.tell)
        return lambda: self._dispatcher.listeners.remove(hear)

    def _begin(self) -> None:
        pass

    def _run_on(self, loop: asyncio.AbstractEventLoop) -> Runner:
        if self._runner is None:
            self._runner = Runner(self._dispatcher, self._services, loop, watched=self._watched)
        return self._runner

    def _open(self, conversation: str, owner: str, since: int | None = None) -> _Exchange:
        loaded, began = self._dispatcher.open(conversation, owner)
        if self._watched is not None:
            self._watched.add(loaded.row.id)
        return _Exchange(loaded, began, since)

    def _resume(self, conversation: str | None, owner: str) -> _Exchange | Reply:
        conversation = uuid.uuid4().hex if conversation is None else conversation
        try:
            exchange = self._open(conversation, owner)
        except StoreError as error:
            return self._unopened(conversation, owner, None, error)
        try:
            exchange.loaded = self._dispatcher.expire(conversation) or exchange.loaded
        except StoreError as error:
            exchange.verdict = self._dispatcher.store_failure(conversation, error)
        return exchange

    def _send(
        self, conversation: str, action: Sendable, owner: str, since: int | None, attend: Runner | None
    ) -> _Exchange | Reply:
        try:
            exchange = self._open(conversation, owner)
        except StoreError as error:
            return self._unopened(conversation, owner, since, error)
        exchange.since = exchange.began if since is None else since

        def act() -> Loaded:
            loaded, exchange.verdict = self._dispatcher.act(exchange.loaded, action)
            return loaded

        exchange.loaded = attend.attend(act) if attend else act()
        return exchange

    def _unopened(self, conversation: str, owner: str, since: int | None, error: StoreError) -> Reply:
        """A `failed` reply, with the state and chips that the caller was last given, if those are still at hand."""
        verdict, latest = self._dispatcher.store_failure(conversation, error), self._latest
        if latest and (latest.row.id, latest.row.owner) == (conversation, owner) and since in (None, latest.row.turn):
            return reply_of(self._dispatcher, latest, verdict, latest.row.turn, latest.row.turn)
        return reply_unread(self.chart, conversation, verdict, since or 0)

    def _read(self, conversation: str, owner: str, since: int | None) -> _Exchange:
        loaded = self._dispatcher.load(conversation, owner)
        if loaded is None:
            raise ConversationError(f"There is no conversation {conversation!r}.")
        return _Exchange(loaded, loaded.row.turn if since is None else since, since)

    async def _settle(self, runner: Runner, exchange: _Exchange) -> Loaded | None:
        try:
            return await runner.settle(exchange.loaded.row.id)
        except StoreError as error:
            self._warn(exchange, error)
            return None

    def _warn(self, exchange: _Exchange, error: StoreError) -> None:
        """The action keeps its outcome, whatever the store does afterwards. Its effect ends once the store is back."""
        if not exchange.verdict.refusal:
            warned = self._dispatcher.store_failure(exchange.loaded.row.id, error, "store_delay").refusal
            exchange.verdict = Verdict(exchange.verdict.outcome, warned)

    def _reply(self, exchange: _Exchange) -> Reply:
        self._latest = loaded = exchange.loaded
        try:
            return reply_of(self._dispatcher, loaded, exchange.verdict, exchange.since, exchange.began)
        except StoreError as error:
            self._warn(exchange, error)
            reply = reply_of(self._dispatcher, loaded, exchange.verdict, loaded.row.turn, loaded.row.turn)
            # The turn stays behind, so that a caller who reads on from it is given what this reply lacks.
            return evolve(reply, turn=exchange.since or 0)

    def _reply_afresh(self, exchange: _Exchange, settled: Loaded | None) -> Reply:
        is_later = settled and settled.row.turn > exchange.loaded.row.turn
        try:
            exchange.loaded = settled if settled and is_later else self._dispatcher.reload(exchange.loaded)
        except StoreError as error:
            self._warn(exchange, error)
        return self._reply(exchange)

    def _release(self) -> None:
        if self._unfollow:
            self._unfollow()
        if self._log:
            self._log.close()
        if self._owns_store:
            self.store.close()


class Engine(_Core):
    """Runs a chart's conversations for blocking code. It is thread-safe; in a forking server, make it after the fork.

    With `wait`, a call returns once no effect is running or awaiting a retry. A call from a listener or from an
    `async def` service never waits, since the effect could be waiting for that very thread.
    """

    def _begin(self) -> None:
        loop = asyncio.new_event_loop()
        self._waiting: set[futures.Future[Loaded | None]] = set()
        self._thread = threading.Thread(target=loop.run_forever, name="turnchart", daemon=True)
        self._thread.start()
        self._running = self._run_on(loop)

    def open(self, conversation: str | None = None, *, owner: str = "local", wait: bool = True) -> Reply:
        """Resume a conversation, or start it. The reply holds its last 30 messages."""
        return self._answer(self._resume(conversation, owner), wait)

    def send(
        self, conversation: str, action: Sendable, *, owner: str = "local", wait: bool = True, since: int | None = None
    ) -> Reply:
        """Act, starting the conversation if it is new. The reply holds what is new, or all said after turn `since`."""
        return self._answer(self._send(conversation, action, owner, since, self._running if wait else None), wait)

    def read(self, conversation: str, *, owner: str = "local", wait: bool = False, since: int | None = None) -> Reply:
        """The conversation as it stands, with its last 30 messages, or those after turn `since`."""
        return self._answer(self._read(conversation, owner, since), wait)

    def close(self) -> None:
        loop = self._running.loop
        if self._is_called_back():
            raise TurnchartError("An engine cannot be closed by a listener or by one of its services.")
        if not loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._running.stop(), loop).result()
            futures.wait(tuple(self._waiting), leases.LEASE)
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join()
            loop.close()
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _is_called_back(self) -> bool:
        return _within.listener or threading.current_thread() is self._thread

    def _answer(self, exchange: _Exchange | Reply, wait: bool) -> Reply:
        if isinstance(exchange, Reply):
            return exchange
        if not (wait and exchange.loaded.row.effect) or self._is_called_back():
            return self._reply(exchange)
        settling = asyncio.run_coroutine_threadsafe(self._settle(self._running, exchange), self._running.loop)
        self._waiting.add(settling)
        try:
            return self._reply_afresh(exchange, settling.result())
        finally:
            settling.cancel()
            self._waiting.discard(settling)


class AsyncEngine(_Core):
    """`Engine` for asyncio. Services run on the caller's loop, and the store is kept off it.

    Timers fire from the first call, or from `async with`.
    """

    async def open(self, conversation: str | None = None, *, owner: str = "local", wait: bool = True) -> Reply:
        return await self._answer(wait, self._resume, conversation, owner)

    async def send(
        self, conversation: str, action: Sendable, *, owner: str = "local", wait: bool = True, since: int | None = None
    ) -> Reply:
        return await self._answer(wait, self._send, conversation, action, owner, since, None)

    async def read(
        self, conversation: str, *, owner: str = "local", wait: bool = False, since: int | None = None
    ) -> Reply:
        return await self._answer(wait, self._read, conversation, owner, since)

    async def close(self) -> None:
        if self._runner:
            await self._runner.stop()
        self._release()

    async def __aenter__(self) -> Self:
        self._run_on(asyncio.get_running_loop())
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _answer(self, wait: bool, work: Callable[..., _Exchange | Reply], *args: Any) -> Reply:
        runner = self._run_on(asyncio.get_running_loop())

        def begin() -> Reply | _Exchange:
            if isinstance(exchange := work(*args), Reply):
                return exchange
            return exchange if wait and exchange.loaded.row.effect else self._reply(exchange)

        if isinstance(begun := await asyncio.to_thread(begin), Reply):
            return begun
        return await asyncio.to_thread(self._reply_afresh, begun, await self._settle(runner, begun))
