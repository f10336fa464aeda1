from typing import Literal

import pytest

from support.teashop import Buy, Quote, chart
from turnchart.engine import Action, Chart, ChartError, Chip, Intent, State, Transition
from turnchart.engine.testing import explore

SAMPLES = {"texts": ["teapot", "not sure"], "results": {Quote: [12], Buy: [None]}}


def broken(found):
    return {violation.rule: violation.conversation for violation in found.violations}


def test_a_sound_chart_is_covered_and_proved():
    def nothing_is_bought_without_a_yes(trail):
        return "buying" not in trail.step.path or trail.step.edges[0].trigger == "yes"

    found = explore(chart, **SAMPLES, rules=[nothing_is_bought_without_a_yes], variety=None)
    assert (found.ok, found.coverage, found.exhaustive) == (True, 1.0, True)


def test_a_broken_rule_comes_with_the_shortest_conversation():
    def nothing_is_bought(trail):
        return "buying" not in trail.step.path

    assert broken(explore(chart, **SAMPLES, rules=[nothing_is_bought])) == {
        "nothing is bought": ("start", "say 'teapot'", "Quote gives 12", "tap 'Yes'")
    }


def test_the_built_in_rules_find_a_raising_handler_a_dead_chip_and_a_dead_end():
    states = [State("a", chips=[Chip("Never", "never")]), "b", "stuck", State("end", final=True)]
    transitions = [
        Transition("never", "a", "b", lambda turn: False),
        ["go", "a", "b"],
        Transition("crash", "b", "a", before=lambda turn: turn.say("no_such_key")),
        ["fall", "b", "stuck"],
        ["help", "stuck", None],
        ["finish", "b", "end"],
    ]
    found = explore(Chart("bad", states, transitions))
    assert broken(found) == {
        "every offered chip is taken": ("start", "tap 'Never'"),
        "no handler raises": ("start", "send {'type': 'go'}", "send {'type': 'crash'}"),
        "the user always has a next move": ("start", "send {'type': 'go'}", "send {'type': 'fall'}"),
    }
    assert [edge.trigger for edge in found.missed] == ["never", "crash"]


def test_a_search_that_is_cut_short_claims_no_proof():
    found = explore(chart, **SAMPLES, variety=None, limit=2)
    assert (found.exhaustive, found.ok) == (False, False)


def test_missing_samples_are_asked_for():
    with pytest.raises(ChartError, match="sample results for Quote"):
        explore(chart, texts=["teapot"])


def test_with_meaning_each_intent_is_reached_from_text_that_no_rule_reads():
    intents = [Intent(name, {"type": "pick", "name": name}, [f"the {name} one"]) for name in ("red", "blue")]

    class Pick(Action):
        type: Literal["pick"] = "pick"
        name: str

    picks = [Transition("pick", "asking", it, lambda turn, it=it: turn.event.name == it) for it in ("red", "blue")]
    states = [State("asking", intents=intents), State("red", final=True), State("blue", final=True)]
    chart = Chart("colours", states, picks, actions=[Pick])
    assert explore(chart, texts=["hmm"]).coverage == 0
    assert explore(chart, texts=["hmm"], meaning=True).coverage == 1
