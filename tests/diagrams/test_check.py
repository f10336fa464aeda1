import enum
import random
from itertools import pairwise

import pytest
from attrs import frozen
from transitions import Machine
from transitions.extensions import HierarchicalMachine

from turnchart.diagrams import check
from turnchart.engine import Chart, Chip, Effect, InputError, State, Transition

DOOR = "[*] --> shut\nshut --> ajar: push\najar --> shut: pull\n"
JOB = """[*] --> idle
state work {
[*] --> load
load --> run: loaded
}
idle --> work: start
work --> idle: stop
run --> idle: finish
"""
EXACT = "%% turnchart: exact\n"


def plain(*rows, states=(), **options):
    names = dict.fromkeys([*(name for row in rows for name in row[1:3] if name not in ("*", "=", None)), *states])
    return Machine(states=list(names), initial=next(iter(names)), transitions=[list(row) for row in rows], **options)


def door(*more, **options):
    return plain(("push", "shut", "ajar"), ("pull", "ajar", "shut"), *more, **options)


def job(*more):
    rows = [["start", "idle", "work"], ["loaded", "work.load", "work.run"], ["stop", "work", "idle"]]
    states = ["idle", State("work", children=["load", "run"])]
    return Chart("job", states, [*rows, ["finish", "work.run", "idle"], *more])


@frozen
class Save(Effect):
    pass


def shop():
    """`fix` lies inside `review`, and reports the phase `ask`."""
    offer = State("offer", chips=[Chip("Yes, Buy", "buy"), Chip("Change", "change")])
    review = State("review", children=[offer, State("fix", phase="ask"), State("saving", effect=Save)])
    rows = [
        ["submit_text", "ask", "review"],
        ["change", "review.offer", "review.fix"],
        ["submit_text", "review.fix", "review.offer"],
        ["buy", "review.offer", "review.saving"],
        ["done", "review.saving", "sold"],
        ["failed", "review.saving", "review.offer"],
        ["help", "*", None],
    ]
    return Chart("shop", ["ask", review, State("sold", final=True)], rows)


@pytest.fixture
def run(tmp_path):
    def run(machine, *diagrams, **options):
        files = [tmp_path / f"{number}.mmd" for number in range(len(diagrams))]
        for file, text in zip(files, diagrams, strict=True):
            file.write_text(f"stateDiagram-v2\n{text}", encoding="utf-8")
        return check(machine, *files, **options)

    return run


@pytest.fixture
def kinds(run):
    return lambda *given, **options: [problem.kind for problem in run(*given, **options).problems]


@pytest.mark.parametrize(
    "drawn",
    [
        DOOR,
        "shut --> ajar\najar --> shut: someone pulls it",
        "[*] --> Shut\nShut --> AJAR: push [unlocked] / ring\nAJAR --> Shut: pull()",
        'state "shut" as s1\ns2: Ajar\n[*] --> s1\ns1 --> s2: `push`\ns2 --> s1: the user calls pull()',
        'state "The door is closed" as shut\n' + DOOR,
        "state c <<choice>>\nstate d <<choice>>\nshut --> c: push\nc --> d: yes\nd --> c\nd --> ajar\najar --> shut",
    ],
)
def test_a_machine_matches_however_it_is_drawn(run, drawn):
    report = run(door(), drawn)
    assert (report.problems, report.warnings) == ((), ())


@pytest.mark.parametrize(
    ("drawn", "kind", "line", "words"),
    [
        ("shut --> ajr", "missing-state", 2, "no state 'ajr'. Did you mean 'ajar'?"),
        ("\n\nshut --> shut", "missing-edge", 4, "From there it goes to 'ajar'"),
        ("ajar --> ajar: pull", "missing-edge", 2, "The trigger 'pull' leads to 'shut'"),
        ("[*] --> ajar", "wrong-initial", 2, "starts in 'shut'"),
        ("ajar --> [*]", "wrong-end", 2, "not final"),
        ("shut --> ajar: pull", "wrong-label", 2, "taken by 'push'"),
        ("shut --> ajar: push, pull", "wrong-label", 2, "'pull' is not taken in 'shut'"),
        ("shut --> ajar: push or pull", "wrong-label", 2, "'pull' is not taken"),
        ('shut --> ajar: after a "pull"', "wrong-label", 2, "'pull' is not taken"),
        (DOOR + "shut --> ajar: kick", "wrong-label", 5, "no trigger 'kick'"),
        ("state c <<choice>>\nshut --> c", "loose-choice", 2, "an arrow in and an arrow out"),
        ("state c <<choice>>\nshut --> c: push\nc --> ajar\nc --> shut", "missing-edge", 5, "'shut' to 'shut'"),
        ("shut --> any", "missing-edge", 2, "every state"),
    ],
)
def test_what_the_code_lacks_is_named_with_its_line(run, drawn, kind, line, words):
    [problem] = run(door(), drawn, allow_extra=True).problems
    assert (problem.kind, problem.line, problem.file[-5:]) == (kind, line, "0.mmd")
    assert words in problem.message


