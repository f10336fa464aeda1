import pytest
from transitions import Machine

from support.drawn import differences, saved
from turnchart.diagrams import read_diagrams
from turnchart.engine import InputError

GATE = "@startuml\n[*] --> a\n{}\n@enduml\n"


def read(text, name="gate.puml"):
    with saved(text, name) as path:
        return read_diagrams(path)


def edges(body):
    [diagram] = read(GATE.format(body))
    return [(edge.source, edge.target, edge.label) for edge in diagram.edges[1:]]


@pytest.mark.parametrize(
    "line",
    [
        "a->b:go",
        "a -down-> b : go",
        "a -l--> b : go",
        "a -[#red,dashed]-> b : go",
        "a -up[#blue]-> b #pink : **go**",
        "b <-- a : <color:red>go</color>",
        "b <-left- a : go",
        'a --> "b" : g\\\no',
        "!define NEXT b\n!define HOT #red\na --> NEXT HOT : go",
        '!$next = "b"\na --> $next : go',
        "a --> b[H*] : go /' why '/",
    ],
)
def test_an_arrow_is_written_in_many_ways(line):
    assert edges(line) == [("a", "b", "go")]


@pytest.mark.parametrize(
    "lines",
    [
        "' x --> y",
        "/' x --> y\nx --> y '/",
        "skinparam state {\n BackgroundColor<<Hot>> red\n}",
        "skinparam state {\n Border {\n Color red\n }\n}",
        "rotate\nminwidth 200\nsprite $dot [2x1/16] {\nFF\n}",
        "note left of a #line:red\n x --> y\nend note",
        "note left of a #red: x --> y",
        "<style>\nstateDiagram {\n}\n</style>",
        "title Before --> after\nhide empty description\nleft to right direction\nscale 2\n!theme plain",
        "title\nx --> y\nend title",
        "legend right\nx --> y\nendlegend",
        "note left of a : x --> y",
        "note right of a #pink\n x --> y\nend note",
        "note on link\n x --> y\nend note",
        'note "x --> y" as N1\nN1 .. a\nN1 --> a',
        "a -[hidden]-> b",
    ],
)
def test_what_is_not_graph_adds_nothing_and_keeps_the_line_count(lines):
    [diagram] = read(GATE.format(f"{lines}\na --> b"))
    assert (list(diagram.states), [edge.line for edge in diagram.edges]) == (["a", "b"], [2, 4 + lines.count("\n")])


def test_states_have_aliases_kinds_blocks_and_regions():
    body = """state "On\\nhold" as held #red : waits
        state c <<choice>>
        state last <<end>>
        state big as "Big" {
            [*] -> x
            ||
            y -> [H]
        }
        x --> last
        a --> ==bar=="""
    states = read(GATE.format(body))[0].states
    assert states["held"].descriptions == ("On\nhold", "waits")
    assert (states["c"].kind, states["bar"].kind, states["x"].parent) == ("choice", "fork", "big")
    assert (states["big"].has_regions, states["big"].descriptions) == (True, ("Big",))
    assert edges(body) == [("[*]", "x", ""), ("y", "big", ""), ("x", "[*]", ""), ("a", "bar", "")]


def test_markdown_may_hold_both_languages_and_other_kinds_of_diagram():
    document = (
        "```plantuml\n[*] -> a\n```\n```puml\n@startuml\nAda -> Bob: hi\n@enduml\n```\n"
        f"```mermaid\nstateDiagram\nb --> c\n```\n```\n{GATE.format('')}```\n"
    )
    assert [diagram.line for diagram in read(document, "a.md")] == [2, 10, 14]
    assert [diagram.line for diagram in read(GATE.format("") * 2, "two.txt")] == [1, 5]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("a => b", "3: expected a state or a transition"),
        ("state b {\nc --> d", "3: the state 'b' is never closed"),
        ("note left of a\ntext", "3: 'note left of a' is never closed"),
        ("!if 1\na --> b\n!endif", "3: conditions, macros and procedures are not run"),
        ("!define GO(x) a --> x\nGO(b)", "3: conditions, macros"),
        ("skinparam state {\nBorder {\n}", "3: 'skinparam state {' is never closed"),
        ("a " + "-" * 100_000, "3: expected"),
    ],
    ids=range(7),
)
def test_an_error_gives_the_line_and_the_cause(body, cause):
    with pytest.raises(InputError, match=rf"gate\.puml:{cause}"):
        edges(body)


def test_it_is_checked_like_mermaid():
    machine = Machine(states=["a", "b"], initial="a", transitions=[["go", "a", "b"], ["back", "b", "a"]])
    assert not differences(machine, GATE.format("a -> b : go\\n[is ready]\nb -> a : back"), "a.puml")
    swapped = differences(machine, GATE.format("a -> b : back\nb -> a : go"), "a.puml")
    assert [(problem.kind, problem.line) for problem in swapped] == [("wrong-label", 3), ("wrong-label", 4)]
