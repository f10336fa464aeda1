import pytest

from support.desk import Desk


@pytest.fixture
def desk():
    return Desk()


def outs(count):
    return [f"out{n}" for n in range(1, count + 1)]


@pytest.mark.parametrize(
    ("name", "properties", "points", "size"),
    [
        ("Source", {"Type": "3-phase", "Voltage": "415 V", "Frequency": "50 Hz"}, ["out"], (60, 60)),
        ("Main Switch", {"Current Rating": "63 A", "Voltage": "415V TPN"}, ["in", "out"], (100, 100)),
        ("Change Over Switch", {"Current Rating": "63 A", "Voltage": "415V TPN"}, ["in1", "in2", "out"], (100, 100)),
        ("VTPN", {"Way": "4"}, ["in", *outs(4)], (280, 170)),
        ("SPN DB", {"Way": "2+4"}, ["in", *outs(4)], (240, 170)),
        ("Point Switch Board", {"Avg. Run": "10 M", "Type": "Lighting"}, ["in", *outs(9)], (200, 120)),
        ("Avg. 5A Switch Board", {"Avg. Run": "10 M", "Type": "Power"}, ["in"], (60, 60)),
        ("Bulb", {"Power": "12 W"}, ["in"], (60, 60)),
        ("AC Point", {"Power": "2200 W"}, ["in"], (60, 60)),
        ("Portal", {"NetId": "", "Label": "", "Direction": "out"}, ["in"], (60, 40)),
        ("Text", {"Text": "Text", "FontSize": "16"}, [], (200, 40)),
        ("Busbar Chamber", {"Length": "1", "Bars": "4"}, ["in", *outs(6)], (360, 170)),
        ("LT Cubical Panel", {"Incomer Count": "1", "Outgoing Count": "4"}, ["in1", *outs(4)], (320, 170)),
    ],
)
def test_a_new_item_has_its_defaults_points_and_size(desk, name, properties, points, size):
    item = desk.item(desk.add(name.lower()))
    assert (item["name"], item["properties"], item["connectionPointKeys"]) == (name, properties, points)
    assert (tuple(item["size"].values()), item["position"]) == (size, {"x": 300, "y": 300})


@pytest.mark.parametrize(
    ("name", "way", "incomer", "count", "pole", "rating", "width"),
    [
        ("VTPN", 12.0, "FP", 12, "TP", "25 A", 840),
        ("HTPN", "6 way", "FP", 18, "SP", "10 A", 1008),
        ("SPN DB", "2 + 18 Way", "DP", 18, "SP", "6 A", 1080),
    ],
)
def test_a_board_is_initialised_from_its_ways(desk, name, way, incomer, count, pole, rating, width):
    board = desk.item(desk.add(name, Way=way))
    assert (board["incomer"]["Pole"], board["size"]["width"]) == (incomer, width)
    assert [(each["Pole"], each["Current Rating"]) for each in board["outgoing"]] == [(pole, rating)] * count


def test_an_htpn_has_its_phases_in_its_keys_and_outgoings(desk):
    board = desk.item(desk.add("HTPN"))
    assert board["connectionPointKeys"][1:5] == [
        "out1_Red Phase",
        "out1_Yellow Phase",
        "out1_Blue Phase",
        "out2_Red Phase",
    ]
    assert [each["Phase"] for each in board["outgoing"]] == ["Red"] * 4 + ["Yellow"] * 4 + ["Blue"] * 4


@pytest.mark.parametrize(
    ("name", "properties", "advice"),
    [
        ("Flux Capacitor", {}, "SPN DB"),
        ("HTPN", {"Way": "5"}, "4, 6, 8"),
        ("SPN DB", {"Way": "2+5"}, "2+18"),
        ("Bulb", {"Power": "-3 W"}, "W or kW"),
        ("Bulb", {"Wattage": "3"}, "Power"),
        ("Portal", {"Direction": "up"}, "out, in"),
        ("Source", {"Type": "1-phase", "Voltage": "415 V"}, "230 V"),
    ],
)
def test_an_invalid_value_is_refused_with_the_options(desk, name, properties, advice):
    assert advice in desk.refusal("add_item_to_diagram", itemName=name, properties=properties)


def test_every_listed_option_is_accepted(desk):
    for entry in desk.call("list_available_items")["items"]:
        options = desk.call("get_item_property_options", itemName=entry["name"])["options"]
        for name, values in options.items():
            if isinstance(values, list):
                added = desk.call("add_item_to_diagram", itemName=entry["name"], properties={name: values[-1]})
                assert added["properties"][name] == values[-1]
    assert "4 Core" in desk.call("get_item_property_options", itemName="cable")["options"]["Core"]


