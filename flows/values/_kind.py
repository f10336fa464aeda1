"""What a kind of value must be able to do."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, Generic, Protocol, TypeVar

from attrs import frozen

from turnchart.engine import InputError, Refusal
from turnchart.flows.parts._invalid import refusal_of

V = TypeVar("V")


@frozen
class Found(Generic[V]):
    """`text[start:end]` gives `value`; or it is of the kind but cannot be used, and `problem` says why."""

    start: int
    end: int
    value: V | None = None
    problem: Refusal | None = None


class Kind(Protocol[V]):
    def find(self, text: str, today: date, asked: bool) -> Iterable[Found[V]]:
        """Every mention in `text`, negated or not. If the value was `asked` for, a barer mention will do."""

    def to_json(self, value: V) -> Any: ...

    def from_json(self, data: Any) -> V:
        """The value of `data`, which may come from outside. Raises InputError unless it is good."""

    def show(self, value: V, locale: str = "en") -> str:
        """The value as it is read back to a person."""


def attempt(start: int, end: int, read: Callable[..., V], *arguments: Any) -> Found[V]:
    try:
        return Found(start, end, read(*arguments))
    except InputError as error:
        return Found(start, end, problem=refusal_of(error))
