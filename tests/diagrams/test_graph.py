from enum import Enum, StrEnum
from functools import partial

import pytest
from attrs import evolve, frozen
from transitions import Machine
from transitions.extensions import (
    AsyncMachine,
    GraphMachine,
    HierarchicalAsyncMachine,
    HierarchicalMachine,
    LockedHierarchicalMachine,
    LockedMachine,
)
from transitions.extensions.nesting import NestedState
from transitions.extensions.states import Timeout, add_state_features

from turnchart.diagrams._graph import Arrow
from turnchart.diagrams._sources import graph_of
from turnchart.engine import Chart, Chip, Effect, InputError, Options, State, Transition


@frozen
class Fetch(Effect):
    pass


def is_sure(turn):
    return True


def edges(machine):
    return sorted(map(str, graph_of(machine).arrows))


def test_a_chart_keeps_its_states_and_its_order_of_arrows():
    asking = State("asking", chips=[Chip("Go", "go"), Options("go", lambda turn: [])], timeout=30)
    work = State("work", children=[asking, State("busy", effect=Fetch, phase="end")])
    rows = [("quit", "*", "end"), ("go", "work", None), Transition("go", "work.asking", "work.busy", is_sure)]
    graph = graph_of(Chart("shop", [work, State("end", final=True)], rows, aliases={"leave": "quit"}))

    assert list(graph.states) == ["work", "work.asking", "work.busy", "end"]
    assert (graph.initial, graph.leaf_entered(), graph.plain) == ("work", "work.asking", False)
    assert graph.aliases == {"leave": "quit"}
    assert graph.states["work.asking"].chips == (("Go", "go"), (None, "go"))
    assert (graph.states["work.busy"].effects, graph.states["work.busy"].phase) == (("Fetch",), "end")
    assert graph.leaves("work") == ("work.asking", "work.busy")
    assert graph.arrows_in("work.asking") == (
        Arrow("work.asking", "work.busy", "go", ("is_sure",)),
        Arrow("work", None, "go"),
        Arrow("", "end", "quit"),
    )
    assert evolve(graph, arrows=()).arrows_in("work.asking") == ()


@pytest.mark.parametrize(
    "kind",
    [
        Machine,
        LockedMachine,
        AsyncMachine,
        partial(GraphMachine, graph_engine="mermaid"),
        HierarchicalMachine,
        LockedHierarchicalMachine,
        HierarchicalAsyncMachine,
    ],
)
def test_every_kind_of_machine_gives_its_declared_transitions_only(kind):
    rows = [["reset", "*", "a"], ["again", "b", "="], ["note", "a", None], ["to_work", "a", "b"], ["to_b", "a", "b"]]
    assert edges(kind(states=["a", "b"], transitions=rows, initial="a")) == [
        "a --note--> (stays)",
        "a --reset--> a",
        "a --to_b--> b",
        "a --to_work--> b",
        "b --again--> b",
        "b --reset--> a",
    ]


def test_a_trigger_named_like_an_automatic_one_is_kept_when_there_are_none():
    machine = Machine(states=["a", "b"], transitions=[["to_b", "*", "b"]], initial="a", auto_transitions=False)
    assert edges(machine) == ["a --to_b--> b", "b --to_b--> b"]


def test_automatic_triggers_of_another_attribute_are_ignored():
    assert edges(Machine(states=["a", "b"], initial="a", model_attribute="mode")) == []


@pytest.mark.parametrize("base", [Enum, StrEnum])
@pytest.mark.parametrize("kind", [Machine, HierarchicalMachine])
def test_enum_states_go_by_their_names(kind, base):
    light = base("Light", {"RED": "r", "GREEN": "g"})
    machine = kind(states=light, initial=light.GREEN, transitions=[["go", light.RED, light.GREEN]])
    assert (graph_of(machine).initial, edges(machine)) == ("GREEN", ["RED --go--> GREEN"])


def test_ordered_transitions_and_guards_are_read():
    machine = Machine(states=["a", "b"], initial="a", ordered_transitions=True)
    machine.add_transition("go", "a", "b", conditions=["is_hot", partial(is_sure)], unless=lambda: False)
    assert graph_of(machine).arrows == (
        Arrow("a", "b", "next_state"),
        Arrow("b", "a", "next_state"),
        Arrow("a", "b", "go", ("is_hot", "is_sure"), ("lambda",)),
    )


@pytest.mark.parametrize("mark", ["_", ".", "↦"])
def test_nested_states_get_dotted_paths_whatever_the_separator(mark):
    class Marked(HierarchicalMachine):
        state_cls = type("MarkedState", (NestedState,), {"separator": mark})

    inner = {"name": "on", "children": ["low", "high"], "initial": "low", "transitions": [["up", "low", "high"]]}
    machine = Marked(states=["off", inner], initial=f"on{mark}high", transitions=[["cut", f"on{mark}high", "off"]])
    assert edges(machine) == ["on.high --cut--> off", "on.low --up--> on.high"]
    assert (graph_of(machine).initial, graph_of(machine).leaf_entered("on")) == ("on.high", "on.low")


def test_names_may_hold_a_dot_or_an_underscore():
    graph = graph_of(Machine(states=["v1.2", "in_use"], initial="v1.2", transitions=[["go", "v1.2", "in_use"]]))
    assert graph.children() == ("v1.2", "in_use")
    assert graph.lineage("v1.2") == ("v1.2",)


def test_a_dotted_name_is_told_from_a_nested_state():
    states = [{"name": "a", "children": ["b"]}, "a.b"]
    graph = graph_of(HierarchicalMachine(states=states, initial="a", transitions=[["go", "a_b", "a.b"]]))
    (arrow,) = graph.arrows
    assert (graph.states[arrow.source].name, graph.states[arrow.dest].name) == ("b", "a.b")


def test_machines_and_state_objects_nested_in_a_machine_bring_no_automatic_triggers():
    inner = HierarchicalMachine(
        states=["x", {"name": "y", "children": ["z"]}], initial="x", transitions=[["go", "x", "y"]]
    )
    ready = NestedState("ready")
    ready.add_substate(NestedState("set"))
    machine = HierarchicalMachine(states=[ready, {"name": "sub", "children": inner}], initial="ready")
    assert edges(machine) == ["sub.x --go--> sub.y"]


def test_parallel_final_and_timed_states_are_read():
    @add_state_features(Timeout)
    class Timed(HierarchicalMachine):
        pass

    both = {"name": "both", "parallel": [{"name": "l", "children": ["a"], "initial": "a"}, "r"]}
    wait = {"name": "wait", "timeout": 5, "on_timeout": "to_end"}
    graph = graph_of(Timed(states=[both, wait, {"name": "end", "final": True}], initial="both"))
    assert graph.leaves_entered() == ("both.l.a", "both.r")
    assert [(state.timeout, state.final) for state in map(graph.states.get, ["wait", "end"])] == [
        (5, False),
        (None, True),
    ]


def test_a_model_gives_its_machine_and_its_name():
    class Kettle:
        def __init__(self):
            self.machine = Machine(self, states=["cold", "hot"], initial="hot")

    graph = graph_of(Kettle())
    assert (graph.name, graph.initial, graph.plain) == ("Kettle", "hot", True)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (42, "not this int"),
        (Machine, "is a class"),
        (Machine(model=None, initial=None), "no states"),
        (Machine(states=["a"], initial="a", transitions=[["go", "a", "typo"]]), "'go' names 'typo'"),
    ],
)
def test_anything_else_is_an_input_error(source, cause):
    with pytest.raises(InputError, match=cause):
        graph_of(source)
