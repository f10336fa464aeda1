"""Structured output: the schema that a model is shown, and the reading of what it wrote."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from attrs import frozen
from pydantic import TypeAdapter, ValidationError, create_model
from pydantic_core import from_json

T = TypeVar("T")

OnField = Callable[[str, Any], None]


@frozen
class Shape(Generic[T]):
    """The JSON schema of an object, and a function that turns such an object's text into a `T` or raises ValueError."""

    schema: dict[str, Any]
    validate: Callable[[str], T]

    @staticmethod
    def of(type: Any) -> "Shape[Any]":
        """The shape of a pydantic model, a union or any other type that pydantic validates."""
        adapter = TypeAdapter(type)
        schema = adapter.json_schema()
        if schema.get("type") == "object":
            return Shape(schema, adapter.validate_json)
        # Providers take only an object at the top.
        wrapper = create_model("Answer", answer=(type, ...))
        return Shape(wrapper.model_json_schema(), lambda text: dict(wrapper.model_validate_json(text))["answer"])

    def read(self, text: str) -> T:
        """The last valid object in `text`, whatever surrounds it: drafts come before an answer."""
        scanner = Scanner()
        scanner.feed(text)
        problems = []
        for candidate in reversed(scanner.objects):
            try:
                self._refuse_stranger(from_json(candidate, allow_inf_nan=False))
                return self.validate(candidate)
            except ValueError as error:
                problems.append(explain(error))
        raise ValueError(problems[0] if problems else "It holds no complete JSON object.")

    def _refuse_stranger(self, found: dict[str, Any]) -> None:
        # Where every field is optional, any object at all would pass as an empty answer.
        known = self.schema.get("properties")
        if found and known and known.keys().isdisjoint(found):
            raise ValueError(f"The object has none of the fields {', '.join(known)}.")


def explain(error: ValueError) -> str:
    """What is wrong, without the input, which may be long or private."""
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(f"{'.'.join(map(str, e['loc']))[:80] or 'JSON'}: {e['msg'][:200]}" for e in error.errors()[:8])


class Scanner:
    """Finds the outermost JSON objects in a text as it arrives, and reports each of their fields once it is whole."""

    def __init__(self, on_field: OnField | None = None) -> None:
        self.objects: list[str] = []
        self._on_field = on_field
        self._open: list[str] = []
        self._field_start = 1
        self._depth = 0
        self._quoted = self._escaped = False

    def feed(self, piece: str) -> None:
        for char in piece:
            if self._open == ["{"]:
                if char.isspace():
                    continue
                if char not in '"}':  # The brace was prose.
                    self._open = []
            if self._open:
                self._take(char)
            elif char == "{":
                self._open, self._field_start, self._depth = [char], 1, 1

    def _take(self, char: str) -> None:
        self._open.append(char)
        if self._quoted:
            self._quoted = self._escaped or char != '"'
            self._escaped = char == "\\" and not self._escaped
        elif char == '"':
            self._quoted = True
        elif char in "{[":
            self._depth += 1
        elif char in "}]":
            self._depth -= 1
            if not self._depth:
                self._end_field()
                self.objects.append("".join(self._open))
                self._open = []
        elif char == "," and self._depth == 1:
            self._end_field()

    def _end_field(self) -> None:
        if self._on_field is None:
            return
        text = "".join(self._open[self._field_start : -1])
        self._field_start = len(self._open)
        fields = {}
        with suppress(ValueError):
            fields = from_json(f"{{{text}}}", allow_inf_nan=False)
        for name, value in fields.items():
            self._on_field(name, value)


def instructions_for(shape: Shape[Any]) -> str:
    """The schema in words too, since many servers enforce a schema without showing it to the model, or ignore it."""
    schema = json.dumps(shape.schema, ensure_ascii=False, separators=(",", ":"))
    return f"Answer with one JSON object and nothing else. It must fit this JSON schema:\n{schema}"
