"""Threads for blocking services, and for the background's calls to the store.

They are daemons, and there is no limit to them: a service that hangs can neither starve the others nor keep the
process alive. An idle one is used again, since starting a thread costs more than a whole turn.
"""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

_IDLE_SECONDS = 10.0
_Work = tuple[Future[Any], Callable[[], Any]]


class Threads:
    def __init__(self) -> None:
        self._idle: list[queue.SimpleQueue[_Work]] = []

    def submit(self, function: Callable[[], Any]) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        try:
            inbox = self._idle.pop()
        except IndexError:
            inbox = queue.SimpleQueue()
            threading.Thread(target=self._serve, args=(inbox,), name="turnchart service", daemon=True).start()
        inbox.put((future, function))
        return future

    def _serve(self, inbox: queue.SimpleQueue[_Work]) -> None:
        while work := self._next(inbox):
            future, function = work
            try:
                result = function()
            except BaseException as error:
                self._idle.append(inbox)
                # An asyncio future refuses StopIteration, and SystemExit would end the loop that awaits it.
                is_plain = isinstance(error, Exception) and not isinstance(error, StopIteration)
                future.set_exception(error if is_plain else RuntimeError(f"the service raised {error!r}"))
            else:
                self._idle.append(inbox)
                future.set_result(result)

    def _next(self, inbox: queue.SimpleQueue[_Work]) -> _Work | None:
        try:
            return inbox.get(timeout=_IDLE_SECONDS)
        except queue.Empty:
            try:
                self._idle.remove(inbox)
            except ValueError:  # It was taken just now, so work is on its way.
                return inbox.get()
            return None