def test_a_single_phase_source_is_230_volts(desk):
    assert desk.item(desk.add("Source", Type="1-phase"))["properties"]["Voltage"] == "230 V"


def test_zero_is_a_coordinate(desk):
    bulb = desk.call("add_item_to_diagram", itemName="Bulb", x=0, y=5)["itemId"]
    desk.call("set_item_transform", itemId=bulb, y=0, width=80, rotation=90)
    item = desk.item(bulb)
    assert (item["position"], item["size"], item["rotation"]) == ({"x": 0, "y": 0}, {"width": 80, "height": 60}, 90)


@pytest.mark.parametrize("args", [{"x": True}, {"x": "left"}, {"width": 0}, {"colour": "red"}])
def test_a_bad_argument_is_an_error_that_lists_the_arguments(desk, args):
    assert "takes itemId, x, y" in desk.refusal("set_item_transform", itemId=desk.add("Bulb"), **args)


def test_so_is_a_models_nan_which_no_action_can_carry(desk):
    args, before = {"itemId": desk.add("Bulb"), "x": float("nan")}, desk.export
    [result] = desk.chat.run("key", "group", ("set_item_transform", args))
    assert ("takes itemId, x, y" in result["error"], desk.export) == (True, before)


def test_a_board_keeps_its_breakers_when_it_grows(desk):
    board = desk.add("HTPN")
    outgoing = [{"Current Rating": 20}, {"Point": "OUT2_blue phase", "Current Rating": "32A", "Curve": "C"}]
    desk.call("update_item_fields", itemId=board, outgoing=outgoing, incomer={"Current Rating": "100 A"})
    desk.call("set_item_properties", itemId=board, properties={"Way": "8"})
    grown = desk.item(board)
    changed = {each["Point"]: each["Current Rating"] for each in grown["outgoing"] if each["Current Rating"] != "10 A"}
    assert changed == {"out1_Red Phase": "20 A", "out2_Blue Phase": "32 A"}
    assert (len(grown["outgoing"]), grown["size"]["width"], grown["incomer"]["Current Rating"]) == (24, 1344, "100 A")


def test_a_board_does_not_shrink_past_a_wired_point(desk):
    board = desk.add("SPN DB", Way="2+6")
    desk.feed(board, "out4", "Point Switch Board")
    assert "connector 0 on out4" in desk.refusal("set_item_properties", itemId=board, properties={"Way": "2+2"})
    assert (
        desk.call("set_item_properties", itemId=board, properties={"Way": "2+4"})["connectionPointKeys"][-1] == "out4"
    )


def test_only_a_board_has_breakers_and_only_as_many_as_its_ways(desk):
    assert "no incomer" in desk.refusal("update_item_fields", itemId=desk.add("Bulb"), incomer={"Type": "MCB"})
    assert "4 outgoings" in desk.refusal("update_item_fields", itemId=desk.add("VTPN"), outgoing=[{}] * 5)


def test_a_lock_stops_moving_and_deleting_but_not_connecting(desk):
    board, bulb = desk.add("Point Switch Board"), desk.add("Bulb")
    desk.call("lock_item", itemId=bulb, locked=True)
    assert "locked" in desk.refusal("move_items", moves=[{"itemId": id, "x": 1, "y": 2} for id in (board, bulb)])
    assert "locked" in desk.refusal("set_item_transform", itemId=bulb, rotation=90)
    assert "locked" in desk.refusal("delete_item_from_diagram", itemId=bulb)
    desk.connect(board, "out1", bulb)
    desk.call("lock_item", itemId=bulb, locked=False)
    assert desk.call("delete_item_from_diagram", itemName="bulb")["deletedConnectors"] == 1


def test_a_copy_is_offset_and_unwired_and_never_a_portal(desk):
    bulb = desk.feed(desk.add("Point Switch Board"), "out1", "Bulb", Power="9 W")
    copy = desk.item(desk.call("duplicate_item", itemId=bulb)["itemId"])
    assert (copy["position"], copy["properties"], len(desk.connectors())) == ({"x": 320, "y": 320}, {"Power": "9 W"}, 1)
    assert "portal" in desk.refusal("duplicate_item", itemId=desk.add("Portal"))


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Rating", "Current Rating"),
        ("current", "Current Rating"),
        ("Curent Rating", "Current Rating"),
        ("Poles", "Pole"),
    ],
)
def test_a_misnamed_setting_is_refused_and_a_makers_detail_is_kept(desk, name, meant):
    board = desk.add("SPN DB")
    assert f"Did you mean {meant}?" in desk.refusal("update_item_fields", itemId=board, incomer={name: "16 A"})
    desk.call("update_item_fields", itemId=board, incomer={"Voltage Rating": "240 V", "Make": "Acme"})
