"""The three views of a graph: all of it, its phases, and one compound state with its ways in and out."""

import difflib
from collections.abc import Iterator

from attrs import evolve, frozen

from turnchart.diagrams.draw.marks import Marks, with_ghosts
from turnchart.diagrams.draw.scene import Box, Caption, Link, Scene, merged
from turnchart.diagrams.graph import ROOT, Arrow, Graph, GraphState
from turnchart.engine.declare import NEXT
from turnchart.engine.errors import InputError

# In a smaller machine, a trigger that leaves every state is clearer as it is.
_FEWEST_FOR_ANY = 4


@frozen
class View:
    phases: bool = False
    state: str = ROOT


WHOLE, PHASES = View(), View(phases=True)


def scene_of(graph: Graph, view: View, marks: Marks) -> Scene:
    graph, marks = with_ghosts(graph, marks)
    if graph.plain:
        graph = _with_wildcards(graph, marks)
    if view.phases:
        return _phases(graph, marks)
    if view.state:
        return _compound(graph, marks, _compound_named(graph, view.state))
    children = tuple(_box(graph, marks, path) for path in graph.children())
    root = Box(ROOT, graph.name, stays=_stays(graph, ROOT), children=children, starts=graph.regions or (graph.initial,))
    return Scene(root, merged(_links(graph, marks)))


def _box(graph: Graph, marks: Marks, path: str) -> Box:
    state = graph.states[path]
    passes = not graph.plain and any(Caption.of(arrow) == Caption(NEXT) for arrow in graph.arrows_from(path))
    return Box(
        path,
        state.name,
        "works" if state.effects else "passes" if passes else "waits",
        tuple(_facts(graph, state)),
        _stays(graph, path),
        tuple(_box(graph, marks, child) for child in state.children),
        state.regions or ((state.initial,) if state.initial else ()),
        state.final,
        marks.states.get(path),
    )


def _facts(graph: Graph, state: GraphState) -> Iterator[str]:
    if state.effects:
        yield f"do: {' or '.join(state.effects)}"
    if state.timeout:
        yield f"timeout: {_duration(state.timeout)}"
    if state.regions:
        yield "parallel"
    if state.phase not in (ROOT, graph.states[state.parent].phase if state.parent else state.path):
        yield f"phase: {state.phase}"


def _duration(seconds: float) -> str:
    for size, unit in ((3600, "h"), (60, "min")):
        if seconds % size == 0:
            return f"{seconds / size:.10g} {unit}"
    return f"{seconds:.10g} s"


def _stays(graph: Graph, path: str) -> tuple[Caption, ...]:
    return tuple(dict.fromkeys(Caption.of(arrow) for arrow in graph.arrows_from(path) if arrow.dest is None))


def _links(graph: Graph, marks: Marks) -> Iterator[Link]:
    for arrow in graph.arrows:
        if arrow.dest is not None:
            yield Link(arrow.source, arrow.dest, (Caption.of(arrow),), marks.arrows.get(arrow))


def _with_wildcards(graph: Graph, marks: Marks) -> Graph:
    """`transitions` copies a "*" onto each top-level state. This makes those copies one arrow again."""
    top = set(graph.children())
    sources: dict[Arrow, set[str]] = {}
    for arrow in graph.arrows:
        if arrow.source in top and arrow not in marks.arrows:
            sources.setdefault(evolve(arrow, source=ROOT), set()).add(arrow.source)
    wild = dict.fromkeys(arrow for arrow, found in sources.items() if len(found) == len(top) >= _FEWEST_FOR_ANY)
    kept = (arrow for arrow in graph.arrows if arrow.source not in top or evolve(arrow, source=ROOT) not in wild)
    return evolve(graph, arrows=(*kept, *wild))


def _phases(graph: Graph, marks: Marks) -> Scene:
    """Guards are left out, since they speak of states that this view hides."""
    members: dict[str, list[GraphState]] = {phase: [] for phase in graph.children()}
    for leaf in graph.leaves():
        members[graph.states[leaf].phase].append(graph.states[leaf])
    boxes = tuple(
        Box(
            phase,
            graph.states[phase].name,
            "works" if all(state.effects for state in states) else "waits",
            tuple(_facts(graph, states[0])) if states[0].path == phase else (_count(states),),
            final=all(state.final for state in states),
            tone=marks.states.get(phase),
        )
        for phase, states in members.items()
        if states
    )
    links = []
    for link in _links(graph, marks):
        dest = graph.states[graph.leaf_entered(link.dest)].phase
        sources = [graph.states[leaf].phase for leaf in graph.leaves(link.source)] if link.source else [ROOT]
        triggers = tuple(Caption(caption.trigger) for caption in link.captions)
        links += [Link(source, dest, triggers, link.tone) for source in dict.fromkeys(sources) if source != dest]
    starts = tuple(dict.fromkeys(graph.states[leaf].phase for leaf in graph.leaves_entered()))
    return Scene(Box(ROOT, f"{graph.name}: phases", children=boxes, starts=starts), merged(links))


def _count(states: list[GraphState]) -> str:
    return "1 state" if len(states) == 1 else f"{len(states)} states"


def _compound(graph: Graph, marks: Marks, path: str) -> Scene:
    inside = {path, *graph.descendants(path)}
    above = {ROOT, *graph.lineage(path)} - inside
    links = [evolve(link, source=path) if link.source in above else link for link in _links(graph, marks)]
    links = [link for link in links if link.source in inside or link.dest in inside]
    ends = dict.fromkeys(end for link in links for end in (link.source, link.dest) if end not in inside)
    outside = (Box(end, end, "outside", tone=marks.states.get(end)) for end in ends)
    box = evolve(_box(graph, marks, path), title=path)
    starts = (path,) if graph.leaf_entered() in inside else ()
    return Scene(Box(ROOT, f"{graph.name}: {path}", children=(box, *outside), starts=starts), merged(links))


def _compound_named(graph: Graph, name: str) -> str:
    """Takes a path, or a name that only one compound has."""
    compounds = [path for path, state in graph.states.items() if state.children]
    named = [name] if name in compounds else [path for path in compounds if graph.states[path].name == name]
    if len(named) == 1:
        return named[0]
    close = named or difflib.get_close_matches(name, compounds, n=1) or compounds[:10]
    advice = f"Try {' or '.join(close)}." if close else "It has no nested states at all."
    raise InputError(f"{name!r} does not name one compound state of {graph.name}. {advice}")
