"""The HTTP API, chat page and inspector, as one ASGI app.

host.mount("/chat", create_app(wine, owner=user_of, store="app.db"))
"""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turnchart.engine import AsyncEngine, Chart, Engine, InputError, Logger

if TYPE_CHECKING:
    from starlette.requests import Request

    from turnchart.hosts.temporal import TemporalEngine
    from turnchart.hosts.web._app import WebApp

__all__ = ["create_app"]


def create_app(
    *assistants: "Chart | Engine | AsyncEngine | TemporalEngine",
    owner: "Callable[[Request], Awaitable[str | None] | str | None]",
    store: str | Path | None = None,
    models: Sequence[str] = (),
    log: str | Path | Logger | None = None,
    page: bool = True,
    inspect: bool = False,
    origins: Collection[str] = (),
    log_unread: bool = False,
    meaning: bool = False,
    facts: "Callable[[Request], Awaitable[Mapping[str, Any] | None] | Mapping[str, Any] | None] | None" = None,
) -> "WebApp":
    """An app to run alone, or to mount under any prefix.

    - `assistants`: charts, which the app runs with `store`, `models`, `log`, `log_unread` and `meaning`; or engines,
      which stay yours to close.
    - `owner`: whose request this is. None answers 401.
    - `facts`: what handlers read as `turn.facts`. None keeps the last ones. The browser's `locale` and `timezone` fill
      in for those that it leaves out.
    - `page`: serve the chat page. `inspect`: show owners the context and journal of their conversations.
    - `origins`: other sites, as "https://example.com", whose pages may call the API.
    """
    try:
        from turnchart.hosts.web._app import WebApp
    except ModuleNotFoundError as error:
        raise missing_extra() from error

    names = [(given if isinstance(given, Chart) else given.chart).name for given in assistants]
    if not names or len(set(names)) < len(names):
        raise InputError(f"Give one or more charts or engines, each with its own name, and not {names}.")
    with ExitStack() as own:
        start = partial(Engine, store=store, models=models, log=log, log_unread=log_unread, meaning=meaning)
        engines = [own.enter_context(start(given)) if isinstance(given, Chart) else given for given in assistants]
        return WebApp(engines, own.pop_all(), owner, facts, page=page, inspect=inspect, origins=origins)


def missing_extra() -> InputError:
    return InputError("The web host needs the web extra: pip install '.[web]' in turnchart's checkout")
