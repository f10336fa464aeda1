import codecs
import json
import textwrap

import pytest

from support.outside import shared
from turnchart.diagrams import read_diagrams
from turnchart.engine import InputError

DIAGRAM = "stateDiagram-v2\n\nfermé --> open: “push”\n"
FENCE = f"```mermaid\n{DIAGRAM}```\n"


@pytest.fixture
def edges_in(tmp_path):
    def read(content, name="spec.md"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(e.source, e.target, e.label, e.line) for found in read_diagrams(path) for e in found.edges]

    return read


def at(*lines):
    return [("fermé", "open", "“push”", line) for line in lines]


def prefixed(prefix, text=FENCE):
    return textwrap.indent(text, prefix, lambda line: True)


@pytest.mark.parametrize(
    ("document", "line"),
    [
        (FENCE, 4),
        (FENCE.replace("```", "~~~~"), 4),
        (FENCE.removesuffix("```\n"), 4),
        (prefixed("  "), 4),
        (prefixed("> "), 4),
        ("1. Step\n   - More\n" + prefixed("     "), 6),
        ("- Step\n\n" + prefixed("\t"), 6),
        ("> - Step\nrun on\n" + prefixed(">   "), 6),
        ("!!! note\n\n" + prefixed("    "), 6),
        (f"<details>\n{FENCE}</details>\n", 5),
        (f"---\nsample: |\n  ```\n---\n{FENCE}", 8),
        (f"---\n\n{FENCE}\n---\n", 6),
        (f"stateDiagram fences look like this:\n{FENCE}", 5),
        (f"Form\x0cfeed and\u2028separator\n{FENCE}", 5),
        (f"```mermaid\n---\ntitle: Door\n---\n%% why\n{DIAGRAM}```\n", 8),
        (DIAGRAM, 3),
    ],
)
def test_a_diagram_is_found_wherever_people_put_it(edges_in, document, line):
    assert edges_in(document) == at(line)


@pytest.mark.parametrize(
    "info", ["Mermaid", " mermaid ", 'mermaid title="x"', "mermaid{a}", "{mermaid}", "{#a .mermaid}"]
)
def test_info_strings_vary(edges_in, info):
    assert edges_in(FENCE.replace("mermaid", info)) == at(4)


@pytest.mark.parametrize(
    "document",
    [
        "",
        "# Nothing\n",
        "stateDiagram is a kind of diagram.\n",
        FENCE.replace("mermaid", "text"),
        FENCE.replace("mermaid", "mermaid-example"),
        f"<!--\n{FENCE}-->\n",
        f"````markdown\n{FENCE}````\n",
        "```mermaid\nmindmap\n  stateDiagram\n```\n",
    ],
)
def test_what_is_not_a_state_diagram_is_passed_over(edges_in, document):
    assert edges_in(document) == []


def test_diagrams_come_in_order_with_other_kinds_between(edges_in):
    assert edges_in(f"{FENCE}```mermaid\nflowchart LR\na --> b\n```\n{FENCE}") == at(4, 13)


def test_a_mermaid_file_is_one_diagram_even_within_a_fence(edges_in):
    assert edges_in(DIAGRAM, "door.mmd") == at(3)
    assert edges_in(FENCE, "door.mmd") == at(4)
    assert edges_in("flowchart LR\na --> b\n", "door.mmd") == []


@pytest.mark.parametrize("before", ["title Door\n", "---\ntitle: Door\n", "%%{init: {\n"])
def test_a_diagram_with_a_broken_opening_is_refused_and_not_missed(edges_in, before):
    with pytest.raises(InputError, match=r"spec\.md:2: expected stateDiagram-v2"):
        edges_in(f"```mermaid\n{before}{DIAGRAM}```\n")


def test_an_error_in_a_fence_gives_the_line_in_the_file(edges_in):
    with pytest.raises(InputError, match=r"spec\.md:5: "):
        edges_in("# Door\n\n> ```mermaid\n> stateDiagram\n> a -> b\n> ```\n")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(edges_in, encoding, newline):
    assert edges_in(FENCE.replace("\n", newline).encode(encoding)) == at(4)
    assert edges_in(DIAGRAM.replace("\n", newline).encode(encoding), "door.mmd") == at(3)


def test_a_terminals_colours_are_dropped(edges_in):
    assert edges_in(FENCE.replace("open", "\x1b[1;32mopen\x1b[0m")) == at(4)


@pytest.mark.parametrize("encoding", ["utf-16-le", "mac_roman"])
def test_any_other_encoding_is_read_by_its_name(tmp_path, encoding):
    (file := tmp_path / "spec.mmd").write_text("stateDiagram-v2\n a --> b: crème\n", encoding)
    assert [edge.label for found in read_diagrams(file, encoding=encoding) for edge in found.edges] == ["crème"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "binary.* --encoding"),
        (b"ok" * 50 + b"\n\0", ":2: holds a NUL character"),
        (b"ok\n\x81\x8d", "not text in UTF-8"),
        (codecs.BOM_UTF16_LE + b"a\x00\n\x00b", "UTF-16 that is cut short"),
    ],
)
def test_what_is_not_text_is_named(edges_in, content, message):
    with pytest.raises(InputError, match=message):
        edges_in(content)


def test_a_file_past_the_limit_is_refused(edges_in):
    assert edges_in(b"x" * 10_000_000) == []
    with pytest.raises(InputError, match="limit of 10 MB"):
        edges_in(b"x" * 10_000_001)


def test_a_path_that_is_no_file_is_named(tmp_path):
    for path in (tmp_path, tmp_path / "missing.md"):
        with pytest.raises(InputError, match=f"{path.name}: cannot be read"):
            read_diagrams(path)


def test_published_diagrams_read_as_mermaid_read_them():
    sources = sorted(shared("data/mermaid").glob("*.mmd"))
    assert sources
    for source in sources:
        gold = json.loads(source.with_suffix(".json").read_text(encoding="utf-8"))
        if not gold["ok"]:
            with pytest.raises(InputError):
                read_diagrams(source)
            continue
        [found] = read_diagrams(source)
        edges = [{key: edge[key] for key in ("from", "to", "label")} for edge in gold["edges"]]
        assert found.as_json() == {"states": gold["states"], "parents": gold["parents"], "edges": edges}, source
        kinds = {id: "composite" if node.is_compound else node.kind for id, node in found.states.items()}
        assert kinds == gold["kinds"], source
