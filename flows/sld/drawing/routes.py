"""The right-angled path of each connector."""

import math
from collections import defaultdict
from itertools import pairwise

from turnchart.flows.sld.drawing.geometry import Box, Point, around, outline, place_of
from turnchart.flows.sld.project import Connector, Item, Sheet

STUB = 18
LANE = 10
_STRAIGHT = 0.1


def routes(sheet: Sheet) -> dict[int, list[Point]]:
    """By connector index, from source to target."""
    found = {}
    fans: dict[tuple[str, bool], list[tuple[Point, Point, int]]] = defaultdict(list)
    for index, connector in sheet.connectors.items():
        source, target = sheet.items[connector.source.item], sheet.items[connector.target.item]
        start, end = place_of(source, connector.source.point), place_of(target, connector.target.point)
        if source.rotation % 360 or target.rotation % 360 or end[1] <= start[1]:
            found[index] = _detour(source, target, connector)
        elif abs(start[0] - end[0]) < _STRAIGHT:
            found[index] = [start, (start[0], end[1])]
        else:
            fans[source.id, end[0] > start[0]].append((start, end, index))
    for (_, rightwards), fan in fans.items():
        # The outermost connector takes the highest lane, so that the others pass under it.
        fan.sort(reverse=rightwards)
        room = min(end[1] - start[1] for start, end, _ in fan)
        squeeze = min(1, room / (STUB + LANE * len(fan)))
        for lane, (start, end, index) in enumerate(fan):
            y = start[1] + (STUB + LANE * lane) * squeeze
            found[index] = [start, (start[0], y), (end[0], y), end]
    return found


def _detour(source: Item, target: Item, connector: Connector) -> list[Point]:
    """The shortest of a few simple paths that keep out of both items."""
    start, end = place_of(source, connector.source.point), place_of(target, connector.target.point)
    (ax, ay), (bx, by) = _clear(source, start, 90), _clear(target, end, 270)
    boxes = outline(source), outline(target)
    both = around(boxes).grown(STUB)
    paths = [[(ax, ay), (x, ay), (x, by), (bx, by)] for x in (ax, bx, (ax + bx) / 2, both.left, both.right)]
    paths += [[(ax, ay), (ax, y), (bx, y), (bx, by)] for y in ((ay + by) / 2, both.top, both.bottom)]

    def cost(path: list[Point]) -> tuple[int, float]:
        legs = [around((Box(*a, *a), Box(*b, *b))) for a, b in pairwise(path)]
        return sum(leg.overlaps(box) for leg in legs for box in boxes), sum(leg.width + leg.height for leg in legs)

    return [start, *min(paths, key=cost), end]


def _clear(item: Item, place: Point, facing: int) -> Point:
    """Just outside the item, going the nearest of four ways to where the point faces."""
    box, (x, y) = outline(item).grown(STUB), place
    quarter = math.floor((facing + item.rotation) / 90 + 0.5) % 4
    return ((box.right, y), (x, box.bottom), (box.left, y), (x, box.top))[quarter]
