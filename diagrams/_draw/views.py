"""The views of a graph: all of it, its phases, and one compound state with its ways in and out."""

import difflib
import math
from collections.abc import Iterator
from itertools import takewhile

from attrs import evolve, frozen

from turnchart.diagrams._draw.folding import FEWEST_COPIES, folded
from turnchart.diagrams._draw.marks import Marks, with_missing
from turnchart.diagrams._draw.narrowing import around, to_depth
from turnchart.diagrams._draw.scene import Box, Caption, Link, Scene, count_of, merged
from turnchart.diagrams._graph import NEXT, ROOT, TIMEOUT, Arrow, Graph, GraphState
from turnchart.engine import InputError


@frozen
class View:
    phases: bool = False
    state: str = ROOT
    depth: int | None = None
    around: str = ROOT
    steps: int = 1


def scene_of(graph: Graph, view: View, marks: Marks, *, fold: bool, as_spec: bool = False) -> Scene:
    """A spec holds only real states, so there a chart-wide arrow leaves each top-level state, unless they are many."""
    if view.phases + bool(view.state) + bool(view.around) > 1:
        raise InputError("Choose one of the phases, one compound state, and the states around one.")
    if min(view.steps, 1 if view.depth is None else view.depth) < 1:
        raise InputError("The depth and the steps are at least 1.")
    graph, marks = with_missing(graph, marks)
    if fold:
        graph = folded(graph, marks.arrows, as_spec=as_spec, exceptions=not view.phases)
    if view.phases:
        return _phases(graph, marks)
    top = view.state and _named(graph, view.state, compound=True)
    scene = _compound(graph, marks, top) if top else _whole(graph, marks, as_spec, fold)
    if view.around:
        scene = around(scene, graph, _named(graph, view.around), view.steps)
    return to_depth(scene, graph, view.depth, top) if view.depth else scene


def _whole(graph: Graph, marks: Marks, as_spec: bool, fold: bool) -> Scene:
    children = tuple(_box(graph, marks, path) for path in graph.children())
    nested = {state.name.casefold() for state in graph.states.values() if state.parent}
    if as_spec and all(box.title.casefold() in nested for box in children):
        # Bare names could be taken for the inside of a compound.
        children = tuple(evolve(box, title=f"/{box.title}") for box in children)
    starts = (graph.regions or (graph.initial,)) if graph.has_start else ()
    is_spelt_out = as_spec and not (fold and (graph.plain or len(children) >= FEWEST_COPIES))
    root = Box(ROOT, graph.name, stays=_stays(graph, ROOT), children=children, starts=starts)
    links = []
    for arrow, link in _links(graph, marks):
        if is_spelt_out and arrow.source == ROOT:
            links += [evolve(link, source=graph.lineage(leaf)[0]) for leaf in _takers(graph, arrow)]
        else:
            links.append(link)
    return Scene(root, merged(links))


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
        yield f"do / {' or '.join(state.effects)}"
    if state.timeout:
        yield "timeout from the context" if math.isinf(state.timeout) else f"timeout {_duration(state.timeout)}"
    if state.regions:
        yield "parallel"
    if state.phase not in (ROOT, graph.states[state.parent].phase if state.parent else state.path):
        yield f"in phase {state.phase}"


def _duration(seconds: float) -> str:
    for size, unit in ((3600, "h"), (60, "min")):
        if seconds % size == 0:
            return f"{seconds / size:.10g} {unit}"
    return f"{seconds:.10g} s"


def _stays(graph: Graph, path: str) -> tuple[Caption, ...]:
    return tuple(dict.fromkeys(Caption.of(arrow) for arrow in graph.arrows_from(path) if arrow.dest is None))


def _links(graph: Graph, marks: Marks) -> Iterator[tuple[Arrow, Link]]:
    for arrow in graph.arrows:
        if arrow.dest is not None:
            yield arrow, Link(arrow.source, arrow.dest, (Caption.of(arrow),), marks.arrows.get(arrow))


def _takers(graph: Graph, arrow: Arrow, within: str | None = None) -> list[str]:
    """The leaves under the arrow's source, or under `within`, that wait for its trigger and let it reach the arrow."""

    def is_overridden(leaf: str) -> bool:
        inner = takewhile(lambda other: other.source != arrow.source, graph.arrows_in(leaf))
        return any(Caption.of(other) == Caption(arrow.trigger) for other in inner)

    def is_passed_through(leaf: str) -> bool:
        may_pass = not (graph.plain or graph.states[leaf].effects or arrow.trigger == NEXT)
        return may_pass and any(Caption.of(other) == Caption(NEXT) for other in graph.arrows_in(leaf))

    # A state's own `timeout` answers only its own timer.
    is_timer = arrow.trigger == TIMEOUT and not graph.plain
    leaves = (leaf for leaf in graph.leaves(within or arrow.source) if not is_passed_through(leaf))
    return [leaf for leaf in leaves if is_timer or not is_overridden(leaf)]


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
            tuple(_facts(graph, states[0])) if states[0].path == phase else (count_of(len(states)),),
            final=all(state.final for state in states),
            tone=marks.states.get(phase),
        )
        for phase, states in members.items()
        if states
    )
    links = []
    for arrow, link in _links(graph, marks):
        dest = graph.states[graph.leaf_entered(link.dest)].phase
        sources = [graph.states[leaf].phase for leaf in _takers(graph, arrow)] if link.source else [ROOT]
        triggers = (Caption(arrow.trigger, is_signal=arrow.is_signal),)
        links += [Link(source, dest, triggers, link.tone) for source in dict.fromkeys(sources) if source != dest]
    starts = tuple(dict.fromkeys(graph.states[leaf].phase for leaf in graph.leaves_entered() if graph.has_start))
    return Scene(Box(ROOT, f"{graph.name}: phases", children=boxes, starts=starts), merged(links))


def _compound(graph: Graph, marks: Marks, path: str) -> Scene:
    inside = {path, *graph.descendants(path)}
    above = {ROOT, *graph.lineage(path)} - inside
    links = []
    for arrow, link in _links(graph, marks):
        if arrow.source in above:
            links += [evolve(link, source=path)] if _takers(graph, arrow, path) else []
        elif link.source in inside or link.dest in inside:
            links.append(link)
    ends = dict.fromkeys(end for link in links for end in (link.source, link.dest) if end not in inside)
    outside = (Box(end, end, "outside", tone=marks.states.get(end)) for end in ends)
    box = evolve(_box(graph, marks, path), title=path)
    starts = (path,) if graph.has_start and graph.leaf_entered() in inside else ()
    return Scene(Box(ROOT, f"{graph.name}: {path}", children=(box, *outside), starts=starts), merged(links))


def _named(graph: Graph, name: str, *, compound: bool = False) -> str:
    """Takes a path, as we or `transitions` write it, or a name that only one state has."""
    paths = [path for path, state in graph.states.items() if state.children or not compound]
    named = [path for path in paths if name in (graph.states[path].name, path.replace(".", "_"))]
    if name in paths or len(named) == 1:
        return name if name in paths else named[0]
    close = named or difflib.get_close_matches(name, paths, n=1) or paths[:10]
    advice = f"Try {' or '.join(close)}." if close else "It has no nested states at all."
    raise InputError(f"{name!r} does not name one {'compound ' * compound}state of {graph.name}. {advice}")
