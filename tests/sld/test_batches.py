import pytest

from support.desk import Desk, ends, operation


@pytest.fixture
def desk():
    return Desk()


def adding(*names):
    return [operation("add_item_to_diagram", itemName=name) for name in names]


@pytest.mark.parametrize(("options", "kept"), [({}, 1), ({"stopOnError": True}, 1), ({"stopOnError": False}, 2)])
def test_a_batch_keeps_what_worked_and_reports_failure_at_the_top(desk, options, kept):
    result = desk.attempt("apply_sld_operations", operations=adding("Bulb", "Flux Capacitor", "Bulb"), **options)
    assert "Flux Capacitor" in result["error"]
    assert (result["applied"], len(result["results"]), desk.item_count) == (kept, kept + 1, kept)


def test_a_failed_operation_leaves_no_part_of_itself(desk):
    bulb = desk.add("Bulb")
    moves = [{"itemId": id, "x": 1, "y": 1} for id in (bulb, "nothing")]
    desk.attempt("apply_sld_operations", operations=[*adding("Bulb"), operation("move_items", moves=moves)])
    assert [item.x for item in desk.chat.items] == [300, 300]


def test_operations_may_be_flat_and_name_what_they_add(desk):
    operations = [
        {"tool": "add_item_to_diagram", "itemName": "Source", "alias": "mains"},
        {**operation("add_item_to_diagram", itemName="HTPN"), "alias": "board"},
        {"tool": "connect_items", **ends("mains", "out", "$board")},
    ]
    source, board, connector = desk.call("apply_sld_operations", operations=operations)["results"]
    assert (connector["sourceItemId"], connector["targetItemId"]) == (source["itemId"], board["itemId"])
    assert "not found" in desk.refusal("duplicate_item", itemId="mains")
    assert "taken" in desk.attempt("apply_sld_operations", operations=operations[:1] * 2)["error"]


def test_indices_mean_what_they_did_when_the_batch_began(desk):
    board = desk.add("Point Switch Board")
    first, *_ = (desk.feed(board, f"out{n}", "Bulb") for n in range(1, 5))
    operations = [
        operation("delete_item_from_diagram", itemId=first),
        operation("delete_connector", connectorIndex=1),
        operation("update_connector", connectorIndex=3, updates={"length": 7}),
        operation("delete_connector", connectorIndex=1),
    ]
    assert desk.attempt("apply_sld_operations", operations=operations)["applied"] == 3
    assert [(c["index"], c["sourcePointKey"], c["length"]) for c in desk.connectors()] == [
        (0, "out3", 0),
        (1, "out4", 7),
    ]


def test_batches_do_not_nest(desk):
    inner = operation("apply_sld_operations", operations=adding("Bulb"))
    assert "nested" in desk.attempt("apply_sld_operations", operations=[inner])["error"]
    assert desk.item_count == 0


def test_a_batch_past_its_limits_is_refused_whole(desk):
    assert "5000" in desk.refusal("apply_sld_operations", operations=adding("Bulb") * 5001)
    assert "20" in desk.refusal("apply_sld_operations", operations=[operation("get_diagram_state_json")] * 21)


@pytest.mark.parametrize("malformed", ["add a bulb", None, {"args": {}}, {"tool": "add_sheet", "args": "Roof"}])
@pytest.mark.parametrize(("stops", "kept"), [(True, 1), (False, 2)])
def test_a_malformed_operation_fails_in_its_turn(desk, malformed, stops, kept):
    operations = [*adding("Bulb"), malformed, *adding("Bulb")]
    result = desk.attempt("apply_sld_operations", operations=operations, stopOnError=stops)
    assert result["error"].startswith("Operation 1 ")
    assert desk.item_count == kept
