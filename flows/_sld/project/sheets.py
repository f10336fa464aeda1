"""Sheets and the project that holds them."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from attrs import define, field

from turnchart.flows._sld.project.parts import Connector, End, Item

MOST_ITEMS = 10_000
MOST_SHEETS = 200
_FIRST_SHEET_ID = "5eed0001-0000-4000-8000-000000000001"


@define
class Sheet:
    id: str
    name: str
    items: dict[str, Item] = field(factory=dict)
    connectors: dict[int, Connector] = field(factory=dict)
    """By index. A deletion leaves a gap until `renumber`, so that a batch's indices keep their meaning."""
    view: Any = None
    """Whatever a UI wants kept."""
    _index_at: dict[End, int] = field(init=False, eq=False, repr=False)
    _next_index: int = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        self.renumber()

    def renumber(self) -> None:
        self.connectors = dict(enumerate(self.connectors.values()))
        self._index_at = {end: index for index, c in self.connectors.items() for end in (c.source, c.target)}
        self._next_index = len(self.connectors)

    def index_at(self, end: End) -> int | None:
        return self._index_at.get(end)

    def attached(self, item: Item) -> dict[int, Connector]:
        """The item's connectors by index, in the order of its points."""
        indices = (self.index_at(End(item.id, point)) for point in item.points)
        return {index: self.connectors[index] for index in indices if index is not None}

    def free_ins(self, item: Item) -> list[str]:
        return [point for point in item.build.ins if End(item.id, point) not in self._index_at]

    def free_outs(self, item: Item) -> list[str]:
        return [point for point in item.build.outs if End(item.id, point) not in self._index_at]

    def attach(self, connector: Connector) -> int:
        index = self._index_at[connector.source] = self._index_at[connector.target] = self._next_index
        self.connectors[index] = connector
        self._next_index += 1
        return index

    def detach(self, index: int) -> None:
        connector = self.connectors.pop(index)
        del self._index_at[connector.source], self._index_at[connector.target]

    def remove(self, item: Item) -> None:
        for index in self.attached(item):
            self.detach(index)
        del self.items[item.id]

    def copy(self) -> "Sheet":
        twin = copy(self)
        twin.items, twin.connectors, twin._index_at = self.items.copy(), self.connectors.copy(), self._index_at.copy()
        return twin


@define
class Project:
    sheets: list[Sheet] = field(factory=lambda: [Sheet(_FIRST_SHEET_ID, "Sheet 1")])
    active_id: str = _FIRST_SHEET_ID

    @property
    def active(self) -> Sheet:
        return next(sheet for sheet in self.sheets if sheet.id == self.active_id)

    @property
    def item_count(self) -> int:
        return sum(len(sheet.items) for sheet in self.sheets)

    @property
    def connector_count(self) -> int:
        return sum(len(sheet.connectors) for sheet in self.sheets)

    def items(self) -> Iterator[Item]:
        for sheet in self.sheets:
            yield from sheet.items.values()

    def sheet_of(self, item_id: str) -> Sheet:
        return next(sheet for sheet in self.sheets if item_id in sheet.items)

    def item(self, id: str) -> Item:
        return self.sheet_of(id).items[id]

    def copy(self) -> "Project":
        return Project([sheet.copy() for sheet in self.sheets], self.active_id)
