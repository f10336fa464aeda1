"""The check can fail: each edge of each installed chart, and of its own spec, is removed, added and retargeted.

Edges are a set here. Two transitions that differ only in their guards are one edge, as are two copies of an arrow.
"""

import random
from pathlib import Path

import pytest
from attrs import evolve

from support.command import installed_charts
from turnchart.diagrams._check.api import compare, read_specs
from turnchart.diagrams._check.claims import key_of
from turnchart.diagrams._check.moves import Moves
from turnchart.diagrams._lint import lint
from turnchart.diagrams._mermaid import TERMINAL
from turnchart.diagrams._sources import graph_of

SPECS = Path(__file__).parents[2] / "diagrams/specs"
pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", installed_charts())]


def relatives(graph, path):
    """The states that a coarse rule would most easily take for `path`, and then all the others."""
    near = [*graph.lineage(path)[:-1], *graph.children(path)]
    return near, [other for other in graph.states if other != path and other not in near]


def chart_mutants(graph, chance):
    keys = set(map(key_of, graph.arrows))

    def new(arrow, end):
        for paths in relatives(graph, getattr(arrow, end)):
            options = [evolve(arrow, **{end: path}) for path in paths]
            if options := [option for option in options if key_of(option) not in keys]:
                return [chance.choice(options)]
        return []

    for key, arrow in {key_of(arrow): arrow for arrow in graph.arrows if arrow.dest}.items():
        rest = tuple(other for other in graph.arrows if key_of(other) != key)
        yield f"remove {arrow}", evolve(graph, arrows=rest)
        for moved in new(arrow, "dest"):
            arrows = tuple(moved if other is arrow else other for other in graph.arrows)
            yield f"retarget {arrow} as {moved}", evolve(graph, arrows=arrows)
        for added in new(arrow, chance.choice(["source", "dest"])):
            yield f"add {added}", evolve(graph, arrows=(evolve(added, guards=("new",)), *graph.arrows))
    for top in graph.children():
        if top != graph.initial:
            yield f"start in {top}", evolve(graph, initial=top)
    for path, state in graph.states.items():
        changed = [evolve(state, final=not state.final)]
        changed += [evolve(state, initial=child) for child in state.children if child != state.initial][:1]
        for other in changed:
            yield f"change {other}", evolve(graph, states={**graph.states, path: other})


def diagram_mutants(diagram, chance):
    for place, edge in enumerate(diagram.edges):
        before, after = diagram.edges[:place], diagram.edges[place + 1 :]
        where = f"{diagram.file}:{edge.line}"
        yield f"remove {where}", evolve(diagram, edges=before + after)
        others = [id for id in diagram.states if id != edge.target]
        moved = evolve(edge, target=chance.choice(others))
        yield f"retarget {where} to {moved.target}", evolve(diagram, edges=(*before, moved, *after))
        end = "target" if edge.source == TERMINAL else chance.choice(["source", "target"])
        added = evolve(edge, **{end: chance.choice([id for id in diagram.states if id != getattr(edge, end)])})
        yield f"add {added}", evolve(diagram, edges=(*diagram.edges, added))


def is_about_the_new_arrow(problem):
    return any(arrow.guards == ("new",) for arrow in problem.arrows)


def drawn(drawings, graph):
    """Internal transitions are left out, since a spec is free to draw them or not."""
    links = {
        (link.source, link.target, name) for each in drawings for link in each.links for name in link.label.triggers
    }
    return (
        links - {key_of(arrow) for arrow in graph.arrows if not arrow.dest},
        {(start.scope, start.state) for each in drawings for starts in each.starts for start in starts},
        {end.state for each in drawings for end in each.ends},
    )


def test_every_change_to_the_chart_is_caught(name):
    graph, specs = graph_of(installed_charts()[name]), read_specs(SPECS / f"{name}.md")
    assert not compare(Moves(graph), specs)[1]
    mutants = dict(chart_mutants(graph, random.Random(1)))
    assert len(mutants) > 2 * len({key_of(arrow) for arrow in graph.arrows if arrow.dest})
    survivors = []
    for change, mutant in mutants.items():
        moves = Moves(mutant)
        # An added transition that could never be taken is for the lint to find.
        if not compare(moves, specs)[1] and not any(map(is_about_the_new_arrow, lint(moves))):
            survivors.append(change)
    assert not survivors


def test_every_change_to_the_spec_is_caught(name):
    moves, specs, chance = Moves(graph_of(installed_charts()[name])), read_specs(SPECS / f"{name}.md"), random.Random(1)
    original, differences = compare(moves, specs)
    assert not differences
    caught = 0
    for place, spec in enumerate(specs):
        for change, diagram in diagram_mutants(spec.diagram, chance):
            drawings, differences = compare(moves, [*specs[:place], evolve(spec, diagram=diagram), *specs[place + 1 :]])
            assert differences or drawn(drawings, moves.graph) == drawn(original, moves.graph), change
            caught += bool(differences)
    assert caught > 2 * sum(len(spec.diagram.edges) for spec in specs)
