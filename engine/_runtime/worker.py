"""The background of an engine: it runs effects under their leases, and recovers what the sweep finds.

It lives on one event loop. An `async def` service is a task there; a `def` service has a thread while it runs, and
so has each call to the store, so that one that blocks holds up no other conversation.
"""

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent import futures
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import Factory, define

from turnchart.engine._errors import StoreError
from turnchart.engine._events import Raised
from turnchart.engine._interpreter.step import Input, Step
from turnchart.engine._runtime import leases, sweep
from turnchart.engine._runtime.batches import Batches
from turnchart.engine._runtime.dispatch import Dispatcher
from turnchart.engine._runtime.effects.attempts import Attempts, Executor
from turnchart.engine._runtime.log import SHARED
from turnchart.engine._runtime.prepare import Loaded, Prepared
from turnchart.engine._runtime.threads import Threads
from turnchart.engine._services import Services
from turnchart.engine.stores import MemoryStore

POLL_EVERY = 0.05
QUICK_SERVICE = 0.02
"""How long a caller waits on a service itself, before it leaves the effect to the loop."""
STORE_GRACE = 0.3
"""How long the store may refuse a result before those who wait for it are told."""


@define(eq=False)
class _Running:
    attempts: Attempts
    work: "asyncio.Task[Input]"
    ended: asyncio.Event = Factory(asyncio.Event)
    """Set once the result is stored or dropped, and each time that the store refuses it."""
    left: Loaded | None = None
    refused: StoreError | None = None
    """Why the result is not stored yet."""


class _Caller(threading.local):
    def __init__(self) -> None:
        self.stack: list[list[Attempts] | None] = [None]
        """The last is where this thread's commits put their effects, while it means to wait for them."""


