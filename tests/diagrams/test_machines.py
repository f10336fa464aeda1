from enum import Enum, StrEnum
from functools import partial

import pytest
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

from support.drawn import checked, differences, parse
from turnchart.diagrams import check, draw
from turnchart.engine import Chart, InputError, State
from turnchart.engine.testing import Driver


def is_sure(turn):
    return True


def edges(machine):
    diagram = parse(draw(machine))
    stays = [(id, text) for id, node in diagram.states.items() for text in node.descriptions if "stays on " in text]
    moves = [f"{e.source} --{label}--> {e.target}" for e in diagram.edges for label in e.label.splitlines()]
    return sorted([*moves, *(f"{id} --{text.removeprefix('stays on ')}--> (stays)" for id, text in stays)])


def starts(machine):
    return [edge.target for edge in parse(draw(machine)).edges if edge.source == "[*]"]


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
    assert (starts(machine), edges(machine)) == (["GREEN"], ["RED --go--> GREEN"])


def test_ordered_transitions_and_guards_are_read():
    machine = Machine(states=["a", "b"], initial="a", ordered_transitions=True)
    machine.add_transition("go", "a", "b", conditions=["is_hot", partial(is_sure)], unless=lambda: False)
    assert edges(machine) == [
        "a --go [is_hot and is_sure and not lambda]--> b",
        "a --next_state--> b",
        "b --next_state--> a",
    ]


@pytest.mark.parametrize("mark", ["_", ".", "↦"])
def test_nested_states_get_dotted_paths_whatever_the_separator(mark):
    class Marked(HierarchicalMachine):
        state_cls = type("MarkedState", (NestedState,), {"separator": mark})

    inner = {"name": "on", "children": ["low", "high"], "initial": "low", "transitions": [["up", "low", "high"]]}
    machine = Marked(states=["off", inner], initial=f"on{mark}high", transitions=[["cut", f"on{mark}high", "off"]])
    assert edges(machine) == ["on.high --cut--> off", "on.low --up--> on.high"]
    assert starts(machine) == ["on.high", "on.low"]


def test_names_may_hold_a_dot_or_an_underscore():
    machine = Machine(states=["v1.2", "in_use"], initial="v1.2", transitions=[["go", "v1.2", "in_use"]])
    assert parse(draw(machine)).as_json()["parents"] == {"v1.2": None, "in_use": None}


def test_a_dotted_name_is_told_from_a_nested_state():
    states = [{"name": "a", "children": ["b"]}, "a.b"]
    diagram = parse(draw(HierarchicalMachine(states=states, initial="a", transitions=[["go", "a_b", "a.b"]])))
    [edge] = [edge for edge in diagram.edges if edge.label]
    assert [diagram.states[id].descriptions for id in (edge.source, edge.target)] == [("b",), ("a.b",)]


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
    machine = Timed(states=[both, wait, {"name": "end", "final": True}], initial="both")
    assert starts(machine) == ["both", "both.l", "both.l.a", "both.r"]
    assert "wait: timeout 5 s" in draw(machine)
    assert [edge.source for edge in parse(draw(machine)).edges if edge.target == "[*]"] == ["_x65_nd"]


def test_a_model_gives_its_machine_and_its_name():
    class Kettle:
        def __init__(self):
            self.machine = Machine(self, states=["cold", "hot"], initial="hot")

    assert starts(Kettle()) == ["hot"]
    assert ">Kettle<" in draw(Kettle(), "dot")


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
        draw(source)


@pytest.mark.parametrize("base", [Enum, StrEnum])
def test_enums_may_be_drawn_by_their_values(base):
    do, light = base("Do", {"ON": "switch_on", "OFF": "switch_off"}), base("Light", {"A": "dark", "B": "lit"})
    rows = [[do.ON, light.A, light.B], [do.OFF, light.B, light.A]]
    machine = Machine(None, states=light, initial=light.A, transitions=rows)
    assert edges(machine) == ["A --switch_on--> B", "B --switch_off--> A"]
    for there, back in (("switch_on", "switch_off"), ("ON", "OFF")):
        assert not differences(machine, f"stateDiagram\ndark --> lit: {there}\nlit --> dark: {back}")
        assert len(differences(machine, f"stateDiagram\ndark --> lit: {back}\nlit --> dark: {there}")) == 2


