"""One effect, from its first attempt to the input that ends it."""

import asyncio
import inspect
from concurrent.futures import Future
from functools import partial
from typing import Any

from turnchart.engine._chart.effects import Effect
from turnchart.engine._codec import from_json
from turnchart.engine._errors import ServiceError, UnconfirmedError
from turnchart.engine._events import Raised, Streamed
from turnchart.engine._interpreter.snapshot import Pending
from turnchart.engine._interpreter.step import Input
from turnchart.engine._runtime import leases
from turnchart.engine._runtime.commit import Loaded
from turnchart.engine._runtime.dispatch import Dispatcher
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.effects.writing import given_up
from turnchart.engine._runtime.threads import Threads
from turnchart.engine._services import Call, Services, Usage

WRITE_GRACE = 5.0
"""The longest wait for a write that has timed out to say whether it landed."""


class Attempts:
    def __init__(
        self, dispatcher: Dispatcher, services: Services, threads: Threads, held: Loaded, effect: Pending
    ) -> None:
        self.held, self.effect = held, effect
        self._dispatcher, self._services, self._threads = dispatcher, services, threads
        self._kind = dispatcher.chart.effects.get(effect.name, Effect)
        self._usage: list[Usage] = []
        self._attempts = 0
        self._under_way: tuple[Call, Future[Any]] | None = None
        self._may_have_landed = False

    def try_quickly(self, seconds: float) -> Input | None:
        """The end, if a blocking service succeeds within `seconds`. Otherwise `run` carries on from this attempt."""
        if self._is_async():
            return None
        call = self._next_call()
        self._under_way = call, self._threads.submit(partial(self._invoke, call))
        try:
            result = self._under_way[1].result(min(seconds, self._kind.timeout))
            return None if inspect.isawaitable(result) else results.done(self.effect.key, result, self._usage)
        except Exception:
            return None

    async def run(self) -> Input:
        while True:
            call, future = self._under_way or (self._next_call(), None)
            self._under_way = None
            try:
                return results.done(self.effect.key, await self._attempt(call, future), self._usage)
            except Exception as raised:
                error, reference = results.as_service_error(raised), results.new_reference()
                if not isinstance(raised, ServiceError | TimeoutError):
                    self._dispatcher.listeners.tell(Raised(self.held.row.id, raised, reference))
                self._may_have_landed |= isinstance(raised, TimeoutError | UnconfirmedError)
            finally:
                call.cancelled.set()
            if (delay := results.delay_before_retry(self._kind.retry, self._attempts, error)) is None:
                # An earlier worker's write may have landed, and only a service that could look would know.
                if self.effect.write and (
                    self._may_have_landed or (error.retryable and leases.takeovers(self.held.row))
                ):
                    error = results.unconfirmed(error)
                return results.failed(self.effect.key, error, reference, self._usage)
            await asyncio.sleep(delay)

    def abandon(self) -> None:
        if self._under_way:
            self._under_way[0].cancelled.set()

    async def _attempt(self, call: Call, future: Future[Any] | None) -> Any:
        if not self._is_async():
            future = future or self._threads.submit(partial(self._invoke, call))
        try:
            async with asyncio.timeout(self._kind.timeout) as limit:
                result = await asyncio.wrap_future(future) if future else self._invoke(call)
                return await result if inspect.isawaitable(result) else result
        except TimeoutError:
            if not (self.effect.write and future and limit.expired()):
                raise
        except (SystemExit, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise RuntimeError(f"the service raised {error!r}") from error
        # A thread cannot be stopped, and this one may be in mid-commit. Tell it, and hear how it ends.
        call.cancelled.set()
        result = await asyncio.wait_for(asyncio.wrap_future(future), WRITE_GRACE)
        if inspect.isawaitable(result):
            raise TimeoutError
        return result

    def _invoke(self, call: Call) -> Any:
        given_up.set(call.cancelled if self.effect.write else None)
        return self._services[self._kind](from_json(self.effect.args, self._kind), call)

    def _is_async(self) -> bool:
        service = self._services.get(self._kind)
        return inspect.iscoroutinefunction(service if inspect.isroutine(service) else type(service).__call__)

    def _next_call(self) -> Call:
        self._attempts += 1
        dispatcher, effect = self._dispatcher, self.effect
        streamed = partial(Streamed, self.held.row.id, effect.name, self._attempts, key=effect.key)
        return dispatcher.call(
            self.held.row, lambda chunk: dispatcher.listeners.announce(streamed(chunk)), spent=self._usage.append
        )
