"""From statements to the graph that Mermaid draws."""

import attrs

from turnchart.diagrams._mermaid.labels import visible_text
from turnchart.diagrams._mermaid.model import ROOT, TERMINAL, Block, Diagram, Edge, Kind, Mention, Node
from turnchart.diagrams._mermaid.parser import Arrow, BareName, Divider, State, Statement


def build(statements: list[Statement], file: str, line: int) -> Diagram:
    graph = _Graph()
    graph.add(statements, ())
    states = {id: draft.node(id) for id, draft in graph.drafts.items() if not draft.is_terminal}
    edges = tuple(
        Edge(source if source in states else TERMINAL, target if target in states else TERMINAL, label, at, block)
        for source, target, label, at, block in graph.arrows
    )
    return Diagram(file, line, states, edges, tuple(mention for mention in graph.mentions if mention.id in states))


@attrs.define
class _Draft:
    """What is known of a state so far. Its first mention fixes its kind, until a description or a body boxes it."""

    line: int
    kind: Kind
    is_terminal: bool
    parent: str | None = None
    descriptions: list[str] = attrs.Factory(list)
    is_compound: bool = False
    has_regions: bool = False

    def node(self, id: str) -> Node:
        descriptions = tuple(filter(None, map(visible_text, self.descriptions)))
        return Node(id, self.parent, self.kind, descriptions, self.line, self.is_compound, self.has_regions)


@attrs.define
class _Graph:
    drafts: dict[str, _Draft] = attrs.Factory(dict)
    arrows: list[tuple[str, str, str, int, Block]] = attrs.Factory(list)
    mentions: list[Mention] = attrs.Factory(list)
    regions: int = 0

    def add(self, statements: list[Statement], block: Block) -> None:
        scope = block[-1] if block else ROOT
        # Mermaid splits a compound into regions only if something follows its last divider.
        is_split = Divider() in statements and statements[-1] != Divider()
        if is_split:
            self.drafts[scope].has_regions = True
            scope = self._new_region()
        for statement in statements:
            match statement:
                case Arrow(source, target, label):
                    start = self._mention(source, block, scope, "start")
                    end = self._mention(target, block, scope, "end")
                    self.arrows.append((start, end, visible_text(label), source.line, block))
                case State():
                    self._mention(statement, block, scope, "start")
                case BareName(id, line):
                    self.mentions.append(Mention(id, block, line))
                case Divider() if is_split:
                    scope = self._new_region()

    def _new_region(self) -> str:
        self.regions += 1
        return f"divider-id-{self.regions}"

    def _mention(self, state: State, block: Block, scope: str, side: str) -> str:
        """Mermaid calls a `[*]` in `a` either `a_start` or `a_end`, and draws a state of that name as the same node."""
        is_terminal = state.id == TERMINAL
        id = f"{scope}_{side}" if is_terminal else state.id
        draft = self.drafts.get(id)
        if draft is None:
            draft = self.drafts[id] = _Draft(state.line, state.kind or "state", is_terminal and not state.kind)
        self.mentions.append(Mention(id, block, state.line))
        if scope != ROOT:
            draft.parent = None if block[-1] == ROOT else block[-1]
        if any(state.descriptions) or state.body is not None:
            draft.kind, draft.is_terminal = "state", False
            draft.descriptions += state.descriptions
        if state.body is not None:
            draft.is_compound = True
            self.add(state.body, (*block, id))
        return id
