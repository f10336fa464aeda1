"""The sld conversation: direct calls, a model's calls, undo, and the commands around them."""

import json
import re
from importlib.util import find_spec

import pytest

from support.drafting import AskDrafter, Desk, EditDrawing
from support.provider import MODEL, Provider, calls, says
from turnchart.engine import ServiceError, StoreError
from turnchart.engine.models import Gateway, Reply, ToolCall

DONE = Reply("Done.")


def calling(*calls):
    return Reply("", tuple(ToolCall(f"c{n}", name, args) for n, (name, args) in enumerate(calls)))


def add(name, **more):
    return "add_item_to_diagram", {"itemName": name, **more}


def link(source, out, target):
    ends = {"sourceItemId": source, "sourcePointKey": out, "targetItemId": target, "targetPointKey": "in"}
    return "connect_items", ends


def every_tool(desk):
    """A call to each tool, some of them bad. Each is made once the one before has run."""
    yield from (add("Source"), add("HTPN", properties={"Way": "6"}), add("Geyser Point", x=0, y=0), add("Teapot"))
    source, board, geyser = (item.id for item in desk.items)
    yield from (link(source, "out", board), link(board, "OUT1_red phase", geyser[:8]), link(board, "out9", geyser))
    yield "update_connector", {"connectorIndex": 1, "updates": {"length": 12, "materialType": "Wiring"}}
    yield "set_item_properties", {"itemId": geyser, "properties": {"Power": "9 kW"}}
    yield "update_item_fields", {"itemId": board, "incomer": {"Current Rating": "100 A"}}
    yield "move_items", {"moves": [{"itemId": source, "x": 5, "y": 6}]}
    yield "set_item_transform", {"itemId": geyser, "rotation": 90}
    yield "lock_item", {"itemId": source, "locked": True}
    yield "duplicate_item", {"itemId": geyser}
    yield "delete_item_from_diagram", {"itemId": desk.items[-1].id}
    yield "add_sheet", {}
    yield "rename_sheet", {"sheetId": desk.sheet["sheetId"], "name": "Roof"}
    yield "remove_sheet", {"sheetId": desk.sheet["sheetId"]}
    yield "set_active_sheet", {"sheetName": "Sheet 1"}
    operations = [add("SPN DB", alias="db"), link(board, "out2_Red Phase", "db"), ("list_sheets", {}), add("Teapot")]
    yield "apply_sld_operations", {"operations": [{"tool": tool, "args": args} for tool, args in operations]}
    yield "delete_connector", {"connectorIndex": 0}
    yield "get_item_property_options", {"itemName": "HTPN"}
    plain = "auto_layout_active_sheet validate_diagram get_diagram_state_json list_sheets list_available_items"
    yield from ((name, {}) for name in plain.split())


def model_tools():
    return Desk(DONE).after("build something").gateway.tools


def with_numbered_ids(value):
    ids = {}
    numbered = lambda found: str(ids.setdefault(found[1], len(ids)))  # noqa: E731
    return re.sub(r"\b([0-9a-f]{8})(?:-[0-9a-f-]{27})?\b", numbered, json.dumps(value))


def test_a_models_calls_and_a_uis_give_the_same_project_and_the_same_results():
    ui, model = Desk(), Desk(DONE)
    model.services[AskDrafter] = None
    by_ui, by_model, used = [], [], set()
    for (name, args), same in zip(every_tool(ui), every_tool(model), strict=True):
        by_ui.append(ui.tool(name, **args))
        model.say("carry on")
        model.resolve(calling(same))
        by_model += model.data("tool_result")
        model.resolve(DONE)
        used.add(name)
    assert used == {tool.name for tool in model_tools()}
    assert sum("error" in result for result in by_ui) == 3
    assert with_numbered_ids(by_ui) == with_numbered_ids(by_model)
    assert with_numbered_ids(ui.project) == with_numbered_ids(model.project)


