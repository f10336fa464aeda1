"""`turnchart serve`."""

import re
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated

import typer

from turnchart.engine import Chart, Engine, InputError
from turnchart.engine.limits import MAX_NAME
from turnchart.engine.stores import open_store
from turnchart.hosts._charts import find_chart, installed
from turnchart.hosts._commands.run import (
    LocaleOption,
    LogOption,
    LogUnreadOption,
    MeaningOption,
    ModelsOption,
    ReloadOption,
    TimezoneOption,
    facts_of,
    models,
    report_error,
)
from turnchart.hosts._options import ChartNames, OwnerOption, StoreOption, store_location
from turnchart.hosts._reloading import Reloader, polling
from turnchart.hosts.web import create_app, missing_extra

if TYPE_CHECKING:
    from starlette.requests import Request
    from starlette.types import ASGIApp, Receive, Scope, Send

_GRACE = 5
"""Seconds for which requests under way may hold up a stop or a reload."""
_TOKEN = r"[A-Za-z0-9._~-]{16,}"


def serve(
    charts: ChartNames = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but this machine's own needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option("--token", envvar="TURNCHART_TOKEN", metavar="TEXT", help="Ask every client for this.")
    ] = None,
    store: StoreOption = None,
    owner: OwnerOption = "local",
    model: ModelsOption = None,
    log: LogOption = None,
    log_unread: LogUnreadOption = False,
    meaning: MeaningOption = False,
    reload: ReloadOption = False,
    locale: LocaleOption = None,
    timezone: TimezoneOption = None,
) -> None:
    """Serve the HTTP API, the chat page and the inspector."""
    try:
        import uvicorn

        from turnchart.hosts.web._facts import HEADERS
        from turnchart.hosts.web._gate import Gate, is_loopback
    except ModuleNotFoundError as error:
        raise missing_extra() from error

    if token is None and not is_loopback(host):
        raise InputError(f"Other machines can reach {host!r}, so set a token with --token or TURNCHART_TOKEN.")
    if token is not None and not re.fullmatch(_TOKEN, token):
        raise InputError("A token is at least 16 letters, digits or the marks . _ ~ -")
    if not (0 < len(owner) <= MAX_NAME and owner.isprintable()):
        raise InputError(f"An owner is from 1 to {MAX_NAME} printable characters.")
    defaults = facts_of(locale, timezone)

    def facts(request: "Request") -> dict[str, str] | None:
        return {name: it for name, it in defaults.items() if not request.headers.get(HEADERS[name])} or None

    wanted, served = [*dict.fromkeys(charts or installed())], list[str]()
    found_once = [] if reload else [*map(find_chart, wanted)]
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listener = stack.enter_context(_listen(host, port))
        opened = cache(lambda: stack.enter_context(closing(open_store(store_location(store)))))

        def build(found: list[Chart], own: ExitStack) -> "ASGIApp":
            start = partial(
                Engine, store=opened(), models=models(model), log=log, log_unread=log_unread, meaning=meaning
            )
            for engine in (engines := [own.enter_context(start(chart)) for chart in found]):
                engine.listen(report_error)
            served[:] = [chart.name for chart in found]
            app = create_app(*engines, owner=lambda request: owner, inspect=True, facts=facts)
            return own.enter_context(closing(app))

        inner = _reloading(wanted, build, stack) if reload else build(found_once, stack)
        app = Gate(inner, token)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        names = ", ".join(served)
        print(f"Serving {names} at {address}{'?token=TOKEN' if token else ''} (Ctrl-C stops)", flush=True)
        # uvicorn raises the signal again once it has stopped, and the engines must still be closed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=_GRACE)
        uvicorn.Server(config).run([listener])


def _reloading(names: list[str], build: Callable[[list[Chart], ExitStack], "ASGIApp"], stack: ExitStack) -> "ASGIApp":
    """Streams end with the app that they were opened on, and their clients come back to the new one."""
    busy, changed = list["ASGIApp"](), threading.Condition()

    def build_patient(found: list[Chart], own: ExitStack) -> "ASGIApp":
        def wait_for_actions() -> None:
            with changed:
                changed.wait_for(lambda: built not in busy, _GRACE)

        built = build(found, own)
        own.callback(wait_for_actions)
        return built

    reloader = stack.enter_context(closing(Reloader(names, build_patient)))
    stack.enter_context(polling(lambda: reloader.has_changed() and reloader.reload()))

    async def app(scope: "Scope", receive: "Receive", send: "Send") -> None:
        if scope.get("method", "GET") == "GET":
            return await reloader.current(scope, receive, send)
        with changed:
            busy.append(current := reloader.current)
        try:
            return await current(scope, receive, send)
        finally:
            with changed:
                busy.remove(current)
                changed.notify_all()

    return app


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}.") from error
    # asyncio sets this only on sockets that it made itself. Without it, each response waits some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
