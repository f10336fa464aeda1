"""The endpoints. Each learns the owner first, and reaches only that owner's conversations and data."""

import asyncio
import inspect
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing
from functools import cached_property
from typing import Any

from attrs import evolve
from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from turnchart.engine import InputError, Reply, StoreError
from turnchart.engine.limits import MAX_ACTION, MAX_LINE, MAX_TEXT
from turnchart.engine.replay import read_store
from turnchart.engine.stores import Row
from turnchart.engine.text import tidy
from turnchart.hosts.web import _agui as agui
from turnchart.hosts.web._assistant import Assistant, MissingError
from turnchart.hosts.web._border import INERT, read_body
from turnchart.hosts.web._facts import Facts
from turnchart.hosts.web._feed import Cursor, earlier, follow
from turnchart.hosts.web._history import conversations
from turnchart.hosts.web._inspector.diagrams import pictures
from turnchart.hosts.web._inspector.steps import inspection
from turnchart.hosts.web._openapi import MOST_ROWS, MOST_SEARCH, STATUS, describe
from turnchart.hosts.web._words import page_words

Owner = Callable[[Request], Awaitable[str | None] | str | None]
FactsOf = Callable[[Request], Awaitable[Mapping[str, Any] | None] | Mapping[str, Any] | None]
Endpoint = Callable[[Request, Assistant, str], Awaitable[Response]]

_LIMITS = f"text may be {MAX_TEXT:,} characters, a picture 25 MB, and any other action 1 MB"
# Escapes such as \u00e9 make an action up to three times as long on the wire.
_MOST_WITHOUT_PICTURES = 4 * MAX_ACTION
_MOST_STEPS_INSPECTED = 500
_DATA_TYPES = {"json": "application/json", "csv": "text/csv", "svg": "image/svg+xml"}
_PICTURE_TYPES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG",
    "image/gif": rb"GIF8",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi",
    "image/heic": rb"....ftyp",
}


class Api:
    def __init__(
        self, assistants: Mapping[str, Assistant], owner: Owner, facts: FactsOf | None, inspects: bool
    ) -> None:
        self._assistants, self._owner, self._facts, self._inspects = assistants, owner, facts, inspects

    def routes(self) -> list[Route]:
        one = "conversations/{conversation}"
        table: dict[str, dict[str, Endpoint]] = {
            "conversations": {"GET": _list, "POST": _start},
            one: {"GET": _read, "DELETE": _delete},
            f"{one}/actions": {"POST": _act},
            f"{one}/events": {"GET": _events},
            f"{one}/messages": {"GET": _messages},
            f"{one}/pictures/{{picture}}": {"GET": _picture},
            "data": {"GET": _data},
            "data/{name}": {"GET": _page},
            "words": {"GET": self._words},
            "agui": {"POST": _agui},
        }
        if self._inspects:
            table |= {f"{one}/inspection": {"GET": _inspection}, "diagrams": {"GET": _diagrams}}
        routes = [Route(f"/api/{{chart}}/{path}", self._serving(by), methods=[*by]) for path, by in table.items()]
        return [Route("/openapi.json", self._openapi), Route("/api/charts", self._charts), *routes]

    def _serving(self, by_method: Mapping[str, Endpoint]) -> Callable[[Request], Awaitable[Response]]:
        async def serve(request: Request) -> Response:
            owner = await self._owner_of(request)
            if (assistant := self._assistants.get(request.path_params["chart"])) is None:
                raise HTTPException(404, "There is no such chart.")
            if request.method == "POST":
                request.state.turnchart_facts = await self._facts_of(request)
            return await by_method[request.method.replace("HEAD", "GET")](request, assistant, owner)

        return serve

    async def _owner_of(self, request: Request) -> str:
        name = await _ask(self._owner, request)
        if not name:
            raise HTTPException(401, "Sign in first.")
        if not isinstance(name, str):
            raise TypeError(f"The owner function must give text or None, and gave {type(name).__name__}.")
        return name

    async def _facts_of(self, request: Request) -> Facts:
        given = await _ask(self._facts, request) if self._facts else None
        if not isinstance(given, Mapping | None):
            raise TypeError(f"The facts function must give a mapping or None, and gave {type(given).__name__}.")
        return Facts(given, request.headers)

    async def _charts(self, request: Request) -> Response:
        await self._owner_of(request)
        charts = [
            {"name": name, "pictures": "submit_image" in assistant.chart.actions, "data": assistant.has_data}
            for name, assistant in self._assistants.items()
        ]
        return JSONResponse({"charts": charts, "inspect": self._inspects})

    async def _words(self, request: Request, assistant: Assistant, owner: str) -> Response:
        """In the locale that this request's next turn would have."""
        facts = next((await self._facts_of(request)).choices(dict)) or {}
        return _json(page_words(assistant.chart, facts.get("locale")))

    async def _openapi(self, request: Request) -> Response:
        await self._owner_of(request)
        return JSONResponse({**self._description, "servers": [{"url": request.scope.get("root_path") or "/"}]})

    @cached_property
    def _description(self) -> dict[str, Any]:
        return describe([assistant.chart for assistant in self._assistants.values()], self._inspects)


