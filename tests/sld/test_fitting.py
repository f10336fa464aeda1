"""Breakers, cables, accessories and loads, by plain commands; and the values that they may take."""

import pytest

from support.drafting import Desk


@pytest.fixture
def flat():
    return Desk().after("add a 1 phase source, a DP main switch, an SPN DB and a geyser, and connect them")


@pytest.mark.parametrize(
    ("text", "ratings"),
    [
        ("set out3 of the DB to 16 A", [6, 6, 16, 6]),
        ("make way three a twenty amp RCBO", [6, 6, 20, 6]),
        ("put a 10A MCB on the second way of the DB", [6, 10, 6, 6]),
        ("change the rating of circuit 4 on the board to 32", [6, 6, 6, 32]),
        ("upgrade the geyser's breaker from 6 A to 20 A", [20, 6, 6, 6]),
        ("set ways 2 to 4 to 10 amps", [6, 10, 10, 10]),
        ("make all the outgoings of the DB 16 A", [16] * 4),
        ("put the geyser on a 20 A MCB", [20, 6, 6, 6]),
        ("add a 16 A MCB to the DB", [6] * 4),
        ("set the DB's breaker to 16 A", [6] * 4),
        ("set way 1 of the DB to 16 A and way 4 to 20 A", [16, 6, 6, 20]),
        ("set way 9 to 16 A", [6] * 4),
        ("set way 1 to 17 A", [6] * 4),
    ],
)
def test_a_way_is_set_and_the_incomer_is_not(flat, text, ratings):
    board = flat.after(text).items[2]
    assert [way["Current Rating"] for way in board.outgoing] == [f"{each} A" for each in ratings]
    assert board.incomer["Current Rating"] == "40 A"


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        ("set the cable to the geyser to 6 sq mm", {"Size": "6 sq.mm"}),
        ("use 3 core 2.5mm² copper for the geyser", {"Size": "2.5 sq.mm", "Core": "3 Core", "Conductor": "Copper"}),
        ("change the size of the cable from the DB to the geyser to 10", {"Size": "10 sq.mm"}),
        ("make the geyser cable 4 mm FR wiring", {"Conductor Size": "2 x 4 + 1 x 1.5 sq.mm", "Type": "FR"}),
        ("set the cable size for the geyser to banana", {"Size": "4 sq.mm"}),
    ],
)
def test_a_cable_is_specified(flat, text, properties):
    assert properties.items() <= flat.after(text).connectors[2]["properties"].items()


@pytest.mark.parametrize(
    ("text", "power"),
    [
        ("add a 1.5 ton AC", "1800 W"),
        ("add a one and a half ton split AC", "1800 W"),
        ("add a seventy five watt ceiling fan", "75 W"),
        ("add an AC, 2 tons", "2400 W"),
        ("add a half hp exhaust fan", "373 W"),
        ("add a 2,000 watts geyser", "2000 W"),
    ],
)
def test_loads_are_read_as_they_are_said(text, power):
    assert [item.properties["Power"] for item in Desk().after(text).items] == [power]


def test_accessories_are_counted_in_and_out(flat):
    flat.after("fit an SPD and three indicator lamps to the DB", "remove one indicator lamp from the DB")
    flat.after("add a door lock as an accessory to the DB", "take the surge protector off the DB")
    flat.after("add a timer to the main switch", "remove the timer")
    assert flat.items[1].accessories == []
    assert {one["Name"]: one["Quantity"] for one in flat.items[2].accessories} == {
        "Indicator Lamp": "2",
        "door lock": "1",
    }


def test_a_moved_load_keeps_its_cable_and_a_switch_goes_into_a_run(flat):
    flat.after("set the cable to the geyser to 6 sq mm, 9 m", "move the geyser to way 3")
    [cable] = flat.attached(flat.items[3])
    assert (cable["sourcePointKey"], cable["properties"]["Size"], cable["length"]) == ("out3", "6 sq.mm", 9)
    flat.after("add a change over between the source and the main switch")
    assert flat.links[-2:] == [("Source", "out", "Change Over Switch"), ("Change Over Switch", "out", "Main Switch")]


@pytest.mark.parametrize("name", ["main switch", "change over"])
def test_a_switch_has_an_incomer_and_an_outgoing_that_agree_with_its_properties(name):
    desk = Desk().after(f"add a {name}", "set the incomer to 100 A DP", f"add an ammeter to the {name}")
    [switch] = desk.items
    assert (switch.properties["Current Rating"], switch.properties["Voltage"]) == ("100 A", "230V DP")
    assert switch.outgoing == [{"Point": "out", **switch.incomer}]
    [switch] = desk.after(f"set the outgoing of the {name} to 40 A", f"make the {name} 125 A").items
    assert (switch.incomer["Current Rating"], switch.outgoing[0]["Current Rating"]) == ("125 A", "40 A")
    assert len(switch.accessories) == 1


