"""What the blocking and the async engine share: setting up, and each call's own work and reply."""

import asyncio
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import define, evolve

from turnchart.engine._chart.actions import Action
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import ReadText
from turnchart.engine._errors import ChartError, ConversationError, StoreError
from turnchart.engine._events import Event
from turnchart.engine._runtime.committer import Loaded
from turnchart.engine._runtime.dispatcher import ACCEPTED, Dispatcher, Verdict
from turnchart.engine._runtime.effects.runner import Runner
from turnchart.engine._runtime.log import Log, Logger, Redactor
from turnchart.engine._runtime.reply import Reply, reply_of, reply_unread
from turnchart.engine._services import Services, Setup
from turnchart.engine.stores import Store, open_store

Sendable = str | Mapping[str, Any] | Action | bytes
"""Typed text, an action, or an action as JSON bytes."""


@define
class Exchange:
    """A call between its own work and its reply, which may have to wait for effects."""

    loaded: Loaded
    began: int
    since: int | None
    verdict: Verdict = ACCEPTED

    def is_answered_by(self, settled: Loaded | None) -> bool:
        """Whether `settled` holds every step of the reply, so that the store need not be read."""
        if settled is None or self.since is None or settled.row.turn <= self.loaded.row.turn:
            return False
        return settled.holds_steps_after(min(self.since, self.began))


class _Within(threading.local):
    listener = False


within = _Within()


def services_for(chart: Chart, given: Services | None, setup: Setup) -> Services:
    """The chart's default services, overlaid with those given."""
    services = {**(chart.services(setup) if chart.services else {}), **(given or {})}
    if setup.models and ReadText not in services:
        from turnchart.engine.models import Gateway, TextReader

        services[ReadText] = TextReader(Gateway(setup.models))
    return services


class Core:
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
            outer, within.listener = within.listener, True
            try:
                listener(event)
            finally:
                within.listener = outer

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

    def _open(self, conversation: str, owner: str, since: int | None = None) -> Exchange:
        loaded, began = self._dispatcher.open(conversation, owner)
        if self._watched is not None:
            self._watched.add(loaded.row.id)
        return Exchange(loaded, began, since)

    def _resume(self, conversation: str | None, owner: str) -> Exchange | Reply:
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
        self, conversation: str, action: Sendable, owner: str, since: int | None, start: bool, attend: Runner | None
    ) -> Exchange | Reply:
        try:
            exchange = self._open(conversation, owner) if start else self._read(conversation, owner, None)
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

    def _read(self, conversation: str, owner: str, since: int | None) -> Exchange:
        loaded = self._dispatcher.load(conversation, owner)
        if loaded is None:
            raise ConversationError(f"There is no conversation {conversation!r}.")
        return Exchange(loaded, loaded.row.turn if since is None else since, since)

    async def _settle(self, runner: Runner, exchange: Exchange) -> Loaded | None:
        try:
            return await runner.settle(exchange.loaded.row.id)
        except StoreError as error:
            self._warn(exchange, error)
            return None

    def _warn(self, exchange: Exchange, error: StoreError) -> None:
        """The action keeps its outcome, whatever the store does afterwards. Its effect ends once the store is back."""
        if not exchange.verdict.refusal:
            warned = self._dispatcher.store_failure(exchange.loaded.row.id, error, "store_delay").refusal
            exchange.verdict = Verdict(exchange.verdict.outcome, warned)

    def _reply(self, exchange: Exchange) -> Reply:
        self._latest = loaded = exchange.loaded
        try:
            return reply_of(self._dispatcher, loaded, exchange.verdict, exchange.since, exchange.began)
        except StoreError as error:
            self._warn(exchange, error)
            reply = reply_of(self._dispatcher, loaded, exchange.verdict, loaded.row.turn, loaded.row.turn)
            # The turn stays behind, so that a caller who reads on from it is given what this reply lacks.
            return evolve(reply, turn=exchange.since or 0)

    def _reply_afresh(self, exchange: Exchange, settled: Loaded | None) -> Reply:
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
