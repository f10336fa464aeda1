"""Outside work: the typed request that a state makes, and the service that fulfils it."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, get_args, get_origin

from attrs import Factory, frozen
from typing_extensions import TypeVar

R = TypeVar("R", default=Any)


@frozen
class Retry:
    """How often a retryable failure is tried before the chart hears of it. The delay doubles each time."""

    attempts: int = 1
    delay: float = 0.5
    max_delay: float = 30.0


class Effect(Generic[R]):
    """A request whose result is an `R`. Subclass it as an attrs class, whose fields are the arguments."""

    timeout: ClassVar[float] = 30.0
    retry: ClassVar[Retry] = Retry()


class Write(Effect[R]):
    """An effect that changes the world. It cannot be cancelled, so actions are rejected until it ends."""


def result_type(kind: type[Effect]) -> Any:
    """The `R` that an effect class was declared with."""
    for ancestor in kind.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            if get_origin(base) in (Effect, Write) and not isinstance(result := get_args(base)[0], TypeVar):
                return result
    return Any


@frozen
class Offer:
    """An action that a model may choose: its type, what it means here, and the JSON schema of its other fields."""

    type: str
    meaning: str
    fields: dict[str, Any]


@frozen
class ReadText(Effect[dict[str, Any] | None]):
    """The engine's own effect: choose the action that a text asks for, or none. The answer is checked like input."""

    text: str
    question: str
    offers: tuple[Offer, ...]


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


Service = Callable[[Any, Call], Any]
Services = Mapping[type[Effect], Service]