def test_a_misspelt_state_is_one_problem(kinds):
    assert kinds(door(), DOOR.replace("ajar", "ajr")) == ["missing-state"]


def test_a_trigger_among_ordinary_words_is_prose(kinds):
    assert not kinds(door(), "shut --> ajar: do not pull it\najar --> shut: stuck, blocked or push")


def test_a_misspelt_trigger_is_a_warning(run):
    report = run(door(), DOOR.replace("push", "psuh"))
    assert not report.problems
    assert "Did you mean 'push'?" in report.warnings[0].message


def test_a_trigger_label_stands_for_that_trigger_alone_and_prose_for_all(run, kinds):
    kicked = door(("kick", "shut", "ajar"))
    assert [problem.add for problem in run(kicked, DOOR).problems] == ["shut --> ajar: kick"]
    assert not kinds(kicked, DOOR.replace("push", "push<br>kick"))
    assert not kinds(kicked, DOOR.replace("push", "it is opened"))


def test_a_partial_diagram_passes_only_with_allow_extra(kinds):
    locking = door(("lock", "shut", "locked"), ("unlock", "locked", "shut"))
    assert sorted(kinds(locking, DOOR)) == ["extra-edge", "extra-edge", "extra-state"]
    assert not kinds(locking, DOOR, allow_extra=True)
    assert not kinds(locking, DOOR, "shut --> locked\nlocked --> shut")


def test_an_internal_transition_may_be_drawn_and_is_never_extra(kinds):
    knocking = door(("knock", "shut", None))
    for mode in ("", EXACT):
        assert not kinds(knocking, DOOR + mode)
        assert not kinds(knocking, DOOR + "shut --> shut: knock\n" + mode)
    assert kinds(door(("knock", "shut", "=")), DOOR) == ["extra-edge"]


def test_a_wildcard_is_drawn_from_any_state_or_from_each(kinds):
    slamming = door(("slam", "*", "shut"))
    assert not kinds(slamming, DOOR + 'state "any state" as x\nx --> shut: slam')
    assert not kinds(slamming, DOOR + "ajar --> shut: slam")
    assert kinds(slamming, DOOR) == ["extra-edge"]


@pytest.mark.parametrize("drawn", ["a --> b", "[*] --> [*]", "direction LR"])
def test_a_diagram_that_names_no_state_is_an_error_even_beside_a_good_one(run, drawn):
    with pytest.raises(InputError, match=r"1\.mmd:1: no name in this diagram"):
        run(door(), DOOR, drawn, allow_extra=True)


def test_a_diagram_finds_the_compound_that_it_describes(run):
    report = run(job(), "[*] --> load\nload --> run\nrun --> idle\nrun --> [*]: finish", allow_extra=True)
    assert not report.problems
    assert report.diagrams[0].anchor == "work"
    assert [diagram.anchor for diagram in run(job(), JOB, "work.load --> work.run").diagrams] == [None, "work"]


def twins():
    states = [State(name, children=["off", "on"], transitions=[["flip", "off", "on"]]) for name in ("a", "b")]
    return Chart("twins", states, [["swap", "a", "b"], ["swap", "b", "a"]])


def test_a_flat_diagram_may_name_the_children_of_several_compounds(run):
    states = ["idle", State("a", children=["a1", "a2", "a3"]), State("b", children=["b1", "b2", "b3"])]
    order = ["idle", "a.a1", "a.a2", "a.a3", "b.b1", "b.b2", "b.b3", "idle"]
    chart = Chart("row", states, [["go", *pair] for pair in pairwise(order)])
    arrows = [f"{source.split('.')[-1]} --> {dest.split('.')[-1]}" for source, dest in pairwise(order)]
    assert not run(chart, "\n".join(["[*] --> idle", *arrows])).problems
    assert not run(chart, "\n".join(["[*] --> idle", *arrows[:4]]), allow_extra=True).problems
    assert run(chart, "\n".join(["[*] --> b1", *arrows[:4]]), allow_extra=True).problems