def test_no_known_property_takes_nonsense(flat):
    board, before = flat.items[2].id, flat.project
    for material in ("Cable", "Wiring"):
        for name in ("Type", "Conductor", "Size", "Core", "Conductor Size"):
            updates = {"materialType": material, "properties": {name: "banana"}}
            assert "banana" in flat.tool("update_connector", connectorIndex=0, updates=updates)["error"]
    for name in ("Type", "Pole", "Current Rating", "Curve", "Sensitivity", "Breaking Capacity"):
        for fields in ({"incomer": {name: "banana"}}, {"outgoing": [{name: "banana"}]}):
            assert "banana" in flat.tool("update_item_fields", itemId=board, **fields)["error"]
    assert "error" in flat.tool("update_item_fields", itemId=board, accessories=[{"Quantity": "banana"}])
    assert flat.project == before


def test_an_older_drawing_comes_back_whole_and_can_be_edited(flat):
    old = flat.project
    [sheet] = old["sheets"]
    sheet["items"][1] |= {"incomer": {}, "outgoing": []}
    sheet["items"][2]["incomer"]["Type"] = "Whatever is in the van"
    sheet["connectors"][2]["properties"] |= {"Size": "banana", "Conductor": "cu"}
    flat.load(old)
    assert flat.project == old
    flat.after("make the DB 8 way", "set the cable to the geyser to 5 m", "set the main switch's incomer to 80 A")
    assert flat.items[2].incomer["Type"] == "Whatever is in the van"
    assert (flat.connectors[2]["length"], flat.items[1].properties["Current Rating"]) == (5, "80 A")
    for remedy in flat.tool("validate_diagram")["remedies"].values():
        flat.after(remedy)
    assert flat.tool("validate_diagram")["warnings"] == []


@pytest.fixture
def house():
    return Desk().after("add a source, an HTPN and an SPN DB, and connect them; add a 1 ton AC to the HTPN")


@pytest.mark.parametrize(
    ("text", "ratings"),
    [
        ("set way 1 to 16 A and way 2 to 20 A on the SPN DB", [16, 20, 6, 6]),
        ("set way 1 of the SPN DB to 16 A and way 2 to 20 A", [16, 20, 6, 6]),
        ("on the SPN DB, make way 3 16 amps", [6, 6, 16, 6]),
        ("change the first three ways of the SPN DB to 10 A", [10, 10, 10, 6]),
        ("stick a C20 on out 2 of the SPN DB", [6, 20, 6, 6]),
        ("give the SPN DB two more ways", [6] * 6),
        ("add a way to the SPN DB", [6] * 6),
        ("increase way 1 of the SPN DB by 10 A", [6] * 4),
    ],
)
def test_with_several_boards_the_one_named_is_changed(house, text, ratings):
    other = house.items[1]
    board = house.after(text).items[2]
    assert [way["Current Rating"] for way in board.outgoing] == [f"{each} A" for each in ratings]
    assert (house.state, house.items[1]) == ("ready", other)


def test_a_phase_is_a_place(house):
    house.after("move the AC to the blue phase", "set the blue phase ways to 20 A type C")
    assert house.links[-1] == ("HTPN", "out1_Blue Phase", "AC Point")
    assert [way.get("Curve") for way in house.items[1].outgoing] == [None] * 8 + ["C"] * 4


def test_a_difference_is_not_taken_for_the_value(house):
    house.after("set the AC cable to 3Cx6, 10 m", "add 5 m to the cable to the AC", "reduce the AC 200 W")
    cable = house.connectors[2]
    assert (cable["length"], cable["properties"]["Size"], house.items[3].properties["Power"]) == (
        15,
        "6 sq.mm",
        "1000 W",
    )


def test_a_replaced_load_keeps_its_way_its_name_and_its_cable(house):
    house.after("rename the AC to Attic", "set its cable to 9 m", "replace the 1 ton AC with a 2 kW geyser")
    assert house.links[-1] == ("HTPN", "out1_Yellow Phase", "Geyser Point")
    assert house.items[3].properties == {"Power": "2 kW", "Label": "Attic"}
    assert [c["length"] for c in house.attached(house.items[3])] == [9]


def test_each_invalid_value_of_an_older_drawing_has_a_remedy(flat):
    old = flat.project
    [sheet] = old["sheets"]
    board, odd = sheet["items"][2], dict.fromkeys(("Type", "Curve", "Sensitivity", "Breaking Capacity"), "banana")
    board["incomer"] |= odd
    board["outgoing"][1] |= odd
    sheet["connectors"][2]["properties"] |= dict.fromkeys(("Type", "Conductor", "Size", "Conductor Size"), "banana")
    flat.load(old)
    remedies = flat.tool("validate_diagram")["remedies"]
    assert sum("banana" in finding for finding in remedies) == 12
    assert flat.after(*remedies.values()).tool("validate_diagram")["warnings"] == []
