from functools import partial

import pytest
from attrs import frozen
from transitions import Machine

from turnchart.diagrams import check
from turnchart.engine import Action, Chart, Effect, State, Transition

BACK = ["back", "b", "a"]
RING = [["go", "a", "b"], BACK]


@frozen
class Fetch(Effect):
    pass


class Rate(Action):
    stars: int


def sure(turn):
    return True


def keen(turn):
    return True


def found(states, rows, **options):
    report = check(Chart("linted", states, rows, **options))
    return [problem.kind for problem in report.problems + report.warnings]


def test_a_sound_chart_has_no_findings():
    assert found(["a", "b"], RING) == []
    assert found(["only"], [["submit_text", "only", None]]) == []


def test_an_unreachable_compound_is_reported_once():
    island = State("c", children=["x", "y"], transitions=[["go", "x", "y"]])
    [problem] = check(Chart("linted", ["a", "b", island], [*RING, ["back", "c", "a"]])).problems
    assert (problem.kind, problem.states) == ("unreachable", ("c",))


def test_a_state_needs_a_way_out_unless_it_is_final():
    assert found(["a", "b"], [["go", "a", "b"], ["stay", "b", None], ["again", "b", "b"]]) == ["dead-end"]
    assert found(["a", State("b", final=True)], [["go", "a", "b"]]) == []
    assert found(["a", "b"], [["go", "a", "b"], ["home", "*", "a"]]) == []


def test_a_loop_that_cannot_end_is_a_warning_only_where_others_can():
    rows = [["enter", "start", "a"], *RING]
    assert found(["start", "a", "b"], rows) == []
    report = check(Chart("linted", ["start", "a", "b", State("end", final=True)], [*rows, ["quit", "start", "end"]]))
    assert not report.problems
    assert [(warning.kind, warning.states) for warning in report.warnings] == [("trap", ("a", "b"))]


@pytest.mark.parametrize(("has", "lacks"), [("done", "failed"), ("failed", "done")])
def test_an_effect_needs_both_of_its_edges(has, lacks):
    states, rows = ["a", State("b", effect=Fetch)], [["go", "a", "b"], [has, "b", "a"]]
    [problem] = check(Chart("linted", states, rows)).problems
    assert f"no '{lacks}' transition" in problem.message
    assert found(states, [*rows, [lacks, "*", "a"]]) == []


def test_each_timer_needs_an_edge_of_its_own():
    states = ["a", State("b", children=[State("x", timeout=5)], timeout=60)]
    inner, outer = ["timeout", "b.x", "a"], ["timeout", "b", "a"]
    assert found(states, [*RING, inner]) == found(states, [*RING, outer]) == ["unanswered-timeout"]
    assert found(states, [*RING, inner, outer]) == found(states, [*RING, ["timeout", "*", "a"]]) == []


@pytest.mark.parametrize("trigger", ["done", "failed", "timeout"])
def test_an_edge_that_nothing_can_fire_is_reported_and_leads_nowhere(trigger):
    assert found(["a", "b"], [[trigger, "a", "b"], BACK]) == ["unreachable", "dead-end", "never-fired"]


def test_a_timer_can_fail_too():
    assert found(["a", State("b", timeout=5)], [["go", "a", "b"], ["timeout", "b", "a"], ["failed", "b", "a"]]) == []


def test_a_state_that_always_passes_through_takes_no_action():
    assert found(["a", "b"], [*RING, ["next", "b", "a"]]) == ["never-fired"]
    assert found(["a", "b"], [*RING, ["next", "b", "a", sure]]) == []


@pytest.mark.parametrize(
    ("guards", "is_hidden"),
    [
        ([{}, {}], True),
        ([{}, {"conditions": sure}], True),
        ([{"conditions": sure}, {"conditions": [keen, sure]}], True),
        ([{"conditions": sure}, {"unless": sure}, {}], True),
        ([{"conditions": sure}, {}], False),
        ([{"conditions": [keen, sure]}, {"conditions": sure}], False),
        ([{"conditions": sure}, {"unless": sure}], False),
        ([{"conditions": lambda turn: 1}, {"conditions": lambda turn: 2}], False),
        ([{"conditions": partial(max, 1)}, {"conditions": partial(max, 2)}], False),
    ],
)
def test_a_transition_is_hidden_if_an_earlier_one_always_wins(guards, is_hidden):
    rows = [Transition("go", "a", "b", **each) for each in guards]
    assert found(["a", "b"], [*rows, BACK]) == ["hidden"] * is_hidden


def test_a_parents_transition_is_hidden_only_if_every_child_overrides_it():
    states = ["a", State("b", children=["x", "y"])]
    rows = [*RING, ["back", "b.x", "b.y"]]
    assert found(states, rows) == []
    assert found(states, [*rows, ["back", "b.y", "a"]]) == ["hidden"]


def test_an_action_that_nothing_takes_is_reported():
    assert found(["a", "b"], RING, actions=[Rate]) == ["unused-action"]
    assert found(["a", "b"], [*RING, ["rate", "a", None]], actions=[Rate]) == []


def plain(states, rows):
    report = check(Machine(states=states, initial="a", transitions=rows))
    return [problem.kind for problem in report.problems], [warning.kind for warning in report.warnings]


def test_in_a_plain_machine_dead_ends_are_warnings_and_no_trigger_is_special():
    assert plain(["a", "b"], [["done", "a", "b"]]) == ([], ["dead-end"])
    assert plain(["a", "b"], [["next", "a", "b"], ["timeout", "a", "b"], BACK]) == ([], [])


def test_automatic_triggers_reach_nothing():
    assert plain(["a", "b", "c"], [*RING, ["back", "c", "a"]]) == (["unreachable"], [])


def test_a_plain_wildcard_may_be_overridden_in_one_state():
    assert plain(["a", "b", "c"], [["go", "a", "b"], ["go", "*", "c"], ["back", "c", "a"]]) == ([], [])
    assert plain(["a", "b"], [*RING, ["go", "a", "a"]]) == (["hidden"], [])
    assert plain(["a", "b"], [["go", "a", "b", "ready"], ["go", "a", "a", "ready"], BACK]) == ([], ["hidden"])
