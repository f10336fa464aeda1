"""Outside work: the typed request that a state makes, and how it is retried."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, get_args, get_origin

from attrs import frozen
from typing_extensions import TypeVar

if TYPE_CHECKING:
    from turnchart.engine._services import Call, Service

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
    asks_model: ClassVar[tuple[str, ...]] = ()
    """What its service may ask of a model, for `turnchart doctor` to try: text, structured, tools, picture, search."""

    @classmethod
    def served_by(cls, service: "Callable[[Self, Call], R | Awaitable[R]]") -> "dict[type[Effect], Service]":
        """`{cls: service}`, in a form that lets a type checker hold the service to this request and its result."""
        return {cls: service}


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
class MatchText(Effect[tuple[str, ...]]):
    """The engine's own effect: which of the state's intents a text means. One label is sure; several are close."""

    text: str
    state: str
    labels: tuple[str, ...]
