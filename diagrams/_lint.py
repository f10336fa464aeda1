"""Faults that a machine's own table shows, with no spec. Guards are never run: each may hold, or not."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator

from attrs import evolve

from turnchart.diagrams._check.moves import Moves, closure, is_certain
from turnchart.diagrams._check.report import Problem, described, listed
from turnchart.diagrams._graph import DONE, EMPTY_CHART, FAILED, ROOT, TIMEOUT, Arrow
from turnchart.diagrams._sources import machine_of
from turnchart.engine import Chart

Needs = set[tuple[Hashable, bool]]
"""The guards of a transition, each with the answer that it needs."""


def lint(moves: Moves, machine: object = None, drawn_as_ends: Collection[str] = ()) -> Iterator[Problem]:
    """`machine` is what the graph was made from. It tells apart two guards that have one name."""
    reachable = closure(
        moves.entered[ROOT] if moves.graph.has_start else moves.leaves,
        lambda leaf: (move.landing for move in moves.of_leaf[leaf]),
    )
    yield from _unreachable(moves, reachable)
    # A plain machine seldom marks its final states, so its spec may.
    yield from _dead_ends(moves, drawn_as_ends if moves.graph.plain else ())
    yield from _traps(moves, reachable)
    yield from _never_taken(moves, machine)
    if not moves.graph.plain:
        yield from _unanswered(moves)
        yield from _unused_actions(moves)


def _unreachable(moves: Moves, reachable: set[str]) -> Iterator[Problem]:
    active = {path for leaf in reachable for path in moves.lineage[leaf]}
    for path, state in moves.graph.states.items():
        if path not in active and state.parent in active:
            yield Problem("unreachable", f"Nothing leads from the start to {path!r}.", states=(path,))


def _dead_ends(moves: Moves, ends: Collection[str]) -> Iterator[Problem]:
    for leaf in moves.leaves if len(moves.leaves) > 1 else ():
        if moves.is_dead_end(leaf) and not moves.is_final(leaf) and not any(at in ends for at in moves.lineage[leaf]):
            message = f"There is no way out of {leaf!r}. Add a transition, or mark the state as final."
            yield Problem("dead-end", message, states=(leaf,), is_warning=moves.graph.plain)


def _traps(moves: Moves, reachable: set[str]) -> Iterator[Problem]:
    """Only a warning, since a machine may end on one branch and be meant to run for ever on another."""
    if not any(moves.is_final(leaf) and moves.is_dead_end(leaf) for leaf in reachable):
        return
    sources = defaultdict(list)
    for move in moves.all:
        sources[move.landing].append(move.leaf)
    ends = (leaf for leaf in moves.leaves if moves.is_final(leaf) or moves.is_dead_end(leaf))
    free = closure(ends, sources.__getitem__)
    if trapped := tuple(leaf for leaf in moves.leaves if leaf in reachable and leaf not in free):
        message = f"No final state can be reached from {listed(trapped)}."
        yield Problem("trap", message, states=trapped, is_warning=True)


def _unanswered(moves: Moves) -> Iterator[Problem]:
    unanswered = defaultdict(list)
    for leaf in moves.leaves:
        arrows, effects = moves.graph.arrows_in(leaf), moves.graph.states[leaf].effects
        for trigger in (DONE, FAILED) if effects else ():
            if not any(arrow.trigger == trigger for arrow in arrows):
                message = f"{leaf!r} starts {' or '.join(effects)}, and has no {trigger!r} transition."
                yield Problem("unanswered-effect", message, states=(leaf,))
        for timed in moves.timers(leaf):
            is_left_running = timed == leaf or moves.can_rest(leaf)
            if is_left_running and not any(moves.answers(arrow, timed) for arrow in arrows):
                unanswered[timed].append(leaf)
    for timed, leaves in unanswered.items():
        where = "" if leaves == [timed] else f" in {listed(leaves)}"
        message = f"{timed!r} has a timeout, and no {TIMEOUT!r} transition answers it{where}."
        yield Problem("unanswered-timeout", message, states=(timed,))


def _unused_actions(moves: Moves) -> Iterator[Problem]:
    taken = {*EMPTY_CHART.actions, *(arrow.trigger for arrow in moves.graph.arrows)}
    for action in moves.graph.actions:
        if action not in taken:
            yield Problem("unused-action", f"No transition takes the action {action!r}.")


def _never_taken(moves: Moves, machine: object) -> Iterator[Problem]:
    """Arrows go by identity here, since a second copy of a transition is equal to the first."""
    needs = _needs(moves, machine)
    live: set[int] = set()
    hidden_by: dict[int, list[Arrow]] = defaultdict(list)
    for leaf in moves.leaves:
        for arrows in moves.contests(leaf):
            for place, arrow in enumerate(arrows):
                if id(arrow) in live:
                    continue
                if winner := _winner(arrows[:place], needs[id(arrow)], needs):
                    hidden_by[id(arrow)].append(winner)
                else:
                    live.add(id(arrow))
    # A plain machine spells a "*" out for each state, and one state may well override it.
    copies = Counter(evolve(arrow, source=ROOT) for arrow in moves.graph.arrows if moves.graph.plain)
    in_use = {evolve(arrow, source=ROOT) for arrow in moves.graph.arrows if copies and id(arrow) in live}
    wildcards = {arrow for arrow in in_use if copies[arrow] >= len(moves.graph.children()) > 1}
    for arrow in moves.graph.arrows:
        if id(arrow) in live or evolve(arrow, source=ROOT) in wildcards:
            continue
        what = f"{arrow.trigger!r} from {described(arrow.source)}" + (f" to {arrow.dest!r}" if arrow.dest else "")
        if winners := hidden_by.get(id(arrow)):
            # A plain machine's guards are known only by name.
            is_doubtful = moves.graph.plain and not all(map(is_certain, winners))
            message = f"{what} is never taken, since {listed(map(str, winners), 3)} comes first."
            yield Problem("hidden", message, arrows=(arrow,), is_warning=is_doubtful)
        else:
            yield Problem("never-fired", f"{what} is never taken, since {_why_not(moves, arrow)}.", arrows=(arrow,))


def hider(earlier: list[Arrow], arrow: Arrow) -> Arrow | None:
    """The one among `earlier` that is taken whenever `arrow` could be, where guards go by name."""
    needs = {id(each): _named_needs(each) for each in (*earlier, arrow)}
    return _winner(earlier, needs[id(arrow)], needs)


def _winner(earlier: list[Arrow], own: Needs, needs: dict[int, Needs]) -> Arrow | None:
    """The earlier transition that is sure to be taken whenever guards give the answers in `own`."""
    known = set(own)
    for arrow in earlier:
        undecided = needs[id(arrow)] - known
        if not undecided:
            return arrow
        if len(undecided) == 1:
            # To get past this one, its guard must have given the other answer.
            known.update((guard, not answer) for guard, answer in undecided)
    return None


def _needs(moves: Moves, machine: object) -> dict[int, Needs]:
    arrows = moves.graph.arrows
    if isinstance(chart := machine_of(machine) if machine is not None else None, Chart):
        rows = (edge.transition for edge in chart.hierarchy.edges)
        return {
            id(arrow): {(id(guard), True) for guard in row.conditions} | {(id(guard), False) for guard in row.unless}
            for arrow, row in zip(arrows, rows, strict=True)
        }
    return {id(arrow): _named_needs(arrow) for arrow in arrows}


def _named_needs(arrow: Arrow) -> Needs:
    terms = ((name, answer) for names, answer in ((arrow.guards, True), (arrow.unless, False)) for name in names)
    return {(object() if name == "lambda" else name, answer) for name, answer in terms}


def _why_not(moves: Moves, arrow: Arrow) -> str:
    leaves = moves.graph.leaves(arrow.source)
    if not any(map(moves.can_rest, leaves)):
        return "'next' always leaves first"
    reasons = {TIMEOUT: "no timeout runs there", DONE: "no effect runs there"}
    return reasons.get(arrow.trigger, "no effect or timeout runs there")
