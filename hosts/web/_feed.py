"""A conversation as a stream of events, which a client can leave and rejoin at any event.

Messages and states are read from the store, so their ids are the same in every process and after a restart.
"""

import asyncio
import json
import re
import zlib
from collections.abc import AsyncGenerator, Iterator
from functools import reduce
from typing import Any, Literal, Self

from attrs import evolve, frozen

from turnchart.engine import Chart, InputError, Reply, Streamed, to_json
from turnchart.engine.interpreter import Record, Snapshot, accepted_actions, preview, transcript
from turnchart.engine.stores import Row
from turnchart.hosts.web._assistant import Assistant
from turnchart.hosts.web._history import caption
from turnchart.hosts.web._words import task_shown

HISTORY_TURNS = 200
CURSOR = r"([0-9]{1,15})(?:\.([0-9]{1,9}))?(?:~([0-9]{1,9})-([0-9a-f]{8}))?"


@frozen
class Chunks:
    """A count of chunks, and a checksum that tells them from those of another run of the same effect."""

    count: int = 0
    checksum: int = 0

    def plus(self, event: Streamed) -> "Chunks":
        return Chunks(self.count + 1, zlib.crc32(ascii((event.attempt, to_json(event.chunk))).encode(), self.checksum))


@frozen
class Cursor:
    """How far a client has got: `7.2` is the second message of turn 7, `7` all of it, and `7~3-…` three chunks on."""

    turn: int
    message: int | None = None
    chunks: Chunks = Chunks()

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := re.fullmatch(CURSOR, text)):
            raise InputError("That is not the id of an event.")
        chunks = Chunks(int(found[3]), int(found[4], 16)) if found[3] else Chunks()
        return cls(int(found[1]), None if found[2] is None else int(found[2]), chunks)

    def __str__(self) -> str:
        message = "" if self.message is None else f".{self.message}"
        chunks = f"~{self.chunks.count}-{self.chunks.checksum:08x}" if self.chunks.count else ""
        return f"{self.turn}{message}{chunks}"

    def is_before(self, turn: int, message: int) -> bool:
        return self.turn < turn or (self.turn == turn and self.message is not None and self.message < message)


@frozen
class Item:
    kind: Literal["action", "message", "state", "stream", "other"]
    cursor: Cursor
    data: dict[str, Any]


async def follow(
    assistant: Assistant, row: Row, cursor: Cursor | None, *, others: bool = False
) -> AsyncGenerator[Item]:
    """All that comes after `cursor`, or the recent history first. Raises MissingError once it is deleted.

    With `others`, it also tells when another of the owner's conversations with this chart has moved.
    """
    shown: Row | None = None
    latest = await assistant.latest_beside(row) if others else None
    if cursor:
        # An effect that is taken over runs again, and its output is then new from the first chunk.
        kept = assistant.live.chunks(row.id, row.effect, 0)[: cursor.chunks.count]
        if reduce(Chunks.plus, kept, Chunks()) != cursor.chunks:
            cursor = evolve(cursor, chunks=Chunks())
    with assistant.live.watching(row.id) as watch:
        while not assistant.closed:
            row = await assistant.find(row.id, row.owner)
            if shown is None or row.turn != shown.turn:
                if (items := await _catch_up(assistant, row, cursor)) is None:
                    continue
                for item in items:
                    yield item
                shown, cursor = row, items[-1].cursor
            assert cursor is not None
            if others and latest != (latest := await assistant.latest_beside(row)):
                yield Item("other", cursor, {})
            while True:
                for event in assistant.live.chunks(row.id, row.effect, cursor.chunks.count):
                    cursor = evolve(cursor, chunks=cursor.chunks.plus(event))
                    data = {"effect": event.effect, "attempt": event.attempt, "chunk": to_json(event.chunk)}
                    yield Item("stream", cursor, {**data, "number": cursor.chunks.count})
                if await watch.wait():
                    break


async def earlier(assistant: Assistant, row: Row, before: int | None) -> dict[str, Any]:
    """The `action` and `message` events of the turns just before this one, and the turn that they start `from`."""
    snapshot = preview(assistant.chart, json.loads(row.snapshot), assistant.engine.clock())
    first = max(snapshot.history_from, 1)
    until = row.turn if before is None else min(before - 1, row.turn)
    start = max(until - HISTORY_TURNS + 1, first)
    events = [
        {"event": "message" if index else "action", "data": {**data, "turn": turn}}
        for turn, record in await asyncio.to_thread(assistant.store.steps, row.id, start - 1, until)
        for index, data in _contents(assistant.chart, json.loads(record), snapshot)
    ]
    return {"events": events, "from": start, "more": start > first}


async def _catch_up(assistant: Assistant, row: Row, cursor: Cursor | None) -> list[Item] | None:
    """The messages after `cursor`, and then the state. None if `row` is out of date."""
    reply = await assistant.read(row, row.turn)
    if reply.turn != row.turn:
        return None
    # A cursor from the future is of a deleted conversation whose id is in use again.
    is_new = cursor is None or cursor.turn > row.turn
    cursor = Cursor(max(row.turn - HISTORY_TURNS, 0)) if cursor is None or is_new else cursor
    if not (records := await assistant.records(row, max(cursor.turn - 1, 0))):
        return None
    snapshot = preview(assistant.chart, json.loads(row.snapshot), now := assistant.engine.clock())
    state = _state(assistant.chart, snapshot, reply, records[row.turn], now)
    items, chunks = [], cursor.chunks
    for turn, record in records.items():
        if turn > cursor.turn and "effect" in record:
            chunks = Chunks()
        for index, data in _contents(assistant.chart, record, snapshot):
            if cursor.is_before(turn, index) and not (is_new and turn < state["history_from"]):
                items.append(
                    Item("message" if index else "action", Cursor(turn, index, chunks), {**data, "turn": turn})
                )
    return [*items, Item("state", Cursor(row.turn, None, Chunks() if reply.input_enabled else chunks), state)]


def _contents(chart: Chart, record: Record, latest: Snapshot) -> Iterator[tuple[int, dict[str, Any]]]:
    """Messages count from 1. An action that left no message of its own, such as a form's, comes first."""
    messages = transcript(chart, record, latest.facts)
    if record["input"]["kind"] == "action" and all(message.role != "user" for message in messages):
        yield 0, {"action": record["input"]["action"]}
    for index, message in enumerate(map(to_json, messages), 1):
        if (message["role"], message["category"]) == ("user", "image") and (words := caption(record)):
            message["data"] = {**message["data"], "caption": words}
        if message["category"] == "task" and (shown := task_shown(chart, latest.facts, record["messages"][index - 1])):
            message["data"] = {**message["data"], "shown": shown}
        yield index, message


def _state(chart: Chart, snapshot: Snapshot, reply: Reply, record: Record, now: float) -> dict[str, Any]:
    """Where the conversation stands, as far as its owner may know: nothing of the context is here."""
    fields, timer = reply.as_json(), None
    if timed := snapshot.next_timer:
        node, left = chart.hierarchy.nodes.get(timed), round(max(snapshot.timers[timed] - now, 0), 3)
        span = node and node.state.timeout
        timer = {"left": left, "of": span if isinstance(span, int | float) else left}
    return {
        **{name: fields[name] for name in ("conversation", "turn", "state", "phase", "input_enabled", "chips")},
        "secret": reply.secret,
        "asked": snapshot.asked,
        "history_from": snapshot.history_from,
        "recent_from": max(reply.turn - HISTORY_TURNS + 1, 1),
        "actions": accepted_actions(chart, snapshot, now, bool(record["input"].get("model"))),
        "timer": timer,
    }
