import pytest

from turnchart.engine.testing import explore
from turnchart.flows._story import effects
from turnchart.flows._story.values import Draft, Heading, Node, Section
from turnchart.machines.story import chart

A, B = Node("a", "A"), Node("b", "B")
ONE, TWO = Heading("1", "One", 5), Heading("2", "Two")
DELETIONS = ["delete it", "remove chapter 1", "don't delete it", "how do I delete it?"]
OTHERS = ["open the novel", "create a novel", "write: x", "fix continuity", "who is she?", "undo", "rename it", "hm"]
OTHERS += ["maybe create a novel", "call it Salt", "make it darker", "maybe add a chapter"]
CHANGES = (effects.CreateDocument, effects.DeleteDocument, effects.Restructure, effects.Dictate, effects.SaveDrafts)


def places(effect):
    found = [effects.Place(A, (ONE,)), effects.Place(A, problem="no_such_section")]
    return [*found, effects.Place(A, (ONE, TWO) if effect.request.operation == "rewrite" else (TWO,))]


RESULTS = {
    effects.Analyse: [effects.Analysis("delete_node"), effects.Analysis("clarify_intent")],
    effects.FindDocuments: lambda effect: [effects.Found(effect.operation, (A, B)[:n], n) for n in (0, 1, 2)],
    effects.Locate: places,
    effects.Compose: lambda effect: [effects.Prose("Text.", Draft(effect.section, "key", 1))],
    effects.Answer: ["So."],
    effects.DraftOutline: [(Section("1", "One"),)],
    **{kind: [effects.Changed(A, "changing", ONE)] for kind in (*CHANGES, effects.Revert, effects.SaveOutline)},
}


def nothing_is_deleted_without_the_writers_yes_or_choice(trail):
    started = trail.step.started
    if not started or started.name not in ("DeleteDocument", "Restructure"):
        return True
    job = trail.step.snapshot.context.job
    if started.name == "Restructure" and (job.request.operation != "remove" or not job.sections[0].words):
        return True
    edge = trail.step.edges[0]
    is_answer = (edge.source, edge.trigger) in (("delete_confirmation", "yes"), ("clarification", "choose"))
    return is_answer and trail.move.input["kind"] == "action"


def talk_of_deleting_asks_for_no_deletion(trail):
    job = trail.step.snapshot.context.job
    return job.text not in DELETIONS[1:] or job.request.intent != "delete_node"


RULES = [nothing_is_deleted_without_the_writers_yes_or_choice, talk_of_deleting_asks_for_no_deletion]
OFF_THE_LIST = [{"type": "choose", "numbers": [9]}, {"type": "mean", "operation": "undo"}]


@pytest.mark.slow
def test_every_transition_is_reached_and_no_rule_is_broken():
    found = explore(
        chart, texts=DELETIONS + OTHERS, actions=OFF_THE_LIST, results=RESULTS, rules=RULES, has_model=(False, True)
    )
    assert found.ok, str(found)


def test_no_deletion_is_reachable_without_a_yes_or_a_chosen_option():
    found = explore(chart, texts=DELETIONS[:2], results=RESULTS, rules=RULES, has_model=[True], variety=None)
    assert (found.exhaustive, found.violations) == (True, ())
    assert not [edge for edge in found.missed if edge.dest in ("execution.deleting", "execution.restructuring")]
