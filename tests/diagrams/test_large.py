from itertools import pairwise

import pytest
from transitions import Machine
from transitions.extensions import HierarchicalMachine

from support.drawn import arrows, differences, parse
from turnchart.diagrams import draw
from turnchart.engine import Chart, InputError, State

NAMES = [f"s{number}" for number in range(12)]
CHAIN = [["step", *pair] for pair in pairwise(NAMES)]
PLANT = Chart(
    "plant",
    ["off", State("on", children=["idle", State("work", children=["cut", "weld"])]), "scrap"],
    [
        ["start", "off", "on"],
        ["load", "on.idle", "on.work"],
        ["turn", "on.work.cut", "on.work.weld"],
        ["jam", "on.work.weld", "scrap"],
        ["stop", "on", "off"],
    ],
)


def labelled(text, trigger):
    return [arrow for arrow in arrows(text) if arrow[2].startswith(trigger)]


@pytest.mark.parametrize("sources", ["*", NAMES])
def test_what_leaves_every_state_is_one_arrow_and_still_a_spec(sources):
    rows = [*CHAIN, ["reset", sources, "s0"]]
    for machine in (Machine(states=NAMES, initial="s0", transitions=rows), Chart("c", NAMES, rows)):
        assert labelled(draw(machine), "reset") == [("any_x00", "s0", "reset")]
        assert not differences(machine, draw(machine))
        assert len(labelled(draw(machine, fold=False), "reset")) == 12


def test_a_few_exceptions_are_named_and_many_are_not_folded():
    def machine(sources):
        return Machine(states=NAMES, initial="s0", transitions=[*CHAIN, ["halt", sources, "s11"]])

    nearly = machine(NAMES[1:-1])
    assert labelled(draw(nearly), "halt") == [("any_x00", "s11", "halt [not in s0 and not in s11]")]
    assert not differences(nearly, draw(nearly))
    assert len(labelled(draw(machine(NAMES[:7])), "halt")) == 7


def test_what_leaves_every_child_leaves_the_compound():
    states = [*"abc", {"name": "run", "children": NAMES, "initial": "s0"}]
    machine = HierarchicalMachine(
        states=states, initial="run", transitions=[["halt", [f"run_{n}" for n in NAMES], "a"]]
    )
    assert labelled(draw(machine), "halt") == [("run", "a", "halt")]
    assert not differences(machine, draw(machine))


def test_a_loop_on_every_state_is_said_once_in_a_picture():
    machine = Machine(states=NAMES, initial="s0", transitions=[*CHAIN, ["ping", "*", "="]])
    assert "in every state: ping" in draw(machine, "dot")
    assert not differences(machine, draw(machine))


def test_a_depth_collapses_what_lies_below_it():
    assert arrows(draw(PLANT, depth=1)) == [
        ("[*]", "off", ""),
        ("off", "on", "start"),
        ("on", "off", "stop"),
        ("on", "scrap", "jam"),
    ]
    for view in ({"depth": 2}, {"depth": 1, "state": "on"}):
        text = draw(PLANT, **view)
        assert parse(text).states["on.work"].descriptions == ("work", "2 states")
        assert ("on.work", "scrap", "jam") in arrows(text)


def test_a_neighbourhood_holds_the_ways_in_and_out():
    def triggers(**view):
        return {label for _, _, label in arrows(draw(PLANT, **view))} - {""}

    assert triggers(around="cut") == {"load", "turn", "stop"}
    assert triggers(around="scrap") == {"jam"}
    assert triggers(around="scrap", steps=2) == {"jam", "turn"}
    with pytest.raises(InputError, match="Try scrap"):
        draw(PLANT, around="scarp")
