"""Threads for blocking services, and for the background's calls to the store.

They are daemons, and there is no limit to them: a service that hangs can neither starve the others nor keep the
process alive. An idle one is used again, since starting a thread costs more than a whole turn.
"""

import asyncio
import contextvars
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
STORE_CALLS = 8
"""At once, in the background. Without a limit, a crowd whose effects end together would take a thread each."""
_IDLE_SECONDS = 10.0
_Work = tuple[Future[Any], Callable[[], Any]]


class Threads:
    def __init__(self) -> None:
        self._idle: list[queue.SimpleQueue[_Work]] = []
        self._store_calls = asyncio.Semaphore(STORE_CALLS)

    async def call_store(self, function: Callable[..., T], *args: Any) -> T:
        # Not the loop's executor, where a lease's renewal would queue behind every caller.
        async with self._store_calls:
            future: Future[T] = self.submit(partial(contextvars.copy_context().run, function, *args))
            return await asyncio.wrap_future(future)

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
                future.set_exception(awaitable_error(error))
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


def awaitable_error(error: BaseException) -> Exception:
    """An asyncio future refuses StopIteration, and SystemExit would end the loop that awaits it."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    return RuntimeError(f"the service raised {error!r}")
