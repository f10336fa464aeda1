"""Automatic layout.

Each item stands in the row below what feeds it, and heads a column that is as wide as all that it feeds. Columns follow
the order of the points that they hang from, which is why a tree has no crossings. Notes go above, and items that are
not wired go to the right, in a column for each room.
"""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import groupby
from statistics import median_low

from attrs import evolve

from turnchart.flows._sld.drawing.captions import cable_caption, footprint, is_crowded
from turnchart.flows._sld.drawing.geometry import Box, Point, around, outline, place_of
from turnchart.flows._sld.drawing.routes import LANE, STUB
from turnchart.flows._sld.library import KINDS, TEXT
from turnchart.flows._sld.project import Connector, End, Item, Sheet

_MARGIN = 40
_GAP = 8
_ROOM_GAP = 48
_LOOSE_IN_A_ROW = 6
_LIBRARY_ORDER = {name: number for number, name in enumerate(KINDS)}

Link = tuple[End, End]
"""A connector's near end and far end."""


def arranged(sheet: Sheet) -> list[Item]:
    """The items that are not locked, in their new places."""
    items = {id: evolve(item, x=0, y=0) for id, item in sheet.items.items()}
    circuit = _Circuit(items, list(sheet.connectors.values()))
    locked = [item for item in sheet.items.values() if item.locked]
    loose = [item for item in items.values() if item.id not in circuit.row and not item.locked]
    places: dict[str, Point] = {}

    top: float = _MARGIN
    for note in (item for item in loose if item.name == TEXT):
        box = footprint(note)
        places[note.id] = (_MARGIN - box.left, top - box.top)
        top += box.height + _GAP
    xs, right = circuit.columns(_MARGIN)
    ys = circuit.rows(top, xs)
    places |= {id: (xs[id], ys[id]) for id in xs}
    places |= _shelved([item for item in loose if item.name != TEXT], right, top)

    anchor = min((item for item in locked if item.id in xs), key=lambda item: circuit.row[item.id], default=None)
    dx, dy = (anchor.x - xs[anchor.id], anchor.y - ys[anchor.id]) if anchor else (0, 0)
    free = [evolve(item, x=places[id][0] + dx, y=places[id][1] + dy) for id, item in items.items() if not item.locked]
    if locked:
        free = _clear_of(circuit.below(free, locked), locked)
    return [evolve(item, x=round(item.x, 2), y=round(item.y, 2)) for item in free]


