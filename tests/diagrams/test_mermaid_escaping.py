"""The escaping of any text in any place, over thousands of inputs. A drawing for each would take minutes."""

import itertools
import random

import pytest

from support.drawn import parse
from support.mermaid_oracle import mermaid_reads
from support.mermaid_oracle.generating import awkward_text
from turnchart.diagrams._mermaid import escape, safe_id


def written(seed):
    """A diagram with awkward text in every place that a writer puts it; its graph; and its descriptions."""
    chance = random.Random(seed)
    names = set()
    while len(names) < 3:
        names.add(awkward_text(chance))
    outer, inner, other = map(safe_id, sorted(names))
    title, label, description = (awkward_text(chance) for _ in range(3))
    text = f"""stateDiagram-v2
        state "{escape(title)}" as {outer} {{
            [*] --> {inner}
            {inner} --> [*]: {escape(label)}
            {inner}: {escape(description)}
        }}
        state {other} {{
        }}
        [*] --> {other}
        {other}:::styled --> {inner} : {escape(label)}
        {outer} --> {other}
        LR_last --> {outer}"""
    shown = label.replace("\n", "<br>")
    edges = [("[*]", inner, ""), (inner, "[*]", shown), ("[*]", other, ""), (other, inner, shown)]
    edges += [(outer, other, ""), ("LR_last", outer, "")]
    parents = {outer: None, inner: outer, other: None, "LR_last": None}
    graph = {
        "states": list(parents),
        "parents": parents,
        "edges": [{"from": source, "to": target, "label": label} for source, target, label in edges],
    }
    descriptions = {outer: title, inner: description}
    return text, graph, {id: [descriptions[id]] if descriptions.get(id) else [] for id in parents}


@pytest.mark.slow
def test_we_read_back_whatever_is_written():
    for text, graph, descriptions in map(written, range(1000)):
        found = parse(text)
        assert found.as_json() == graph, text
        assert {id: list(node.descriptions) for id, node in found.states.items()} == descriptions, text


def test_mermaid_reads_back_whatever_is_written():
    cases = [written(seed) for seed in range(150)]
    for (text, graph, descriptions), reading in zip(cases, mermaid_reads(case[0] for case in cases), strict=True):
        assert (reading.error, reading.graph, reading.descriptions) == (None, graph, descriptions), text


def test_escaped_text_is_printable_and_plain_text_is_untouched():
    assert escape("".join(map(chr, range(0xA1)))).isprintable()
    assert escape("add_wine [is_new] / save (50%), naïve 酒") == "add_wine [is_new] / save (50%), naïve 酒"
    assert escape('say "hi"; then\n<go>') == "say #quot;hi#quot;#59; then<br>#lt;go#gt;"


def test_no_two_names_share_an_id():
    pieces = ["", "_", "x", "20", "00", "5F", " ", "\0", "_x20_", "note", "_x6E_ote", "start", "_x00"]
    names = {"".join(parts) for parts in itertools.product(pieces, repeat=4)}
    assert len({safe_id(name) for name in names}) == len(names)
