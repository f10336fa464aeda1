import pytest

from support.assistants import results_of
from turnchart.engine.testing import explore
from turnchart.machines.story import chart

A, B = {"id": "a", "label": "A"}, {"id": "b", "label": "B"}
ONE, TWO = {"id": "1", "name": "One", "words": 5}, {"id": "2", "name": "Two"}
DELETIONS = ["delete it", "remove chapter 1", "don't delete it", "how do I delete it?"]
OTHERS = ["open the novel", "create a novel", "write: x", "fix continuity", "who is she?", "undo", "rename it", "hm"]
OTHERS += ["maybe create a novel", "call it Salt", "make it darker", "maybe add a chapter", "no, chapter 2"]
CHANGES = ("CreateDocument", "DeleteDocument", "Restructure", "Dictate", "SaveDrafts", "Revert", "SaveOutline")


def places(effect):
    sections = [ONE, TWO] if effect.request.operation == "rewrite" else [TWO]
    return [
        {"node": A, "sections": [ONE]},
        {"node": A, "problem": "no_such_section"},
        {"node": A, "sections": sections},
    ]


SAMPLES = {
    "Analyse": lambda effect: [{"intent": "delete_node"}, {"intent": "clarify_intent"}],
    "FindDocuments": lambda effect: [
        {"operation": effect.operation, "nodes": [A, B][:n], "total": n} for n in range(3)
    ],
    "Locate": places,
    "Compose": lambda effect: [{"text": "Text.", "draft": {"section": effect.section, "passage": "key", "words": 1}}],
    "Answer": lambda effect: ["So."],
    "DraftOutline": lambda effect: [[{"id": "1", "name": "One"}]],
    **dict.fromkeys(CHANGES, lambda effect: [{"node": A, "what": "changing", "section": ONE}]),
}


def sampled(effect):
    name = type(effect).__name__
    return results_of(chart, name, *SAMPLES[name](effect))


RESULTS = {chart.effects[name]: sampled for name in SAMPLES}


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