async def _ask(function: Callable[[Request], Any], request: Request) -> Any:
    found = function(request) if inspect.iscoroutinefunction(function) else await run_in_threadpool(function, request)
    return await found if inspect.isawaitable(found) else found


async def _list(request: Request, assistant: Assistant, owner: str) -> Response:
    limit = 50 if (asked := _number(request, "limit")) is None else asked
    wanted = _text(request, "search"), _number(request, "offset") or 0, limit
    return _json(await asyncio.to_thread(conversations, assistant.store, assistant.chart, owner, *wanted))


async def _start(request: Request, assistant: Assistant, owner: str) -> Response:
    waits = _flag(request, "wait", True)
    reply = await assistant.open(None, owner, request.state.turnchart_facts)
    if waits and not reply.input_enabled:
        reply = await _after_effects(assistant, await assistant.find(reply.conversation, owner), reply)
    return JSONResponse(reply.as_json(), 201)


async def _read(request: Request, assistant: Assistant, owner: str) -> Response:
    reply = await assistant.read(await _row(request, assistant, owner), _number(request, "since"))
    return JSONResponse(reply.as_json())


async def _delete(request: Request, assistant: Assistant, owner: str) -> Response:
    await assistant.delete(await _row(request, assistant, owner))
    return Response(status_code=204)


async def _act(request: Request, assistant: Assistant, owner: str) -> Response:
    row = await _row(request, assistant, owner)
    waits, since = _flag(request, "wait", True), _number(request, "since")
    most = MAX_LINE if "submit_image" in assistant.chart.actions else _MOST_WITHOUT_PICTURES
    action = await read_body(request, most, _LIMITS)
    reply = await assistant.send(row, action, since, request.state.turnchart_facts)
    if waits and reply.outcome == "accepted" and not reply.input_enabled:
        reply = await _after_effects(assistant, row, reply)
    return JSONResponse(reply.as_json(), STATUS[reply.outcome])


async def _after_effects(assistant: Assistant, row: Row, first: Reply) -> Reply:
    await assistant.wait_for_effects(row)
    last = await assistant.read(row, first.turn)
    understood = first.understood if last.understood is None else last.understood
    return evolve(last, messages=first.messages + last.messages, path=first.path + last.path, understood=understood)


