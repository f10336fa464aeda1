"""Claude's thinking in a tool loop. The server refuses a block that is missing or changed, or follows any change."""

import json
from contextlib import closing
from itertools import pairwise

import pytest
from attrs import evolve
from pydantic import BaseModel

from support.command import installed_charts
from support.vendors import Move, anthropic
from turnchart.engine import Call, Chart, Engine, ServiceError, State, Transition, from_json, to_json
from turnchart.engine.models import Completion, Prompt, Round, Tool, ToolCall
from turnchart.engine.stores import open_store
from turnchart.engine.testing import Driver
from turnchart.machines.tool_loop import AskModel, RunTools, ToolLoop, tool_loop

CLAUDE = "anthropic/claude-opus-5-5"
PROMPT = Prompt("Fill the shelf.")


class Jars(BaseModel):
    count: int


TOOLS = [Tool("add", "Add jars.", Jars)]
ADD = Move("Adding.", [("add", {"count": "2"}), ("add", {"count": "many"})], thinking=50)


@pytest.fixture
def provider(vendors):
    return vendors


@pytest.fixture
def gateway(make_gateway):
    return make_gateway(CLAUDE)


def chart(**settings):
    loop = ToolLoop(**settings)
    states, rows = tool_loop(loop, "deciding", "doing", then="idle")
    begin = Transition("submit_text", "idle", "act", before=lambda turn: loop.begin(turn, turn.event.text))
    resume = Transition("retry", "idle", "act", loop.can_resume)
    return Chart("shelf", ["idle", State("act", children=states, transitions=rows)], [begin, resume])


def services(gateway, shelf, label=""):
    def ask(effect, call):
        data = {"request": effect.request, "jars": len(shelf)}
        return gateway.reply(evolve(PROMPT, data=data, rounds=effect.rounds), call, tools=TOOLS)

    def run(effect, call):
        shelf.extend(effect.calls)
        return [{"shelf": "top", "label": label, "at": len(shelf)} for _ in effect.calls]

    return {AskModel: ask, RunTools: run}


def only_appended(requests):
    return all(later.messages[: len(one.messages)] == one.messages for one, later in pairwise(requests))


def test_each_message_goes_back_whole_and_changed_data_is_appended(provider, gateway):
    provider.script(ADD, ADD, Move("Full."))
    assert Driver(chart(), services(gateway, [])).say("fill it").text.endswith("Full.")
    assert (provider.refused, len(provider.requests), only_appended(provider.requests)) == ([], 3, True)
    *_, said, results = provider.requests[-1].messages
    kinds = ["thinking", "redacted_thinking", "thinking", "text", "tool_use", "tool_use"]
    assert [block["type"] for block in said["content"]] == kinds
    assert [block["input"] for block in said["content"][-2:]] == [{"count": "2"}, {"count": "many"}]
    assert json.loads(results["content"][-1]["text"]) == {"jars": 2}


def test_another_process_carries_on_from_the_store(provider, make_gateway, store_location):
    provider.script(ADD, ADD, anthropic.fails(529, "overloaded_error", "Overloaded"))
    shelf = []
    with Engine(chart(), services(make_gateway(CLAUDE), shelf), store=store_location) as engine:
        engine.send("c", "fill it")
    provider.script(ADD, Move("Full."))
    with Engine(chart(), services(make_gateway(CLAUDE), shelf), store=store_location) as engine:
        assert engine.send("c", {"type": "retry"}).text.endswith("Full.")
    assert (provider.refused, len(shelf), only_appended(provider.requests)) == ([], 3, True)


def test_a_request_that_was_under_way_at_a_crash_is_sent_whole(provider, gateway, tmp_path):
    provider.script(ADD, Move("Full."))
    working = services(gateway, [])
    with closing(open_store(tmp_path / "store.db")) as store:
        chat = Driver(chart(), {**working, AskModel: None}, store=store)
        chat.say("fill it")
        chat.resolve(working[AskModel](chat.pending, Call("key")))
    with closing(open_store(tmp_path / "store.db")) as store:
        chat = Driver(chart(), {**working, AskModel: None}, store=store)
        assert working[AskModel](chat.pending, Call("key")).text == "Full."
    assert (provider.refused, only_appended(provider.requests)) == ([], True)