class Worker:
    loop: asyncio.AbstractEventLoop

    def __init__(self, dispatcher: Dispatcher, services: Services, watched: set[str] | None) -> None:
        self._dispatcher, self._caller = dispatcher, _Caller()
        is_in_memory = type(dispatcher.store) is MemoryStore and not dispatcher.committer.log
        self.threads = Threads(store_blocks=not is_in_memory)
        self._executor = Executor(dispatcher, services, self.threads)
        self.sweep = sweep.Sweep(dispatcher, self.threads, self._recover, watched)
        self.thread: threading.Thread | None = None
        self.is_started = self.is_stopped = False
        self._running: dict[str, list[_Running]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._unstarted: list[Attempts] = []
        self._blocked: set[futures.Future[Any]] = set()
        self._lock, self._closing = threading.Lock(), threading.Lock()
        self._is_closed = False
        dispatcher.committer.on_commit = self._committed
        dispatcher.committer.batches = Batches(dispatcher.store, self._executor.inline, self._finish_inline)

    def start(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        """On `loop`, or else on a loop and thread of its own, unless it has started or stopped already."""
        with self._lock:
            if self.is_started or self.is_stopped:
                return
            self.loop = loop or asyncio.new_event_loop()
            if loop is None:
                self.thread = threading.Thread(target=self.loop.run_forever, name="turnchart", daemon=True)
                self.thread.start()
                # A child forked before the loop runs would close it, and with it the parent's means of waking it.
                asyncio.run_coroutine_threadsafe(asyncio.sleep(0), self.loop).result()
            contextvars.Context().run(self._on_loop, lambda: self._spawn(self.sweep.run(lambda: self.is_stopped)))
            self.is_started = True

    def close(self) -> None:
        """`stop`, and then end the worker's own loop, leaving no thread blocked on it."""
        with self._closing:
            if self.thread and not self._is_closed:
                asyncio.run_coroutine_threadsafe(self.stop(), self.loop).result()
                with self._lock:
                    self._is_closed = True
                for idle in futures.wait(tuple(self._blocked), leases.LEASE).not_done:
                    idle.cancel()
                self.loop.call_soon_threadsafe(self.loop.stop)
                self.thread.join()
                self.loop.close()
            self.is_stopped = self._is_closed = True

    def block_until_idle(self, conversation: str) -> Loaded | StoreError | None:
        with self._lock:
            if self._is_closed:
                return None
            self._blocked.add(idle := asyncio.run_coroutine_threadsafe(self.until_idle(conversation), self.loop))
        try:
            return idle.result()
        except futures.CancelledError:
            return None
        finally:
            idle.cancel()
            self._blocked.discard(idle)

    def hold_effects(self, holds: bool) -> list[Attempts]:
        """Collect the effects that this thread's commits start, for `finish_quick`, until `release_effects`."""
        held: list[Attempts] = []
        self._caller.stack.append(held if holds else self._caller.stack[-1])
        return held

    def release_effects(self, held: list[Attempts]) -> None:
        """Those that are left go to the loop."""
        self._caller.stack.pop()
        for attempts in held:  # The visit may have ended while this thread waited, which a renewal finds out.
            self._on_loop(self._start, attempts, 0.0 if attempts.has_begun else None)

    def finish_quick(self, held: list[Attempts], loaded: Loaded, *, blocking: bool) -> Loaded:
        """Wait on this thread while the effects are quick: waking the loop, and being woken, costs several turns."""
        patience = QUICK_SERVICE if blocking else 0.0
        while len(held) == 1 and held[0].held is loaded and (end := held[0].try_quickly(patience)):
            try:
                loaded = self._dispatcher.finish(loaded, end) or loaded
            except StoreError:  # The loop will go on trying to store the result.
                break
            del held[0]
        return loaded

    async def until_idle(self, conversation: str) -> Loaded | StoreError | None:
        """Wait until no effect is running or awaiting a retry, here or on another worker, or the store fails.

        Gives the conversation as its last effect left it, if that effect ran here.
        """
        while conversation in self._running or not self.is_stopped:
            if running := self._running.get(conversation):
                first = running[0]
                await first.ended.wait()
                if first.refused:
                    return first.refused
                if first.left and not first.left.row.effect and conversation not in self._running:
                    return first.left
                continue
            try:
                if not await self._recover(conversation):
                    break
            except StoreError as error:
                return error
            await asyncio.sleep(0)
            if conversation not in self._running:
                await asyncio.sleep(POLL_EVERY)
        return None

    async def stop(self) -> None:
        """Give writes and results a moment to be stored, and hand every other effect back for the next worker."""
        self.is_stopped = True
        unfinished = [running for some in self._running.values() for running in some]
        with suppress(TimeoutError):
            async with asyncio.timeout(leases.LEASE):
                for running in unfinished:
                    if running.attempts.effect.write or running.work.done():
                        await running.ended.wait()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, *(running.work for running in unfinished), return_exceptions=True)
        for running in unfinished:  # A task that is cancelled before it has begun does not run its `finally`.
            self._forget(running)
        with suppress(StoreError):
            for attempts in (*(running.attempts for running in unfinished), *self._unstarted):
                await self.threads.call_store(self._dispatcher.store.renew, attempts.held.row, 0.0)
                await self.threads.call_store(self._dispatcher.keep_text, attempts.held)

    def _finish_inline(self, loaded: Loaded) -> Prepared:
        assert loaded.snapshot.running
        end = Attempts(self._executor, loaded, loaded.snapshot.running).run_ahead()
        return self._dispatcher.committer.attempt(loaded, {**end, SHARED: True})

    def _committed(self, before: Loaded, after: Loaded, step: Step) -> None:
        if (before.row.effect, before.row.fence) == (after.row.effect, after.row.fence):
            return
        held = self._caller.stack[-1]
        if before.row.effect and not (held and held[0].held is before):
            self._on_loop(self._drop_ended, after)
        if step.started:
            attempts = Attempts(self._executor, after, step.started)
            if held is None:
                self._on_loop(self._start, attempts)
            else:
                held.append(attempts)

    def _on_loop(self, function: Callable[..., object], *args: object) -> None:
        with suppress(RuntimeError):  # The loop has closed; the lease will lapse and another worker take over.
            self.loop.call_soon_threadsafe(function, *args)

    def _spawn(self, coroutine: Coroutine[Any, Any, None], context: contextvars.Context | None = None) -> None:
        task = self.loop.create_task(coroutine, context=context)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _drop_ended(self, loaded: Loaded) -> None:
        row = loaded.row
        for running in self._running.get(row.id, ()):
            held = running.attempts.held.row
            if held.turn <= row.turn and (held.effect, held.fence) != (row.effect, row.fence):
                running.work.cancel()

    def _start(self, attempts: Attempts, renew_in: float | None = None) -> None:
        if self.is_stopped:
            attempts.abandon()
            self._unstarted.append(attempts)
            return
        running = _Running(attempts, self.loop.create_task(attempts.run(), context=attempts.context.copy()))
        self._running.setdefault(attempts.held.row.id, []).append(running)
        if renew_in is None:  # The commit that took the lease may have waited for a lock.
            renew_in = attempts.held.row.lease - self._dispatcher.store.now() - leases.LEASE * 2 / 3
        # The next effect is started by this one's end, and so has the same sender.
        self._spawn(self._hold_lease(running, min(renew_in, leases.LEASE / 3)), attempts.context.copy())

    async def _hold_lease(self, running: _Running, renew_in: float) -> None:
        """Renewing the lease is also how this worker learns that another thread or process has ended its visit."""
        held, work = running.attempts.held, running.work
        try:
            while not (await asyncio.wait([work], timeout=renew_in))[0]:
                renew_in = leases.LEASE / 3
                if not await self._renew(held):
                    work.cancel()
                    break
            await self._store_end(running, work.result() if work.done() and not work.cancelled() else None)
        except Exception as error:
            self._dispatcher.listeners.tell(Raised(held.row.id, error))
        finally:
            self._forget(running)

    def _forget(self, running: _Running) -> None:
        row = running.attempts.held.row
        running.work.cancel()
        running.attempts.abandon()
        if not self.is_stopped:
            self._dispatcher.streams.forget(row)
        if others := [other for other in self._running.pop(row.id, ()) if other is not running]:
            self._running[row.id] = others
        running.ended.set()

    async def _store_end(self, running: _Running, end: Input | None) -> None:
        """A result may have cost money or changed the world, so it is offered until the store takes it."""
        dispatcher, held = self._dispatcher, running.attempts.held
        store = partial(dispatcher.finish, held, end) if end else partial(dispatcher.keep_text, held)
        began = time.monotonic()
        while True:
            try:
                running.left, running.refused = await self.threads.call_store(store), None
                return
            except StoreError as error:
                if time.monotonic() > began + STORE_GRACE:
                    if not running.refused:
                        dispatcher.listeners.tell(Raised(held.row.id, error))
                    running.refused = error
                    running.ended.set()
                    running.ended = asyncio.Event()
            await asyncio.sleep(sweep.SWEEP_EVERY if running.refused else POLL_EVERY)
            await self._renew(held)

    async def _renew(self, held: Loaded) -> bool:
        """False once the effect is no longer this worker's. A store that cannot say may be back in time."""
        store = self._dispatcher.store
        with suppress(Exception):
            return await self.threads.call_store(store.renew, held.row, store.now() + leases.LEASE)
        return True

    async def _recover(self, conversation: str) -> bool:
        """Fire overdue timers, take over a lapsed effect, and say whether an effect is still to end."""
        loaded = await self.threads.call_store(self._dispatcher.fire_timers, conversation)
        if loaded is None or (effect := loaded.snapshot.running) is None:
            return False
        if conversation not in self._running and (
            taken := await self.threads.call_store(self._dispatcher.take_over, loaded)
        ):
            context = await self.threads.call_store(self._dispatcher.context_of, taken)
            self._start(context.run(Attempts, self._executor, taken, effect))
        return True
