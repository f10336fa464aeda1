import subprocess
import sys

import pytest
from attrs import frozen

from turnchart.engine import Action, Chart, ChartError, Chip, Effect, Engine, State, Transition, say
from turnchart.engine.testing import Driver
from turnchart.machines.parts import ask_again, global_commands


@frozen
class Fetch(Effect[str]):
    url: str


class Pick(Action):
    id: int


@frozen
class NeedsAName:
    name: str


NESTED = [State("outer", children=["inner"]), "idle"]


@pytest.mark.parametrize(
    ("states", "transitions", "options", "complaint"),
    [
        ([], [], {}, "has no states"),
        (["idle", "idle"], [], {}, "two children named 'idle'"),
        (["a.b"], [], {}, "without '.'"),
        (["idle", "busy"], [["go", "idle", "bussy"]], {}, "'go' from 'idle' names 'bussy'.*Did you mean 'busy'"),
        (NESTED, [["go", "idle", "inner"]], {}, "Write 'outer.inner'"),
        (["idle"], [], {"initial": "idel"}, "starts in 'idel'.*Did you mean 'idle'"),
        ([State("both", children=["a", "b"], initial=["a", "b"])], [], {}, "'both'.*parallel"),
        ([State("idle", phase="idel")], [], {}, "reports phase 'idel'"),
        ([State("idle", timeout=0)], [], {}, "positive number"),
        ([State("idle", on_enter="greet")], [], {}, "'idle'.*function itself"),
        (["idle"], [Transition("go", "idle", None, "is_ready")], {}, "'go'.*function itself"),
        (["idle"], [["next", "idle", None]], {}, "for ever"),
        ([State("outer", children=["a"], effect=Fetch)], [], {}, "'outer' has children"),
        ([State("idle", effect=lambda turn: Fetch("x"))], [], {}, "annotated"),
        ([State("idle", effect=Fetch)], [], {}, "'idle' needs 'url'"),
        ([State("idle", prompt="hello")], [], {}, "Add that key to the wording"),
        ([State("idle", prompt="Hello {name}")], [], {}, "needs 'name'"),
        ([State("idle", chips=[Chip("Go", "go")])], [], {}, "'idle' offers a chip for 'go'"),
        (["idle"], [], {"context": NeedsAName}, "default for every field"),
        (["idle"], [], {"aliases": {"again": "redo"}}, "'redo'"),
        (["idle"], [["pick", "idle", None]], {"actions": [Pick]}, "field 'id'"),
        ([{"name": "both", "parallel": ["a", "b"]}], [], {}, "'both' is parallel"),
        (["idle"], [{"trigger": "go", "from": "idle"}], {}, "Its keys are: trigger, source"),
    ],
)
def test_a_bad_chart_fails_when_it_is_built_and_says_how_to_fix_it(states, transitions, options, complaint):
    with pytest.raises(ChartError, match=complaint):
        Chart("bad", states, transitions, **options)


def test_the_dicts_and_lists_of_transitions_declare_a_chart_too():
    door = {
        "name": "is_open",
        "children": ["ajar", "wide"],
        "initial": "wide",
        "transitions": [["nudge", "wide", "ajar"]],
    }
    chat = Driver(Chart("door", ["shut", door], [{"trigger": "push", "source": "shut", "dest": "is_open"}]))
    assert [chat.do("push").state, chat.do("nudge").state] == ["is_open.wide", "is_open.ajar"]


def test_a_name_means_the_nearest_state_unless_it_starts_with_a_slash():
    inner = State("job", children=["busy", "end"], transitions=[["near", "busy", "end"], ["far", "busy", "/end"]])
    chart = Chart("names", [inner, "end"])
    assert (Driver(chart).do("near").state, Driver(chart).do("far").state) == ("job.end", "end")


def test_an_engine_without_a_service_for_an_effect_names_it():
    def fetch(turn) -> Fetch:
        return Fetch("x")

    with pytest.raises(ChartError, match="no service for the effect Fetch"):
        Engine(Chart("web", [State("idle", effect=fetch)]))


def test_importing_the_engine_loads_nothing_heavy():
    heavy = ["litellm", "sqlalchemy", "rich", "typer", "graphviz", "rapidocr", "PIL", "starlette", "psycopg"]
    code = f"import sys, turnchart.engine; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (State("idle", on_enter=say("welcome")), "'welcome'. Add that key"),
        (State("idle", says=["form.name"]), "'form.name'. Add that key"),
        (State("idle", transitions=ask_again("unsure", saying="pardon")), "'pardon'. Add that key"),
        (State("idle", transitions=global_commands(help="manual", home="idle")), "'manual'. Add that key"),
        (State("idle", on_exit=say("Goodbye, {name}.")), "needs 'name'"),
    ],
)
def test_missing_wording_is_found_when_the_chart_is_built(state, cause):
    with pytest.raises(ChartError, match=cause):
        Chart("mute", [state])
