"""What every request passes first, and what every response carries."""

import asyncio
from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
INERT = {"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
"""For what an owner made or sent: opened by itself, it can run nothing and fetch nothing."""
STORE_DOWN = "The store cannot be used just now. Try again."
"""The error's own text names the store, which is the host's business."""


def problem(status: int, text: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"error": text}, status, headers)


class Border:
    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._app, self._origins = app, {origins} if isinstance(origins, str) else set(origins)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)
            if message.get("more_body"):
                # A long burst of events would otherwise hold the loop, and not notice that its client has left.
                await asyncio.sleep(0)

        app = self._app
        if scope["type"] == "http" and self._is_cross_site(scope["method"], Headers(scope=scope)):
            app = problem(403, "Requests from another site are refused.")
        await app(scope, receive, send_with_headers)

    def _is_cross_site(self, method: str, headers: Headers) -> bool:
        """Browsers say so in Sec-Fetch-Site, which survives a proxy, or else in Origin. Programs send neither."""
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        follows_link = origin is None and method in ("GET", "HEAD") and headers.get("sec-fetch-mode") == "navigate"
        if origin in self._origins or follows_link:
            return False
        if site is not None:
            return site not in ("same-origin", "none")
        try:
            return origin is not None and urlsplit(origin).netloc != headers.get("host")
        except ValueError:
            return True


async def read_body(request: Request, most: int, limits: str) -> bytes:
    """Refuses a body of over `most` bytes by its declared length, or as soon as that much has come."""
    too_big = HTTPException(413, f"The request is too big: {limits}.")
    declared = request.headers.get("content-length", "")
    if declared.isascii() and declared.isdigit() and (len(declared) > 20 or int(declared) > most):
        raise too_big
    body = bytearray()
    async for piece in request.stream():
        if len(body) + len(piece) > most:
            raise too_big
        body += piece
    return bytes(body)
