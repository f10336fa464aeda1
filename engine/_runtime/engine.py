"""The engine that a host embeds. `Engine` blocks and `AsyncEngine` awaits; both are thin shells over one core."""

import asyncio
import threading
from collections.abc import Callable
from concurrent import futures
from typing import Any, Self

from turnchart.engine._errors import TurnchartError
from turnchart.engine._runtime import leases
from turnchart.engine._runtime.committer import Loaded
from turnchart.engine._runtime.core import Core, Exchange, Sendable, within
from turnchart.engine._runtime.reply import Reply


class Engine(Core):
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
        self,
        conversation: str,
        action: Sendable,
        *,
        owner: str = "local",
        wait: bool = True,
        since: int | None = None,
        start: bool = True,
    ) -> Reply:
        """Act. The reply holds what is new, or all said after turn `since`.

        Without `start`, the conversation must exist.
        """
        return self._answer(
            self._send(conversation, action, owner, since, start, self._running if wait else None), wait
        )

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
        return within.listener or threading.current_thread() is self._thread

    def _answer(self, exchange: Exchange | Reply, wait: bool) -> Reply:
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


class AsyncEngine(Core):
    """`Engine` for asyncio. Services run on the caller's loop, and the store is kept off it.

    Timers fire from the first call, or from `async with`.
    """

    async def open(self, conversation: str | None = None, *, owner: str = "local", wait: bool = True) -> Reply:
        return await self._answer(wait, self._resume, conversation, owner)

    async def send(
        self,
        conversation: str,
        action: Sendable,
        *,
        owner: str = "local",
        wait: bool = True,
        since: int | None = None,
        start: bool = True,
    ) -> Reply:
        return await self._answer(wait, self._send, conversation, action, owner, since, start, None)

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

    async def _answer(self, wait: bool, work: Callable[..., Exchange | Reply], *args: Any) -> Reply:
        runner = self._run_on(asyncio.get_running_loop())

        def begin() -> Reply | Exchange:
            if isinstance(exchange := work(*args), Reply):
                return exchange
            return exchange if wait and exchange.loaded.row.effect else self._reply(exchange)

        if isinstance(begun := await asyncio.to_thread(begin), Reply):
            return begun
        settled = await self._settle(runner, begun)
        if begun.is_answered_by(settled):
            return self._reply_afresh(begun, settled)
        return await asyncio.to_thread(self._reply_afresh, begun, settled)