def test_a_results_data_is_exactly_the_tools_and_its_text_reads_alone():
    desk = Desk()
    edit, edits = desk.services[EditDrawing], []
    desk.services[EditDrawing] = lambda effect, call: edits.append(edit(effect, call)) or edits[-1]
    for name, args in every_tool(desk):
        assert (desk.tool(name, **args),) == edits.pop().results
        [text] = [message.text for message in desk.last.messages if message.category == "tool_result"]
        assert re.match(r"[A-Z]", text), name
        assert not re.search(r"[{}]|tool\.", text), text


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("make_tea", {}),
        ("", {}),
        ("lock_item", {"locked": "perhaps"}),
        ("apply_sld_operations", {}),
        ("apply_sld_operations", {"operations": [{"tool": "apply_sld_operations"}]}),
    ],
)
def test_a_bad_direct_call_is_an_error_result(name, args):
    desk = Desk()
    error = desk.tool(name, **args)["error"]
    assert error in desk.last.text
    assert desk.last.path == ("running_tools", "ready")


def test_the_prompt_has_the_project_as_it_is_before_every_request():
    desk = Desk(calling(add("HTPN")), calling(add("Teapot"), add("Bulb")), DONE).after("build something")
    diagrams = [prompt.data["diagram"] for prompt in desk.gateway.prompts]
    assert [("HTPN" in each, "Bulb" in each) for each in diagrams] == [(False, False), (True, False), (True, True)]
    assert "Teapot" in desk.gateway.prompts[-1].rounds[-1].results[0]["error"]


@pytest.mark.skipif(find_spec("litellm") is None, reason="needs the llm extra")
def test_through_the_real_gateway_bad_json_and_unknown_tools_are_errors_and_the_loop_goes_on(monkeypatch):
    first = calls(("add_item_to_diagram", '{"itemName": '), ("make_tea", {}), add("Bulb"), ("lock_item", {}))
    with Provider(first, says("One bulb.")) as provider:
        provider.point(monkeypatch)
        desk = Desk(gateway=Gateway([MODEL])).after("light the porch")
    heard = [json.loads(message["content"]) for message in provider.requests[1].messages if message["role"] == "tool"]
    assert ["error" in result for result in heard] == [True, True, False, True]
    assert (desk.data("tool_result"), desk.names) == (heard, ["Bulb"])
    assert len(provider.requests[0].body["tools"]) == len(model_tools())
    assert "".join(desk.streamed) == desk.last.messages[-1].text == "One bulb."


def test_a_model_hears_what_was_said_before_and_not_after_starting_over():
    desk = Desk(Reply("Six ways?"), DONE).after("add a bulb", "enlarge things", "yes", "start over", "hello there")
    _, second, third = (prompt.data for prompt in desk.gateway.prompts)
    assert second["earlier"] == [{"user": "add a bulb"}, {"user": "enlarge things"}, {"assistant": "Six ways?"}]
    assert (second["request"], second["last_mentioned"]) == ("yes", (desk.items[0].id,))
    assert third["earlier"] == []


@pytest.mark.parametrize(("each", "requests", "items"), [(1, 24, 24), (7, 9, 60)])
def test_one_message_gets_24_rounds_and_60_calls(each, requests, items):
    desk = Desk(calling(*[add("Bulb")] * each))
    assert "limit" in desk.say("never stop").text
    assert (len(desk.gateway.prompts), len(desk.items), desk.state) == (requests, items, "ready")


def test_the_rules_go_first_and_what_they_cannot_do_goes_to_the_model_as_part_of_the_same_message():
    desk = Desk(calling(add("Source")), DONE).after("add an SPN DB")
    assert not desk.gateway.prompts
    desk.say("add a bulb, then delete whatever is spare, then validate")
    assert desk.gateway.prompts[0].data["request"] == "delete whatever is spare; validate"
    assert desk.names == ["SPN DB", "Bulb", "Source"]
    assert desk.after("undo").names == ["SPN DB"]
    assert desk.say("add lights and fans for a big flat").path[0] == "asking_model"


