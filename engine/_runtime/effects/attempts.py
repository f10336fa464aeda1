"""One effect, from its first attempt to the input that ends it."""

import asyncio
import contextvars
import inspect
from concurrent.futures import Future
from functools import partial
from typing import Any

from turnchart.engine import _telemetry as telemetry
from turnchart.engine._chart.effects import Effect
from turnchart.engine._codec import from_json
from turnchart.engine._events import Raised, Streamed
from turnchart.engine._interpreter.snapshot import Pending
from turnchart.engine._interpreter.step import Input
from turnchart.engine._runtime import leases
from turnchart.engine._runtime.dispatch import Dispatcher
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.effects.retry import RetryState
from turnchart.engine._runtime.effects.writing import given_up
from turnchart.engine._runtime.prepare import Loaded
from turnchart.engine._runtime.threads import Threads, run_here
from turnchart.engine._services import Call, Inline, Services, is_async
from turnchart.engine.stores._batches import is_ahead

WRITE_GRACE = 5.0
"""The longest wait for a write that has timed out to say whether it landed."""
_ABANDONED_KEPT = 1000


class Executor:
    """What the attempts of one worker share."""

    def __init__(self, dispatcher: Dispatcher, services: Services, threads: Threads) -> None:
        self.dispatcher, self.services, self.threads = dispatcher, services, threads
        self.awaited = {kind for kind, service in services.items() if is_async(service)}
        kinds = dispatcher.chart.effects.items()
        self.inline = {name: service for name, kind in kinds if isinstance(service := services.get(kind), Inline)}
        self.abandoned: dict[str, Future[Any]] = {}
        """By key, the threads of writes that were given up on. Each is still running, or has an end that none took."""

    def abandon(self, key: str, future: Future[Any]) -> None:
        self.abandoned[key] = future
        if len(self.abandoned) > _ABANDONED_KEPT:
            del self.abandoned[next((old for old, it in self.abandoned.items() if it.done()), key)]


