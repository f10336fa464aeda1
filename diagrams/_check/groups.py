"""A box that is no state of the code only groups the states inside it."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import evolve

from turnchart.diagrams._check.moves import closure
from turnchart.diagrams._check.names import Index, closest, spellings
from turnchart.diagrams._mermaid import TERMINAL, Diagram, Edge
from turnchart.diagrams._mermaid.model import Block


def without_groups(diagram: Diagram, index: Index) -> Diagram:
    """An arrow from a group leaves each state in it, and an arrow to a group goes to the group's start."""
    children: dict[str, list[str]] = defaultdict(list)
    for node in diagram.states.values():
        children[node.parent or ""].append(node.id)
    starts: dict[str, list[str]] = defaultdict(list)
    for edge in diagram.edges:
        if edge.source == TERMINAL and edge.block:
            starts[edge.block[-1]].append(edge.target)
    entered = {edge.target for edge in diagram.edges}
    compounds = [state.name for state in index.states.values() if state.children]

    def is_state(id: str) -> bool:
        return any(map(index.has, spellings(diagram.states[id])))

    def is_group(id: str) -> bool:
        if is_state(id) or (id in entered and not starts[id]):
            return False
        # A box that is nearly the name of a compound is a slip.
        return any(map(is_state, closure(children[id], children.__getitem__))) and not closest(id, compounds)

    groups = {id for id, node in diagram.states.items() if node.is_compound and is_group(id)}
    if not groups:
        return diagram

    def opened(id: str, inside: dict[str, list[str]]) -> list[str]:
        return sorted(closure([id], lambda each: inside[each] if each in groups else ()) - groups)

    def kept(block: Block) -> Block:
        return tuple(id for id in block if id not in groups)

    outer_starts = [edge for edge in diagram.edges if edge.source == TERMINAL and not kept(edge.block)]

    def is_about_the_machine(edge: Edge) -> bool:
        """Whether a start or an end that is drawn in a group, or from one, says more than how the group is crossed."""
        if edge.source == TERMINAL:
            return outer_starts == [edge] and entered.isdisjoint(edge.block)
        return edge.source not in groups and children[""] == list(edge.block)

    def redrawn(edge: Edge) -> Iterator[Edge]:
        is_of_a_group = not groups.isdisjoint((edge.source, *edge.block[-1:]))
        if TERMINAL in (edge.source, edge.target) and is_of_a_group and not is_about_the_machine(edge):
            return
        for source in opened(edge.source, children):
            for target in opened(edge.target, starts):
                if source != target or edge.source not in groups:
                    yield evolve(edge, source=source, target=target, block=kept(edge.block))

    return evolve(
        diagram,
        states={id: node for id, node in diagram.states.items() if id not in groups},
        edges=tuple(new for edge in diagram.edges for new in redrawn(edge)),
        mentions=tuple(evolve(each, block=kept(each.block)) for each in diagram.mentions if each.id not in groups),
    )
