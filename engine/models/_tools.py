"""Typed tools, and a model's calls checked against them."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

from attrs import define, frozen
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from turnchart.engine.models._shapes import explain


@frozen
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]

    def declaration(self) -> dict[str, Any]:
        schema = self.arguments.model_json_schema()
        return {
            "type": "function",
            "function": {"name": self.name, "description": self.description, "parameters": schema},
        }


@frozen
class ToolCall:
    """Either `arguments` are valid for the tool, or they are empty and `error` says why, in words for the model."""

    id: str
    name: str
    arguments: dict[str, Any]
    error: str | None = None


@define
class Draft:
    """A call as the model wrote it."""

    id: str
    name: str = ""
    arguments: str = ""

    def as_sent(self) -> dict[str, Any]:
        """Providers take back only an object as a call's arguments."""
        try:
            is_object = isinstance(from_json(self.arguments, allow_inf_nan=False), dict)
        except ValueError:
            is_object = False
        function = {"name": self.name, "arguments": self.arguments if is_object else "{}"}
        return {"id": self.id, "type": "function", "function": function}


def assemble(fragments: Iterable[Any], *, truncated: bool) -> list[Draft]:
    """Join a stream's fragments into calls. litellm's own joining drops a call that has no id."""
    drafts: list[Draft] = []
    latest: dict[int, Draft] = {}
    for fragment in fragments:
        draft = latest.get(fragment.index)
        # Some servers give every call index 0.
        if draft is None or (fragment.function.name and fragment.id and fragment.id != draft.id):
            draft = latest[fragment.index] = Draft(fragment.id or "")
            drafts.append(draft)
        draft.name = draft.name or fragment.function.name or ""
        draft.arguments += fragment.function.arguments or ""
    ids = set()
    for draft in drafts:
        if not draft.id or draft.id in ids:  # Results are matched to calls by id.
            draft.id = f"call_{uuid4().hex[:12]}"
        if not draft.arguments.strip() and not truncated:
            draft.arguments = "{}"
        ids.add(draft.id)
    return drafts


def checked(draft: Draft, tools: Sequence[Tool]) -> ToolCall:
    tool = next((tool for tool in tools if tool.name == draft.name), None)
    if tool is None:
        known = ", ".join(tool.name for tool in tools)
        return ToolCall(draft.id, draft.name, {}, f"There is no such tool. The tools are: {known}.")
    try:
        valid = tool.arguments.model_validate_json(draft.arguments)
    except ValidationError as error:
        return ToolCall(draft.id, draft.name, {}, explain(error))
    return ToolCall(draft.id, draft.name, valid.model_dump(mode="json", by_alias=True, exclude_unset=True))
