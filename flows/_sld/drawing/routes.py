"""The right-angled path of each connector."""

import math
from collections import defaultdict
from itertools import pairwise

from turnchart.flows._sld.drawing.geometry import Box, Point, around, outline, place_of
from turnchart.flows._sld.project import Connector, Item, Sheet

STUB = 18
LANE = 10
_STRAIGHT = 0.1
_MOST_OBSTACLES = 20


def routes(sheet: Sheet) -> dict[int, list[Point]]:
    """By connector index, from source to target."""
    found = {}
    fans: dict[tuple[str, bool], list[tuple[Point, Point, int]]] = defaultdict(list)
    for index, connector in sheet.connectors.items():
        source, target = sheet.items[connector.source.item], sheet.items[connector.target.item]
        start, end = place_of(source, connector.source.point), place_of(target, connector.target.point)
        if source.rotation % 360 or target.rotation % 360 or end[1] <= start[1]:
            found[index] = _detour(source, target, connector, [])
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
    _steer_second_feeds(sheet, found)
    return found


def _steer_second_feeds(sheet: Sheet, found: dict[int, list[Point]]) -> None:
    """An item hangs from one feed only, so its others come from afar and may have to go round something."""
    boxes = {id: outline(item) for id, item in sheet.items.items()}
    for index, connector in sheet.connectors.items():
        source, target = sheet.items[connector.source.item], sheet.items[connector.target.item]
        if len(target.build.ins) > 1:
            legs = _legs(found[index])
            reach = around(legs)
            near = [box for id, box in boxes.items() if box.overlaps(reach) and id not in (source.id, target.id)]
            if any(leg.overlaps(box) for leg in legs for box in near):
                found[index] = _detour(source, target, connector, near[:_MOST_OBSTACLES])


def _detour(source: Item, target: Item, connector: Connector, obstacles: list[Box]) -> list[Point]:
    """The shortest of a few simple paths that keep out of both items and of `obstacles`."""
    start, end = place_of(source, connector.source.point), place_of(target, connector.target.point)
    # Between the lanes of the straightforward connectors, and a different one for each point.
    margin = STUB + LANE * (source.build.outs.index(connector.source.point) % 4 + 0.5)
    (ax, ay), (bx, by) = _clear(source, start, 90, margin), _clear(target, end, 270, STUB)
    boxes = [outline(source), outline(target), *obstacles]
    sides = [box.grown(margin) for box in boxes]
    xs = [bx, ax, (ax + bx) / 2, *(x for box in sides for x in (box.left, box.right))]
    ys = sorted(y for box in sides for y in (box.bottom, box.top))  # High lanes pass over the captions.
    paths = [[(ax, ay), (ax, y), (bx, y), (bx, by)] for y in ys] + [[(ax, ay), (x, ay), (x, by), (bx, by)] for x in xs]

    def cost(path: list[Point]) -> tuple[int, float]:
        legs = _legs(path)
        hits = sum(leg.overlaps(box) for leg in legs for box in boxes)
        return hits, round(sum(leg.width + leg.height for leg in legs))

    return [start, *min(paths, key=cost), end]


def _legs(route: list[Point]) -> list[Box]:
    return [Box(min(ax, bx), min(ay, by), max(ax, bx), max(ay, by)) for (ax, ay), (bx, by) in pairwise(route)]


def _clear(item: Item, place: Point, facing: int, margin: float) -> Point:
    """Just outside the item, going the nearest of four ways to where the point faces."""
    box, (x, y) = outline(item).grown(margin), place
    quarter = math.floor((facing + item.rotation) / 90 + 0.5) % 4
    return ((box.right, y), (x, box.bottom), (box.left, y), (x, box.top))[quarter]
