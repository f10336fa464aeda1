"""The background work of an engine: running effects under their leases, and firing timers.

It lives on one event loop. An `async def` service is a task there; a `def` service has a thread while it runs, and
so has each call to the store, so that one that blocks holds up no other conversation.
"""

import asyncio
import contextvars
import random
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from attrs import Factory, define

from turnchart.engine._errors import StoreError
from turnchart.engine._events import Raised
from turnchart.engine._interpreter.step import Input, Step
from turnchart.engine._runtime import leases
from turnchart.engine._runtime.committer import Loaded
from turnchart.engine._runtime.dispatcher import Dispatcher
from turnchart.engine._runtime.effects.job import Job
from turnchart.engine._runtime.effects.threads import Threads
from turnchart.engine._services import Services
from turnchart.engine.stores._base import SHARE

T = TypeVar("T")
_chance = random.SystemRandom()
SWEEP_EVERY = 0.2
POLL_EVERY = 0.05
BRIEFLY = 0.02
"""How long a caller waits on a service itself, before it leaves the effect to the loop."""
BLIP = 0.3
"""How long the store may refuse a result before those who wait for it are told."""
STORE_CALLS = 8
"""At once, in the background. Without a limit, a crowd whose effects end together would take a thread each."""
LONGEST_REST = 60.0
"""The sweep leaves a conversation that it cannot tend for twice as long each time, up to this."""


