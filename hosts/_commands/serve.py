"""`turnchart serve`."""

import re
import signal
import socket
from contextlib import ExitStack, suppress
from functools import partial
from typing import Annotated

import typer

from turnchart.engine import Engine, InputError
from turnchart.engine.limits import MAX_NAME
from turnchart.hosts._charts import find_chart, installed
from turnchart.hosts._commands.run import LogOption, ModelsOption, models, report_error
from turnchart.hosts._options import ChartNames, OwnerOption, StoreOption, store_location
from turnchart.hosts.web import create_app, missing_extra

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
) -> None:
    """Serve the HTTP API, the chat page and the inspector."""
    try:
        import uvicorn

        from turnchart.hosts.web._gate import Gate, is_loopback
    except ModuleNotFoundError as error:
        raise missing_extra() from error

    if token is None and not is_loopback(host):
        raise InputError(f"Other machines can reach {host!r}, so set a token with --token or TURNCHART_TOKEN.")
    if token is not None and not re.fullmatch(_TOKEN, token):
        raise InputError("A token is at least 16 letters, digits or the marks . _ ~ -")
    if not (0 < len(owner) <= MAX_NAME and owner.isprintable()):
        raise InputError(f"An owner is from 1 to {MAX_NAME} printable characters.")
    found = [find_chart(name) for name in dict.fromkeys(charts or installed())]
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listener = stack.enter_context(_listen(host, port))
        start = partial(Engine, store=store_location(store), models=models(model), log=log)
        for engine in (engines := [stack.enter_context(start(chart)) for chart in found]):
            engine.listen(report_error)
        app = Gate(create_app(*engines, owner=lambda request: owner, inspect=True), token)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        names = ", ".join(chart.name for chart in found)
        print(f"Serving {names} at {address}{'?token=TOKEN' if token else ''} (Ctrl-C stops)", flush=True)
        # uvicorn raises the signal again once it has stopped, and the engines must still be closed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}.") from error
    # asyncio sets this only on sockets that it made itself. Without it, each response waits some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
