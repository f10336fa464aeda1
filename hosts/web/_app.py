"""The app: its routes, its errors and its lifetime."""

import asyncio
import atexit
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from turnchart.engine import AsyncEngine, ConversationError, Engine, InputError, StoreError
from turnchart.hosts.web._api import Api, FactsOf, Owner
from turnchart.hosts.web._assistant import Assistant
from turnchart.hosts.web._border import STORE_DOWN, Border, problem

if TYPE_CHECKING:
    from turnchart.hosts.temporal import TemporalEngine

_STATIC = Path(__file__).with_name("static")
# Named here because Python's own table comes from the system, where .js is sometimes text/plain.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class WebApp:
    """Engines that it made run on their own thread, so timers fire though a mounted app gets no lifespan events."""

    def __init__(
        self,
        engines: "Sequence[Engine | AsyncEngine | TemporalEngine]",
        own: ExitStack,
        owner: Owner,
        facts: FactsOf | None,
        *,
        page: bool,
        inspect: bool,
        origins: Collection[str],
    ) -> None:
        self._own = own
        self._assistants = {engine.chart.name: Assistant(engine) for engine in engines}
        routes = Api(self._assistants, owner, facts, inspect).routes() + (_page() if page else [])
        errors = dict.fromkeys((HTTPException, ClientDisconnect, ConversationError, InputError, StoreError), _explain)
        self._app = Border(Starlette(routes=routes, exception_handlers=errors, lifespan=self.lifespan), origins)
        atexit.register(self.close)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    @asynccontextmanager
    async def lifespan(self, host: object = None) -> AsyncIterator[None]:
        """For a host's own lifespan. It starts the timers of an `AsyncEngine`, and ends with `close`."""
        for assistant in self._assistants.values():
            if isinstance(assistant.engine, AsyncEngine):
                await assistant.engine.__aenter__()
        try:
            yield
        finally:
            await asyncio.to_thread(self.close)

    def close(self) -> None:
        """Let writes end, and hand other effects back for the next worker."""
        atexit.unregister(self.close)
        for assistant in self._assistants.values():
            assistant.close()
        self._own.close()


def _page() -> list[Route]:
    files = {file.name: file for file in _STATIC.iterdir() if file.suffix in _TYPES}

    async def static(request: Request) -> Response:
        if (file := files.get(request.path_params.get("name", "index.html"))) is None:
            raise HTTPException(404)
        return FileResponse(file, media_type=_TYPES[file.suffix], headers={"cache-control": "no-cache"})

    return [Route("/", static), Route("/static/{name}", static)]


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, str(error.detail), error.headers)
    if isinstance(error, StoreError):
        return problem(503, STORE_DOWN)
    return problem(409 if isinstance(error, ConversationError) else 400, str(error))
