import pytest

from support.desk import Desk, ends, operation


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def pair(desk):
    """An HTPN feeds an SPN DB on a second sheet, which is active."""
    out = desk.feed(desk.feed(desk.add("Source"), "out", "HTPN"), "out1_Red Phase", "Portal", NetId="n")
    desk.call("add_sheet")
    into = desk.add("Portal", NetId="n", Direction="in")
    return out, into, desk.feed(into, "out", "SPN DB")


def upstream(desk):
    desk.call("set_active_sheet", sheetName="Sheet 1")


def test_the_virtual_connector_follows_every_change_to_the_real_one(desk, pair):
    assert desk.warnings == ""
    assert "virtual" in desk.refusal("update_connector", connectorIndex=0, updates={"length": 3})
    upstream(desk)
    updates = {"materialType": "Wiring", "properties": {"Size": "6 sq.mm"}, "length": 9, "laying": {"In": "conduit"}}
    real = desk.call("update_connector", connectorIndex=1, updates=updates)
    [virtual] = desk.connectors(1)
    assert (virtual["isVirtual"], virtual["length"], real["isVirtual"], real["length"]) == (True, 0, False, 9)
    assert all(virtual[key] == real[key] for key in ("materialType", "properties", "laying"))
    desk.call("delete_connector", connectorIndex=1)
    assert desk.connectors(1)[0]["properties"] == {}
    assert "mirror" in desk.warnings


def test_a_look_in_the_middle_of_a_batch_is_already_mirrored(desk, pair):
    upstream(desk)
    rewiring = operation("update_connector", connectorIndex=1, updates={"materialType": "Wiring"})
    batch = desk.call("apply_sld_operations", operations=[rewiring, operation("get_diagram_state_json", scope="all")])
    assert batch["results"][1]["sheets"][1]["connectors"][0]["materialType"] == "Wiring"


def test_the_in_side_may_be_wired_first(desk):
    made = desk.connect(desk.add("Portal", NetId="n", Direction="in"), "out", desk.add("HTPN"))
    assert (made["isVirtual"], made["properties"], len(made["warnings"])) == (True, {}, 1)
    desk.call("add_sheet")
    desk.feed(desk.add("Source"), "out", "Portal", NetId="n")
    assert desk.connectors(0)[0]["properties"]["Core"] == desk.connectors(1)[0]["properties"]["Core"] == "4 Core"


def test_a_feed_gets_its_cores_once_its_far_end_is_known(desk):
    desk.feed(desk.add("Source"), "out", "Portal", NetId="n")
    desk.call("update_connector", connectorIndex=0, updates={"properties": {"Size": "25 sq.mm"}})
    desk.feed(desk.add("Portal", NetId="n", Direction="in"), "out", "HTPN")
    assert [(c["properties"]["Core"], c["properties"]["Size"]) for c in desk.connectors()] == [
        ("4 Core", "25 sq.mm")
    ] * 2
    desk.call("update_connector", connectorIndex=0, updates={"properties": {"Core": 2}})
    assert "only 2 cores" in desk.warnings


def test_load_passes_through_a_pair(desk, pair):
    desk.feed(pair[2], "out1", "Avg. 5A Switch Board", Power="460 W")
    assert desk.connectors(0)[0]["load"] == {"watts": 460, "amperes": 2}


def test_deleting_the_out_portal_deletes_its_partner_unless_that_is_locked(desk, pair):
    out, into, _ = pair
    desk.call("lock_item", itemId=into, locked=True)
    upstream(desk)
    assert "locked" in desk.refusal("delete_item_from_diagram", itemId=out)
    desk.undo()
    desk.undo()
    upstream(desk)
    assert desk.call("delete_item_from_diagram", itemId=out)["deletedItemIds"] == [out, into]
    assert desk.connectors(1) == []


def test_removing_the_upstream_sheet_deletes_the_partner_too(desk, pair):
    desk.call("remove_sheet", sheetId=desk.export["sheets"][0]["sheetId"])
    assert [item["name"] for sheet in desk.export["sheets"] for item in sheet["items"]] == ["SPN DB"]


def test_deleting_the_in_portal_leaves_its_partner_with_a_warning(desk, pair):
    desk.call("delete_item_from_diagram", itemId=pair[1])
    assert "1 out and 0 in" in desk.warnings


def test_a_third_portal_warns_and_can_be_deleted_alone(desk, pair):
    extra = desk.add("Portal", NetId="n")
    assert "2 out and 1 in" in desk.warnings
    desk.call("delete_item_from_diagram", itemId=extra)
    assert desk.warnings == ""


def test_a_portal_takes_one_connector_and_never_a_portal(desk, pair):
    _, into, _ = pair
    assert "already" in desk.refusal("connect_items", **ends(into, "out", desk.add("SPN DB")))
    assert "portal" in desk.refusal(
        "connect_items", **ends(desk.add("Portal", Direction="in"), "out", desk.add("Portal"))
    )
    assert "wired" in desk.refusal("set_item_properties", itemId=into, properties={"Direction": "out"})


def test_phases_and_loops_are_followed_through_portals(desk):
    switch = desk.add("Main Switch")
    desk.feed(switch, "out", "Portal", NetId="n")
    into = desk.add("Portal", NetId="n", Direction="in")
    assert "mismatch" in desk.refusal("connect_items", **ends(into, "out", desk.add("SPN DB")))
    assert "cycle" in desk.refusal("connect_items", **ends(into, "out", switch))
    for target, cause in ((desk.add("SPN DB"), "mismatch"), (switch, "cycle")):
        other = desk.add("Portal", NetId="other", Direction="in")
        desk.connect(other, "out", target)
        assert cause in desk.refusal("set_item_properties", itemId=other, properties={"NetId": "n"})
