"""The sld actions that carry a payload."""

from typing import Any

from pydantic import Field

from turnchart.engine import Action
from turnchart.flows._sld.commands.values import Topic


class CallTool(Action):
    """Runs one tool, along the path that a model's calls take."""

    tool: str
    args: dict[str, Any] | None = Field(default_factory=dict)


class CarryOut(Action):
    """Runs plain commands that the user has agreed to."""

    text: str


class Ask(Action):
    """Asks something about the whole drawing."""

    topic: Topic
