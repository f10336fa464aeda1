"""Handing an engine's events to those who listen. Each has its own queue and thread, so a slow one holds up nothing."""

import contextvars
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent import futures

from turnchart.engine._events import Committed, Event, Raised, Streamed
from turnchart.engine._runtime.threads import Threads
from turnchart.engine.stores import Store

Listener = Callable[[Event], None]

MAX_QUEUED = 100_000
"""Events that may wait for one listener. Beyond that the oldest are dropped."""
FLUSH_WITHIN = 0.1
"""How long a reply may wait for quick listeners to hear of its steps."""
_SLOW_CALL, _SLOW_CALLS = 0.002, 3
"""A listener is slow after so many such calls in a row, or one missed flush. It is quick again after a quick call."""


class _Calling(threading.local):
    listener = False


calling = _Calling()


class _Subscription:
    def __init__(self, listener: Listener, tell: Listener) -> None:
        self._listener, self._tell = listener, tell
        self.reset()

    def reset(self) -> None:
        self.queue: deque[tuple[contextvars.Context, Event]] = deque(maxlen=MAX_QUEUED)
        self.draining: futures.Future[None] | None = None
        self.slow_calls = 0
        self._lock, self._threads = threading.Lock(), Threads()

    def put(self, event: Event) -> None:
        with self._lock:
            self.queue.append((contextvars.copy_context(), event))
            self.draining = self.draining or self._threads.submit(self._drain)

    def clear(self) -> None:
        with self._lock:
            self.queue.clear()

    def _drain(self) -> None:
        calling.listener = True
        while True:
            with self._lock:
                if not self.queue:
                    self.draining = None
                    return
                context, event = self.queue.popleft()
            began = time.monotonic()
            try:
                context.run(self._listener, event)
            except BaseException as error:
                if isinstance(error, Exception) and not isinstance(event, Raised):
                    self._tell(Raised(event.conversation, error))
            self.slow_calls = self.slow_calls + 1 if time.monotonic() > began + _SLOW_CALL else 0


class Listeners:
    def __init__(self, chart: str, store: Store) -> None:
        self._chart, self._store = chart, store
        self.inline: Listener = lambda event: None
        """Called on the thread of the event, for a test's driver."""
        self._subscriptions: list[_Subscription] = []
        self._unfollow: Callable[[], None] | None = None
        self._following = threading.Lock()

    def add(self, listener: Listener) -> Callable[[], None]:
        """It hears other processes too, until the returned function is called."""
        self._subscriptions.append(subscription := _Subscription(listener, self.tell))
        self.follow()

        def remove() -> None:
            self._subscriptions.remove(subscription)
            subscription.clear()

        return remove

    def follow(self) -> None:
        with self._following:
            if self._subscriptions and not self._unfollow:
                self._unfollow = self._store.follow(self._chart, self.tell)

    def announce(self, event: Committed | Streamed) -> None:
        """Tell the listeners here, and those of other processes if the store reaches them."""
        self._store.announce(self._chart, event)
        self.tell(event)

    def tell(self, event: Event) -> None:
        self.inline(event)
        for subscription in tuple(self._subscriptions):
            subscription.put(event)

    def unflushed(self) -> dict[futures.Future[None], _Subscription]:
        """The quick listeners that have events still to hear."""
        quick = (it for it in tuple(self._subscriptions) if it.slow_calls < _SLOW_CALLS)
        return {draining: it for it in quick if (draining := it.draining)}

    def flush(self) -> None:
        if self._subscriptions and (unflushed := self.unflushed()):
            for late in futures.wait(unflushed, FLUSH_WITHIN).not_done:
                unflushed[late].slow_calls = _SLOW_CALLS

    def forked(self) -> None:
        self._unfollow, self._following = None, threading.Lock()
        for subscription in self._subscriptions:
            subscription.reset()

    def close(self, within: float) -> None:
        if self._unfollow:
            self._unfollow()
        futures.wait([draining for it in tuple(self._subscriptions) if (draining := it.draining)], within)
