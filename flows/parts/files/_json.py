"""JSON whose numbers stay exact."""

import json
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.text import quoted
from turnchart.flows.parts.files._cells import Number

_DEEPEST = 64


def parse_json(text: str, *, raw_breaks: bool = False) -> Any:
    """The value in `text`. A number with a fraction stays text, as a `Number`, so that no price is a float.

    With `raw_breaks`, a string may hold line breaks and tabs that are not escaped, as those of web pages often do.
    """
    try:
        value = json.loads(
            text, parse_float=Number, parse_constant=_no_number, object_pairs_hook=_object, strict=not raw_breaks
        )
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise InputError(
                f"Its JSON stops in line {error.lineno} before it is complete: the file is cut short."
            ) from error
        raise InputError(f"It is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno}).") from error
    except RecursionError as error:
        raise _too_deep() from error
    except ValueError as error:
        raise InputError("It holds a number with too many digits.") from error
    _check(value)
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise InputError(f"One JSON object gives {quoted(name)} two values. Keep one.")
    return found


def _no_number(name: str) -> None:
    raise InputError(f"It is not valid JSON: {name} is not a number.")


def _check(value: Any, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > _DEEPEST:
            raise _too_deep()
        for inner in value.values() if isinstance(value, dict) else value:
            _check(inner, depth + 1)
    elif isinstance(value, str) and not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
        raise InputError(f"The text {quoted(value)} holds half of a Unicode character.")


def _too_deep() -> InputError:
    return InputError(f"Its JSON is nested more than {_DEEPEST} levels deep.")
