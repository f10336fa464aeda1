"""The space that an item takes, and where its points are."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from turnchart.flows._sld.project import Item

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, right: float, down: float) -> "Box":
        return Box(self.left + right, self.top + down, self.right + right, self.bottom + down)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def outline(item: Item) -> Box:
    """The upright box around the item as it is turned."""
    if not item.rotation:
        return Box(item.x, item.y, item.x + item.width, item.y + item.height)
    corners = (_on_sheet(item, across, down) for across in (0, 1) for down in (0, 1))
    return around(Box(x, y, x, y) for x, y in corners)


def across(item: Item, point: str) -> float:
    """How far along its edge a point is, from 0 to 1."""
    row = item.build.ins if point in item.build.ins else tuple(item.build.outgoing) or item.build.outs
    return (row.index(point) + 0.5) / len(row)


def place_of(item: Item, point: str) -> Point:
    """In points are on the top edge, and out points on the bottom one."""
    return _on_sheet(item, across(item, point), 0 if point in item.build.ins else 1)


def _on_sheet(item: Item, across: float, down: float) -> Point:
    x, y = (across - 0.5) * item.width, (down - 0.5) * item.height
    sin, cos = math.sin(math.radians(item.rotation)), math.cos(math.radians(item.rotation))
    return item.x + item.width / 2 + x * cos - y * sin, item.y + item.height / 2 + x * sin + y * cos
