"""A command's calls, tried on a copy of the project, so that it is carried out whole or not at all."""

from itertools import chain, count
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.models import ToolCall
from turnchart.flows._sld import tools
from turnchart.flows._sld.library import Kind
from turnchart.flows._sld.project import Item, Project, Sheet

MOST_CALLS = 400
_BATCH = "apply_sld_operations"


class Rehearsal:
    """Steps are tried when their outcome is next needed, which raises `InputError` if a tool refuses one."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._steps: list[dict[str, Any]] = []
        self._tried = 0
        taken = {item.id for item in project.items()}
        self._ids = (id for id in map("new {}".format, count(1)) if id not in taken)

    @property
    def sheet(self) -> Sheet:
        self._catch_up()
        return self._project.active

    def do(self, tool: str, /, **args: Any) -> None:
        if len(self._steps) >= MOST_CALLS:
            raise InputError(f"One command makes at most {MOST_CALLS} changes.")
        self._steps.append({"tool": tool, "args": args})

    def add(self, kind: Kind, properties: dict[str, str], x: float, y: float) -> Item:
        """The new item's id here is its alias in the batch, so later steps name it alike in both."""
        item = Item.new(next(self._ids), kind, properties, x, y)
        self.do("add_item_to_diagram", itemName=kind.name, x=x, y=y, properties=properties, alias=item.id)
        return item

    def calls(self) -> tuple[ToolCall, ...]:
        self._catch_up()
        if len(self._steps) == 1:
            return (ToolCall("command", self._steps[0]["tool"], self._steps[0]["args"]),)
        return (ToolCall("command", _BATCH, {"operations": self._steps}),)

    def _catch_up(self) -> None:
        if steps := self._steps[self._tried :]:
            aliases = (step["args"]["alias"] for step in steps if "alias" in step["args"])
            self._project, result = tools.call(self._project, chain(aliases, self._ids), _BATCH, {"operations": steps})
            if "error" in result:
                raise InputError(result.get("results", [result])[-1]["error"])
            self._tried = len(self._steps)
