"""One field of a form. Whatever its kind, its value is stored as text."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from typing import Any

from attrs import field, frozen

from turnchart.engine import ChartError, InputError, Refusal, Turn
from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.parts._secret import MASK, Secret
from turnchart.flows.values import (
    Amount,
    Choice,
    Date,
    Integer,
    Kind,
    Money,
    Number,
    Text,
    Time,
    Wanted,
    YesNo,
    read_values,
)
from turnchart.flows.values._date import in_time
from turnchart.flows.values._showing import show

Values = Mapping[str, str]

_HINTS: dict[type[Any], str] = {
    Text: "Type it as you want it kept.",
    Integer: "Give a whole number.",
    Number: "Give a number, such as 12.5.",
    Money: "Give an amount, such as 12.50 or £12.50.",
    Date: "Give a day, such as Monday or 3 March.",
    Time: "Give a time, such as 6:30 pm or 18:30.",
    YesNo: "Answer yes or no.",
}


@frozen
class Field:
    """One answer of a form, stored as text. `label` names it on a page and in a complaint.

    - `kind` finds the value in what is typed. The default is `Choice(*choices)`, or `Text()` if there are none.
    - `read(text, values, turn)` gives the value to store, or values for several fields, or raises InputError with the
      cause. It is given what `kind` found or, with no `kind`, all that was typed.
    - `choices` are also what a page lists. `when(values)` says whether the field is wanted, given the others.
    - `help` answers "what do you mean?". With `ask=False`, a chat fills the field only if a message mentions it.
    - `secret`: the form holds only a reference, for which a service gets the value with `call.secret`.
    """

    name: str
    label: str
    read: Callable[[str, Values, Turn], str | Values] | None = None
    required: bool = False
    default: str | None = None
    choices: tuple[str, ...] = ()
    when: Callable[[Values], object] = lambda values: True
    kind: Kind[Any] | None = None
    help: str | None = field(default=None, kw_only=True)
    ask: bool = field(default=True, kw_only=True)
    secret: bool = field(default=False, kw_only=True)
    _slot: Wanted = field(init=False, eq=False, repr=False)

    @_slot.default
    def _make_slot(self) -> Wanted:
        plain = Choice(*filter(str.strip, self.choices)) if any(self.choices) else Text()
        return Wanted(self.name, self.kind or plain, self.label)

    def __attrs_post_init__(self) -> None:
        if self.secret and self.default is not None:
            raise ChartError(f"Field {self.name!r} is secret, and so cannot have a default.")


def secret_of(form: str, field: Field, values: Values, turn: Turn) -> Secret:
    def refine(text: str) -> str:
        read = field.read(text, values, turn) if field.read else text
        return read if isinstance(read, str) else read[field.name]

    return Secret(f"form.{form}.{field.name}", field.name, field.label, field._slot.kind, refine)


def options(field: Field) -> tuple[str, ...]:
    """What a page lists."""
    return field.choices or (("yes", "no") if isinstance(field.kind, YesNo) else getattr(field.kind, "options", ()))


def hint(field: Field) -> InvalidValue:
    """What a good answer is like."""
    kind = field._slot.kind
    if isinstance(kind, Choice) or any(field.choices):
        listed = kind.options if isinstance(kind, Choice) else field.choices
        return InvalidValue("Choose one of {options}.", options=", ".join(listed))
    if isinstance(kind, Integer) and kind.min is not None and kind.max is not None:
        return InvalidValue("Give a whole number from {min} to {max}.", min=kind.min, max=kind.max)
    return InvalidValue(_HINTS.get(type(kind), "Give it in a few plain words."))


def as_text(value: Any) -> str:
    """A value in JSON form, or from an action's field, as a form stores it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str | date | time):
        return str(value)
    if isinstance(value, int | float | Decimal):
        return format(Decimal(str(value)), "f")
    return json.dumps(value, ensure_ascii=False)


def stored(field: Field, value: Any) -> str:
    if isinstance(value, Amount):
        return f"{value.amount:f} {value.currency or ''}".strip()
    return as_text(field._slot.kind.to_json(value))


def loaded(field: Field, text: str) -> Any:
    """The inverse of `stored`. Raises InputError for any other text."""
    kind = field._slot.kind
    if isinstance(kind, YesNo):
        return kind.from_json({"yes": True, "no": False}.get(text))
    if isinstance(kind, Money):
        amount, _, currency = text.partition(" ")
        return kind.from_json({"amount": amount, "currency": currency or None})
    try:
        return kind.from_json(text)
    except InputError:
        with suppress(ValueError, RecursionError):
            return kind.from_json(json.loads(text))
        raise


def shown(turn: Turn, field: Field, text: str) -> str:
    """Stored text as it is read back."""
    if field.secret:
        return MASK
    if field.kind and not field.read:
        return show(turn, field.kind, loaded(field, text))
    return turn.translate(text) if text in options(field) else text


def chosen(field: Field, text: str) -> str | None:
    typed = "".join(text.casefold().split())
    return next((choice for choice in options(field) if "".join(choice.casefold().split()) == typed), None)


def checked(field: Field, text: str, values: Values, turn: Turn) -> Values:
    """What to store for text that is meant for this field alone, as a page's is."""
    if field.kind or not field.read:
        text = chosen(field, text) or _found(field, text, turn)
    read = field.read(text, values, turn) if field.read else text
    return {field.name: read} if isinstance(read, str) else read


def raised(problem: Refusal) -> InvalidValue:
    return InvalidValue(problem.key, **problem.params)


def _found(field: Field, text: str, turn: Turn) -> str:
    with suppress(InputError):
        return stored(field, in_time(field.kind, loaded(field, text), turn.today))
    heard = read_values(text, [field._slot], today=turn.today, asked=field.name, turn=turn)
    if field.name in heard.values:
        return stored(field, heard.values[field.name])
    raise raised(heard.problems[field.name]) if heard.problems else hint(field)
