import random
import re

import pytest
from attrs import astuple

from support.drawn import parse, saved
from support.mermaid_oracle.generating import diagram, mutated
from turnchart.diagrams import read_diagrams
from turnchart.engine import InputError


def read(body):
    return parse(f"stateDiagram-v2\n{body}")


def arrows(body):
    return [(edge.source, edge.target, edge.label) for edge in read(body).edges]


def nested(levels):
    return "".join(f"state s{level} {{\n" for level in range(levels)) + "leaf\n" + "}\n" * levels


def test_json_has_states_in_order_of_first_mention_and_terminals_only_in_edges():
    assert read("[*] --> b\nstate b {\n a --> [*]: one<br/>two\n}").as_json() == {
        "states": ["b", "a"],
        "parents": {"b": None, "a": "b"},
        "edges": [{"from": "[*]", "to": "b", "label": ""}, {"from": "a", "to": "[*]", "label": "one<br>two"}],
    }


def test_blocks_follow_the_braces_while_parents_follow_the_last_compound_to_mention_a_state():
    found = read("idle\nstate outer {\n state inner {\n  x --> idle: done\n }\n state x\n}\nidle --> x")
    assert [*map(astuple, found.edges)] == [("x", "idle", "done", 5, ("outer", "inner")), ("idle", "x", "", 9, ())]
    assert (found.states["idle"].parent, found.states["idle"].line) == ("inner", 2)
    assert [astuple(mention) for mention in found.mentions if mention.id == "x"] == [
        ("x", ("outer", "inner"), 5),
        ("x", ("outer",), 7),
        ("x", (), 9),
    ]


def test_aliases_and_descriptions_gather_in_order():
    states = read('state "On hold" as held\nheld : since: noon\nstate "Big #35;1" as big {\n x\n}').states
    assert states["held"].descriptions == ("On hold", "since: noon")
    assert states["big"].descriptions == ("Big #1",)


def test_the_first_mention_fixes_a_kind():
    states = read("state c <<choice>>\nstate f [[fork]]\nstate j<<JOIN>>\nc --> late\nstate late <<choice>>").states
    assert {id: node.kind for id, node in states.items()} == {"c": "choice", "f": "fork", "j": "join", "late": "state"}


def test_regions_belong_to_their_compound():
    states = read("state keys {\n [*] --> num\n --\n [*] --> caps\n}\nstate empty {\n}").states
    assert {id: (node.parent, node.is_compound, node.has_regions) for id, node in states.items()} == {
        "keys": (None, True, True),
        "num": ("keys", False, False),
        "caps": ("keys", False, False),
        "empty": (None, True, False),
    }


@pytest.mark.parametrize(
    "line",
    [
        "%% x --> y",
        "# x --> y",
        "%%{init: {\n'theme': 'dark'\n}}%%",
        "direction LR",
        "classDef hot fill:#f00,color:white;",
        "classDef default fill:#f00",
        "class x, y hot",
        "style x fill:#f00",
        'click x "https://example.com" "Open"',
        'click x href "https://example.com"',
        "accTitle: x --> y",
        "accDescr {\nx --> y\n}",
        "hide empty description",
        "scale 350 width",
        'note "x --> y" as N1',
        "note left of a : x --> y",
        "note right of a\n x --> y\nend note",
        "state x",
    ],
)
def test_what_is_not_graph_adds_nothing_and_keeps_the_line_count(line):
    found = read(f"{line}\na:::hot --> b %% why")
    assert list(found.states) == ["a", "b"]
    assert [*map(astuple, found.edges)] == [("a", "b", "", 3 + line.count("\n"), ())]


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("a#59; b", "a; b"),
        ("#quot;Add#quot; #9829;", '"Add" ♥'),
        ("#35;59#59;", "#59;"),
        ("#lt;b#gt; <b>bold</b>", "<b> bold"),
        ("one<BR />two", "one\ntwo"),
        ("n < 3 && R&D", "n < 3 && R&D"),
        ("#nonsense;", "&nonsense;"),
        pytest.param(f"#55296;#{'9' * 5000};", "\ufffd\ufffd", id="no such characters"),
    ],
)
def test_a_label_is_the_text_that_a_reader_sees(source, seen):
    assert arrows(f"été --> 待機 : {source}") == [("été", "待機", seen)]


