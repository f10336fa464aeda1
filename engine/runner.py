"""The background work of an engine: running effects under their leases, and firing timers.

It lives on one event loop. An `async def` service is a task there; a `def` service has a thread while it runs.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from attrs import Factory, define

from turnchart.engine.dispatcher import LEASE, Dispatcher, Loaded
from turnchart.engine.effects import Services
from turnchart.engine.errors import StoreError
from turnchart.engine.events import Raised
from turnchart.engine.job import Job
from turnchart.engine.step import Input, Step
from turnchart.engine.threads import Threads

T = TypeVar("T")
SWEEP_EVERY = 0.2
POLL_EVERY = 0.05
BRIEFLY = 0.02
"""How long a caller waits on a service itself, before it leaves the effect to the loop."""


@define(eq=False)
class _Running:
    job: Job
    work: "asyncio.Task[Input]"
    ended: asyncio.Event = Factory(asyncio.Event)
    left: Loaded | None = None


class _Caller(threading.local):
    jobs: list[Job] | None = None
    """Where this thread's commits put their effects, while it means to wait for them."""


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
        self._threads, self._caller = Threads(), _Caller()
        self._running: dict[str, list[_Running]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._stuck: set[str] = set()
        self._stopped = False
        dispatcher.on_commit = self._committed
        self._on_loop(lambda: self._spawn(self._sweep()))

    def attend(self, work: Callable[[], Loaded]) -> Loaded:
        """Do `work`, and see the effects that it starts through on this thread, for as long as they are quick.

        Waking the loop, and being woken by it, costs several times what a turn does.
        """
        outer, jobs = self._caller.jobs, list[Job]()
        self._caller.jobs = jobs
        try:
            loaded = work()
            while len(jobs) == 1 and jobs[0].held is loaded and (end := jobs[0].try_briefly(BRIEFLY)):
                try:
                    finished = self._dispatcher.finish(loaded, end)
                except StoreError:  # The loop will store the result, or report that it cannot.
                    break
                del jobs[0]
                loaded = finished or loaded
            return loaded
        finally:
            self._caller.jobs = outer
            for job in jobs:
                self._on_loop(self._start, job, 0.0)

    async def settle(self, conversation: str) -> Loaded | None:
        """Wait until no effect is running or awaiting a retry, here or on another worker.

        Gives the conversation as its last effect left it, if that effect ran here.
        """
        while not self._stopped:
            if running := self._running.get(conversation):
                first = running[0]
                await first.ended.wait()
                if first.left and not first.left.row.effect and conversation not in self._running:
                    return first.left
            elif not await self._catch_up(conversation):
                break
            else:
                await asyncio.sleep(0)
                if conversation not in self._running:
                    await asyncio.sleep(POLL_EVERY)
        return None

    async def stop(self) -> None:
        """Give writes a moment to end, and hand every other effect back for the next worker."""
        self._stopped = True
        unfinished = [running for some in self._running.values() for running in some]
        with suppress(TimeoutError):
            async with asyncio.timeout(LEASE):
                for running in unfinished:
                    if running.job.effect.write:
                        await running.ended.wait()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, *(running.work for running in unfinished), return_exceptions=True)
        with suppress(StoreError):
            for running in unfinished:
                await self._blocking(self._dispatcher.store.renew, running.job.held.row, 0.0)

    def _committed(self, before: Loaded, after: Loaded, step: Step) -> None:
        if before.row.effect == after.row.effect:
            return
        attended = self._caller.jobs
        if before.row.effect and not (attended and attended[0].held is before):
            self._on_loop(self._drop_ended, after)
        if step.started:
            job = Job(self._dispatcher, self._services, self._threads, after, step.started)
            if attended is None:
                self._on_loop(self._start, job)
            else:
                attended.append(job)

    def _on_loop(self, function: Callable[..., object], *args: object) -> None:
        with suppress(RuntimeError):  # The loop has closed; the lease will lapse and another worker take over.
            self.loop.call_soon_threadsafe(function, *args)

    def _spawn(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = self.loop.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _drop_ended(self, loaded: Loaded) -> None:
        row = loaded.row
        for running in self._running.get(row.id, ()):
            held = running.job.held.row
            if held.turn <= row.turn and (held.effect, held.fence) != (row.effect, row.fence):
                running.work.cancel()

    def _start(self, job: Job, renew_in: float = LEASE / 3) -> None:
        if self._stopped:
            job.abandon()
            return
        running = _Running(job, self.loop.create_task(job.fulfil()))
        self._running.setdefault(job.held.row.id, []).append(running)
        self._spawn(self._see_through(running, renew_in))

    async def _see_through(self, running: _Running, renew_in: float) -> None:
        """Renewing the lease is also how a job learns that another thread or process has ended its visit."""
        held, work, store = running.job.held, running.work, self._dispatcher.store
        try:
            while not (await asyncio.wait([work], timeout=renew_in))[0]:
                renew_in = LEASE / 3
                with suppress(StoreError):  # The result may yet be stored before the lease lapses.
                    if not await self._blocking(store.renew, held.row, store.now() + LEASE):
                        return
            if not work.cancelled():
                running.left = await self._blocking(self._dispatcher.finish, held, work.result())
        except Exception as error:
            self._dispatcher.tell(Raised(held.row.id, error))
        finally:
            work.cancel()
            running.job.abandon()
            self._running[held.row.id].remove(running)
            if not self._running[held.row.id]:
                del self._running[held.row.id]
            running.ended.set()

    async def _sweep(self) -> None:
        dispatcher = self._dispatcher
        # An engine that tends only its own conversations must not take a share of the others.
        find = dispatcher.store.take_due if self._watched is None else dispatcher.store.due
        while not self._stopped:
            await asyncio.sleep(SWEEP_EVERY)
            with suppress(StoreError):  # Users hear of a broken store in their replies.
                due = await self._blocking(find, dispatcher.chart.name, dispatcher.clock(), dispatcher.store.now())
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
        if loaded is None or (effect := loaded.snapshot.running) is None:
            return False
        if conversation not in self._running and (taken := await self._blocking(self._dispatcher.take_over, loaded)):
            self._start(Job(self._dispatcher, self._services, self._threads, taken, effect))
        return True

    async def _blocking(self, function: Callable[..., T], *args: Any) -> T:
        # On a loop of our own, a hop to a thread would cost more than the store does.
        return function(*args) if self._owns_loop else await asyncio.to_thread(function, *args)
