import json
from functools import cache
from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

import pytest

from support.desk import Desk, ends, operation


@pytest.fixture
def desk():
    return Desk()


FEEDS = {
    "Source": ["Main Switch", "VTPN", "HTPN"],
    "Main Switch": ["VTPN", "HTPN"],
    "Change Over Switch": ["VTPN", "HTPN"],
    "VTPN": ["HTPN", "Main Switch", "Portal", "Change Over Switch"],
    "HTPN": ["SPN DB", "AC Point", "Geyser Point", "Portal"],
    "SPN DB": ["Point Switch Board", "Avg. 5A Switch Board"],
    "Point Switch Board": ["Bulb", "Ceiling Fan"],
}


@cache
def points(name, side):
    desk = Desk()
    return [key for key in desk.item(desk.add(name))["connectionPointKeys"] if key.startswith(side)]


def forest(desk, seed):
    """Two random trees, with standby sources, with some loose items. Gives the ids of those that are fed."""
    random, operations, names, free = Random(seed), [], {}, {}

    def add(name):
        properties = {
            "Room": random.choice(["", "Hall", "A very long name for a room"]),
            "Label": "W" * random.randrange(30),
        }
        alias = f"at{len(operations)}"
        operations.append(operation("add_item_to_diagram", itemName=name, properties=properties, alias=alias))
        names[alias], free[alias] = name, [*points(name, "out")]
        return alias

    def connect(source, target, point):
        free[source].remove(out := random.choice(free[source]))
        operations.append(operation("connect_items", **ends(source, out, target, point)))

    switch = add("Change Over Switch")
    for point in ("in2", "in1"):
        connect(add("Source"), switch, point)
    for name in ("Text", "Bulb", "VTPN", "Bulb"):
        add(name)
    fed = [switch, add("Source")]
    for _ in range(40):
        source = random.choice([item for item in fed if free[item] and names[item] in FEEDS])
        fed.append(add(name := random.choice(FEEDS[names[source]])))
        point, *standby = random.sample(points(name, "in"), len(points(name, "in")))
        connect(source, fed[-1], point)
        for point in standby:
            connect(add("Source"), fed[-1], point)
    made = desk.call("apply_sld_operations", operations=operations)["results"]
    return [made[int(alias.removeprefix("at"))]["itemId"] for alias in fed]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other):
        return all(self[side] < other[side + 2] and other[side] < self[side + 2] for side in (0, 1))

    def grown(self, margin):
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)


def around(*boxes):
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def laid_out(desk):
    """The active sheet as the page's editor gets it."""
    desk.call("auto_layout_active_sheet")
    return json.loads(desk.data.dump("ann", "editor"))


def outlines(sheet):
    return {item["id"]: Box(*item["box"]) for item in sheet["items"]}


def wires(sheet):
    return [[around((*a, *a), (*b, *b)) for a, b in pairwise(one["route"])] for one in sheet["connectors"]]


def runs_through_an_item(sheet):
    bodies = [box.grown(-0.1) for box in outlines(sheet).values()]
    return any(leg.overlaps(body) for wire in wires(sheet) for leg in wire for body in bodies)


def written(text, size, x, y, anchor=None):
    """The space that a line takes in a wide font."""
    width = size * sum(1.05 if letter in "MWmw@" else 0.62 for letter in text)
    left = x - width / 2 if anchor == "middle" else x
    return Box(left, y - 0.95 * size, left + width, y + 0.3 * size)


def overlapping(sheet):
    """Of the items, each with its caption, and the names of the rooms."""
    groups = {at.get("data-id", at.get("class")): children for _, at, children in sheet["picture"][2]}

    def lines(group):
        texts = [(text, at) for tag, at, text in groups[group] if tag == "text"]
        return [
            written(text, *(float(at[n]) for n in ("font-size", "x", "y")), at.get("text-anchor")) for text, at in texts
        ]

    assert all(lines(item["id"]) for item in sheet["items"])
    boxes = [*(around(item["box"], *lines(item["id"])) for item in sheet["items"]), *lines("rooms")]
    return [(a, b) for a, b in combinations(boxes, 2) if a.overlaps(b)]


