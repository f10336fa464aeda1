from itertools import combinations, pairwise
from random import Random
from xml.etree.ElementTree import fromstring

import pytest

from support.desk import Desk, ends
from turnchart.flows._sld.drawing.captions import footprint
from turnchart.flows._sld.drawing.geometry import Box, around, outline
from turnchart.flows._sld.drawing.routes import routes
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.tools import call, ids_from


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


def forest(seed):
    """Two random trees, with standby sources, with some loose items. Also a way to make more calls."""
    random, ids, project = Random(seed), ids_from("forest"), Project()

    def do(tool, **args):
        nonlocal project
        project, result = call(project, ids, tool, args)
        assert "error" not in result, result
        return project.active.items.get(result.get("itemId")) or project.active

    def add(name):
        properties = {
            "Room": random.choice(["", "Hall", "A very long name for a room"]),
            "Label": "W" * random.randrange(30),
        }
        return do("add_item_to_diagram", itemName=name, properties=properties)

    switch = add("Change Over Switch")
    for point in ("in2", "in1"):
        do("connect_items", **ends(add("Source").id, "out", switch.id, point))
    for name in ("Text", "Bulb", "VTPN", "Bulb"):
        add(name)
    fed = [switch, add("Source")]
    for _ in range(40):
        source = random.choice([item for item in fed if project.active.free_outs(item)])
        fed.append(add(random.choice(FEEDS[source.name])))
        point, *standby = random.sample(fed[-1].build.ins, len(fed[-1].build.ins))
        do("connect_items", **ends(source.id, random.choice(project.active.free_outs(source)), fed[-1].id, point))
        for point in standby:
            do("connect_items", **ends(add("Source").id, "out", fed[-1].id, point))
    return do, fed


def legs(route):
    return [around((Box(*a, *a), Box(*b, *b))) for a, b in pairwise(route)]


def overlapping(sheet):
    return [(a, b) for a, b in combinations(map(footprint, sheet.items.values()), 2) if a.overlaps(b)]


@pytest.mark.parametrize("seed", range(8))
def test_a_tree_is_laid_out_downwards_with_no_overlap_and_no_crossing(seed):
    do, _ = forest(seed)
    sheet = do("auto_layout_active_sheet")
    assert overlapping(sheet) == []
    for connector in sheet.connectors.values():
        assert outline(sheet.items[connector.source.item]).bottom < outline(sheet.items[connector.target.item]).top
    wires = [legs(route) for route in routes(sheet).values()]
    assert not any(a.grown(1).overlaps(b) for one, other in combinations(wires, 2) for a in one for b in other)
    bodies = [outline(item).grown(-0.1) for item in sheet.items.values()]
    assert not any(leg.overlaps(body) for wire in wires for leg in wire for body in bodies)
    assert do("auto_layout_active_sheet") == sheet


@pytest.mark.parametrize("seed", range(6))
def test_layout_keeps_clear_of_locked_and_turned_items(seed):
    do, fed = forest(seed)
    random = Random(seed)
    fixed = random.sample(fed, 1 + seed % 3)
    do("set_item_transform", itemId=fed[3].id, rotation=45 * seed % 360, width=300)
    for number, item in enumerate(fixed):
        do("set_item_transform", itemId=item.id, x=random.randrange(2000), y=600 * number)
    fixed = [do("lock_item", itemId=item.id, locked=True) for item in fixed]
    sheet = do("auto_layout_active_sheet")
    assert [sheet.items[item.id] for item in fixed] == fixed
    assert overlapping(sheet) == []
    assert all(min(leg.width, leg.height) < 0.01 for route in routes(sheet).values() for leg in legs(route))


def test_a_second_feed_from_a_board_goes_round_other_items(desk):
    top, switch = desk.add("VTPN"), desk.add("Change Over Switch")
    desk.connect(desk.feed(top, "out1", "VTPN"), "out1", switch, "in1")
    desk.feed(top, "out2", "HTPN")
    desk.connect(desk.feed(top, "out3", "Main Switch"), "out", switch, "in2")
    desk.call("auto_layout_active_sheet")
    bodies = [outline(item).grown(-0.1) for item in desk.project.items()]
    wires = routes(desk.project.active).values()
    assert not any(leg.overlaps(body) for route in wires for leg in legs(route) for body in bodies)


def test_a_change_over_on_its_side_is_laid_out(desk):
    board, switch = desk.add("VTPN"), desk.add("Change Over Switch")
    desk.feed(board, "out1", "HTPN")
    desk.connect(board, "out2", switch, "in1")
    desk.connect(desk.add("Source"), "out", switch, "in2")
    desk.call("set_item_transform", itemId=switch, rotation=270)
    desk.call("auto_layout_active_sheet")
    assert overlapping(desk.project.active) == []


def test_rooms_get_columns_with_boards_above_loads(desk):
    for name, room in [("Bulb", "Hall"), ("Bulb", "Loft"), ("SPN DB", "Hall"), ("Call Bell", "Loft")]:
        desk.add(name, Room=room)
    desk.call("auto_layout_active_sheet")
    hall_bulb, loft_bulb, hall_board, loft_bell = map(outline, desk.project.items())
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
