"""Typed actions."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from turnchart.engine._errors import InputError


class Action(BaseModel):
    """What a user does. Subclass it for an action with a payload: `SelectMatch` has the type `select_match`.

    The docstring of a subclass tells a model what the action means.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    type: str

    @model_validator(mode="before")
    @classmethod
    def _typed_by_its_name(cls, fields: Any) -> Any:
        return fields if "type" in fields else {"type": type_of(cls), **fields}


class SubmitText(Action):
    text: str


class SubmitImage(Action):
    """Sent as `{"data": base64}`. The bytes go to the blob store, and handlers see their hash."""

    picture: str
    text: str = ""


class Signal(Action):
    """An event that the host vouches for, such as a payment. Only `Engine.signal` and `Turn.schedule` can cause one."""


def type_of(kind: type[Action]) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower()


def spelt_out(action: str | Mapping[str, Any]) -> Mapping[str, Any]:
    return {"type": action} if isinstance(action, str) else action


def action_of(action: str | Mapping[str, Any], text: str, kinds: Mapping[str, type[Action]]) -> Mapping[str, Any]:
    """An intent's action, with the sentence if it has a field for it."""
    action = spelt_out(action)
    return {"text": text, **action} if "text" in kinds.get(action.get("type", ""), Action).model_fields else action


def validate(kinds: Mapping[str, type[Action]], action: Mapping[str, Any], noun: str = "action") -> Action:
    name = action.get("type")
    if not isinstance(name, str):
        raise InputError('an action needs a "type", as text.')
    if name not in kinds:
        raise InputError(f"there is no {noun} called {name[:60]!r}.")
    try:
        return kinds[name].model_validate(action)
    except ValidationError as error:
        raise InputError(f"in {name}, {_first_problem(error)}") from None


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{str(problem['loc'][0])[:60] if problem['loc'] else 'the action'}: {problem['msg'].lower()}."