def test_mermaids_surprises_are_kept_since_the_picture_shows_them():
    assert list(read("a --> b: save; close").states) == ["a", "b", ";", "close"]
    assert arrows("a --> b: turn direction LR") == []
    assert arrows("[*] --> a\nroot_start --> b") == [("[*]", "a", ""), ("[*]", "b", "")]
    assert arrows("state b {\n a --> [*]\n --\n}\nb_end --> c") == [("a", "[*]", ""), ("[*]", "c", "")]
    rooted = read("state root {\n a\n}")
    assert list(rooted.states) == ["root", "a"]
    assert rooted.as_json()["parents"] == {"a": None}
    assert read("state b {\n a\n}\nstate root {\n a\n --\n c\n}").states["a"].parent is None


def test_lines_count_from_the_file_through_front_matter_and_comments():
    text = "---\ntitle: Door\n---\n\n%% why\nstateDiagram\r\n\r\n  %% how\ra --> b"
    with saved("\n" * 8 + f"```mermaid\n{text}\n```", "doc.md") as path:
        [found] = read_diagrams(path)
    assert (found.file, found.line, found.edges[0].line) == (str(path), 15, 18)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("a --> b\na -> b", "3: .*an arrow is -->"),
        ("on-hold --> b", "2: .*hyphen"),
        ("a -->\nb", "2: expected a state's name, found the end of the line"),
        ("a --> default", "2: .*reserves"),
        ("a --> b:", "2: .*text must follow a colon"),
        ('"on hold" --> b', "2: .*longer name"),
        ("\nstate a {\n b --> c}", "3: this '{' is never closed"),
        ("state on hold {\n}", "2: a state's name is one word"),
        ("note left of a\ntext", "2: .*'end note'"),
        ("note left\xa0of a: hi", "2: .*no-break space"),
        ('state "open as a', "2: expected 'as'"),
        ("a\n--\nb", "3: expected a state or a transition"),
        ("a -\x1b[2J", r"2: .*found '-\\x1b\[2J'"),
    ],
)
def test_an_error_gives_the_file_the_line_and_the_cause(body, message):
    with pytest.raises(InputError, match=rf"^\S+spec\.mmd:{message}"):
        read(body)


def test_a_header_behind_another_kind_of_diagram_is_refused():
    with pytest.raises(InputError, match=r"spec\.mmd:1: expected stateDiagram-v2, found 'flowchart'"):
        parse("flowchart LR\na --> b\nstateDiagram-v2")


def test_states_nest_to_the_limit_and_no_further():
    assert len(read(nested(64)).mentions[-1].block) == 64
    for levels in (65, 5000):
        with pytest.raises(InputError, match=r":66: .*limit of 64 levels"):
            read(nested(levels))


@pytest.mark.slow
def test_any_text_gives_a_whole_graph_or_an_error_at_one_of_its_lines():
    chance, whole, error_lines = random.Random(1), 0, []
    for _ in range(1500):
        text = mutated(chance, diagram(chance))
        lines = range(1, len(text.encode().splitlines()) + 2)
        try:
            with saved(text) as path:
                diagrams = read_diagrams(path)
        except InputError as error:
            error_lines.append((int(str(error).split(":")[1]), lines))
            continue
        if not diagrams:
            assert not re.match(r"stateDiagram(-v2)?\n", text), text
            continue
        [found] = diagrams
        whole += 1
        named = {id for edge in found.edges for id in (edge.source, edge.target, *edge.block)} - {"[*]"}
        assert named <= {mention.id for mention in found.mentions} == set(found.states), text
        assert all(item.line in lines for item in (*found.edges, *found.mentions)), text
    assert all(line in lines for line, lines in error_lines)
    assert min(whole, len(error_lines)) > 300
