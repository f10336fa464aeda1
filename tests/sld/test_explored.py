import pytest

from support.assistants import results_of
from turnchart.engine import to_json
from turnchart.engine.models import Reply, ToolCall
from turnchart.engine.testing import explore
from turnchart.flows.parts import Option
from turnchart.machines.sld import chart

CALL = ToolCall("c", "add_sheet", {})
DOUBT = {"role": "subject", "question": "Which?", "options": to_json([Option("a", "Porch"), Option("b", "Stairs")])}
PLANS = [
    {"calls": [to_json(CALL)]},
    {"doubt": DOUBT},
    {"problem": "No."},
    {"said": [{"key": "answer.empty", "params": {}}]},
]


def edits(effect):
    each = ({"name": "Sheet 2"}, {"error": "No."})
    return results_of(chart, "EditDrawing", *({"results": [one] * len(effect.calls), "titles": {}} for one in each))


def started(trail, name):
    return trail.step.started and trail.step.started.name == name


def only_the_user_asks_for_an_undo(trail):
    return not (started(trail, "Undo") or started(trail, "Redo")) or trail.move.input["kind"] == "action"


def a_model_never_picks_what_to_delete(trail):
    by_model = trail.move.words.startswith("ReadText") and started(trail, "PlanCommand")
    return not by_model or trail.step.started.args["command"]["verb"] != "delete"


def no_command_outlives_its_message(trail):
    snapshot = trail.step.snapshot
    return snapshot.state not in ("ready", "asking_model") or not (snapshot.context.commands or snapshot.context.doubt)


def a_message_makes_at_most_60_calls(trail):
    made = 0
    for earlier in trail:
        if started(earlier, "EditDrawing") and earlier.step.started.args["group"] == trail.step.snapshot.context.group:
            made += len(earlier.step.started.args["calls"])
    return made <= 61  # A plain command may come before the model's.


def every_edit_belongs_to_the_current_message(trail):
    return not started(trail, "EditDrawing") or trail.step.started.args["group"] == trail.step.snapshot.context.group


@pytest.mark.slow
def test_every_transition_is_reached_and_no_rule_is_broken():
    found = explore(
        chart,
        texts=["new sheet", "new sheet, then delete the bulb", "lock the bulb", "lock the bulb?", "anything else"],
        actions=[
            {"type": "call_tool", "tool": "add_sheet"},
            {"type": "choose", "numbers": [9]},
            {"type": "ask", "topic": "bill"},
            {"type": "carry_out", "text": "new sheet"},
        ],
        results={
            chart.effects["PlanCommand"]: results_of(chart, "PlanCommand", *PLANS),
            chart.effects["AskDrafter"]: [Reply("Done."), Reply("", (CALL,)), Reply("", (CALL,) * 70)],
            chart.effects["EditDrawing"]: edits,
            chart.effects["Undo"]: [True, False],
            chart.effects["Redo"]: [True, False],
        },
        rules=[
            only_the_user_asks_for_an_undo,
            a_model_never_picks_what_to_delete,
            no_command_outlives_its_message,
            a_message_makes_at_most_60_calls,
            every_edit_belongs_to_the_current_message,
        ],
        has_model=(False, True),
    )
    assert found.ok, str(found)
