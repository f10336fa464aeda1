import random
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from attrs import frozen
from transitions import Machine
from transitions.extensions import HierarchicalMachine

from support.command import installed_charts
from support.drawn import arrows, checked, differences, id_of, parse
from support.mermaid_oracle import mermaid_reads
from turnchart.diagrams import draw, shapes
from turnchart.engine import Chart, Effect, InputError, State, Transition

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot")
SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = [
    *"ab_ :;\"'#&<>{}[]\\|%-\n\t`~$(),é酒🍷\x00\u202e",
    *["state", "note", "end note", "-->", "--", "<b>", "&amp;", "#59;", "\\N", "%%", "direction LR", "<<fork>>", "as"],
]


@frozen
class Charge(Effect):
    pass


def is_paid(turn):
    return True


def is_empty(turn):
    return False


SHOP = Chart(
    "shop",
    [
        "browsing",
        State("checkout", children=["address", State("paying", effect=Charge, timeout=120)]),
        State("thanks", final=True),
    ],
    [
        Transition("buy", "browsing", "checkout", unless=is_empty),
        ("buy_now", "browsing", "checkout"),
        ("edit", "checkout.address", None),
        ("pay", "checkout.address", "checkout.paying"),
        Transition("done", "checkout.paying", "thanks", is_paid),
        ("cancel", "checkout", "browsing"),
        ("leave", "*", "thanks"),
        ("help", "*", None),
    ],
)


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def random_chart(seed, pieces=AWKWARD, most_arrows=12):
    chance, paths = random.Random(seed), []

    def word():
        return "".join(chance.choices(pieces, k=chance.randint(1, 4)))

    def states(prefix, depth):
        for name in dict.fromkeys(word() for _ in range(chance.randint(1, 4))):
            paths.append(prefix + name)
            children = list(states(f"{prefix}{name}.", depth + 1)) if depth < 2 and chance.random() < 0.4 else []
            yield State(name, children=children, final=chance.random() < 0.2, timeout=chance.choice([None, 5]))

    top = list(states("", 0))
    rows = [
        (f"{word()}{number}", chance.choice(["*", *paths]), chance.choice([None, *paths]))
        for number in range(chance.randint(0, most_arrows))
    ]
    return Chart(word(), top, rows)


def views(chart):
    return [{}, {"phases": True}, *({"state": node.path} for node in states_of(chart) if node.children)]


def states_of(chart):
    return list(chart.hierarchy.nodes.values())[1:]


def coloured(format):
    drawn = draw(SHOP).replace("checkout --> browsing: cancel", "checkout.address --> checkout.gift: wrap")
    return draw(SHOP, format, report=checked(SHOP, drawn))


def test_the_whole_view_draws_each_edge_once_from_where_it_is_declared():
    text = draw(SHOP)
    assert arrows(text) == [
        ("[*]", "browsing", ""),
        ("[*]", "checkout.address", ""),
        ("browsing", "checkout", "buy [not is_empty]\nbuy_now"),
        ("browsing", "thanks", "leave"),
        ("checkout", "browsing", "cancel"),
        ("checkout", "thanks", "leave"),
        ("checkout.address", "checkout.paying", "pay"),
        ("checkout.paying", "thanks", "done [is_paid]"),
        ("thanks", "[*]", ""),
        ("thanks", "thanks", "leave"),
    ]
    states = parse(text).states
    assert states["checkout.paying"].descriptions == ("paying", "do / Charge", "timeout 2 min")
    assert states["checkout.address"].descriptions == ("address", "stays on edit")
    assert "help" in text


def test_the_phases_view_hides_moves_within_a_phase():
    assert arrows(draw(SHOP, phases=True)) == [
        ("[*]", "browsing", ""),
        ("any_x00", "thanks", "leave"),
        ("browsing", "checkout", "buy\nbuy_now"),
        ("checkout", "browsing", "cancel"),
        ("checkout", "thanks", "done"),
        ("thanks", "[*]", ""),
    ]


def test_the_phases_view_follows_the_phase_that_a_state_reports():
    chart = Chart("c", ["a", State("b", children=["x", State("y", phase="a")])], [("go", "b.x", "b.y")])
    assert ("b", "a", "go") in arrows(draw((chart), phases=True))


def test_a_state_view_shows_its_ways_in_and_out_and_no_others():
    assert arrows(draw(SHOP, state="checkout")) == [
        ("[*]", "checkout.address", ""),
        ("browsing", "checkout", "buy [not is_empty]\nbuy_now"),
        ("checkout", "browsing", "cancel"),
        ("checkout", "thanks", "leave"),
        ("checkout.address", "checkout.paying", "pay"),
        ("checkout.paying", "thanks", "done [is_paid]"),
    ]


@pytest.mark.parametrize("name", ["chekout", "thanks"])
def test_a_state_view_needs_a_compound(name):
    with pytest.raises(InputError, match="Try checkout"):
        draw(SHOP, state=name)


def test_no_view_draws_an_edge_from_a_state_that_overrides_it():
    chart = Chart("c", [State("a", children=["x"]), "b", "out"], [("quit", "*", "out"), ("quit", "a.x", "b")])
    assert ("b", "out", "quit") in arrows(draw(chart))
    for view in ({}, {"state": "a"}):
        assert ("a", "out", "quit") not in arrows(draw(chart, **view))


def test_dot_names_each_trigger_once():
    dot = draw(SHOP, "dot")
    assert [len(re.findall(rf"\b{name}<", dot)) for name in ("leave", "cancel", "help", "edit")] == [1, 1, 1, 1]


