"""One chart's engine, blocking or not, as the endpoints use it."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from starlette.exceptions import HTTPException

from turnchart.engine import (
    AsyncEngine,
    Committed,
    ConversationError,
    Engine,
    InputError,
    OwnerData,
    Reply,
    Sendable,
    Setup,
)
from turnchart.engine.interpreter import Record, preview
from turnchart.engine.stores import Row
from turnchart.hosts.web._facts import Facts
from turnchart.hosts.web._live import Live

if TYPE_CHECKING:
    from turnchart.hosts.temporal import TemporalEngine

_WATCHED = 5


class MissingError(HTTPException):
    """Another owner's conversation gets the very answer that a missing one does."""

    def __init__(self) -> None:
        super().__init__(404, "There is no such conversation.")


class Assistant:
    def __init__(self, engine: "Engine | AsyncEngine | TemporalEngine") -> None:
        self.engine, self.chart, self.store = engine, engine.chart, engine.store
        self.live = Live(engine.store)
        self.closed = False
        self._stop_listening = engine.listen(self.live.on_event)

    @property
    def has_data(self) -> bool:
        """Data in memory is known only to the services that hold it."""
        return self.chart.data is not None and self.store.location is not None

    @cached_property
    def data(self) -> OwnerData:
        if self.chart.data is None or not self.has_data:
            raise HTTPException(404, f"{self.chart.name} has no data to show.")
        return self.chart.data(Setup(self.store.location))

    async def find(self, conversation: str, owner: str) -> Row:
        row = await asyncio.to_thread(self.store.load, conversation) if conversation.isprintable() else None
        if row is None or (row.owner, row.chart) != (owner, self.chart.name):
            raise MissingError
        return row

    async def open(self, conversation: str | None, owner: str, facts: Facts) -> Reply:
        reply = await _with_facts(partial(_call, self.engine.open, conversation, owner=owner), facts.choices(dict))
        if reply.outcome == "failed":
            raise HTTPException(503, reply.text)
        return reply

    async def send(self, row: Row, action: Sendable, since: int | None, facts: Facts) -> Reply:
        send = partial(self._unless_deleted, row, self.engine.send, action, since=since, start=False)
        choices = facts.choices(lambda: preview(self.chart, json.loads(row.snapshot), self.engine.clock()).facts)
        return await _with_facts(send, choices)

    async def read(self, row: Row, since: int | None) -> Reply:
        return await self._unless_deleted(row, self.engine.read, since=since)

    async def wait_for_effects(self, row: Row) -> None:
        """Wait until no effect is running, on no thread: a slow model must not starve other requests."""
        with self.live.watching(row.id) as watch:
            while not (await self.read(row, row.turn)).input_enabled and not self.closed:
                while not await watch.wait():
                    pass

    async def records(self, row: Row, after: int) -> dict[int, Record]:
        journal = await asyncio.to_thread(self.store.journal, row.id, after)
        return {turn: json.loads(record) for turn, record in journal if turn <= row.turn}

    async def latest_beside(self, row: Row) -> list[tuple[str, int]]:
        """Where the owner's most recent other conversations stand. Several, since two workers' clocks may differ."""
        rows = await asyncio.to_thread(self.store.conversations, row.chart, row.owner, _WATCHED + 1)
        return [(other.id, other.turn) for other in rows if other.id != row.id][:_WATCHED]

    async def delete(self, row: Row) -> None:
        await asyncio.to_thread(self.store.delete, row.id)
        await asyncio.to_thread(self.live.on_event, Committed(row.id, row.turn))  # Its streams look again, and end.

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._stop_listening()

    async def _unless_deleted(self, row: Row, method: Callable[..., Any], *args: Any, **options: Any) -> Reply:
        try:
            return await _call(method, row.id, *args, owner=row.owner, **options)
        except ConversationError:
            await self.find(row.id, row.owner)
            raise


async def _with_facts(call: Callable[..., Awaitable[Reply]], choices: Iterable[Mapping[str, Any] | None]) -> Reply:
    *fuller, plain = choices
    for choice in fuller:
        with suppress(InputError):  # Only bad facts raise it, and before anything is done.
            return await call(facts=choice)
    return await call(facts=plain)


async def _call(method: Callable[..., Any], *args: Any, **options: Any) -> Reply:
    call = partial(method, *args, wait=False, **options)
    reply: Reply = await (call() if inspect.iscoroutinefunction(call) else asyncio.to_thread(call))
    return reply
