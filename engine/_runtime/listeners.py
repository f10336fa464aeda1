"""Handing an engine's events to those who listen."""

import threading
from collections.abc import Callable

from turnchart.engine._events import Committed, Event, Raised, Streamed
from turnchart.engine.stores import Store

Listener = Callable[[Event], None]


class _Calling(threading.local):
    listener = False


calling = _Calling()


class Listeners:
    def __init__(self, chart: str, store: Store) -> None:
        self._chart, self._store = chart, store
        self.all: list[Listener] = []
        self._unfollow: Callable[[], None] | None = None
        self._following = threading.Lock()

    def add(self, listener: Listener) -> Callable[[], None]:
        """It hears other processes too, until the returned function is called."""
        self.all.append(listener)
        with self._following:
            self._unfollow = self._unfollow or self._store.follow(self._chart, self.tell)
        return lambda: self.all.remove(listener)

    def announce(self, event: Committed | Streamed) -> None:
        """Tell the listeners here, and those of other processes if the store reaches them."""
        self._store.announce(self._chart, event)
        self.tell(event)

    def tell(self, event: Event) -> None:
        for listener in tuple(self.all):
            outer, calling.listener = calling.listener, True
            try:
                listener(event)
            except Exception as error:
                if not isinstance(event, Raised):
                    self.tell(Raised(event.conversation, error))
            finally:
                calling.listener = outer

    def close(self) -> None:
        if self._unfollow:
            self._unfollow()