class _Circuit:
    """The wired items of a sheet, each taken to stand at the origin."""

    def __init__(self, items: dict[str, Item], connectors: list[Connector]) -> None:
        self.items = items
        self.feeds: dict[str, list[Connector]] = defaultdict(list)
        self.branches: dict[str, list[Connector]] = defaultdict(list)
        for connector in connectors:
            self.feeds[connector.target.item].append(connector)
            self.branches[connector.source.item].append(connector)
        feeders = {id: [feed.source.item for feed in feeds] for id, feeds in self.feeds.items()}
        self.order = list(TopologicalSorter(feeders).static_order())
        self.row: dict[str, int] = {}
        # A supply line is a chain that leads to one item only. It stands on that item, so two can stand side by side.
        self.supply_lines: set[str] = set()
        for id in self.order:
            above = feeders.get(id, [])
            lines = [self.row[feeder] + 1 for feeder in above if feeder in self.supply_lines]
            boards = [self.row[feeder] + 1 for feeder in above if feeder not in self.supply_lines]
            self.row[id] = max(boards, default=0) + max(lines, default=0)
            if len(self.branches[id]) == 1 and len(above) <= 1 and self.supply_lines.issuperset(above):
                self.supply_lines.add(id)
        for id in reversed(self.order):
            if id in self.supply_lines:
                self.row[id] = self.row[self.branches[id][0].target.item] - 1
        self.boxes = {id: around([footprint(items[id]), *map(self._caption, self.feeds[id])]) for id in self.order}

    def columns(self, left: float) -> tuple[dict[str, float], float]:
        """Each item's x, and the first x that is free."""
        below, above, roots = self._hangings()
        drops = {far.item: self._x(far) for links in below.values() for _, far in links}
        order = list(roots)
        for id in order:
            order.extend(far.item for _, far in (*below[id], *above[id]))
        spans: dict[str, Box] = {}
        offsets: dict[str, tuple[str, float]] = {}
        for id in reversed(order):
            boxes = [self.boxes[id]]
            placed = [*self._side_by_side(below[id], spans), *self._standing(above[id], drops.get(id), spans)]
            for far, offset in placed:
                offsets[far] = (id, offset)
                boxes.append(spans[far].moved(offset, 0))
            spans[id] = around(boxes)
        xs = {}
        for id in roots:
            xs[id] = left - spans[id].left
            left += spans[id].width + _ROOM_GAP
        for id in order[len(roots) :]:
            xs[id] = xs[offsets[id][0]] + offsets[id][1]
        return xs, left

    def rows(self, top: float, xs: dict[str, float]) -> dict[str, float]:
        """Each item's y, leaving room between rows for the connectors' lanes and captions."""
        ys: dict[str, float] = {}
        for _, ids in groupby(sorted(self.order, key=self.row.__getitem__), self.row.__getitem__):
            row = {id: outline(self.items[id]).top for id in ids}
            top += max(edge - self.boxes[id].top + LANE * len(self.feeds[id]) for id, edge in row.items())
            ys |= {id: top - edge for id, edge in row.items()}
            top = max(ys[id] + self.boxes[id].bottom + STUB + LANE * self._lanes(id, xs) for id in row)
        return ys

    def below(self, free: list[Item], locked: list[Item]) -> list[Item]:
        """`free`, with what a locked item feeds pushed down until it is under that item."""
        placed = {item.id: item for item in (*free, *locked)}
        for item in (placed[id] for id in self.order if self.feeds[id] and not placed[id].locked):
            floor = max(outline(placed[feed.source.item]).bottom for feed in self.feeds[item.id]) + STUB
            placed[item.id] = evolve(item, y=max(item.y, floor - self.boxes[item.id].top))
        return [placed[item.id] for item in free]

    def _hangings(self) -> tuple[dict[str, list[Link]], dict[str, list[Link]], list[str]]:
        """What hangs below each item and what stands on it, and the items that do neither."""
        below: dict[str, list[Link]] = defaultdict(list)
        above: dict[str, list[Link]] = defaultdict(list)
        for id in self.order:
            above[id] = [(feed.target, feed.source) for feed in self.feeds[id] if feed.source.item in self.supply_lines]
            shared = [feed for feed in self.feeds[id] if feed.source.item not in self.supply_lines]
            if shared:
                main = max(shared, key=lambda feed: self.row[feed.source.item])
                below[main.source.item].append((main.source, main.target))
        held = set()
        for links in (*below.values(), *above.values()):
            links.sort(key=lambda link: self._x(link[0]))
            held |= {far.item for _, far in links}
        roots = [item for id, item in self.items.items() if id in self.row and id not in held]
        return below, above, [item.id for room in _by_room(roots) for item in room]

    def _side_by_side(self, links: list[Link], spans: dict[str, Box]) -> list[tuple[str, float]]:
        """Offsets for the far columns that keep them apart, each as near to a straight drop as that allows."""
        packed: list[float] = []
        right, room = 0.0, None
        for _, far in links:
            own_room = self.items[far.item].room
            packed.append(right + (_GAP if own_room == room else _ROOM_GAP) - spans[far.item].left)
            right, room = packed[-1] + spans[far.item].right, own_room
        wishes = [self._x(near) - self._x(far) - x for (near, far), x in zip(links, packed, strict=True)]
        return [(far.item, x + shift) for (_, far), x, shift in zip(links, packed, _rising(wishes), strict=True)]

    def _standing(self, links: list[Link], drop: float | None, spans: dict[str, Box]) -> list[tuple[str, float]]:
        """Offsets for the supply lines on an item, which leave a way for the connector that it hangs from."""
        if drop is None:
            return self._side_by_side(links, spans)
        left = self._side_by_side([link for link in links if self._x(link[0]) < drop], spans)
        right = self._side_by_side([link for link in links if self._x(link[0]) >= drop], spans)
        back = max((x + spans[id].right - drop + _GAP for id, x in left), default=0)
        on = max((drop + _ROOM_GAP - x - spans[id].left for id, x in right), default=0)
        return [(id, x - max(back, 0)) for id, x in left] + [(id, x + max(on, 0)) for id, x in right]

    def _lanes(self, id: str, xs: dict[str, float]) -> int:
        runs = [xs[c.target.item] + self._x(c.target) - xs[id] - self._x(c.source) for c in self.branches[id]]
        return max(sum(run < 0 for run in runs), sum(run > 0 for run in runs))

    def _x(self, end: End) -> float:
        return place_of(self.items[end.item], end.point)[0]

    def _caption(self, feed: Connector) -> Box:
        source, target = self.items[feed.source.item], self.items[feed.target.item]
        return cable_caption(feed, self._x(feed.target), outline(target).top, upright=is_crowded(source, target)).box


def _rising(wishes: Sequence[float]) -> list[float]:
    """The closest sequence that never falls. Neighbours that would cross share their median, so one gets its wish."""
    pools: list[list[float]] = []
    for wish in wishes:
        pools.append([wish])
        while len(pools) > 1 and median_low(pools[-2]) > median_low(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [median_low(pool) for pool in pools for _ in pool]


def _by_room(items: list[Item]) -> list[list[Item]]:
    rooms = defaultdict(list)
    for item in items:
        rooms[item.room].append(item)
    return list(rooms.values())


def _shelved(items: list[Item], left: float, top: float) -> dict[str, Point]:
    """A column for each room. The library lists items from supply to load, so its order gives the rows."""
    places = {}
    for room in _by_room(items):
        y, right = top, left
        ordered = sorted(room, key=lambda item: _LIBRARY_ORDER[item.name])
        for _, group in groupby(ordered, lambda item: item.name):
            alike = list(group)
            for start in range(0, len(alike), _LOOSE_IN_A_ROW):
                x, bottom = left, y
                for item in alike[start : start + _LOOSE_IN_A_ROW]:
                    box = footprint(item)
                    places[item.id] = (x - box.left, y - box.top)
                    x, bottom = x + box.width + _GAP, max(bottom, y + box.height)
                y, right = bottom + 2 * _GAP, max(right, x)
        left = right + _ROOM_GAP
    return places


def _clear_of(free: list[Item], locked: list[Item]) -> list[Item]:
    """If a locked item is in the way, the rest move to the right of all locked items, keeping their own shape."""
    fixed, boxes = [footprint(item) for item in locked], [footprint(item) for item in free]
    reach = around(fixed)
    if not any(box.overlaps(other) for box in boxes if box.overlaps(reach) for other in fixed):
        return free
    shift = reach.right + _ROOM_GAP - around(boxes).left
    return [evolve(item, x=item.x + shift) for item in free]