@define(eq=False)
class _Running:
    job: Job
    work: "asyncio.Task[Input]"
    ended: asyncio.Event = Factory(asyncio.Event)
    """Set once the result is stored or dropped, and each time that the store refuses it."""
    left: Loaded | None = None
    refused: StoreError | None = None
    """Why the result is not stored yet."""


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
        watched: set[str] | None,
    ) -> None:
        self.loop = loop
        self._dispatcher, self._services, self._watched = dispatcher, services, watched
        self._threads, self._caller = Threads(), _Caller()
        self._running: dict[str, list[_Running]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._resting: dict[str, tuple[float, float]] = {}
        self._unstarted: list[Job] = []
        self._store_calls = asyncio.Semaphore(STORE_CALLS)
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
                except StoreError:  # The loop will go on trying to store the result.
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
        Raises StoreError, rather than wait, while the store refuses a result.
        """
        while not self._stopped:
            if running := self._running.get(conversation):
                first = running[0]
                await first.ended.wait()
                if first.refused:
                    raise first.refused.with_traceback(None)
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
        """Give writes and results a moment to be stored, and hand every other effect back for the next worker."""
        self._stopped = True
        unfinished = [running for some in self._running.values() for running in some]
        with suppress(TimeoutError):
            async with asyncio.timeout(leases.LEASE):
                for running in unfinished:
                    if running.job.effect.write or running.work.done():
                        await running.ended.wait()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, *(running.work for running in unfinished), return_exceptions=True)
        with suppress(StoreError):
            for job in (*(running.job for running in unfinished), *self._unstarted):
                await self._blocking(self._dispatcher.store.renew, job.held.row, 0.0)
                await self._blocking(self._dispatcher.keep_text, job.held)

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

    def _start(self, job: Job, renew_in: float | None = None) -> None:
        if self._stopped:
            job.abandon()
            self._unstarted.append(job)
            return
        running = _Running(job, self.loop.create_task(job.fulfil()))
        self._running.setdefault(job.held.row.id, []).append(running)
        if renew_in is None:  # The commit that took the lease may have waited for a lock.
            renew_in = job.held.row.lease - self._dispatcher.store.now() - leases.LEASE * 2 / 3
        self._spawn(self._see_through(running, renew_in))

    async def _see_through(self, running: _Running, renew_in: float) -> None:
        """Renewing the lease is also how a job learns that another thread or process has ended its visit."""
        held, work = running.job.held, running.work
        try:
            while not (await asyncio.wait([work], timeout=renew_in))[0]:
                renew_in = leases.LEASE / 3
                if not await self._renew(held):
                    work.cancel()
                    break
            await self._store_end(running, work.result() if work.done() and not work.cancelled() else None)
        except Exception as error:
            self._dispatcher.tell(Raised(held.row.id, error))
        finally:
            work.cancel()
            running.job.abandon()
            if not self._stopped:
                self._dispatcher.streams.forget(held.row)
            self._running[held.row.id].remove(running)
            if not self._running[held.row.id]:
                del self._running[held.row.id]
            running.ended.set()

    async def _store_end(self, running: _Running, end: Input | None) -> None:
        """A result may have cost money or changed the world, so it is offered until the store takes it."""
        dispatcher, held = self._dispatcher, running.job.held
        store = partial(dispatcher.finish, held, end) if end else partial(dispatcher.keep_text, held)
        began = time.monotonic()
        while True:
            try:
                running.left, running.refused = await self._blocking(store), None
                return
            except StoreError as error:
                if time.monotonic() > began + BLIP:
                    if not running.refused:
                        dispatcher.tell(Raised(held.row.id, error))
                    running.refused = error
                    running.ended.set()
                    running.ended = asyncio.Event()
            await asyncio.sleep(SWEEP_EVERY if running.refused else POLL_EVERY)
            await self._renew(held)

    async def _renew(self, held: Loaded) -> bool:
        """False once the effect is no longer this job's. A store that cannot say may be back in time."""
        store = self._dispatcher.store
        with suppress(StoreError):
            return await self._blocking(store.renew, held.row, store.now() + leases.LEASE)
        return True

    async def _sweep(self) -> None:
        dispatcher = self._dispatcher
        # An engine that tends only its own conversations must not take a share of the others.
        find = dispatcher.store.take_due if self._watched is None else dispatcher.store.due
        tended = 0
        while not self._stopped:
            # Out of step with other workers, or an old one could keep taking what only a newer one can run.
            await asyncio.sleep(0 if tended >= SHARE else SWEEP_EVERY * _chance.uniform(0.6, 1))
            tended = 0
            with suppress(StoreError):  # Users hear of a broken store in their replies.
                due = await self._blocking(find, dispatcher.chart.name, dispatcher.clock(), dispatcher.store.now())
                for conversation in due:
                    if self._watched is None or conversation in self._watched:
                        tended += await self._tend(conversation)
            forgotten = time.monotonic() - LONGEST_REST
            self._resting = {id: rest for id, rest in self._resting.items() if rest[0] > forgotten}

    async def _tend(self, conversation: str) -> bool:
        """Whether the conversation is now up to date. After a full share of those, more may be waiting."""
        until, rest = self._resting.get(conversation, (0.0, 0.0))
        if until > time.monotonic():
            return False
        try:
            is_busy = await self._catch_up(conversation)
        except Exception as error:
            if not rest:
                self._dispatcher.tell(Raised(conversation, error))
            # A store comes back by itself. A conversation that cannot be loaded waits for a deploy.
            rest = min(2 * (rest or SWEEP_EVERY), 1.0 if isinstance(error, StoreError) else LONGEST_REST)
            self._resting[conversation] = time.monotonic() + rest, rest
            return False
        self._resting.pop(conversation, None)
        return not is_busy

    async def _catch_up(self, conversation: str) -> bool:
        """Fire overdue timers, take over a lapsed effect, and say whether an effect is still to end."""
        loaded = await self._blocking(self._dispatcher.expire, conversation)
        if loaded is None or (effect := loaded.snapshot.running) is None:
            return False
        if conversation not in self._running and (taken := await self._blocking(self._dispatcher.take_over, loaded)):
            self._start(Job(self._dispatcher, self._services, self._threads, taken, effect))
        return True

    async def _blocking(self, function: Callable[..., T], *args: Any) -> T:
        # Not the loop's executor, where a lease's renewal would queue behind every caller.
        async with self._store_calls:
            future: Future[T] = self._threads.submit(partial(contextvars.copy_context().run, function, *args))
            return await asyncio.wrap_future(future)