class Attempts:
    """Each attempt runs in a copy of the context that this was made in."""

    def __init__(self, executor: Executor, held: Loaded, effect: Pending) -> None:
        self.held, self.effect, self.context = held, effect, contextvars.copy_context()
        self._executor, dispatcher = executor, executor.dispatcher
        self._kind = dispatcher.chart.effects.get(effect.name, Effect)
        self._retry = RetryState(
            effect,
            self._kind,
            lambda error, reference: dispatcher.listeners.tell(Raised(held.row.id, error, reference)),
            is_taken_over=bool(leases.takeovers(held.row)),
        )
        self._under_way: tuple[Call, Future[Any]] | None = None

    def try_quickly(self, seconds: float) -> Input | None:
        """The end, if a service that runs on this thread, or blocks for less than `seconds`, succeeds.

        Otherwise `run` carries on from this attempt.
        """
        is_inline = self._runs_here()
        if self._is_async() or not (is_inline or seconds) or self.effect.key in self._executor.abandoned:
            return None
        call = self._next_call()
        self._under_way = call, self._run_here(call) if is_inline else self._submit(call)
        try:
            result = self._under_way[1].result(min(seconds, self._kind.timeout))
            if inspect.isawaitable(result):
                return None
            return results.done(self.effect.key, result, self._retry.usage, self._kind)
        except Exception:
            return None

    def run_ahead(self) -> Input:
        """The result of an inline effect whose step is not committed yet. Nobody hears what it streams or raises."""
        call = self._executor.dispatcher.call(self.held, None, spent=self._retry.usage.append)
        result = run_here(self.context.run, self._invoke, call, True)
        return results.done(self.effect.key, result, self._retry.usage, self._kind)

    async def run(self) -> Input:
        while True:
            call, future = self._under_way or (self._next_call(), None)
            self._under_way = None
            try:
                end = self._retry.returned(await self._attempt(call, future))
            except Exception as raised:
                end = self._retry.raised(raised)
            finally:
                call.cancelled.set()
            if not isinstance(end, float | int):
                return end
            await asyncio.sleep(end)

    @property
    def has_begun(self) -> bool:
        return self._under_way is not None

    def abandon(self) -> None:
        if self._under_way:
            self._under_way[0].cancelled.set()

    async def _attempt(self, call: Call, future: Future[Any] | None) -> Any:
        if earlier := self._executor.abandoned.get(call.key):
            # A write never runs beside itself. This attempt's time goes on waiting, and the earlier result counts.
            if not await _ends_within(earlier, self._kind.timeout):
                raise TimeoutError("an earlier attempt is still running")
            self._executor.abandoned.pop(call.key, None)
            if not earlier.exception() and not inspect.isawaitable(earlier.result()):
                return earlier.result()
        if not self._is_async():
            future = future or self._submit(call)
        try:
            async with asyncio.timeout(self._kind.timeout) as limit:
                result = await asyncio.wrap_future(future) if future else self._invoke(call)
                return await result if inspect.isawaitable(result) else result
        except TimeoutError:
            if not (self.effect.write and future and limit.expired()):
                raise
        except (SystemExit, asyncio.CancelledError) as error:
            if not ((task := asyncio.current_task()) and task.cancelling()):
                raise RuntimeError(f"the service raised {error!r}") from error
            if self.effect.write and future:
                self._executor.abandon(call.key, future)
            raise
        # A thread cannot be stopped, and this one may be in mid-commit. Tell it, and see how it ends.
        call.cancelled.set()
        self._executor.abandon(call.key, future)
        if await _ends_within(future, WRITE_GRACE):
            self._executor.abandoned.pop(call.key, None)
            if not inspect.isawaitable(result := future.result()):
                return result
        raise TimeoutError

    def _runs_here(self) -> bool:
        """Not if it was meant to share a commit: whatever kept it from that may be slow, and calls for its timeout."""
        if not (self.effect.write and (service := self._executor.inline.get(self.effect.name))):
            return False
        return not (service.database and service.database._shares(self._executor.dispatcher.store.location))

    def _run_here(self, call: Call) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(run_here(self.context.copy().run, self._invoke, call))
        except Exception as error:
            future.set_exception(error)
        return future

    def _submit(self, call: Call) -> Future[Any]:
        return self._executor.threads.submit(partial(self.context.copy().run, self._invoke, call))

    def _invoke(self, call: Call, ahead: bool = False) -> Any:
        is_ahead.set(ahead)
        given_up.set(call.cancelled if self.effect.write else None)
        service = partial(self._executor.services[self._kind], from_json(self.effect.args, self._kind), call)
        about: telemetry.Attributes = {"turnchart.chart": self.held.row.chart, "turnchart.effect": self.effect.name}
        if self._retry.attempt > 1:
            telemetry.measure("turnchart.effect.retries", about)
        attempt: telemetry.Attributes = {
            "turnchart.attempt": self._retry.attempt,
            "gen_ai.conversation.id": call.conversation,
        }
        return telemetry.in_span(f"effect {self.effect.name}", about | attempt, service)

    def _is_async(self) -> bool:
        return self._kind in self._executor.awaited

    def _next_call(self) -> Call:
        dispatcher, effect = self._executor.dispatcher, self.effect
        streamed = partial(Streamed, self.held.row.id, effect.name, self._retry.attempt, key=effect.key)
        return dispatcher.call(
            self.held, lambda chunk: dispatcher.listeners.announce(streamed(chunk)), spent=self._retry.usage.append
        )


async def _ends_within(future: Future[Any], seconds: float) -> bool:
    awaited = asyncio.wrap_future(future)
    try:
        await asyncio.wait([awaited], timeout=seconds)
    finally:
        awaited.cancel()  # Or asyncio would warn of an exception that nobody took from it.
    return future.done()
