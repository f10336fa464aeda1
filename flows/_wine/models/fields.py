"""The kinds of field in a model's answer. A value of the wrong type is sent back; one out of range is dropped."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, Generic, TypeVar

from attrs import asdict
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from turnchart.engine import Call
from turnchart.engine.text import fold

_PLACEHOLDERS = {"", "unknown", "n a", "na", "none", "null", "not specified", "not available", "not stated"}


class Answer(BaseModel):
    """Its schema requires every field, or small models skip them all; a field left out anyway is empty."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True,
        json_schema_extra=lambda schema: schema.update(required=list(schema["properties"]), additionalProperties=False),
    )


def text(longest: int) -> AfterValidator:
    """One line with no control characters. Half a name would be a wrong name, so one too long is dropped."""

    def clean(value: str | None) -> str | None:
        line = " ".join("".join(char if char.isprintable() else " " for char in value or "").split())
        return None if fold(line) in _PLACEHOLDERS or len(line) > longest else line

    return AfterValidator(clean)


def one_of(*choices: str) -> BeforeValidator:
    spellings = {fold(choice): choice for choice in choices}
    return BeforeValidator(lambda value: spellings.get(fold(value)) if isinstance(value, str) else value)


def never_null(*choices: str) -> WithJsonSchema:
    """Asks for "unknown" in place of null, since Anthropic's strict output allows only 16 unions in a schema."""
    return WithJsonSchema({"type": "string", **({"enum": [*choices, "unknown"]} if choices else {})})


def _percent(value: Any) -> Any:
    """Models answer 0.9 as readily as 90, whichever they are asked for."""
    if isinstance(value, str):
        value = value.strip().removesuffix("%")
        with suppress(ValueError):
            value = float(value) if "." in value else value
    if isinstance(value, float) and 0 <= value <= 100:
        return round(value * 100 if value <= 1 else value)
    return value or 0


Confidence = Annotated[int, Field(ge=0, le=100), BeforeValidator(_percent)]
NoneIsEmpty = BeforeValidator(lambda value: value or [])

A = TypeVar("A", bound=Answer)


class Preview(Generic[A]):
    """Streams a result's fields as the model writes them, after the same checks that the whole result gets."""

    def __init__(self, answer: type[A], checked: Callable[[A], Any], call: Call) -> None:
        self._answer = answer
        self._checked = checked
        self._call = call
        self._written: dict[str, Any] = {}
        self._shown: dict[str, Any] = {}

    def hear(self, name: str, value: Any) -> None:
        with suppress(ValidationError):
            partial = self._answer.model_validate({**self._written, name: value})
            self._written[name] = value
            self._show(name, asdict(self._checked(partial)).get(name))

    def settle(self, result: Any) -> None:
        """Correct whatever was shown, so that the last word on each field is the result's."""
        for name, value in asdict(result).items():
            self._show(name, value)

    def _show(self, name: str, value: Any) -> None:
        value = (list(value) if isinstance(value, tuple) else value) or None
        if value != self._shown.get(name):
            self._shown[name] = value
            self._call.stream({"field": name, "value": value})
