"""Threads for blocking services, and for an event loop's calls to the store.

They are daemons, and there is no limit to them: a service that hangs can neither starve the others nor keep the
process alive. An idle one is used again, since starting a thread costs more than a whole turn.
"""

import asyncio
import contextvars
import queue
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
STORE_CALLS, TURNS = 8, 32
"""At once, for the background and for callers. Without a limit, a crowd would take a thread each."""
_IDLE_SECONDS = 10.0
_Work = tuple[Callable[[Any], None], Callable[[Exception], None], Callable[[], Any]]
"""Where its result goes, where its error goes, and the function."""


class Threads:
    def __init__(self, *, store_blocks: bool = True) -> None:
        """Without `store_blocks`, calls to the store are made on the loop: a thread would cost more than a turn."""
        self._idle: list[queue.SimpleQueue[_Work]] = []
        self._store_blocks = store_blocks
        # Apart, so that a lease's renewal does not queue behind every caller.
        self._store_calls, self._turns = asyncio.Semaphore(STORE_CALLS), asyncio.Semaphore(TURNS)

    def call_store(self, function: Callable[..., T], *args: Any) -> Coroutine[Any, Any, T]:
        return self._call(self._store_calls, partial(contextvars.copy_context().run, function, *args))

    def call_turn(self, function: Callable[..., T], *args: Any) -> Coroutine[Any, Any, T]:
        return self._call(self._turns, partial(contextvars.copy_context().run, function, *args))

    def submit(self, function: Callable[[], Any]) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        self._hand_over(future.set_result, future.set_exception, function)
        return future

    async def _call(self, limit: asyncio.Semaphore, function: Callable[[], T]) -> T:
        if not self._store_blocks:
            await asyncio.sleep(0)  # A caller in a tight loop must not starve the timers.
            return run_here(function)
        async with limit:
            future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
            tell = partial(_settle_soon, future)
            self._hand_over(partial(tell, future.set_result), partial(tell, future.set_exception), function)
            return await future

    def _hand_over(self, *work: *_Work) -> None:
        try:
            inbox = self._idle.pop()
        except IndexError:
            inbox = queue.SimpleQueue()
            threading.Thread(target=self._serve, args=(inbox,), name="turnchart service", daemon=True).start()
        inbox.put(work)

    def _serve(self, inbox: queue.SimpleQueue[_Work]) -> None:
        while work := self._next(inbox):
            succeed, fail, function = work
            try:
                result = function()
            except BaseException as error:
                self._idle.append(inbox)
                fail(_awaitable(error))
            else:
                self._idle.append(inbox)
                succeed(result)

    def _next(self, inbox: queue.SimpleQueue[_Work]) -> _Work | None:
        try:
            return inbox.get(timeout=_IDLE_SECONDS)
        except queue.Empty:
            try:
                self._idle.remove(inbox)
            except ValueError:  # It was taken just now, so work is on its way.
                return inbox.get()
            return None


def _settle_soon(future: asyncio.Future[Any], settle: Callable[[Any], None], outcome: Any) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        future.get_loop().call_soon_threadsafe(lambda: None if future.done() else settle(outcome))


def run_here(function: Callable[..., T], *args: Any) -> T:
    """It raises what it would on a thread of its own, but for the exit that a signal's handler may have asked for."""
    try:
        return function(*args)
    except BaseException as error:
        is_signalled = threading.current_thread() is threading.main_thread()
        if (is_signalled and isinstance(error, KeyboardInterrupt | SystemExit)) or _awaitable(error) is error:
            raise
        raise _awaitable(error) from error


def _awaitable(error: BaseException) -> Exception:
    """An asyncio future refuses StopIteration, and SystemExit would end the loop that awaits it."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    return RuntimeError(f"the service raised {error!r}")
