"""The outside work of a chart: the services that fulfil its effects, and its owners' data."""

import inspect
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from attrs import Factory, field, frozen

from turnchart.engine._chart.effects import Effect
from turnchart.engine._errors import ChartError


@frozen
class Usage:
    """What one request to a model took. The cost is in US dollars, and None if the model has no known price."""

    model: str
    input_tokens: int
    output_tokens: int
    cost: float | None = None


@frozen
class Call:
    """What a service is told about one run of an effect."""

    key: str
    """The same on every attempt, on any worker. Store it with a write to make that write happen once."""
    owner: str = "local"
    conversation: str = ""
    stream: Callable[[Any], None] = lambda chunk: None
    """Hands a JSON value to the engine's listeners. Only the final result changes state."""
    blob: Callable[[str], bytes] = dict[str, bytes]().__getitem__
    """Loads a picture of this conversation by its hash."""
    spent: Callable[[Usage], None] = lambda usage: None
    """Puts a model's tokens and cost in the log, beside the result."""
    cancelled: threading.Event = Factory(threading.Event)
    """Set once nobody wants the result. An `async def` service is cancelled outright."""
    facts: Mapping[str, Any] = Factory(dict)
    """What the host said of the request that started the effect."""
    secret: Callable[[str], str] = dict[str, str]().__getitem__
    """Gives the value of a secret of this conversation, by its reference."""


Service = Callable[[Any, Call], Any]
Services = Mapping[type[Effect], Service]
S = TypeVar("S", bound=Service)


class Sharing(Protocol):
    """A `Database`, which this module cannot name without importing SQLAlchemy."""

    def _shares(self, store: str | None) -> bool: ...
    def _share(self, owner: str) -> AbstractContextManager[Any]: ...


@frozen
class Inline:
    service: Service
    database: Sharing | None

    def __call__(self, effect: Any, call: Call) -> Any:
        return self.service(effect, call)


def inline(service: S, database: Sharing | None = None) -> S:
    """Declare that a `def` service is quick, so that it runs on its turn's thread, where no timeout can stop it.

    A read then shares the commit of the step that starts it. So does a `Write` that touches nothing but `database`.
    """
    if is_async(service):
        raise ChartError("An inline service is a plain `def`. An `async def` already runs without a thread.")
    return cast(S, Inline(service, database))


def is_async(service: object) -> bool:
    return inspect.iscoroutinefunction(service if inspect.isroutine(service) else type(service).__call__)


@frozen
class Setup:
    """The host's choices, from which a chart builds its services."""

    store: str | None = field(default=None, repr=False)
    """The path of a SQLite file, a PostgreSQL URL with its password, or None to keep everything in memory."""
    models: tuple[str, ...] = ()
    """litellm model names, one for each tier."""


class OwnerData(Protocol):
    """The data behind `turnchart import` and `turnchart export`. Both raise `InputError` for bad input."""

    def load(self, owner: str, file: Path, *, dry_run: bool = False, progress: Callable[[int], None] = ...) -> str:
        """Import all of `file` or none of it, reporting rows read to `progress`, and return a summary.

        It may also take `encoding: str | None`, which is passed only when `--encoding` is given.
        """

    def dump(self, owner: str, format: str = "json") -> str:
        """All of the owner's data, as text."""
