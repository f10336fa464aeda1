"""What a state diagram says. Every `line` counts from 1 in the file, not in the fence."""

from typing import Any, Literal

import attrs

TERMINAL = "[*]"
# Mermaid's name for the diagram itself.
ROOT = "root"
_NEVER_DRAWN = frozenset({ROOT, "", "</join></fork>", "</choice>"})

Kind = Literal["state", "choice", "fork", "join"]
# The ids of the compounds whose braces enclose a statement, outermost first.
Block = tuple[str, ...]


@attrs.frozen
class Node:
    """A state. `parent` is Mermaid's idea, the last compound to mention it, so parents can form a loop."""

    id: str
    parent: str | None
    kind: Kind
    descriptions: tuple[str, ...]
    line: int
    is_compound: bool
    has_regions: bool


@attrs.frozen
class Edge:
    """An arrow. Start and end are both `TERMINAL`. `label` is the text that a reader sees, or ""."""

    source: str
    target: str
    label: str
    line: int
    block: Block


@attrs.frozen
class Mention:
    """A place where a state is declared or named."""

    id: str
    block: Block
    line: int


@attrs.frozen
class Diagram:
    """One diagram, whose header is at `line`. `states` holds every id in its edges, blocks and mentions."""

    file: str
    line: int
    states: dict[str, Node]
    edges: tuple[Edge, ...]
    mentions: tuple[Mention, ...]

    def as_json(self) -> dict[str, Any]:
        """The graph as Mermaid reports it: a line break is `<br>`, and a state called `root` is not listed."""
        parents = {id: node.parent for id, node in self.states.items() if id not in _NEVER_DRAWN}
        edges = [{"from": e.source, "to": e.target, "label": e.label.replace("\n", "<br>")} for e in self.edges]
        return {"states": list(parents), "parents": parents, "edges": edges}
