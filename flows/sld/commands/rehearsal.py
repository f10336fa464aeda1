"""A command's calls, tried on a copy of the project, so that it is carried out whole or not at all."""

from itertools import count
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.models import ToolCall
from turnchart.flows.sld import tools
from turnchart.flows.sld.project import Item, Project, Sheet

MOST_CALLS = 400
_NEW = "new"


class Rehearsal:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._steps: list[tuple[str, dict[str, Any]]] = []
        self._names = (name for number in count(1) if (name := f"{_NEW} {number}") not in project.active.items)

    @property
    def sheet(self) -> Sheet:
        return self.project.active

    def do(self, tool: str, /, **args: Any) -> None:
        """Raises `InputError` if the tool refuses."""
        self._try(tool, args, next(self._names) if tool in ("add_sheet", "duplicate_item") else "")

    def add(self, **args: Any) -> Item:
        """The new item's id here is its alias in the batch, so later steps name it alike in both."""
        name = next(self._names)
        self._try("add_item_to_diagram", {**args, "alias": name}, name)
        return self.sheet.items[name]

    def calls(self) -> tuple[ToolCall, ...]:
        if len(self._steps) == 1:
            [(tool, args)] = self._steps
            return (ToolCall("command", tool, {name: value for name, value in args.items() if name != "alias"}),)
        operations = [{"tool": tool, "args": args} for tool, args in self._steps]
        return (ToolCall("command", "apply_sld_operations", {"operations": operations}),)

    def _try(self, tool: str, args: dict[str, Any], new_id: str) -> None:
        if len(self._steps) >= MOST_CALLS:
            raise InputError(f"One command makes at most {MOST_CALLS} changes.")
        self.project, result = tools.call(self.project, iter([new_id]), tool, args)
        if "error" in result:
            raise InputError(result["error"])
        self._steps.append((tool, args))
