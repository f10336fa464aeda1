"""The outside work that the sld chart asks for. A host may swap in services of its own."""

from typing import Any

from attrs import frozen

from turnchart.engine import Effect, Retry, Write
from turnchart.engine.models import ToolCall
from turnchart.flows._sld.commands.values import Command, Plan, Recent
from turnchart.flows._sld.context import Line
from turnchart.flows.parts.tool_loop import AskModel


@frozen
class PlanCommand(Effect[Plan]):
    """Look a command's names up in the owner's project."""

    command: Command
    recent: Recent
    later: tuple[Command, ...] = ()
    """The rest of a message of which nothing has run yet."""


@frozen
class AskDrafter(AskModel):
    earlier: tuple[Line, ...] = ()
    recent_ids: tuple[str, ...] = ()


@frozen
class Edited:
    results: tuple[dict[str, Any], ...]
    titles: dict[str, str]
    """How to name the items whose ids the results hold."""


@frozen
class EditDrawing(Write[Edited]):
    retry = Retry(attempts=3)

    group: str
    calls: tuple[ToolCall, ...]


@frozen
class Undo(Write[bool]):
    """Take back the owner's latest group of edits, and say whether there was one."""

    retry = Retry(attempts=3)


@frozen
class Redo(Write[bool]):
    """Bring back what the latest undo took, and say whether there was anything."""

    retry = Retry(attempts=3)