@pytest.mark.parametrize("seed", range(8))
def test_a_tree_is_laid_out_downwards_with_no_overlap_and_no_crossing(desk, seed):
    forest(desk, seed)
    boxes = outlines(sheet := laid_out(desk))
    assert overlapping(sheet) == []
    for connector in sheet["connectors"]:
        assert boxes[connector["sourceItemId"]].bottom < boxes[connector["targetItemId"]].top
    assert not any(a.grown(1).overlaps(b) for one, other in combinations(wires(sheet), 2) for a in one for b in other)
    assert not runs_through_an_item(sheet)
    assert laid_out(desk) == sheet


@pytest.mark.parametrize("seed", range(6))
def test_layout_keeps_clear_of_locked_and_turned_items(desk, seed):
    fed, random = forest(desk, seed), Random(seed)
    fixed = random.sample(fed, 1 + seed % 3)
    desk.call("set_item_transform", itemId=fed[3], rotation=45 * seed % 360, width=300)
    for number, id in enumerate(fixed):
        desk.call("set_item_transform", itemId=id, x=random.randrange(2000), y=600 * number)
        desk.call("lock_item", itemId=id, locked=True)
    before, sheet = [*map(desk.item, fixed)], laid_out(desk)
    assert [*map(desk.item, fixed)] == before
    assert overlapping(sheet) == []
    assert all(min(leg.right - leg.left, leg.bottom - leg.top) < 0.01 for wire in wires(sheet) for leg in wire)


def test_a_second_feed_from_a_board_goes_round_other_items(desk):
    top, switch = desk.add("VTPN"), desk.add("Change Over Switch")
    desk.connect(desk.feed(top, "out1", "VTPN"), "out1", switch, "in1")
    desk.feed(top, "out2", "HTPN")
    desk.connect(desk.feed(top, "out3", "Main Switch"), "out", switch, "in2")
    assert not runs_through_an_item(laid_out(desk))


def test_a_change_over_on_its_side_is_laid_out(desk):
    board, switch = desk.add("VTPN"), desk.add("Change Over Switch")
    desk.feed(board, "out1", "HTPN")
    desk.connect(board, "out2", switch, "in1")
    desk.connect(desk.add("Source"), "out", switch, "in2")
    desk.call("set_item_transform", itemId=switch, rotation=270)
    assert overlapping(laid_out(desk)) == []


def test_rooms_get_columns_with_boards_above_loads(desk):
    for name, room in [("Bulb", "Hall"), ("Bulb", "Loft"), ("SPN DB", "Hall"), ("Call Bell", "Loft")]:
        desk.add(name, Room=room)
    hall_bulb, loft_bulb, hall_board, loft_bell = outlines(laid_out(desk)).values()
    assert max(hall_bulb.right, hall_board.right) < min(loft_bulb.left, loft_bell.left)
    assert hall_board.bottom < hall_bulb.top


def test_one_document_holds_every_sheet_with_its_ratings_and_cables(desk):
    desk.feed(desk.feed(desk.add("Source"), "out", "HTPN"), "out1_Red Phase", "Portal", NetId="n")
    desk.call("add_sheet", name="Roof")
    desk.add("Portal", NetId="n", Direction="in")
    desk.call("add_sheet")
    words = {text.strip() for text in fromstring(desk.data.dump("ann", "svg")).itertext()}
    assert words >= {"Roof", "Sheet 3 of 3", "63 A", "FP MCB", "10A", "4C x 4 mm²", "To sheet 2", "From sheet 1"}


def test_an_edited_wire_size_is_drawn(desk):
    desk.feed(desk.add("Point Switch Board"), "out1", "Bulb")
    desk.call("update_connector", connectorIndex=0, updates={"properties": {"Size": "6 sq.mm"}})
    assert "6 mm²" in desk.data.dump("ann", "svg")


def test_users_text_stays_text(desk):
    hostile = '</text><script>alert("&")</script>\x00\x1b\uffff'
    desk.call("add_sheet", name=hostile)
    desk.add("Text", Text=hostile)
    board = desk.add("SPN DB", Label=hostile, Room=hostile)
    desk.feed(board, "out1", "Portal", NetId=hostile)
    root = fromstring(desk.data.dump("ann", "svg"))
    assert not any("script" in element.tag for element in root.iter())
    assert '</text><script>alert("&")</script>' in "".join(root.itertext())
