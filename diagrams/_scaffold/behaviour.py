"""What the labels ask of a chart besides buttons: guards, effects, timeouts and choices that do not wait."""

import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from attrs import evolve

from turnchart.diagrams._check.labels import GUARD, Vocabulary, lines_of
from turnchart.diagrams._check.moves import Moves, is_certain
from turnchart.diagrams._graph import DONE, FAILED, NEXT, TIMEOUT, Arrow, Graph
from turnchart.diagrams._lint import hider
from turnchart.diagrams._scaffold.naming import python_names, snake

DEFAULT_SECONDS = 60.0

_SECONDS = {"ms": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}
_SECONDS |= {"hr": 3600, "d": 86400, "day": 86400, "week": 604800}
_DURATION = rf"(\d{{1,9}}(?:\.\d{{1,9}})?) ?({'|'.join(sorted(_SECONDS, key=len, reverse=True))})s?\b"
_TIMED = re.compile(rf"(?:(?:timeout|timed out)[ :(]*+(?:after )?|after[ (]*+){_DURATION}\)?|{_DURATION} timeout", re.I)
_ENDING = re.compile(r"(done|failed|timeout) *+(?:\(.*\))? *+(?:/.*)?", re.I)
_NEGATED = re.compile(r"(?:not\s++|!\s*+)([\w. ]++(?:\(.*\))?)", re.I)
_OPERATORS = {"<=": "at most", ">=": "at least", "==": "is", "!=": "is not", "<": "below", ">": "above", "=": "is"}
_RESERVED = {*dir(builtins), *keyword.kwlist, "self", "frozen", "report", "services"}


def with_behaviour(graph: Graph, choices: Collection[str]) -> Graph:
    """`graph` has labels for triggers. Here they lose their guards, and `actions` names those that the engine fires."""
    arrows = []
    seconds: dict[str, float] = {}
    for arrow in graph.arrows:
        for read, timeout in _read(graph, arrow):
            arrows.append(read)
            seconds |= {arrow.source: timeout} if timeout else {}
    alike: dict[tuple[str, str], list[Arrow]] = defaultdict(list)
    for arrow in dict.fromkeys(arrows):
        alike[arrow.source, arrow.trigger].append(arrow)
    graph = evolve(graph, arrows=tuple(arrow for each in alike.values() for arrow in sorted(each, key=is_certain)))
    graph = _with_choices(graph, choices)
    fired = {DONE, FAILED, TIMEOUT} & {arrow.trigger for arrow in graph.arrows}
    graph = evolve(graph, actions=(*graph.actions, *sorted(fired)))
    return _with_finals(_with_python_guards(_with_work(graph, seconds)))


def _read(graph: Graph, arrow: Arrow) -> Iterator[tuple[Arrow, float | None]]:
    label = " ".join(lines_of(arrow.trigger))
    # Brackets within quotes belong to a chip.
    guards = [found for found in GUARD.finditer(label) if label.count('"', 0, found.start()) % 2 == 0]
    if guards:
        label = f"{label[: guards[0].start()].strip()} {label[guards[0].end() :].strip()}".strip()
        arrow = evolve(_guarded(arrow, guards[0][0][1:-1].strip()), trigger=label)
    duration = re.search(_DURATION, label, re.I)
    seconds = duration and float(duration[1]) * _SECONDS[duration[2].lower()]
    named = Vocabulary(evolve(graph, arrows=(), actions=(DONE, FAILED, TIMEOUT))).read(label)
    if named.triggers and '"' not in label:
        triggers = [*named.triggers, *named.unknown]
    elif ending := _ENDING.fullmatch(label):
        triggers = [ending[1].lower()]
    else:
        triggers = [TIMEOUT if _TIMED.fullmatch(label) else arrow.trigger]
    yield from ((evolve(arrow, trigger=trigger), seconds if trigger == TIMEOUT else None) for trigger in triggers)


def _guarded(arrow: Arrow, guard: str) -> Arrow:
    if guard.lower() in ("", "else", "otherwise"):
        return arrow
    # A condition with `or` in it stays one function.
    terms = [guard] if re.search(r" or |\|\|", guard) else [term.strip() for term in re.split(" and |&&", guard)]
    negated = {term: found[1] for term in terms if (found := _NEGATED.fullmatch(term)) and " or " not in term}
    return evolve(arrow, guards=tuple(term for term in terms if term not in negated), unless=tuple(negated.values()))


