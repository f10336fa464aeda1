"""The background work of an engine: running effects under their leases, and firing timers.

It lives on one event loop. An `async def` service is a task there; a `def` service has a thread while it runs.
"""

import asyncio
import inspect
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from attrs import Factory, define

from turnchart.engine import results
from turnchart.engine.codec import from_json
from turnchart.engine.dispatcher import LEASE, Dispatcher, Loaded
from turnchart.engine.effects import Call, Effect, Service, Services, Usage
from turnchart.engine.errors import ServiceError, StoreError
from turnchart.engine.events import Raised, Streamed
from turnchart.engine.snapshot import Pending
from turnchart.engine.step import Input, Step
from turnchart.engine.stores import Row

T = TypeVar("T")
SWEEP_EVERY = 0.2
POLL_EVERY = 0.05


@define(eq=False)
class _Job:
    row: Row
    effect: Pending
    work: "asyncio.Task[Input] | None" = None
    ended: asyncio.Event = Factory(asyncio.Event)


class Runner:
    """`watched` limits the sweep to those conversations; None sweeps the whole store."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        services: Services,
        loop: asyncio.AbstractEventLoop,
        *,
        owns_loop: bool,
        watched: set[str] | None,
    ) -> None:
        self.loop = loop
        self._dispatcher, self._services, self._owns_loop, self._watched = dispatcher, services, owns_loop, watched
        self._jobs: dict[str, list[_Job]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._stuck: set[str] = set()
        self._stopped = False
        dispatcher.on_commit = self._committed
        self._sweeping = asyncio.run_coroutine_threadsafe(self._sweep(), loop)

    async def settle(self, conversation: str) -> None:
        """Wait until no effect is running or awaiting a retry, here or on another worker."""
        while not self._stopped:
            if jobs := self._jobs.get(conversation):
                await jobs[0].ended.wait()
            elif not await self._catch_up(conversation):
                return
            else:
                await asyncio.sleep(0)
                if conversation not in self._jobs:
                    await asyncio.sleep(POLL_EVERY)

    async def stop(self) -> None:
        """Give writes a moment to end, and hand every other effect back for the next worker."""
        self._stopped = True
        self._sweeping.cancel()
        jobs = [job for some in self._jobs.values() for job in some]
        with suppress(TimeoutError):
            async with asyncio.timeout(LEASE):
                for job in jobs:
                    if job.effect.write:
                        await job.ended.wait()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        with suppress(StoreError):
            for job in jobs:
                await self._blocking(self._dispatcher.store.renew, job.row, 0.0)

    def _committed(self, before: Loaded, after: Loaded, step: Step) -> None:
        if before.row.effect != after.row.effect:
            with suppress(RuntimeError):  # The loop has closed; the lease will lapse and another worker take over.
                self.loop.call_soon_threadsafe(self._follow, after, step.started is not None)

    def _follow(self, loaded: Loaded, started: bool) -> None:
        row = loaded.row
        for job in self._jobs.get(row.id, ()):
            if job.work and job.row.turn <= row.turn and (job.row.effect, job.row.fence) != (row.effect, row.fence):
                job.work.cancel()
        if started and loaded.snapshot.running and not self._stopped:
            job = _Job(row, loaded.snapshot.running)
            job.work = self.loop.create_task(self._fulfil(job))
            self._jobs.setdefault(row.id, []).append(job)
            task = self.loop.create_task(self._see_through(job, job.work))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _see_through(self, job: _Job, work: "asyncio.Task[Input]") -> None:
        row = job.row
        try:
            while not (await asyncio.wait([work], timeout=LEASE / 3))[0]:
                with suppress(StoreError):  # The result may yet be stored before the lease lapses.
                    if not await self._blocking(self._dispatcher.store.renew, row, time.time() + LEASE):
                        return
            if not work.cancelled():
                await self._blocking(self._dispatcher.finish, row, work.result())
        except Exception as error:
            self._dispatcher.tell(Raised(row.id, error))
        finally:
            work.cancel()
            self._jobs[row.id].remove(job)
            if not self._jobs[row.id]:
                del self._jobs[row.id]
            job.ended.set()

    async def _fulfil(self, job: _Job) -> Input:
        key, attempt = job.effect.key, 0
        usage: list[Usage] = []
        kind = self._dispatcher.chart.effects.get(job.effect.name, Effect)
        while True:
            attempt += 1
            call = self._call(job, attempt, usage)
            try:
                async with asyncio.timeout(kind.timeout):
                    result = await _invoke(self._services[kind], from_json(job.effect.args, kind), call)
                return results.done(key, result, usage)
            except Exception as raised:
                error, reference = results.as_service_error(raised), results.new_reference()
                if not isinstance(raised, ServiceError | TimeoutError):
                    self._dispatcher.tell(Raised(job.row.id, raised, reference))
            finally:
                call.cancelled.set()
            if (delay := results.delay_before_retry(kind.retry, attempt, error)) is None:
                return results.failed(key, error, reference, usage)
            await asyncio.sleep(delay)

    def _call(self, job: _Job, attempt: int, usage: list[Usage]) -> Call:
        row, cancelled = job.row, threading.Event()

        def stream(chunk: Any) -> None:
            if not cancelled.is_set():
                self._dispatcher.tell(Streamed(row.id, job.effect.name, attempt, chunk))

        return self._dispatcher.call(row, stream=stream, spent=usage.append, cancelled=cancelled)

    async def _sweep(self) -> None:
        dispatcher = self._dispatcher
        while True:
            await asyncio.sleep(SWEEP_EVERY)
            with suppress(StoreError):  # Users hear of a broken store in their replies.
                due = await self._blocking(dispatcher.store.due, dispatcher.chart.name, dispatcher.clock(), time.time())
                for conversation in due:
                    if self._watched is None or conversation in self._watched:
                        await self._tend(conversation)

    async def _tend(self, conversation: str) -> None:
        try:
            await self._catch_up(conversation)
            self._stuck.discard(conversation)
        except Exception as error:
            if conversation not in self._stuck:
                self._stuck.add(conversation)
                self._dispatcher.tell(Raised(conversation, error))
        await asyncio.sleep(0)

    async def _catch_up(self, conversation: str) -> bool:
        """Fire overdue timers, take over a lapsed effect, and say whether an effect is still to end."""
        loaded = await self._blocking(self._dispatcher.expire, conversation)
        if loaded is None or loaded.row.effect is None:
            return False
        if conversation not in self._jobs and (taken := await self._blocking(self._dispatcher.take_over, loaded)):
            self._follow(taken, started=True)
        return True

    async def _blocking(self, function: Callable[..., T], *args: Any) -> T:
        # On a loop of our own, a hop to a thread would cost more than the store does.
        return function(*args) if self._owns_loop else await asyncio.to_thread(function, *args)


async def _invoke(service: Service, effect: Effect, call: Call) -> Any:
    is_async = inspect.iscoroutinefunction(service) or inspect.iscoroutinefunction(type(service).__call__)
    result = service(effect, call) if is_async else await asyncio.wrap_future(_on_a_thread(service, effect, call))
    return await result if inspect.isawaitable(result) else result


def _on_a_thread(service: Service, effect: Effect, call: Call) -> "Future[Any]":
    # A daemon thread and no pool: a service that hangs can neither starve the others nor keep the process alive.
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(service(effect, call))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, name=f"turnchart {type(effect).__name__}", daemon=True).start()
    return future
