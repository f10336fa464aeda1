"""Colours for what a check found."""

from collections.abc import Mapping
from typing import Literal

from attrs import evolve, field, frozen

from turnchart.diagrams._check.report import Report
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
    """A marked state or arrow that the graph lacks is drawn too. Such an arrow's trigger is its label."""

    states: Mapping[str, Tone] = field(factory=dict)
    arrows: Mapping[Arrow, Tone] = field(factory=dict)

    @classmethod
    def of(cls, report: Report | None) -> "Marks":
        by_kind: dict[str, Tone] = {tone: tone for tone in PAINTS}
        found = [
            (each, by_kind.get(each.kind.partition("-")[0], "wrong")) for each in (report.problems if report else ())
        ]
        states = {path: tone for problem, tone in found for path in problem.states}
        return cls(states, {arrow: tone for problem, tone in found for arrow in problem.arrows})


def with_missing(graph: Graph, marks: Marks) -> tuple[Graph, Marks]:
    """The graph with what is marked and missing added. A missing `a.b` goes inside `a`, if there is one."""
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
    missing = tuple(arrow for arrow in marks.arrows if arrow not in declared)
    return evolve(graph, states=states, arrows=graph.arrows + missing), evolve(marks, states=tones)
