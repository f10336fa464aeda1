"""Colours for what a check found."""

from collections.abc import Mapping
from typing import Literal

from attrs import evolve, field, frozen

from turnchart.diagrams._graph import ROOT, Arrow, Graph, GraphState

Tone = Literal["missing", "extra", "wrong"]


@frozen
class Paint:
    meaning: str
    ink: str
    fill: str


PAINTS: dict[Tone, Paint] = {
    "missing": Paint("missing in the code", "#c62828", "#fdecea"),
    "extra": Paint("extra in the code", "#1565c0", "#e3f0fd"),
    "wrong": Paint("different in the code", "#8e24aa", "#f6e8fa"),
}


@frozen
class Marks:
    """A marked state or arrow that the graph lacks is drawn as a ghost. A ghost arrow's trigger is its label."""

    states: Mapping[str, Tone] = field(factory=dict)
    arrows: Mapping[Arrow, Tone] = field(factory=dict)


def with_ghosts(graph: Graph, marks: Marks) -> tuple[Graph, Marks]:
    """The graph with the ghosts added. A ghost `a.b` goes inside `a`, if there is one."""
    ends = (end for arrow in marks.arrows for end in (arrow.source, arrow.dest) if end and end not in graph.states)
    tones: dict[str, Tone] = {**dict.fromkeys(ends, "missing"), **marks.states}
    states = dict(graph.states)
    for path in sorted(tones.keys() - states.keys() - {ROOT}):
        outer, _, name = path.rpartition(".")
        if outer in states:
            states[outer] = evolve(states[outer], children=(*states[outer].children, path))
            states[path] = GraphState(path, name, outer, phase=states[outer].phase)
        else:
            states[path] = GraphState(path, path, phase=path)
    declared = set(graph.arrows)
    ghosts = tuple(arrow for arrow in marks.arrows if arrow not in declared)
    return evolve(graph, states=states, arrows=graph.arrows + ghosts), evolve(marks, states=tones)