def test_undo_takes_back_whole_messages_and_passes_over_those_that_changed_nothing():
    desk = Desk(calling(add("HTPN")), calling(add("Bulb"), add("Bulb")), DONE)
    desk.after("add a source and a main switch", "build the rest", "validate", "go back")
    assert len(desk.items) == 5
    assert desk.after("take that back").names == ["Source", "Main Switch"]
    assert desk.after("Undo the last change, please").names == []
    assert "nothing to undo" in desk.do("undo").text


def test_a_failed_request_carries_on_where_it_stopped():
    desk = Desk(calling(add("Bulb")), ServiceError("overloaded", retryable=True), calling(add("HTPN")), DONE)
    desk.say("build something")
    assert desk.data("error")[0]["type"] == "overloaded"
    desk.tap("Try Again")
    assert (desk.names, desk.labels) == (["Bulb", "HTPN"], [])
    assert desk.after("undo").names == []


@pytest.mark.parametrize("action", ["cancel_request", "cancel", "start_over"])
def test_a_request_can_be_stopped_and_its_edits_undone(action):
    desk = Desk(DONE)
    desk.services[AskDrafter] = None
    desk.say("build something")
    desk.resolve(calling(add("Bulb")))
    assert desk.do("call_tool", tool="add_sheet").outcome == "rejected"
    desk.do(action)
    assert (desk.state, desk.pending, desk.labels, desk.names) == ("ready", None, [], ["Bulb"])
    assert desk.after("undo").names == []


@pytest.mark.parametrize(("command", "state"), [("lock the bulb", "ready"), ("delete the bulb", "clarification")])
def test_a_model_may_read_an_answer_but_never_pick_what_to_delete(command, state):
    desk = Desk(DONE, reading={"type": "choose", "numbers": [2]}).after("add 2 bulbs", command, "the newer of the pair")
    assert desk.state == state
    assert [item.locked for item in desk.items] == [False, state == "ready"]


def test_a_question_gives_way_to_a_new_request_a_direct_call_or_the_clock():
    desk = Desk().after("add 2 bulbs", "delete the bulb, then add a source", "add a geyser", "delete the bulb")
    desk.tool("add_item_to_diagram", itemName="HTPN")
    desk.after("delete the bulb", "undo", "delete the bulb").wait(120)
    assert desk.data("error")[0]["type"] == "expired"
    assert desk.after("1").names == ["Bulb", "Bulb", "Geyser Point", "HTPN"]


@pytest.mark.parametrize(("method", "text"), [("read", "validate"), ("read", "add a bulb"), ("write", "undo")])
def test_a_store_that_fails_is_reported_and_the_conversation_goes_on(monkeypatch, method, text):
    def fail(*args):
        raise StoreError("The disk is full.")

    desk = Desk(raises=False)
    with monkeypatch.context() as patch:
        patch.setattr(desk.assistant.database, method, fail)
        assert desk.say(text).state == "ready"
    assert len(desk.data("error")) == 1


def test_a_portal_on_a_named_sheet_mirrors_its_partner_through_direct_calls():
    desk = Desk()

    def call(tool, args):
        return desk.tool(tool, **args)

    def portal(direction):
        return call(*add("Portal", properties={"NetId": "n1", "Direction": direction}))["itemId"]

    tool, ends = link(call(*add("HTPN"))["itemId"], "out1_Red Phase", portal("out"))
    call(tool, {**ends, "materialType": "Wiring"})
    call("add_sheet", {"name": "First floor"})
    call(*link(portal("in"), "out", call(*add("SPN DB"))["itemId"]))
    ground, first = call("get_diagram_state_json", {"scope": "all"})["sheets"]
    [real], [virtual] = ground["connectors"], first["connectors"]
    assert (first["name"], real["isVirtual"], virtual["isVirtual"]) == ("First floor", False, True)
    assert (virtual["materialType"], virtual["properties"]) == ("Wiring", real["properties"])
    assert real["properties"]["Conductor Size"] == "2 x 1.5 + 1 x 1.5 sq.mm"
