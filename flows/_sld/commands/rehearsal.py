"""A command's calls, tried on a copy of the project, so that it is carried out whole or not at all."""

from itertools import count
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.models import ToolCall
from turnchart.flows._sld import tools
from turnchart.flows._sld.library import Kind
from turnchart.flows._sld.project import Item, Project, Sheet

MOST_CALLS = 400
GAP = 60
_ROW = 240


class Rehearsal:
    """A step that a tool refuses raises `InputError`, and is not kept. As in a batch, connectors keep their indices."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._steps: list[dict[str, Any]] = []
        taken = {item.id for item in project.items()} | {sheet.id for sheet in project.sheets}
        # What is made here has its alias in the batch as its id, so later steps name it alike in both.
        self._ids = (id for id in map("new {}".format, count(1)) if id not in taken)

    @property
    def sheet(self) -> Sheet:
        return self.project.active

    @property
    def has_steps(self) -> bool:
        return bool(self._steps)

    def do(self, tool: str, /, **args: Any) -> None:
        if len(self._steps) >= MOST_CALLS:
            raise InputError(f"One command makes at most {MOST_CALLS} changes.")
        self.project = tools.rehearse(self.project, iter([args.get("alias", "")]), tool, args)
        self._steps.append({"tool": tool, "args": args})

    def add(self, kind: Kind, properties: dict[str, str], x: float, y: float) -> Item:
        id = next(self._ids)
        self.do("add_item_to_diagram", itemName=kind.name, x=x, y=y, properties=properties, alias=id)
        return self.sheet.items[id]

    def add_sheet(self, **args: str) -> None:
        self.do("add_sheet", **args, alias=next(self._ids))

    def free_place(self, x: float, y: float) -> tuple[float, float]:
        """To the right of all that stands in this row."""
        row = [item for item in self.sheet.items.values() if item.y < y + _ROW and y < item.y + item.height]
        return max([x, *(item.x + item.width + GAP for item in row)]), y

    def mark(self) -> tuple[Project, int]:
        return self.project, len(self._steps)

    def go_back(self, mark: tuple[Project, int]) -> None:
        self.project = mark[0]
        del self._steps[mark[1] :]

    def calls(self) -> tuple[ToolCall, ...]:
        if len(self._steps) > 1:
            return (ToolCall("command", "apply_sld_operations", {"operations": list(self._steps)}),)
        return tuple(ToolCall("command", step["tool"], step["args"]) for step in self._steps)
