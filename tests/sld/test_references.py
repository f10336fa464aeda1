import json

import pytest

from support.desk import Desk, ends


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def twins(desk, tmp_path):
    items = [{"id": id, "name": "Point Switch Board"} for id in ("ab", "ab-one", "ab-two", "zed")]
    sheets = [{"sheetId": "s-1", "name": "One", "items": items}, {"sheetId": "s-2", "name": "Two"}]
    sheets[1]["items"] = [{"id": "zebra", "name": "Bulb"}]
    (tmp_path / "twins.json").write_text(json.dumps({"sheets": sheets}))
    desk.data.load(desk.owner, tmp_path / "twins.json")
    return desk


@pytest.mark.parametrize(("reference", "id"), [("ab", "ab"), ("ab-o", "ab-one"), ("AB-T", "ab-two"), ("ze", "zed")])
def test_an_exact_id_or_a_prefix_of_one_item_on_the_active_sheet_resolves(twins, reference, id):
    assert twins.call("lock_item", itemId=reference, locked=True)["itemId"] == id


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("delete_item_from_diagram", {"itemId": "ab-"}),
        ("delete_item_from_diagram", {"itemName": "Point Switch Board"}),
        ("move_items", {"moves": [{"itemId": "ab-", "x": 0, "y": 0}]}),
        ("set_item_transform", {"itemId": "ab-", "x": 0}),
        ("lock_item", {"itemId": "ab-", "locked": True}),
        ("duplicate_item", {"itemId": "ab-"}),
        ("set_item_properties", {"itemId": "ab-", "properties": {}}),
        ("update_item_fields", {"itemId": "ab-"}),
        ("connect_items", ends("ab-", "out1", "zed")),
        ("connect_items", ends("zed", "out1", "ab-")),
    ],
)
def test_every_tool_lists_the_candidates_of_an_ambiguous_reference(twins, tool, args):
    error = twins.refusal(tool, **args)
    assert all(word in error for word in ("ambiguous", "ab-one", "ab-two"))


def test_a_missing_item_is_told_from_one_on_another_sheet(twins):
    assert "not found" in twins.refusal("duplicate_item", itemId="q")
    assert '"Two"' in twins.refusal("duplicate_item", itemId="zeb")
    assert "itemId" in twins.refusal("duplicate_item", itemId=" ")


def test_sheets_are_found_by_prefix_or_name(twins):
    assert "ambiguous" in twins.refusal("set_active_sheet", sheetId="s-")
    assert "One" in twins.refusal("remove_sheet", sheetId="nine")
    assert twins.call("set_active_sheet", sheetName="two")["activeSheetId"] == "s-2"


def test_a_new_sheet_is_active_and_removing_it_activates_the_first(desk):
    first = desk.call("list_sheets")["activeSheetId"]
    assert "last" in desk.refusal("remove_sheet", sheetId=first)
    second, third = desk.call("add_sheet"), desk.call("add_sheet")
    assert (second["name"], third["name"], third["activeSheetId"]) == ("Sheet 2", "Sheet 3", third["sheetId"])
    desk.call("rename_sheet", sheetId=second["sheetId"][:8], name="Roof")
    assert desk.call("remove_sheet", sheetId=third["sheetId"])["activeSheetId"] == first
    assert [sheet["name"] for sheet in desk.call("list_sheets")["sheets"]] == ["Sheet 1", "Roof"]