def test_the_wildcard_of_a_plain_machine_is_drawn_once():
    chart = Machine(states=list("abcd"), initial="a", transitions=[["reset", "*", "a"]])
    assert draw(chart, "dot").count(">reset<") == 1
    assert "any state" in draw(chart, "dot")


def test_parallel_states_are_drawn_as_regions():
    chart = HierarchicalMachine(states=[{"name": "both", "parallel": ["l", "r"]}], initial="both")
    assert parse(draw(chart)).states["both"].has_regions
    assert differences(chart, draw(chart)) == []


def test_a_report_colours_what_is_there_and_adds_what_is_not():
    text = coloured("mermaid")
    assert parse(text).states["checkout.gift"].parent == "checkout"
    assert ("checkout.address", "checkout.gift", "wrap\n(missing in the code)") in arrows(text)
    assert ("checkout", "browsing", "cancel\n(extra in the code)") in arrows(text)
    assert "checkout.gift:::missing" in text.split()
    assert {"gift", "wrap", "missing in the code"} == set(
        re.findall(r'"#c62828"[^>\n]*>(?:<b>)?([^<]+)<', coloured("dot"))
    )


def test_notes_stand_on_their_states_and_arrows():
    notes = {"thanks": "7 visits", ("browsing", "buy_now", "checkout"): 3, ("*", "leave", "thanks"): 4}
    text = draw(SHOP, notes=notes)
    assert parse(text).states["thanks"].descriptions == ("thanks", "7 visits")
    assert {"buy [not is_empty]\nbuy_now (3)", "leave (4)"} <= {label for _, _, label in arrows(text)}
    assert all(note in draw(SHOP, "dot", notes=notes, phases=True) for note in ("7 visits", "(3)", "(4)"))


@needs_dot
def test_each_shape_names_what_it_draws():
    found = [shapes(SHOP)]
    for shape in found:
        found += shape.get("children", ())
    assert {shape["state"] for shape in found if "state" in shape} == {node.path for node in states_of(SHOP)}
    assert {("*", "thanks"), ("checkout", "browsing")} < {tuple(a) for shape in found for a in shape.get("arrows", ())}


@pytest.mark.slow
def test_any_names_and_labels_read_back_as_the_same_graph():
    for chart in map(random_chart, range(150)):
        diagram, nodes = parse(draw(chart)), states_of(chart)
        assert {id: node.parent for id, node in diagram.states.items()} == {
            id_of(node.path): id_of(node.lineage[-2]) if node.lineage[1:] else None for node in nodes
        }
        for node in nodes:
            assert (*diagram.states[id_of(node.path)].descriptions, node.path)[0].removeprefix("/") == node.state.name
        stacks, top = {}, chart.hierarchy.nodes[""].children
        for edge in chart.hierarchy.edges:
            for source in ([edge.source] if edge.source else top) if edge.dest else []:
                stacks.setdefault((id_of(source), id_of(edge.dest)), []).append(edge.trigger)
        drawn = {(edge.source, edge.target): edge.label for edge in diagram.edges if edge.label}
        assert {ends: set(label.split("\n")) for ends, label in drawn.items()} == {
            ends: set("\n".join(stack).split("\n")) for ends, stack in stacks.items()
        }


@pytest.mark.slow
def test_mermaid_itself_reads_every_view_as_we_do():
    charts = [SHOP, *installed_charts().values(), *map(random_chart, range(20))]
    drawn = [draw(chart, **view) for chart in charts for view in views(chart)]
    drawn.append(coloured("mermaid"))
    for text, reading in zip(drawn, mermaid_reads(drawn), strict=True):
        assert reading.error is None, text
        ours = parse(text).as_json()
        assert (reading.graph["parents"], reading.graph["edges"]) == (ours["parents"], ours["edges"]), text


@pytest.mark.slow
def test_the_whole_view_passes_as_the_spec_of_its_own_chart():
    named = [random_chart(seed, list("abcdefgh")) for seed in range(60)]
    for chart in (SHOP, *installed_charts().values(), *named, *map(random_chart, range(60))):
        assert differences(chart, draw(chart)) == [], draw(chart)


@needs_dot
def test_graphviz_shows_awkward_text_as_it_is():
    names = ['<b>x</b> & "y"', "\\N \\G \\l \\", "&amp; &#65;", "]", "a:b", "node", "酒"]
    chart = Machine(states=names, initial=names[0], transitions=[[f"{n}!", n, names[0]] for n in names])
    assert {*names, *(f"{name}!" for name in names)} <= set(texts(draw(chart, "svg")))


@needs_dot
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_graphviz_lays_out_any_chart_without_complaint(seed):
    chart = random_chart(seed, most_arrows=70)
    dots = "".join(draw(chart, "dot", **view) for view in views(chart)[:3])
    done = subprocess.run(["dot", "-Tsvg"], input=dots.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.slow
def test_pygraphviz_stands_in_for_dot(monkeypatch):
    pytest.importorskip("pygraphviz", reason="needs the svg extra")
    monkeypatch.setenv("PATH", "")
    assert {"checkout", "[is_paid]", "do / Charge"} <= set(texts(draw(SHOP, "svg")))


def test_without_either_the_error_names_both(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(InputError, match=r"`dot`.*\.\[svg\]"):
        draw(SHOP, "svg")


@pytest.mark.parametrize("name", ["idle", "adding_wine.step1", "Été", "待機", "हिन्दी", "notes", "start", "2"])
def test_a_plain_name_is_its_own_id(name):
    assert id_of(name) == name


def test_a_state_is_never_taken_for_the_end_of_a_compound():
    call_end = id_of("call_end")
    found = parse(f"stateDiagram\nstate call {{\n talk --> [*]\n}}\ncall --> {call_end}")
    assert [edge.target for edge in found.edges] == ["[*]", call_end]
