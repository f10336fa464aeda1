"""Typed tools, and a model's calls checked against them."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

from attrs import define, frozen
from pydantic import BaseModel, ValidationError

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
class _Draft:
    id: str
    name: str = ""
    arguments: str = ""


def assemble(fragments: Iterable[Any], tools: Sequence[Tool], *, truncated: bool) -> tuple[ToolCall, ...]:
    """Join a stream's fragments into calls. litellm's own joining drops a call that has no id."""
    drafts: list[_Draft] = []
    latest: dict[int, _Draft] = {}
    for fragment in fragments:
        draft = latest.get(fragment.index)
        # Some servers give every call index 0.
        if draft is None or (fragment.function.name and fragment.id and fragment.id != draft.id):
            draft = latest[fragment.index] = _Draft(fragment.id or "")
            drafts.append(draft)
        draft.name = draft.name or fragment.function.name or ""
        draft.arguments += fragment.function.arguments or ""
    calls: dict[str, ToolCall] = {}
    for draft in drafts:
        if not draft.id or draft.id in calls:  # Results are matched to calls by id.
            draft.id = f"call_{uuid4().hex[:12]}"
        if not draft.arguments.strip() and not truncated:
            draft.arguments = "{}"
        calls[draft.id] = _checked(draft, tools)
    return tuple(calls.values())


def _checked(draft: _Draft, tools: Sequence[Tool]) -> ToolCall:
    tool = next((tool for tool in tools if tool.name == draft.name), None)
    if tool is None:
        known = ", ".join(tool.name for tool in tools)
        return ToolCall(draft.id, draft.name, {}, f"There is no such tool. The tools are: {known}.")
    try:
        valid = tool.arguments.model_validate_json(draft.arguments)
    except ValidationError as error:
        return ToolCall(draft.id, draft.name, {}, explain(error))
    return ToolCall(draft.id, draft.name, valid.model_dump(mode="json", by_alias=True, exclude_unset=True))
