import pytest

from support.desk import Desk, ends


@pytest.fixture
def desk():
    return Desk()


@pytest.mark.parametrize(
    ("source", "point", "target", "asked", "material", "sizing"),
    [
        ("Source", "out", "HTPN", None, "Cable", {"Core": "4 Core"}),
        ("Source", "out", "HTPN", "wiring", "Wiring", {"Conductor Size": "3 x 1.5 + 2 x 1.5 sq.mm"}),
        ("Source", "out", "Portal", None, "Cable", {"Core": "2 Core"}),
        ("HTPN", "OUT1_RED PHASE", "SPN DB", None, "Cable", {"Core": "2 Core"}),
        ("SPN DB", "Out1", "Point Switch Board", None, "Cable", {"Core": "2 Core"}),
        ("SPN DB", "out1", "Point Switch Board", "Wiring", "Wiring", {"Conductor Size": "2 x 1.5 sq.mm"}),
        ("SPN DB", "out1", "Avg. 5A Switch Board", "Wiring", "Wiring", {"Conductor Size": "2 x 1.5 sq.mm"}),
        ("Point Switch Board", "out9", "Bulb", None, "Wiring", {"Conductor Size": "2 x 1.5 + 1 x 1.5 sq.mm"}),
    ],
)
def test_defaults_follow_the_downstream_item(desk, source, point, target, asked, material, sizing):
    made = desk.connect(desk.add(source), point, desk.add(target), materialType=asked)
    rest = {
        "Cable": {"Type": "Armoured", "Conductor": "Aluminium", "Size": "4 sq.mm"},
        "Wiring": {"Type": "FR", "Conductor": "Copper", "Size": "1.5 sq.mm"},
    }
    assert (made["materialType"], made["properties"]) == (material, rest[material] | sizing)


def test_a_reversed_pair_is_swapped(desk):
    board, bulb = desk.add("Point Switch Board"), desk.add("Bulb")
    made = desk.connect(bulb, "IN", board, "out2")
    assert (made["sourceItemId"], made["sourcePointKey"], made["materialType"]) == (board, "out2", "Wiring")


def test_what_cannot_be_wired_is_refused(desk):
    first, spare = desk.add("Main Switch"), desk.add("Main Switch")
    second = desk.feed(first, "out", "Main Switch")
    for pair, cause in [
        ((first, "in", spare, "in"), "direction"),
        ((second, "out", spare, "out"), "direction"),
        ((spare, "out", spare, "in"), "itself"),
        ((second, "out", first, "in"), "cycle"),
        ((first, "out", spare, "in"), "already"),
        ((spare, "out", second, "in"), "already"),
        ((spare, "out7", first, "in"), "in, out"),
        ((spare, "out", desk.add("Bulb"), "in"), "Phase mismatch"),
        ((spare, "out", desk.add("Text"), "in"), "no points"),
    ]:
        assert cause in desk.refusal("connect_items", **ends(*pair))


def test_an_edit_cannot_make_a_phase_mismatch(desk):
    source = desk.add("Source")
    switch = desk.feed(source, "out", "Main Switch")
    assert "mismatch" in desk.refusal("set_item_properties", itemId=switch, properties={"Voltage": "230V DP"})
    assert "mismatch" in desk.refusal("set_item_properties", itemId=source, properties={"Type": "1-phase"})
    chamber = desk.feed(switch, "out", "Busbar Chamber")
    desk.call("update_item_fields", itemId=chamber, outgoing=[{"Pole": "SP"}])
    desk.feed(chamber, "out1", "SPN DB")
    assert "mismatch" in desk.refusal("update_item_fields", itemId=chamber, outgoing=[{"Pole": "TP"}])


def test_only_the_safe_fields_of_a_connector_change(desk):
    desk.feed(desk.add("Source"), "out", "HTPN")
    for updates in ({"isVirtual": True}, {"length": 1, "targetItemId": "x"}, {"length": -1}, {"materialType": "Rope"}):
        desk.refusal("update_connector", connectorIndex=0, updates=updates)
    for index in (-1, 1):
        assert "no connector" in desk.refusal("delete_connector", connectorIndex=index)
    updates = {"properties": {"size": "16 sq.mm", "Drum": "7"}, "length": 12.5, "laying": "In conduit"}
    changed = desk.call("update_connector", connectorIndex=0, updates=updates)
    assert changed["properties"].items() >= {"Size": "16 sq.mm", "Core": "4 Core"}.items()
    changed = desk.call("update_connector", connectorIndex=0, updates={"materialType": "Wiring"})
    assert (changed["length"], changed["laying"], changed["properties"]["Drum"]) == (12.5, "In conduit", "7")
    assert (changed["properties"]["Conductor Size"][:3], "Core" in changed["properties"]) == ("3 x", False)


def test_a_broken_feed_order_and_a_missing_supply_only_warn(desk):
    board = desk.feed(desk.add("Source", Type="1-phase"), "out", "SPN DB")
    assert desk.warnings == ""
    desk.feed(board, "out1", "Bulb")
    desk.add("Call Bell")
    result = desk.call("validate_diagram")
    assert (result["isValid"], result["errors"]) == (True, [])
    order, supply = result["warnings"]
    assert ("feeds Bulb" in order, "Call Bell" in supply and "no path" in supply) == (True, True)


def test_loads_add_up_by_phase_and_an_overload_warns_after_the_edit(desk):
    source = desk.add("Source")
    board = desk.feed(source, "out", "HTPN")
    desk.feed(board, "out1_Red Phase", "Geyser Point")
    desk.feed(board, "out2_Red Phase", "Geyser Point", Power="1.1 kW")
    cooler = desk.feed(board, "out1_Blue Phase", "AC Point")
    assert desk.item(source)["load"] == desk.connectors()[0]["load"] == {"watts": 4500, "amperes": 10}
    assert desk.warnings == ""
    [warning] = desk.call("set_item_properties", itemId=cooler, properties={"Power": 4600})["warnings"]
    assert all(part in warning for part in ("out1_Blue Phase", "20.00 A", "10 A"))
    desk.call("update_item_fields", itemId=board, outgoing=[{"Point": "out1_Blue Phase", "Current Rating": "20 A"}])
    assert desk.warnings == ""
    desk.call("update_item_fields", itemId=board, incomer={"Current Rating": "16 A"})
    assert "incomer" in desk.warnings


def test_two_routes_to_a_change_over_do_not_double_the_load(desk):
    board, switch = desk.add("SPN DB"), desk.add("Change Over Switch", Voltage="230V DP")
    desk.connect(board, "out1", switch, "in1")
    desk.connect(board, "out2", switch, "in2")
    desk.feed(switch, "out", "Bulb")
    assert desk.item(board)["load"]["watts"] == 12
