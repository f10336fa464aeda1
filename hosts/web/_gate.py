"""Who may reach `turnchart serve`: this machine's own pages and programs, or else whoever holds the token."""

import hashlib
import hmac
import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from turnchart.hosts.web._border import problem


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Gate:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._pass = app, token and _digest(token)
        # Browsers share cookies among a host's ports, so servers with different tokens need different names.
        self._cookie = f"turnchart-{_digest(self._pass or '')[:4]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if scope["type"] == "http":
            request = Request(scope)
            answer = self._check_token(request, self._pass) if self._pass else _check_host(request)
        await (answer or self._app)(scope, receive, send)

    def _check_token(self, request: Request, wanted: str) -> Response | None:
        if request.scope["path"] == "/" and _same(_digest(request.query_params.get("token", "")), wanted):
            # A page's pictures and event stream cannot send a header, and the token must not stay in the address bar.
            onward = RedirectResponse("./", 303)
            onward.set_cookie(self._cookie, wanted, httponly=True, secure=request.scope["scheme"] == "https")
            return onward
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        offered = _digest(token) if scheme.lower() == "bearer" else request.cookies.get(self._cookie, "")
        if _same(offered, wanted):
            return None
        advice = "Open /?token=TOKEN, or send the header Authorization: Bearer TOKEN."
        return problem(401, f"This server needs its token. {advice}", {"www-authenticate": "Bearer"})


def _check_host(request: Request) -> Response | None:
    """Another site can point its own name at 127.0.0.1, but the browser then sends that name."""
    with suppress(ValueError):
        if is_loopback(urlsplit(f"//{request.headers.get('host', '')}").hostname or ""):
            return None
    return problem(403, "This server answers only to localhost. To use another name, set a token.")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _same(offered: str, wanted: str) -> bool:
    return hmac.compare_digest(offered.encode(), wanted.encode())
