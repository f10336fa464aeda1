"""Finding the conversations that nobody is calling for: those with a timer due, or an effect whose lease has lapsed."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from turnchart.engine._errors import StoreError
from turnchart.engine._events import Raised
from turnchart.engine._runtime import leases
from turnchart.engine._runtime.dispatch import Dispatcher
from turnchart.engine._runtime.threads import Threads
from turnchart.engine.stores._base import SHARE

SWEEP_EVERY = 0.2
MAX_BACKOFF = 60.0
"""A conversation that cannot be recovered is left for twice as long each time, up to this."""
_END_OF_TIME = 1e18
_chance = random.SystemRandom()
_logger = logging.getLogger("turnchart")
_logger.addHandler(logging.NullHandler())


class Sweep:
    """Hands each to `recover`, which says whether it still has an effect to end. With `watched`, only those."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        threads: Threads,
        recover: Callable[[str], Awaitable[bool]],
        watched: set[str] | None,
    ) -> None:
        self._dispatcher, self._threads, self._recover = dispatcher, threads, recover
        self._watched = watched
        self._backoff: dict[str, tuple[float, float]] = {}
        self._clock_checked = 0.0

    def watch(self, conversation: str) -> None:
        if self._watched is not None:
            self._watched.add(conversation)

    async def run(self, is_stopped: Callable[[], bool]) -> None:
        recovered, is_failing = 0, False
        while not is_stopped():
            # After a full share, more may be waiting. The jitter keeps an old worker from always taking first what
            # only a newer one can run.
            await asyncio.sleep(0 if recovered >= SHARE else SWEEP_EVERY * _chance.uniform(0.6, 1))
            recovered = 0
            try:
                for conversation in await self._threads.call_store(self._find):
                    if self._watched is None or conversation in self._watched:
                        recovered += await self._try(conversation)
                is_failing = False
            except StoreError:  # Users hear of a broken store in their replies.
                pass
            except Exception as error:
                if not is_failing:
                    self._report("", error)
                is_failing = True
            forgotten = time.monotonic() - MAX_BACKOFF
            self._backoff = {id: backoff for id, backoff in self._backoff.items() if backoff[0] > forgotten}

    def _find(self) -> list[str]:
        store, chart, now = self._dispatcher.store, self._dispatcher.chart.name, self._dispatcher.store.now()
        if vault := self._dispatcher.committer.vault:
            vault.purge()
        # An engine that sweeps only its own conversations must not take a share of the others.
        found = (store.take_due if self._watched is None else store.due)(chart, self._dispatcher.clock(), now)
        if time.monotonic() > self._clock_checked + leases.LEASE / 5:
            # Leases from before the clock stepped back. Loading a conversation cuts its lease down.
            self._clock_checked = time.monotonic()
            if leased := store.due(chart, -_END_OF_TIME, _END_OF_TIME):
                found += set(leased) - set(store.due(chart, -_END_OF_TIME, leases.latest(store.now())))
        return found

    def _report(self, conversation: str, error: Exception) -> None:
        _logger.error("The sweep of %s raised, and goes on.", self._dispatcher.chart.name, exc_info=error)
        self._dispatcher.listeners.tell(Raised(conversation, error))
        if log := self._dispatcher.committer.log:
            with suppress(Exception):  # A broken log may be the very cause.
                log.trouble(self._dispatcher.chart.name, error)

    async def _try(self, conversation: str) -> bool:
        """Whether the conversation is now up to date."""
        until, delay = self._backoff.get(conversation, (0.0, 0.0))
        if until > time.monotonic():
            return False
        try:
            is_busy = await self._recover(conversation)
        except Exception as error:
            if not delay:
                self._report(conversation, error)
            # A store comes back by itself. A conversation that cannot be loaded waits for a deploy.
            delay = min(2 * (delay or SWEEP_EVERY), 1.0 if isinstance(error, StoreError) else MAX_BACKOFF)
            self._backoff[conversation] = time.monotonic() + delay, delay
            return False
        self._backoff.pop(conversation, None)
        return not is_busy