def test_a_tie_between_two_compounds_is_an_error(run):
    with pytest.raises(InputError, match="fits 'a' and 'b' equally well"):
        run(twins(), "off --> on")


def test_one_name_means_the_nearest_state_and_a_path_is_exact(kinds):
    assert not kinds(twins(), "state a {\noff --> on\n}\nstate b {\noff --> on\n}\na --> b\nb --> a")
    assert not kinds(twins(), 'state a {\nstate "on" as lit\n}\nlit --> b.off', allow_extra=True)
    assert kinds(twins(), "a.on --> b.on", allow_extra=True) == ["missing-edge"]
    assert kinds(twins(), "a --> b\nb --> on", allow_extra=True) == ["ambiguous-state"]


def test_a_state_drawn_in_the_wrong_compound_is_missing(run):
    [problem] = run(shop(), "state sold {\noffer\n}", allow_extra=True).problems
    assert "Did you mean 'review.offer'?" in problem.message


def test_a_compound_means_some_descendant_after_following_initial_states(kinds):
    assert not kinds(job(), "work --> idle: finish\nidle --> load", allow_extra=True)
    assert kinds(job(), "idle --> work.run", allow_extra=True) == ["missing-edge"]
    assert kinds(job(), JOB.replace("[*] --> load", "[*] --> run")) == ["wrong-initial"]


def test_a_parents_transition_must_be_drawn_for_every_child(run):
    [problem] = run(job(), JOB.replace("work --> idle", "load --> idle")).problems
    assert problem.add == "work --> idle: stop"


def test_an_arrow_that_is_a_declared_transition_stands_for_no_other(kinds):
    assert kinds(job(Transition("stop", "work.run", "idle", bool)), JOB) == ["extra-edge"]


def test_an_end_is_final_or_leaves_its_block(kinds):
    assert not kinds(shop(), "sold --> [*]\nstate review {\nsaving --> [*]: done\n}", allow_extra=True)
    assert kinds(shop(), "state review {\nfix --> [*]\n}", allow_extra=True) == ["wrong-end"]
    assert kinds(shop(), "state review {\nsaving --> [*]: failed\n}", allow_extra=True) == ["wrong-label"]


def test_a_flat_diagram_is_compared_with_reported_phases(kinds):
    phases = '[*] --> ask\nask --> review\nreview --> sold: "Buy"\n'
    assert not kinds(shop(), phases + 'review --> ask: "Change"')
    assert kinds(shop(), phases) == ["extra-edge"]


def test_the_inside_of_a_compound_counts_once_a_spec_opens_it(kinds):
    outside = "idle --> work\nwork --> idle"
    assert not kinds(job(), outside)
    assert kinds(job(), outside, "[*] --> load\nrun --> [*]") == ["extra-edge"]


@pytest.mark.parametrize(
    ("drawn", "found"),
    [
        ('offer --> saving: "Buy" tapped', []),
        ("offer --> saving: “Yes, Buy”", []),
        ('offer --> sold: "Buy"', []),
        ('saving --> sold: "Buy"', []),
        ('offer --> fix: "Buy it" or "Bu"', []),
        ("offer --> sold", ["missing-edge"]),
        ("saving --> sold: help", ["wrong-label"]),
        ('offer --> fix: "Buy"', ["wrong-label"]),
        ('fix --> offer: "Change"', ["wrong-label"]),
        ('saving --> sold: "Change"', ["wrong-label"]),
    ],
)
def test_a_quoted_chip_must_take_the_edge_perhaps_through_states_that_do_not_wait(kinds, drawn, found):
    assert kinds(shop(), f"state review {{\n{drawn}\n}}", allow_extra=True) == found


@pytest.mark.parametrize(
    ("old", "new"),
    [("run --> idle", "work --> idle"), ("idle --> work", "idle --> load"), (": stop", ""), ("[*] --> load", "")],
)
def test_an_exact_spec_refuses_what_is_only_roughly_true(kinds, old, new):
    assert not kinds(job(), JOB + EXACT)
    assert not kinds(job(), JOB.replace(old, new))
    assert kinds(job(), JOB.replace(old, new) + EXACT)


