"""Many copies of one transition, as one arrow from the group of states that they leave."""

from collections import defaultdict
from collections.abc import Container

from attrs import evolve

from turnchart.diagrams._graph import ROOT, Arrow, Graph

# Fewer copies are clearer as they are.
FEWEST_COPIES = 6
_FEWEST_IN_A_PLAIN_PICTURE = 4
_MOST_EXCEPTIONS = 4
_COPIES_FOR_EACH_EXCEPTION = 5


def folded(graph: Graph, kept: Container[Arrow], *, as_spec: bool = False, exceptions: bool = True) -> Graph:
    """A few states that lack the transition are named in a guard, as in `[not in closed]`."""
    copies: dict[Arrow, list[Arrow]] = defaultdict(list)
    for arrow in graph.arrows:
        # A check would miss a loop that is not drawn as one.
        if arrow.source and arrow not in kept and not (as_spec and arrow.dest is None):
            copies[evolve(arrow, source=ROOT)].append(arrow)
            if arrow.source == arrow.dest and not as_spec:
                copies[evolve(arrow, source=ROOT, dest=None)].append(arrow)
    declared = {(arrow.source, arrow.dest, arrow.trigger) for arrow in graph.arrows}
    fewest = _FEWEST_IN_A_PLAIN_PICTURE if graph.plain and not as_spec else FEWEST_COPIES
    replaced: set[Arrow] = set()
    added = []

    def fold(group: str, shared: Arrow, arrows: list[Arrow]) -> None:
        if len(arrows) < fewest:
            return
        sources = {arrow.source for arrow in arrows}
        lacking = [leaf for leaf in graph.leaves(group) if sources.isdisjoint(graph.lineage(leaf))]
        allowed = min(_MOST_EXCEPTIONS, len(sources) // _COPIES_FOR_EACH_EXCEPTION) if exceptions else 0
        if len(lacking) <= allowed and (group, shared.dest, shared.trigger) not in declared:
            replaced.update(arrows)
            added.append(evolve(shared, source=group, unless=(*shared.unless, *(f"in {leaf}" for leaf in lacking))))
            return
        for child in filter(graph.children, graph.children(group)):
            fold(child, shared, [arrow for arrow in arrows if child in graph.lineage(arrow.source)[:-1]])

    for shared, arrows in copies.items():
        fold(ROOT, shared, arrows)
    return evolve(graph, arrows=(*(arrow for arrow in graph.arrows if arrow not in replaced), *added))
