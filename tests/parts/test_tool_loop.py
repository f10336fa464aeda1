import json

import pytest

from turnchart.engine import Chart, ServiceError, State, Transition
from turnchart.engine.models import Prompt, Reply, ToolCall
from turnchart.engine.testing import Driver, Fake, explore
from turnchart.machines.parts import yes_no
from turnchart.machines.tool_loop import AskModel, RunTools, ToolLoop, tool_loop


def mount(**settings):
    loop = ToolLoop(
        needs_consent=lambda turn, call: call.name == "delete",
        on_result=lambda turn, call, result: turn.say("{tool} ran.", "result", tool=call.name, result=result),
        **settings,
    )
    states, rows = tool_loop(loop, "deciding", "doing", then="idle", consent="confirming")
    act = State("act", children=[*states, yes_no("confirming", "Delete it?")], transitions=rows)
    return Chart(
        "shop",
        ["idle", act],
        [
            Transition("submit_text", "idle", "act", before=lambda turn: loop.begin(turn, turn.event.text)),
            Transition("count", "idle", "act.doing", before=lambda turn: loop.call(turn, [ToolCall("1", "count", {})])),
            Transition("retry", "idle", "act", loop.can_resume),
            Transition("yes", "act.confirming", "act.doing", before=loop.approve),
            Transition("no", "act.confirming", "act.doing", before=loop.refuse),
        ],
    )


def calling(*names, text="", **arguments):
    return Reply(text, tuple(ToolCall(f"c{n}", name, arguments) for n, name in enumerate(names)))


class Shop:
    def __init__(self, *replies, result=lambda call: {"ran": call.name}, **settings):
        self.model, self.ran, self.groups, self._result = Fake(*replies), [], set(), result
        self.chat = Driver(mount(**settings), {AskModel: self.model if replies else None, RunTools: self._run})

    def _run(self, effect, call):
        self.ran += [made.name for made in effect.calls]
        self.groups.add(effect.group)
        return [self._result(made) for made in effect.calls]

    @property
    def heard(self):
        return [result for round in self.model.requests[-1].rounds for result in round.results]


def test_results_go_back_to_the_model_until_it_answers():
    shop = Shop(calling("read", "add", text="Looking."), calling("add"), Reply("Added {two}."))
    reply = shop.chat.say("add two")
    assert reply.path == ("act.deciding", "act.doing") * 2 + ("act.deciding", "idle")
    assert reply.text == "Looking.\nread ran.\nadd ran.\nadd ran.\nAdded {two}."
    assert shop.heard == [{"ran": "read"}, {"ran": "add"}, {"ran": "add"}]
    assert shop.model.requests[-1].request == "add two"
    assert not shop.chat.steps[-1].snapshot.notes


def test_the_calls_of_one_request_share_a_group_and_the_next_has_its_own():
    shop = Shop(calling("add"), calling("add"), Reply("Done."), calling("add"), Reply("Done."))
    shop.chat.say("two")
    assert len(shop.groups) == 1
    shop.chat.say("one more")
    assert len(shop.groups) == 2


def test_a_broken_call_is_an_error_for_the_model_and_the_rest_still_run():
    broken = ToolCall("b", "fly", {}, "There is no such tool.")
    shop = Shop(Reply("", (broken, *calling("add").calls)), Reply("Done."))
    shop.chat.say("go")
    assert shop.ran == ["add"]
    assert shop.heard == [{"error": "There is no such tool."}, {"ran": "add"}]


@pytest.mark.parametrize(("each", "rounds", "calls"), [(1, 4, 4), (3, 3, 7), (50, 1, 7)])
def test_a_model_that_never_stops_meets_the_first_limit(each, rounds, calls):
    shop = Shop(calling(*["add"] * each), max_rounds=4, max_calls=7)
    assert "4 model rounds or 7 tool calls" in shop.chat.say("go").text
    assert (len(shop.model.requests), len(shop.ran), shop.chat.state) == (rounds, calls, "idle")


def test_a_direct_call_asks_no_model():
    shop = Shop(Reply("Unused."))
    assert shop.chat.do("count").path == ("act.doing", "idle")
    assert (shop.ran, shop.model.requests) == (["count"], [])


def test_each_held_call_waits_for_its_own_answer_and_keeps_its_place():
    shop = Shop(calling("read", "delete", "delete", "add"), Reply("Done."))
    shop.chat.say("tidy")
    assert (shop.ran, shop.chat.state) == (["read"], "act.confirming")
    shop.chat.tap("Yes")
    assert (shop.ran, shop.chat.state) == (["read", "delete"], "act.confirming")
    shop.chat.tap("No")
    assert shop.ran == ["read", "delete", "add"]
    assert ["error" in result for result in shop.heard] == [False, False, True, False]


def test_cancelling_stops_the_loop_and_keeps_what_was_done():
    shop = Shop()
    shop.chat.say("go")
    shop.chat.resolve(calling("add"))
    assert "kept" in shop.chat.do("cancel_request").text
    assert (shop.ran, shop.chat.state, shop.chat.pending) == (["add"], "idle", None)
    assert shop.chat.do("retry").outcome == "rejected"


@pytest.mark.parametrize("retryable", [True, False])
def test_only_a_passing_failure_can_be_resumed_and_no_call_runs_again(retryable):
    shop = Shop(calling("add"), ServiceError("overloaded", retryable=retryable), Reply("Done."))
    shop.chat.say("go")
    assert shop.chat.data("error")[0]["type"] == "overloaded"
    assert shop.chat.do("retry").outcome == ("accepted" if retryable else "rejected")
    assert (shop.ran, shop.heard) == (["add"], [{"ran": "add"}])


def test_the_snapshot_and_the_prompt_stay_bounded_while_the_user_sees_whole_results():
    big = {"rows": "x" * 20_000}
    shop = Shop(calling("read", text="t" * 5000, query="q" * 5000), result=lambda call: big, room=30_000)
    shop.chat.say("go")
    assert [data["result"] for data in shop.chat.data("result")] == [big] * 24
    assert max(len(json.dumps(step.snapshot.notes)) for step in shop.chat.steps) < 65_000
    assert shop.heard[-1] == big
    assert "too long" in json.dumps(shop.heard[0])
    assert len(Prompt("", rounds=shop.model.requests[-1].rounds).messages()) == 2 + 2 * 23


def test_every_transition_is_reached_and_nothing_is_deleted_without_a_yes():
    def a_delete_follows_a_yes(trail):
        started = trail.step.started
        deletes = started and any(call["name"] == "delete" for call in started.args.get("calls", ()))
        return not deletes or trail.step.edges[0].trigger == "yes"

    found = explore(
        mount(max_rounds=2),
        texts=["go"],
        results={
            AskModel: [Reply("Done."), calling("add"), calling("delete"), calling("add", "delete", "delete")],
            RunTools: lambda effect: [[{}] * len(effect.calls)],
        },
        rules=[a_delete_follows_a_yes],
        variety=None,
        limit=150,
    )
    assert found.ok, str(found)