def test_partial_guards_are_told_apart_by_their_arguments():
    machine = Machine(states=[*"abc"], initial="a", transitions=[["back", ["b", "c"], "a"]])
    machine.add_transition("go", "a", "b", partial(is_sure, "back", [1], kinds={"y", "x"}))
    machine.add_transition("go", "a", "c", partial(is_sure, machine, is_sure))
    assert edges(machine)[:2] == [
        "a --go [is_sure('back', [1], kinds={'x', 'y'})]--> b",
        "a --go [is_sure(Machine, is_sure)]--> c",
    ]
    report = checked(machine, draw(machine))
    assert (report.problems, report.warnings) == ((), ())


def test_a_compound_whose_initial_is_false_has_none():
    assert starts(HierarchicalMachine(states=[{"name": "a", "children": ["x"], "initial": False}], initial="a")) == [
        "a"
    ]


@pytest.mark.parametrize("options", [{}, {"initial": None}])
def test_a_machine_may_leave_the_start_to_its_models(options):
    machine = Machine(None, states=["a", "b"], transitions=[["go", "b", "a"]], **options)
    assert (starts(machine), list(parse(draw(machine)).states)) == ([], ["a", "b"])
    assert not checked(machine, "stateDiagram\n[*] --> b\nb --> a").problems
    machine.add_model(type("Model", (), {})(), initial="b")
    assert starts(machine) == ["b"]


def test_automatic_triggers_are_told_from_the_users_own_whatever_was_done_to_them():
    machine = Machine(initial="a")
    machine.add_states([*"abc"])
    machine.add_states("c")
    machine.before_to_a(print)
    assert edges(machine) == []
    machine.remove_transition("to_b")
    machine.add_transition("to_b", "a", "b")
    machine.add_transition("to_a", "b", "a", after=print)
    assert edges(machine) == ["a --to_b--> b", "b --to_a--> a"]


def test_a_wildcard_of_the_users_own_may_have_an_automatic_name():
    machine = Machine(states=["a", "b"], initial="a", transitions=[["to_b", "*", "b"]])
    assert edges(machine) == ["a --to_b--> b", "b --to_b--> b"]


def test_a_chart_can_declare_a_transition_to_the_same_state():
    states = [State("a", timeout=10), State("b", children=["x", "y"])]
    rows = [["again", "*", "="], ["again", "b.y", "a"], ["both", ["a", "b"], "="], ["timeout", "a", "b.y"]]
    chart = Chart("loops", states, rows)
    assert {"a --both--> a", "b --both--> b", "b.x --again--> b.x"} < set(edges(chart))
    user = Driver(chart)
    assert [user.wait(6).state, user.do("again").state, user.wait(6).state, user.wait(4).state] == [
        "a",
        "a",
        "a",
        "b.y",
    ]
    assert user.do("again").state == "a"
    assert "b.y --again--> b.y" not in edges(chart)
    assert not differences(chart, draw(chart))


@pytest.mark.parametrize(
    ("to_hall", "to_vault", "lines"),
    [
        ("has_key('red')", "has_key('blue') and not is_late", []),
        ("the red key", "not is_late", []),
        ("has_key('blue')", "has_key('red')", [3, 4]),
        ("has_key('red')", "is_late", [4]),
    ],
)
def test_a_guard_that_is_drawn_on_the_wrong_edge_gets_a_warning(tmp_path, to_hall, to_vault, lines):
    def has_key(colour):
        return True

    machine = Machine(states=["porch", "hall", "vault"], initial="porch")
    machine.add_transition("enter", "porch", "hall", conditions=partial(has_key, "red"))
    machine.add_transition("enter", "porch", "vault", conditions=partial(has_key, "blue"), unless="is_late")
    edges = f"porch --> hall: enter [{to_hall}]\nporch --> vault: enter [{to_vault}]"
    (spec := tmp_path / "doors.mmd").write_text(f"stateDiagram-v2\n[*] --> porch\n{edges}\nhall --> [*]\nvault --> [*]")
    report = check(machine, spec)
    assert (list(report.problems), [warning.line for warning in report.warnings]) == ([], lines)
