import random

from support.drawn import parse
from support.mermaid_oracle import mermaid_reads
from support.mermaid_oracle.generating import diagram, mutated


def test_we_read_what_mermaid_reads_from_generated_and_damaged_diagrams():
    chance = random.Random(3)
    texts = [diagram(chance) for _ in range(100)] + [mutated(chance, diagram(chance)) for _ in range(150)]
    accepted = [(text, reading) for text, reading in zip(texts, mermaid_reads(texts), strict=True) if not reading.error]
    assert len(accepted) > 125
    for text, reading in accepted:
        found = parse(text)
        assert found.as_json() == reading.graph, text
        assert {id: found.states[id].kind for id in reading.kinds} == reading.kinds, text
        assert {id: list(found.states[id].descriptions) for id in reading.kinds} == reading.descriptions, text
