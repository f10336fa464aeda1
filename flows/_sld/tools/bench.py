"""What a tool is, and what it works on."""

import hashlib
import inspect
from collections.abc import Callable, Collection, Iterator
from itertools import count
from typing import Any, Protocol, TypeVar, get_type_hints
from uuid import UUID

from attrs import define, field, frozen

from turnchart.engine import InputError
from turnchart.engine.models import Tool
from turnchart.engine.text import fold, listed, quoted
from turnchart.flows._sld.project import Item, Project, Sheet
from turnchart.flows._sld.project.state import Json

_MOST_CANDIDATES = 20

Action = Callable[["Bench", Any], Json]


@frozen
class DiagramTool(Tool):
    edits: bool
    action: Action
    """Raises `InputError` to refuse. Whatever it had changed by then is thrown away."""


def tool(*, edits: bool) -> Callable[[Action], DiagramTool]:
    """Make a tool of a function. A model sees its name, its docstring and the type of its `args`."""

    def declare(action: Action) -> DiagramTool:
        description = " ".join((inspect.getdoc(action) or "").split())
        return DiagramTool(action.__name__, description, get_type_hints(action)["args"], edits, action)

    return declare


def ids_from(seed: str) -> Iterator[str]:
    """Ids that look random, and are the same for the same seed."""
    for number in count():
        yield str(UUID(bytes=hashlib.sha256(f"{number} {seed}".encode()).digest()[:16], version=4))


@define
class Bench:
    project: Project
    ids: Iterator[str]
    aliases: dict[str, str] = field(factory=dict)
    """The ids of what the current batch has made, by the names that it gave them."""

    @property
    def sheet(self) -> Sheet:
        return self.project.active

    def new_id(self, alias: str | None) -> str:
        # An imported project may have been made from the same seeds.
        id = next(id for id in self.ids if not any(id in s.items or id == s.id for s in self.project.sheets))
        if alias is not None:
            if _bare(alias) in self.aliases:
                raise InputError(f"The alias {quoted(alias)} is already taken in this batch.")
            self.aliases[_bare(alias)] = id
        return id

    def item(self, reference: str) -> Item:
        """The item of the active sheet with this id, alias or start of an id."""
        id = reference if reference in self.sheet.items else self.aliases.get(_bare(reference), reference)
        if found := self.sheet.items.get(id):
            return found
        matches = _starting(id, self.sheet.items.values())
        for sheet in () if matches else self.project.sheets:
            if _starting(id, sheet.items.values()):
                raise InputError(f"The item {quoted(id)} is on the sheet {quoted(sheet.name)}, which is not active.")
        return _only(matches, f"The item id {quoted(id)}", "the active sheet", lambda item: f"{item.name} {item.id}")

    def item_named(self, name: str) -> Item:
        """The item of the active sheet with this library name or Label."""
        wanted = fold(name) or name
        matches = [item for item in self.sheet.items.values() if wanted in (fold(item.name), fold(item.label))]
        return _only(matches, f"The name {quoted(name)}", "the active sheet", lambda item: f"{item.name} {item.id}")

    def sheet_with_id(self, reference: str) -> Sheet:
        sheets = self.project.sheets
        id = self.aliases.get(_bare(reference), reference)
        matches = [s for s in sheets if s.id == reference] or [s for s in sheets if s.id == id] or _starting(id, sheets)
        return self._only_sheet(matches, f"The sheet id {quoted(reference)}")

    def sheet_named(self, name: str) -> Sheet:
        sheets = self.project.sheets
        matches = [s for s in sheets if s.name == name] or [s for s in sheets if fold(s.name) == (fold(name) or name)]
        return self._only_sheet(matches, f"The sheet name {quoted(name)}")

    def _only_sheet(self, matches: list[Sheet], what: str) -> Sheet:
        def describe(sheet: Sheet) -> str:
            return f"{quoted(sheet.name)} {sheet.id}"

        sheets = listed(map(describe, self.project.sheets), _MOST_CANDIDATES)
        return _only(matches, what, f"the list of sheets: {sheets}", describe)


class _Identified(Protocol):
    @property
    def id(self) -> str: ...


T = TypeVar("T", bound=_Identified)


def _starting(prefix: str, things: Collection[T]) -> list[T]:
    prefix = prefix.lower()
    return [thing for thing in things if thing.id.lower().startswith(prefix)]


def _only(matches: list[T], what: str, where: str, describe: Callable[[T], str]) -> T:
    if not matches:
        raise InputError(f"{what} is not found on {where}.")
    if len(matches) > 1:
        raise InputError(f"{what} is ambiguous. It matches: {listed(map(describe, matches), _MOST_CANDIDATES)}.")
    return matches[0]


def _bare(alias: str) -> str:
    return alias.lstrip("$@")
