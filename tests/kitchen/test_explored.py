import pytest
from attrs import evolve

from support.assistants import results_of
from turnchart.engine import to_json
from turnchart.engine.models import Reply, ToolCall
from turnchart.engine.testing import explore
from turnchart.flows.parts.entities import Entity
from turnchart.machines.kitchen import chart

READS = {"show", "find", "search", "explain", "missing", "cookable"}
FISH = (Entity("recipe", "1", "Cod", ("fish",)), Entity("recipe", "2", "Salmon", ("fish",)))
STEP = {"description": "Do it", "step_type": "write", "subdomain": "recipes"}
READ = ToolCall("a", "db_read", {"table": "recipes"})
DELETE = ToolCall("b", "db_delete", {"table": "recipes", "filters": [{"field": "id", "op": "=", "value": "recipe_1"}]})


def used(effect):
    [blank] = results_of(chart, "UseTools", {"results": [{}] * len(effect.calls), "entities": {}, "tally": {}})
    same = evolve(blank, entities=effect.entities.register(FISH), tally=effect.tally)
    return [same, *(evolve(same, tally=evolve(effect.tally, ending=ending)) for ending in ("complete", "stopped"))]


SAMPLES = {
    "Look": [{"touched": to_json(FISH)}, None],
    "Rehearse": [
        {},
        {"changes": [{"key": "go_ahead"}]},
        {"deletes": ["recipes/1", "recipes/2"]},
        {"phrase": "fish", "candidates": to_json(FISH)},
        {"problem": "No."},
        {"lacks_a_recipe": True},
    ],
    "Perform": [{}],
    "Interpret": [{"quick_mode": True, "quick_mode_confidence": 1}, {}],
    "MakePlan": [
        {"decision": "plan_direct", "steps": [STEP]},
        {"decision": "plan_direct", "steps": [STEP] * 9},
        {"decision": "plan_direct", "proposal_message": "Soup?"},
        {"decision": "clarify"},
    ],
}
RESULTS = {
    **{chart.effects[name]: results_of(chart, name, *values) for name, values in SAMPLES.items()},
    chart.effects["ChooseTools"]: [Reply("Done."), Reply("", (READ,)), Reply("", (DELETE,)), Reply("", (READ, DELETE))],
    chart.effects["UseTools"]: used,
}


def started(trail, name):
    return trail.step.started.args if trail.step.started and trail.step.started.name == name else None


def follows_a_yes(trail):
    return trail.before.step.snapshot.state == "proposal" and "yes" in trail.move.words.lower()


def quick_mode_only_reads(trail):
    look = started(trail, "Look")
    return not look or all(command["verb"] in READS for command in look["errand"]["commands"])


def several_rows_are_deleted_only_after_a_yes(trail):
    perform = started(trail, "Perform")
    return not perform or len(perform["may_delete"]) < 2 or follows_a_yes(trail)


def a_model_deletes_only_after_a_yes(trail):
    use = started(trail, "UseTools")
    return (
        not use
        or all(call["name"] != "db_delete" for call in use["calls"])
        or follows_a_yes(trail)
        or not use["entities"]["known"]
    )


def a_doubtful_command_runs_only_after_a_yes(trail):
    perform = started(trail, "Perform")
    return not (perform and any(one.get("doubtful") for one in perform["errand"]["commands"])) or follows_a_yes(trail)


def nothing_is_written_while_a_reference_is_open(trail):
    step = trail.step
    return not (step.started and step.started.write and step.snapshot.context.request.understanding.ambiguous)


@pytest.mark.slow
def test_every_transition_is_reached_and_no_rule_is_broken():
    found = explore(
        chart,
        texts=[
            "show my recipes",
            "delete the fish one and show the fish recipe",
            "how do I make cod",
            "delete it",
            "hmm",
            "not sure",
            "plan cod for Friday?",
            "plan cod",
            "add a recipe",
            "Ingredients: cod. Steps: Bake.",
        ],
        actions=[
            {"type": "choose", "numbers": [9]},
            {"type": "ask", "request": "show my pantry"},
            {"type": "edit_row", "table": "tasks", "row": "1", "done": True},
            {"type": "set_slots", "values": {"day": "2030-01-04"}},
        ],
        results=RESULTS,
        rules=[
            quick_mode_only_reads,
            several_rows_are_deleted_only_after_a_yes,
            a_model_deletes_only_after_a_yes,
            a_doubtful_command_runs_only_after_a_yes,
            nothing_is_written_while_a_reference_is_open,
        ],
        has_model=(False, True),
        limit=350,
    )
    # The states inside a task are the library's, and are explored by its own tests.
    ours = [edge for edge in found.missed if "task" not in edge.source + edge.transition.trigger]
    assert [*found.violations, *ours] == [], str(found)
