"""The AG-UI protocol. A thread is a conversation, and a run is one action with all that follows from it."""

import asyncio
import hashlib
import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, suppress
from typing import Any
from uuid import uuid4

from ag_ui import core
from pydantic import ValidationError
from sse_starlette import EventSourceResponse
from starlette.responses import Response

from turnchart.engine import InputError, Reply, StoreError
from turnchart.engine.stores import Row
from turnchart.hosts.web._assistant import Assistant, MissingError
from turnchart.hosts.web._border import STORE_DOWN
from turnchart.hosts.web._facts import Facts
from turnchart.hosts.web._feed import Cursor, follow

_NO_HISTORY = 2**62


async def run(assistant: Assistant, owner: str, body: bytes, facts: Facts) -> Response:
    try:
        given = await asyncio.to_thread(core.RunAgentInput.model_validate_json, body)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:80] or "the body"
        raise InputError(f"That is not an AG-UI run: {place}: {first['msg'][:200]}.") from None
    action = _action(given)
    # Clients choose thread ids, so two owners may well choose the same one.
    scope = json.dumps([owner, assistant.chart.name, given.thread_id])
    conversation = hashlib.sha256(scope.encode()).hexdigest()[:32]
    try:
        row = await assistant.find(conversation, owner)
        cursor: Cursor | None = Cursor(row.turn)
    except MissingError:
        await assistant.open(conversation, owner, facts)
        row, cursor = await assistant.find(conversation, owner), None
        await assistant.wait_for_effects(row)
    reply = await assistant.send(row, action, _NO_HISTORY, facts) if action else None
    # A client that only looks, or that lost the answer to its first run, is given the history.
    cursor = _last_seen(given, conversation) or (cursor if reply and reply.outcome != "duplicate" else None)

    async def events() -> AsyncIterator[dict[str, str]]:
        async with aclosing(_events(assistant, given, row, cursor, reply)) as made:
            async for event in made:
                yield {"data": event.model_dump_json(by_alias=True)}

    return EventSourceResponse(events(), sep="\n")


def _action(given: core.RunAgentInput) -> dict[str, Any] | None:
    """The action in `forwardedProps`, or else the user's last message. Its id makes a repeated run harmless."""
    if isinstance(given.forwarded_props, dict) and (action := given.forwarded_props.get("action")) is not None:
        if not isinstance(action, dict):
            raise InputError("forwardedProps.action is an action, such as a chip's.")
        return {"id": _short(given.run_id), **action}
    if not given.messages or not isinstance(last := given.messages[-1], core.UserMessage):
        return None
    parts = [core.TextPart(text=last.content)] if isinstance(last.content, str) else last.content
    text = "\n".join(part.text for part in parts if isinstance(part, core.TextPart))
    match [part for part in parts if not isinstance(part, core.TextPart)]:
        case []:
            return {"type": "submit_text", "text": text, "id": _short(last.id)}
        case [core.ImagePart(source=core.DataSource(value=data))]:
            return {"type": "submit_image", "data": data, "text": text, "id": _short(last.id)}
    raise InputError("A message may hold text and one picture, sent as data. Addresses are never fetched.")


def _short(id: str) -> str:
    return hashlib.sha256(id.encode()).hexdigest()[:32]


def _last_seen(given: core.RunAgentInput, conversation: str) -> Cursor | None:
    """Our messages' ids hold their place in the journal, so a run also brings what a timer said since the last."""
    for message in reversed(given.messages):
        named, _, place = message.id.partition(":")
        if named == conversation:
            with suppress(InputError):
                return Cursor.parse(place)
    return None


async def _events(
    assistant: Assistant, given: core.RunAgentInput, row: Row, cursor: Cursor | None, reply: Reply | None
) -> AsyncGenerator[core.BaseEvent]:
    yield core.RunStartedEvent(thread_id=given.thread_id, run_id=given.run_id)
    outcome = reply.outcome if reply else "accepted"
    try:
        async with aclosing(follow(assistant, row, cursor)) as items:
            async for item in items:
                if item.kind == "stream":
                    yield core.CustomEvent(name="turnchart.stream", value=item.data)
                elif item.kind == "state":
                    yield core.StateSnapshotEvent(snapshot=item.data)
                    if item.data["input_enabled"] or outcome not in ("accepted", "duplicate"):
                        break
                elif item.kind == "message" and item.data["role"] != "user" and item.data["category"] != "chips":
                    id = f"{row.id}:{item.cursor.turn}.{item.cursor.message}"
                    for event in _text(id, item.data["text"]):
                        yield event
                    yield core.CustomEvent(name="turnchart.message", value={"id": id, **item.data})
    except MissingError as error:
        yield core.RunErrorEvent(message=error.detail, code="deleted")
        return
    except StoreError:
        yield core.RunErrorEvent(message=STORE_DOWN, code="failed")
        return
    if reply and outcome in ("invalid", "failed"):
        yield core.RunErrorEvent(message=reply.messages[0].text, code=outcome)
        return
    if reply and outcome in ("rejected", "stale"):
        for event in _text(uuid4().hex, reply.messages[0].text):
            yield event
    yield core.RunFinishedEvent(thread_id=given.thread_id, run_id=given.run_id, result={"outcome": outcome})


def _text(id: str, text: str) -> Iterator[core.BaseEvent]:
    if text:
        yield core.TextMessageStartEvent(message_id=id, role="assistant")
        yield core.TextMessageContentEvent(message_id=id, delta=text)
        yield core.TextMessageEndEvent(message_id=id)
