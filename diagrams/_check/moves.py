"""What a machine really does: each declared transition, worked out for every state in which it can be tried."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from turnchart.diagrams._graph import DONE, FAILED, NEXT, ROOT, TIMEOUT, Arrow, Graph

_UNPROMPTED = frozenset({NEXT, DONE, FAILED})


class Move(NamedTuple):
    leaf: str
    arrow: Arrow
    landing: str
    """Where it ends, after following initial states. An internal transition ends where it began."""


class Moves:
    """A leaf here is any state to rest in, which includes a plain machine's compound that has no initial child."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lineage: dict[str, tuple[str, ...]] = {ROOT: (ROOT,)}
        """From ROOT down to each state."""
        for path, state in graph.states.items():
            self.lineage[path] = (*self.lineage[state.parent], path)
        self.entered = {path: graph.leaves_entered(path) for path in self.lineage}
        aimed_at = {leaf for arrow in graph.arrows if arrow.dest for leaf in self.entered[arrow.dest]}
        aimed_at.update(self.entered[ROOT])
        self.leaves = [path for path, state in graph.states.items() if not state.children or path in aimed_at]
        self.of_leaf = {leaf: list(self._moves_from(leaf)) for leaf in self.leaves}
        self.all = [move for moves in self.of_leaf.values() for move in moves]

    def contests(self, leaf: str) -> Iterator[list[Arrow]]:
        """For each thing that can happen in `leaf`, the arrows that are tried, in order."""
        by_trigger = defaultdict(list)
        for source in reversed(self.lineage[leaf]):
            for arrow in self.graph.arrows_from(source):
                by_trigger[arrow.trigger].append(arrow)
        if self.graph.plain:
            yield from by_trigger.values()
            return
        has_effect, timers = bool(self.graph.states[leaf].effects), self.timers(leaf)
        if NEXT in by_trigger and not self.can_rest(leaf):
            yield by_trigger[NEXT]
            return
        for trigger, arrows in by_trigger.items():
            if trigger == TIMEOUT:
                yield from ([arrow for arrow in arrows if self.answers(arrow, timed)] for timed in timers)
            # A handler that raises on a timer takes the `failed` edge too.
            elif has_effect or trigger not in (DONE, FAILED) or (trigger == FAILED and timers):
                yield arrows

    def can_rest(self, leaf: str) -> bool:
        onward = (arrow for arrow in self.graph.arrows_in(leaf) if arrow.trigger == NEXT)
        return bool(self.graph.states[leaf].effects) or not any(map(is_certain, onward))

    def timers(self, leaf: str) -> list[str]:
        return [path for path in self.lineage[leaf][1:] if self.graph.states[path].timeout]

    def answers(self, arrow: Arrow, timed: str) -> bool:
        """Whether `arrow` is for the timer of `timed`, by the engine's rule."""
        has_own_timer = arrow.source != ROOT and self.graph.states[arrow.source].timeout is not None
        return arrow.trigger == TIMEOUT and (arrow.source == timed or not has_own_timer)

    def is_final(self, path: str) -> bool:
        return any(self.graph.states[outer].final for outer in self.lineage[path][1:])

    def is_dead_end(self, leaf: str) -> bool:
        return all(move.landing == leaf for move in self.of_leaf[leaf])

    def carried_on(self, moves: Iterable[Move]) -> set[str]:
        """Where `moves` land, and all that the machine may go on to without waiting for the user."""
        # An action that only stays in a busy state has no part in where the effect then leads.
        leaves = (
            move.landing
            for move in moves
            if move.arrow.dest or self.is_unprompted(move) or not self.graph.states[move.leaf].effects
        )
        return closure(leaves, lambda leaf: (move.landing for move in self.of_leaf[leaf] if self.is_unprompted(move)))

    def is_unprompted(self, move: Move) -> bool:
        return not self.graph.plain and move.arrow.trigger in _UNPROMPTED

    def _moves_from(self, leaf: str) -> Iterator[Move]:
        for arrows in self.contests(leaf):
            for arrow in arrows:
                for landing in self.entered[arrow.dest] if arrow.dest else (leaf,):
                    yield Move(leaf, arrow, landing)
                if is_certain(arrow):
                    break


def is_certain(arrow: Arrow) -> bool:
    return not arrow.guards and not arrow.unless


def closure(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        found = set(neighbours(waiting.pop())) - seen
        seen |= found
        waiting += found
    return seen


class Routes:
    """The moves between two drawn states, each of which stands for the leaves that `groups` puts in it."""

    def __init__(self, moves: Moves, groups: Callable[[str], Iterable[str]]) -> None:
        self.groups = groups
        self.leaves: dict[str, list[str]] = defaultdict(list)
        for leaf in moves.leaves:
            for group in groups(leaf):
                self.leaves[group].append(leaf)
        self._moves = moves
        self._targets: dict[str, dict[str, list[Move]]] = {}

    def leaving(self, source: str) -> Iterator[Move]:
        return (move for leaf in self.leaves[source] for move in self._moves.of_leaf[leaf])

    def between(self, source: str, target: str) -> list[Move]:
        if source not in self._targets:
            targets = self._targets[source] = {}
            for move in self.leaving(source):
                for group in self.groups(move.landing):
                    targets.setdefault(group, []).append(move)
        return self._targets[source].get(target, [])
