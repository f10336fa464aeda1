"""The steps that the first test takes through a new chart, whose guards answer as they were first written."""

from collections import deque
from collections.abc import Iterator

from turnchart.diagrams._check.moves import Moves, closure
from turnchart.diagrams._graph import DONE, FAILED, NEXT, TIMEOUT, Arrow, Graph

Step = tuple[str, str | float]
"""The name of a Driver's method, and its argument."""


def first_answers(graph: Graph) -> dict[str, bool]:
    """Each guard lets its arrows be taken, unless effects that succeed at once would then go round for ever."""
    answers = {guard: False for arrow in graph.arrows for guard in arrow.unless}
    answers |= {guard: True for arrow in graph.arrows for guard in arrow.guards}
    moves = Moves(graph)

    def onward(leaf: str) -> list[str]:
        return [move.landing for move in moves.of_leaf[leaf] if move.arrow.dest and move.arrow.trigger in (DONE, NEXT)]

    for leaf, arrow, landing in moves.all:
        if arrow.guards and arrow.trigger in (DONE, NEXT) and leaf in closure([landing], onward):
            answers[arrow.guards[0]] = False
    return answers


class Routes:
    def __init__(self, graph: Graph, answers: dict[str, bool]) -> None:
        """Each state's `chips` are all that it offers."""
        self.graph, self.answers, self.moves = graph, answers, Moves(graph)

    def __iter__(self) -> Iterator[tuple[tuple[Step, ...], str]]:
        """The start, then the fewest steps that end with each transition."""
        if not (start := self._rest(self.graph.leaf_entered())):
            return
        routes: dict[str, tuple[Step, ...]] = {start: ()}
        queue, tried = deque([start]), set()
        yield (), start
        while queue:
            leaf = queue.popleft()
            for step, arrow in self._steps(leaf, routes[leaf]):
                if (
                    arrow
                    and arrow.dest
                    and arrow not in tried
                    and (reached := self._rest(self.graph.leaf_entered(arrow.dest)))
                ):
                    tried.add(arrow)
                    yield (*routes[leaf], step), reached
                    if reached not in routes:
                        routes[reached] = (*routes[leaf], step)
                        queue.append(reached)

    def _steps(self, leaf: str, so_far: tuple[Step, ...]) -> Iterator[tuple[Step, Arrow | None]]:
        state = self.graph.states[leaf]
        if state.effects:
            yield ("resolve", ""), self._taken(leaf, DONE)
            yield ("fail", ""), self._taken(leaf, FAILED)
        else:
            yield from ((("tap", label or ""), self._taken(leaf, trigger)) for label, trigger in state.chips)
        timers = sorted((self.graph.states[path].timeout or 0, path) for path in self.moves.timers(leaf))
        # After one wait, the timer of a compound has an unknown time left.
        is_fresh = [path for _, path in timers] == [leaf] or all(method != "wait" for method, _ in so_far)
        if timers and is_fresh and (not timers[1:] or timers[0][0] < timers[1][0]):
            yield ("wait", timers[0][0]), self._taken(leaf, TIMEOUT, timers[0][1])

    def _taken(self, leaf: str, trigger: str, timed: str = "") -> Arrow | None:
        for arrow in self.graph.arrows_in(leaf):
            holds = all(map(self.answers.get, arrow.guards)) and not any(map(self.answers.get, arrow.unless))
            if arrow.trigger == trigger and holds and (not timed or self.moves.answers(arrow, timed)):
                return arrow
        return None

    def _rest(self, leaf: str) -> str | None:
        """Where the chart waits after any choices, or None if they go round."""
        for _ in self.graph.states:
            if not (arrow := self._taken(leaf, NEXT)):
                return leaf
            leaf = self.graph.leaf_entered(arrow.dest or leaf)
        return None