def _with_choices(graph: Graph, choices: Collection[str]) -> Graph:
    """A choice whose branches have only guards passes straight on, unless the spec uses `next` as a button."""
    if any(re.search(r"\bnext\b", arrow.trigger) for arrow in graph.arrows):
        return graph
    branches = (graph.arrows_from(choice) for choice in choices)
    automatic = {
        arrow
        for arrows in branches
        if sum(map(is_certain, arrows)) <= 1 and not any(arrow.trigger for arrow in arrows)
        for arrow in arrows
    }
    arrows = tuple(evolve(arrow, trigger=NEXT) if arrow in automatic else arrow for arrow in graph.arrows)
    return evolve(graph, arrows=arrows, actions=(NEXT,) if automatic else ())


def _with_work(graph: Graph, seconds: dict[str, float]) -> Graph:
    """Each `done`, `failed` and `timeout` gets an effect or a timer, in a state where it can be taken."""
    states = dict(graph.states)
    places = {}
    for arrow in sorted(graph.arrows, key=lambda arrow: -len(graph.lineage(arrow.source))):
        leaves = [leaf for leaf in graph.leaves(arrow.source) if not _passes(graph, leaf)] or graph.leaves(arrow.source)
        if arrow.trigger == TIMEOUT:
            for path in [arrow.source] if arrow.source else graph.children():
                timeout = states[path].timeout or seconds.get(arrow.source, DEFAULT_SECONDS)
                states[path] = evolve(states[path], timeout=timeout)
        elif arrow.trigger in (DONE, FAILED):
            # A compound is done when its last state is, and fails when one of its effects does.
            preferred = [
                leaf for leaf in leaves if (states[leaf].final if arrow.trigger == DONE else states[leaf].effects)
            ]
            leaves = preferred or [leaf for leaf in leaves if not graph.arrows_from(leaf)] or leaves[-1:]
            states |= {leaf: evolve(states[leaf], effects=(leaf,)) for leaf in leaves}
        places[arrow] = leaves[0]
    graph = evolve(graph, states=states)
    guarded = _with_rivals_guarded(graph, places)
    unanswered = [
        Arrow(leaf, None, trigger)
        for leaf in graph.leaves()
        for trigger in (DONE, FAILED)
        if states[leaf].effects and not any(arrow.trigger == trigger for arrow in graph.arrows_in(leaf))
    ]
    return evolve(
        graph, arrows=(*guarded, *unanswered), actions=(*graph.actions, *(each.trigger for each in unanswered))
    )


def _passes(graph: Graph, leaf: str) -> bool:
    return NEXT in graph.actions and any(arrow.trigger == NEXT for arrow in graph.arrows_from(leaf))


def _with_rivals_guarded(graph: Graph, places: dict[Arrow, str]) -> list[Arrow]:
    """An arrow that would always win over a later one gets a guard of its own. Buttons get two names instead."""
    current = {arrow: arrow for arrow in graph.arrows}
    for arrow, leaf in sorted(places.items(), key=lambda place: graph.arrows.index(place[0])):
        is_fired = arrow.trigger in graph.actions
        tried = graph.arrows_in(leaf) if is_fired else graph.arrows_from(arrow.source)
        rivals = [other for other in tried[: tried.index(arrow)] if other.trigger == arrow.trigger]
        rivals = [other for other in rivals if is_fired or not is_certain(other)]
        while first := hider([current[other] for other in rivals], current[arrow]):
            own = f"{graph.states[first.source].name if first.source else 'any'} goes to {first.dest}"
            original = next(other for other in rivals if current[other] is first)
            current[original] = evolve(first, guards=(*first.guards, own + " " * len(first.guards)))
    return list(current.values())


def _with_python_guards(graph: Graph) -> Graph:
    def stem(guard: str) -> str:
        name = snake(re.sub("|".join(_OPERATORS), lambda found: f" {_OPERATORS[found[0]]} ", guard)) or "allowed"
        is_free = name.isidentifier() and name not in _RESERVED and not name.startswith(("on_", "run_"))
        return name if is_free else f"is_{name}"

    names = python_names((guard for arrow in graph.arrows for guard in (*arrow.guards, *arrow.unless)), stem)
    arrows = (
        evolve(
            arrow,
            guards=tuple(names[each] for each in arrow.guards),
            unless=tuple(names[each] for each in arrow.unless),
        )
        for arrow in graph.arrows
    )
    return evolve(graph, arrows=tuple(arrows))


def _with_finals(graph: Graph) -> Graph:
    """A state that the diagram gives no way out is an end."""
    leaves = graph.leaves()
    moves = Moves(evolve(graph, arrows=tuple(_as_distinct(graph))))
    ends = {leaf: evolve(graph.states[leaf], final=True) for leaf in leaves if leaves[1:] and moves.is_dead_end(leaf)}
    return evolve(graph, states={**graph.states, **ends})


def _as_distinct(graph: Graph) -> Iterator[Arrow]:
    """Buttons as they will be once each has its own name."""
    for number, arrow in enumerate(graph.arrows):
        yield arrow if arrow.trigger in graph.actions else evolve(arrow, trigger=str(number))