@pytest.mark.slow
def test_the_drafter_is_told_of_its_changing_diagram_by_appending(provider):
    bulb = Move(calls=[("add_item_to_diagram", {"itemName": "Bulb"})], thinking=50)
    provider.script(bulb, bulb, Move("Lit."))
    chat = Driver(installed_charts()["sld"], models=[CLAUDE])
    assert chat.say("the porch is rather gloomy of an evening").text.endswith("Lit.")
    assert (provider.refused, only_appended(provider.requests[-3:])) == ([], True)
    assert provider.requests[-1].messages[-1]["content"][-1]["text"].count("Bulb") >= 2


def test_once_old_rounds_are_shortened_they_are_sent_as_data(provider, gateway):
    provider.script(*[ADD] * 5, Move("Full."))
    chat = Driver(chart(room=4000), services(gateway, [], label="x" * 900))
    assert chat.say("fill it").text.endswith("Full.")
    assert provider.refused == []
    (opening,) = provider.requests[-1].messages
    earlier = json.loads(opening["content"][0]["text"])["your_calls_so_far"]
    assert [round["calls"][0]["result"].get("at") for round in earlier] == [None, None, 3, 4, 5]
    assert max(len(json.dumps(step.snapshot.notes)) for step in chat.steps) < 8000


STORED_BY_1_0 = {
    "reply": {
        "text": "",
        "calls": [{"id": "toolu_1", "name": "add", "arguments": {"count": 2}, "error": None}],
        "sources": [],
        "truncated": False,
    },
    "results": [{"at": 1}],
}


def test_a_round_stored_without_its_thinking_loads_unchanged_and_the_loop_goes_on(provider, gateway, call):
    rounds = (from_json(STORED_BY_1_0, Round),)
    assert to_json(rounds[0]) == STORED_BY_1_0
    provider.script(ADD, Move("Full."))
    rounds += (Round(gateway.reply(evolve(PROMPT, rounds=rounds), call, tools=TOOLS), ({}, {})),)
    assert gateway.reply(evolve(PROMPT, rounds=rounds), call, tools=TOOLS).text == "Full."
    assert (provider.refused, only_appended(provider.requests)) == ([], True)
    assert "toolu_1_0" in str(provider.requests[1].messages[1])


@pytest.mark.parametrize("change", ["instructions", "tools", "model", "calls"])
def test_thinking_is_not_sent_after_what_it_was_signed_with_has_changed(provider, make_gateway, call, change):
    provider.script(ADD, Move("Full."))
    gateway = make_gateway(CLAUDE, "anthropic/claude-sonnet-5-5")
    first = gateway.reply(PROMPT, call, tools=TOOLS)
    first = evolve(first, calls=first.calls[:1]) if change == "calls" else first
    prompt = Prompt(
        "Empty it." if change == "instructions" else PROMPT.instructions,
        rounds=(Round(first, ({},) * len(first.calls)),),
        tier=2 if change == "model" else 1,
    )
    tools = [*TOOLS, Tool("take", "Take jars.", Jars)] if change == "tools" else TOOLS
    assert (gateway.reply(prompt, call, tools=tools).text, provider.refused) == ("Full.", [])


def test_thinking_that_is_refused_all_the_same_is_left_out_once(provider, gateway, call):
    provider.script(ADD, anthropic.fails(400, "invalid_request_error", "Invalid `signature` in `thinking` block"))
    first = Round(gateway.reply(PROMPT, call, tools=TOOLS), ({}, {}))
    with pytest.raises(ServiceError):
        gateway.reply(evolve(PROMPT, rounds=(first,)), call, tools=TOOLS)
    assert [len(request.messages) for request in provider.requests][-2:] == [3, 1]


def test_other_providers_completions_hold_no_data(provider, make_gateway, call):
    provider.script(Move(calls=[("add", {"count": 2})]))
    answer = make_gateway("openai/gpt-5.5").reply(PROMPT, call, tools=TOOLS)
    assert answer == Completion("", (ToolCall("call_0", "add", {"count": 2}),))
