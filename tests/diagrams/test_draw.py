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

from support.mermaid_oracle import mermaid_reads
from turnchart.diagrams._check.api import compare
from turnchart.diagrams._check.drawing import Spec
from turnchart.diagrams._check.moves import Moves
from turnchart.diagrams._draw import PHASES, WHOLE, Marks, View, draw
from turnchart.diagrams._graph import Arrow
from turnchart.diagrams._mermaid import parse, safe_id
from turnchart.diagrams._sources import graph_of
from turnchart.engine import Chart, Effect, InputError, State, Transition
from turnchart.hosts._charts import find, installed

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


SHOP = graph_of(
    Chart(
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
)


def arrows(text):
    return sorted((edge.source, edge.target, edge.label) for edge in parse(text).edges)


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def random_graph(seed, pieces=AWKWARD, most_arrows=12):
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
    return graph_of(Chart(word(), top, rows))


def views(graph):
    return [WHOLE, PHASES, *(View(state=path) for path in graph.states if graph.children(path))]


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
    assert arrows(draw(SHOP, view=PHASES)) == [
        ("[*]", "browsing", ""),
        ("any_x00", "thanks", "leave"),
        ("browsing", "checkout", "buy\nbuy_now"),
        ("checkout", "browsing", "cancel"),
        ("checkout", "thanks", "done"),
        ("thanks", "[*]", ""),
    ]


def test_the_phases_view_follows_the_phase_that_a_state_reports():
    chart = Chart("c", ["a", State("b", children=["x", State("y", phase="a")])], [("go", "b.x", "b.y")])
    assert ("b", "a", "go") in arrows(draw(graph_of(chart), view=PHASES))


def test_a_state_view_shows_its_ways_in_and_out_and_no_others():
    assert arrows(draw(SHOP, view=View(state="checkout"))) == [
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
        draw(SHOP, view=View(state=name))


def test_no_view_draws_an_edge_from_a_state_that_overrides_it():
    chart = Chart("c", [State("a", children=["x"]), "b", "out"], [("quit", "*", "out"), ("quit", "a.x", "b")])
    graph = graph_of(chart)
    assert ("b", "out", "quit") in arrows(draw(graph))
    for view in (WHOLE, View(state="a")):
        assert ("a", "out", "quit") not in arrows(draw(graph, view=view))


def test_dot_names_each_trigger_once():
    dot = draw(SHOP, "dot")
    assert [len(re.findall(rf"\b{name}<", dot)) for name in ("leave", "cancel", "help", "edit")] == [1, 1, 1, 1]


def test_the_wildcard_of_a_plain_machine_is_drawn_once():
    graph = graph_of(Machine(states=list("abcd"), initial="a", transitions=[["reset", "*", "a"]]))
    assert draw(graph, "dot").count(">reset<") == 1
    assert "any state" in draw(graph, "dot")


def test_parallel_states_are_drawn_as_regions():
    graph = graph_of(HierarchicalMachine(states=[{"name": "both", "parallel": ["l", "r"]}], initial="both"))
    assert parse(draw(graph)).states["both"].has_regions
    assert compare(Moves(graph), [Spec(parse(draw(graph)))])[1] == []


def test_marks_colour_what_is_there_and_add_what_is_not():
    extra = Arrow("checkout", "browsing", "cancel")
    marks = Marks({"thanks": "extra"}, {extra: "extra", Arrow("checkout.address", "checkout.gift", "wrap"): "missing"})
    diagram = parse(text := draw(SHOP, marks=marks))
    assert diagram.states["checkout.gift"].parent == "checkout"
    assert ("checkout.address", "checkout.gift", "wrap\n(missing in the code)") in arrows(text)
    assert {"checkout.gift:::missing", "thanks:::extra"} <= set(text.split())
    lines = draw(SHOP, "dot", marks=marks).splitlines()
    assert {"gift", "wrap", "missing in the code"} == {
        name for line in lines for name in re.findall(r'"#c62828"[^>]*>(?:<b>)?([^<]+)<', line)
    }


def test_any_names_and_labels_read_back_as_the_same_graph():
    for graph in map(random_graph, range(150)):
        diagram = parse(draw(graph))
        assert {id: node.parent for id, node in diagram.states.items()} == {
            safe_id(path): safe_id(state.parent) if state.parent else None for path, state in graph.states.items()
        }
        for path, state in graph.states.items():
            assert (*diagram.states[safe_id(path)].descriptions, path)[0].removeprefix("/") == state.name
        stacks = {}
        for arrow in graph.arrows:
            for source in ([arrow.source] if arrow.source else graph.children()) if arrow.dest else []:
                stacks.setdefault((safe_id(source), safe_id(arrow.dest)), []).append(arrow.trigger)
        drawn = {(edge.source, edge.target): edge.label for edge in diagram.edges if edge.label}
        assert {ends: set(label.split("\n")) for ends, label in drawn.items()} == {
            ends: set("\n".join(stack).split("\n")) for ends, stack in stacks.items()
        }


def test_mermaid_itself_reads_every_view_as_we_do():
    graphs = [SHOP, *(graph_of(find(name)) for name in installed()), *map(random_graph, range(20))]
    drawn = [draw(graph, view=view) for graph in graphs for view in views(graph)]
    drawn.append(draw(SHOP, marks=Marks({"checkout": "extra", "né w": "missing"})))
    for text, reading in zip(drawn, mermaid_reads(drawn), strict=True):
        assert reading.error is None, text
        ours = parse(text).as_json()
        assert (reading.graph["parents"], reading.graph["edges"]) == (ours["parents"], ours["edges"]), text


def test_the_whole_view_passes_as_the_spec_of_its_own_chart():
    named = [random_graph(seed, list("abcdefgh")) for seed in range(60)]
    for graph in (SHOP, *(graph_of(find(name)) for name in installed()), *named, *map(random_graph, range(60))):
        assert compare(Moves(graph), [Spec(parse(draw(graph)))])[1] == [], draw(graph)


@needs_dot
def test_graphviz_shows_awkward_text_as_it_is():
    names = ['<b>x</b> & "y"', "\\N \\G \\l \\", "&amp; &#65;", "]", "a:b", "node", "酒"]
    graph = graph_of(Machine(states=names, initial=names[0], transitions=[[f"{n}!", n, names[0]] for n in names]))
    assert {*names, *(f"{name}!" for name in names)} <= set(texts(draw(graph, "svg")))


@needs_dot
@pytest.mark.parametrize("seed", range(8))
def test_graphviz_lays_out_any_chart_without_complaint(seed):
    graph = random_graph(seed, most_arrows=70)
    dots = "".join(draw(graph, "dot", view) for view in views(graph)[:3])
    done = subprocess.run(["dot", "-Tsvg"], input=dots.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_pygraphviz_stands_in_for_dot(monkeypatch):
    pytest.importorskip("pygraphviz", reason="needs the svg extra")
    monkeypatch.setenv("PATH", "")
    assert {"checkout", "[is_paid]", "do / Charge"} <= set(texts(draw(SHOP, "svg")))


def test_without_either_the_error_names_both(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(InputError, match=r"`dot`.*\.\[svg\]"):
        draw(SHOP, "svg")