def test_nested_parallel_and_enum_machines_are_checked(kinds):
    regions = [{"name": name, "children": [f"{name}1", f"{name}2"], "initial": f"{name}1"} for name in "xy"]
    rows = [["go", "off", "on"], ["a", "on_x_x1", "on_x_x2"], ["b", "on_y_y1", "on_y_y2"], ["end", "on", "off"]]
    nested = HierarchicalMachine(states=["off", {"name": "on", "parallel": regions}], initial="off", transitions=rows)
    drawn = "state f <<fork>>\noff --> f: go\nf --> x1\nf --> y1\nx1 --> x2: a\non --> off: end\n"
    assert not kinds(nested, drawn + "on_y_y1 --> on_y_y2: b")
    assert sorted(kinds(nested, drawn)) == ["extra-edge", "extra-state"]
    light = enum.Enum("Light", ["DARK_RED", "GREEN"])
    ordered = Machine(states=light, initial=light.DARK_RED, ordered_transitions=True)
    assert not kinds(ordered, "[*] --> DarkRed\nDarkRed --> Green\nGreen --> DarkRed")


def test_a_plain_machines_spec_may_say_which_states_are_final(run):
    ending = door(("burn", "shut", "ash"))
    assert [warning.kind for warning in run(ending, DOOR + "shut --> ash").warnings] == ["dead-end"]
    report = run(ending, DOOR + "shut --> ash\nash --> [*]")
    assert (report.problems, report.warnings) == ((), ())


@pytest.mark.parametrize("seed", range(30))
def test_adding_the_suggested_lines_leaves_no_extra_edge(run, seed):
    chance = random.Random(seed)
    states = ["idle", "on hold", State("work", children=["load", "état", State("deep", children=["end", "run"])])]
    paths = ["idle", "on hold", "work", "work.load", "work.état", "work.deep", "work.deep.end", "work.deep.run"]
    rows = [[f"t{n}", chance.choice([*paths, "*"]), chance.choice(paths)] for n in range(12)]
    chart = Chart("random", states, rows)
    drawn = chance.choice(["[*] --> idle\nwork: w\n", "state work {\n[*] --> load\n}\n", "state work {\nrun\n}\n"])
    lines = [problem.add for problem in run(chart, drawn).problems if problem.add]
    assert lines
    # A line that opens a compound brings its inside into question.
    lines += [problem.add for problem in run(chart, drawn + "\n".join(lines)).problems if problem.add]
    left = {problem.kind for problem in run(chart, drawn + "\n".join(lines)).problems}
    assert left <= {"extra-state", "unreachable", "dead-end"}


@pytest.mark.parametrize(
    ("drawn", "found"),
    [
        (f"state Hall {{\n{DOOR}}}", []),
        (f"state Hall {{\n{DOOR.replace('> shut', '> ajar', 1)}}}", ["wrong-initial"]),
        (f"state Hall {{\nstate Near {{\nshut\n}}\najar\n}}\n{DOOR}", []),
        ("[*] --> Closed\nstate Closed {\n[*] --> shut\nshut --> [*]\n}\nClosed --> ajar: push\najar --> Closed", []),
        (f"{DOOR}state Closed {{\nshut\n}}\najar --> Closed", ["missing-state"]),
        (f"{DOOR}state Hall {{\n}}", ["missing-state"]),
    ],
)
def test_a_box_that_only_groups_is_no_state(kinds, drawn, found):
    assert kinds(door(), drawn) == found


def test_an_arrow_from_a_group_leaves_each_state_in_it(kinds):
    drawn = f"state Whole {{\nshut\najar\n}}\n{DOOR}Whole --> ash: burn\nash --> [*]"
    assert not kinds(door(("burn", "shut", "ash"), ("burn", "ajar", "ash")), drawn)
    assert kinds(door(("burn", "shut", "ash")), drawn) == ["missing-edge"]


def test_a_misspelt_compound_is_no_group(kinds):
    assert kinds(job(), "state wrok {\nload --> run\n}", allow_extra=True) == ["missing-state"]


@pytest.mark.parametrize("gap", ["\\n", "<br/>"])
def test_a_line_break_is_a_space(kinds, gap):
    machine = plain(("go on", "on_hold", "b"), ("go_back", "b", "on_hold"))
    drawn = f'state "On{gap}hold" as a\na --> b: {{}}\nb --> a: {{}}'
    assert not kinds(machine, drawn.format(f"go{gap}on", f"go_back{gap}[late]"))
    assert kinds(machine, drawn.format(f"they{gap}go_back", f"go{gap}on")) == ["wrong-label", "wrong-label"]
    assert not kinds(door(), DOOR.replace("push", f"push{gap}hard"))
    assert kinds(door(), DOOR.replace("push", f"push{gap}kick_in")) == ["wrong-label"]