async def _events(request: Request, assistant: Assistant, owner: str) -> Response:
    row = await _row(request, assistant, owner)
    after = request.headers.get("last-event-id") or request.query_params.get("after")
    cursor, others = Cursor.parse(after) if after else None, _flag(request, "others", False)
    await assistant.read(row, row.turn)  # One that this chart cannot carry on is refused while a status can say so.

    async def events() -> AsyncIterator[dict[str, Any]]:
        yield {"retry": 1000}
        try:
            async with aclosing(follow(assistant, row, cursor, others=others)) as items:
                async for item in items:
                    yield {"event": item.kind, "id": str(item.cursor), "data": json.dumps(item.data, default=str)}
        except MissingError:
            yield {"event": "deleted", "data": "{}"}
        except StoreError:
            pass  # The client comes back with its last id, and is told then.

    return EventSourceResponse(events())


async def _messages(request: Request, assistant: Assistant, owner: str) -> Response:
    row = await _row(request, assistant, owner)
    return _json(await earlier(assistant, row, _number(request, "before")))


async def _picture(request: Request, assistant: Assistant, owner: str) -> Response:
    row, digest = await _row(request, assistant, owner), request.path_params["picture"]
    data = await asyncio.to_thread(assistant.store.blob, row.id, digest) if digest.isalnum() else None
    if data is None:
        raise HTTPException(404, "There is no such picture.")
    # The type comes from the bytes, and never names a format that can hold a script.
    kind = next((kind for kind, start in _PICTURE_TYPES.items() if re.match(start, data, re.DOTALL)), None)
    return Response(data, media_type=kind or "application/octet-stream", headers=INERT)


async def _data(request: Request, assistant: Assistant, owner: str) -> Response:
    format = request.query_params.get("format", "json")
    text = await asyncio.to_thread(lambda: assistant.data.dump(owner, format))
    return Response(text, media_type=_DATA_TYPES.get(format.lower(), "text/plain"), headers=INERT)


async def _page(request: Request, assistant: Assistant, owner: str) -> Response:
    if (limit := _number(request, "limit")) is not None and limit > MOST_ROWS:
        raise InputError(f"limit is at most {MOST_ROWS}.")
    wanted = {name: _text(request, name) for name in ("search", "sort")}
    window = {"offset": _number(request, "offset") or 0, "limit": 50 if limit is None else limit}

    def paged() -> Response:
        page = getattr(assistant.data, "page", None)
        if (found := page and page(owner, request.path_params["name"], **wanted, **window)) is None:
            raise HTTPException(404, "There is no such list.")
        return _json(found)

    return await asyncio.to_thread(paged)


async def _agui(request: Request, assistant: Assistant, owner: str) -> Response:
    return await agui.run(assistant, owner, await read_body(request, MAX_LINE, _LIMITS), request.state.turnchart_facts)


async def _inspection(request: Request, assistant: Assistant, owner: str) -> Response:
    row = await _row(request, assistant, owner)

    def inspected() -> Response:
        for recording in read_store(assistant.store, conversation=row.id):
            return JSONResponse(inspection(assistant.chart, recording, last=_MOST_STEPS_INSPECTED))
        raise MissingError

    return await asyncio.to_thread(inspected)


async def _diagrams(request: Request, assistant: Assistant, owner: str) -> Response:
    return JSONResponse(await asyncio.to_thread(pictures, assistant.chart))


async def _row(request: Request, assistant: Assistant, owner: str) -> Row:
    return await assistant.find(request.path_params["conversation"], owner)


def _number(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text is not None and not re.fullmatch("[0-9]{1,15}", text):
        raise InputError(f"{name} is a whole number, from 0.")
    return None if text is None else int(text)


def _flag(request: Request, name: str, default: bool) -> bool:
    text = request.query_params.get(name, str(default)).lower()
    if text not in ("true", "false"):
        raise InputError(f"{name} is true or false.")
    return text == "true"


def _text(request: Request, name: str) -> str:
    if len(text := request.query_params.get(name, "")) > MOST_SEARCH:
        raise InputError(f"{name} is at most {MOST_SEARCH} characters.")
    return tidy(text)


def _json(value: Mapping[str, Any]) -> Response:
    return Response(json.dumps(value, default=str), media_type="application/json")
