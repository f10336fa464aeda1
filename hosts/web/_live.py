"""An engine's events, passed to the requests that are waiting for it."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from turnchart.engine import Committed, Event, Streamed
from turnchart.engine.stores import Store

POLL_EVERY = 1.0
"""How late a step may be seen if no listener is told of it, as when another process commits it."""
_MOST_STREAMS = 10_000


class Watch:
    """One request's interest in one conversation."""

    def __init__(self) -> None:
        self._loop, self._woken = asyncio.get_running_loop(), asyncio.Event()
        self._next_poll = self._loop.time() + POLL_EVERY

    def wake(self, *, committed: bool) -> None:
        with suppress(RuntimeError):  # Its loop has closed.
            self._loop.call_soon_threadsafe(self._wake, committed)

    async def wait(self) -> bool:
        """Wait for a chunk, a commit or the next poll, and say whether the store is worth reading."""
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._next_poll):
                await self._woken.wait()
        self._woken.clear()
        if is_due := self._loop.time() >= self._next_poll:
            self._next_poll = self._loop.time() + POLL_EVERY
        return is_due

    def _wake(self, committed: bool) -> None:
        if committed:
            self._next_poll = 0.0
        self._woken.set()


class Live:
    """A running effect's chunks are kept until it ends, so that a client that comes back can be given them."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._watches: dict[str, set[Watch]] = {}
        self._chunks: OrderedDict[str, list[Streamed]] = OrderedDict()

    def on_event(self, event: Event) -> None:
        if isinstance(event, Streamed):
            self._keep(event)
        elif isinstance(event, Committed):
            self._drop_ended(event.conversation)
        with self._lock:
            for watch in self._watches.get(event.conversation, ()):
                watch.wake(committed=isinstance(event, Committed))

    def chunks(self, conversation: str, key: str | None, skip: int) -> list[Streamed]:
        with self._lock:
            kept = self._chunks.get(conversation)
            return kept[skip:] if kept and kept[0].key == key else []

    def _drop_ended(self, conversation: str) -> None:
        if kept := self._chunks.get(conversation):
            row = self._store.load(conversation)
            with self._lock:
                if self._chunks.get(conversation) is kept and kept[0].key != (row and row.effect):
                    del self._chunks[conversation]

    @contextmanager
    def watching(self, conversation: str) -> Iterator[Watch]:
        watch = Watch()
        with self._lock:
            self._watches.setdefault(conversation, set()).add(watch)
        try:
            yield watch
        finally:
            with self._lock:
                self._watches[conversation].discard(watch)
                if not self._watches[conversation]:
                    del self._watches[conversation]

    def _keep(self, event: Streamed) -> None:
        with self._lock:
            kept = self._chunks.get(event.conversation)
            if kept and kept[0].key == event.key:
                kept.append(event)
            else:
                self._chunks[event.conversation] = [event]
            # An effect that another process ends leaves its chunks behind.
            if len(self._chunks) > _MOST_STREAMS:
                self._chunks.popitem(last=False)
