"""The one sld action that carries a payload."""

from typing import Any

from pydantic import Field

from turnchart.engine import Action


class CallTool(Action):
    """Runs one tool, along the path that a model's calls take."""

    tool: str
    args: dict[str, Any] | None = Field(default_factory=dict)
