"""A search of a chart's conversations, over the real step."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.hierarchy import Edge
from turnchart.engine._codec import dumps
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter.firing import name_of
from turnchart.engine._interpreter.question import live_chips, turn_at
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Step, step, unstarted
from turnchart.engine._runtime.admission import admit_facts
from turnchart.engine.testing._clock import VirtualClock
from turnchart.engine.testing._moves import Move, Results, Samples

_FRESH_ID = re.compile(r"\b[0-9a-f]{24}\b")


@frozen
class Trail:
    """A conversation so far: its last move and the step that this caused, and the trail `before` that."""

    move: Move
    step: Step
    before: "Trail | None"

    def __iter__(self) -> Iterator["Trail"]:
        """From the latest move back to the start."""
        trail: Trail | None = self
        while trail:
            yield trail
            trail = trail.before

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(trail.move.words for trail in self)[::-1]


Rule = Callable[[Trail], object]
"""True if the trail's last step is in order. Each snapshot is explored from one trail only."""


@frozen
class Violation:
    rule: str
    conversation: tuple[str, ...]
    detail: str = ""

    def __str__(self) -> str:
        return "\n  ".join([f"Broken: {self.rule}. {self.detail}".strip(), *self.conversation])


@frozen
class Exploration:
    violations: tuple[Violation, ...]
    """The shortest conversation found that breaks each rule."""
    missed: tuple[Edge, ...]
    coverage: float
    """The share of the chart's transitions that were taken, from 0 to 1."""
    snapshots: int
    exhaustive: bool
    """Whether every snapshot that the samples can reach was explored, which makes a rule that held a proof."""

    @property
    def ok(self) -> bool:
        return not self.violations and not self.missed

    def __str__(self) -> str:
        head = f"{self.coverage:.0%} of transitions taken, from {self.snapshots} snapshots"
        return "\n".join([head, *map(str, self.violations), *(f"Never taken: {edge}" for edge in self.missed)])


def explore(
    chart: Chart,
    *,
    texts: Sequence[str] = (),
    actions: Sequence[Mapping[str, Any]] = (),
    results: Results | None = None,
    rules: Iterable[Rule] = (),
    has_model: Sequence[bool] = (False,),
    variety: int | None = 1,
    limit: int = 5_000,
    meaning: bool = False,
    facts: Mapping[str, Any] | None = None,
) -> Exploration:
    """Try every offered chip, plain action, sample, effect result, failure and timeout, from every snapshot reached.

    Three rules always apply: no handler raises, every offered chip is taken, and the user always has a next move.

    - `actions`: samples of the actions that carry a payload, and of signals.
    - `results`: for each kind of effect, sample results or `ServiceError`s, or a function from the effect to them.
    - `has_model`: give `(False, True)` to explore with a model as well as without.
    - `meaning`: text that no rule reads is matched to each intent in turn, to two, and to none. No encoder is used.
    - `facts`: those that the conversation starts with, such as its `locale`.
    - `variety`: snapshots are alike if the same edge led to them and they offer the same chips. The search takes the
      unfamiliar first, and ends once all transitions are taken and this many of each kind are explored, or at
      `limit` snapshots. With None it goes on until none is left, which makes a proof.
    """
    samples, rules = Samples(chart, texts, actions, results or {}, meaning), tuple(rules)
    search = _Search(samples, rules, has_model, variety, facts)
    search.run(limit)
    broken = search.broken
    if broken and variety is not None:
        # Only a search in order of length is sure to meet the shortest conversation first.
        in_order = _Search(samples, rules, has_model, None, facts)
        in_order.run(limit, depth=max(len(found.conversation) for found in broken.values()))
        broken = {**broken, **in_order.broken}
    edges = chart.hierarchy.edges
    missed = tuple(edge for edge in edges if edge not in search.taken)
    coverage = 1 - len(missed) / len(edges) if edges else 1.0
    return Exploration(tuple(broken.values()), missed, coverage, search.explored, exhaustive=not search.queue)


class _Search:
    def __init__(
        self, samples: Samples, rules: Sequence[Rule], has_model: Sequence[bool], variety: int | None, facts: object
    ) -> None:
        self.samples, self.chart, self.rules, self.variety = samples, samples.chart, rules, variety
        self.queue: list[tuple[int, int, int, Trail, bool]] = []
        self.seen: set[Hashable] = set()
        self.alike: Counter[Hashable] = Counter()
        self.taken: set[Edge] = set()
        self.broken: dict[str, Violation] = {}
        self.explored = 0
        told = {"facts": admit_facts(facts)} if facts else {}
        for model in has_model:
            start = Move("start with a model" if model else "start", {"kind": "start", **told}, VirtualClock()())
            self._visit(None, start, model)

    def run(self, limit: int, depth: float = math.inf) -> None:
        while self.queue and self.explored < limit:
            rank, length, _, trail, has_model = self.queue[0]
            covered = len(self.taken) == len(self.chart.hierarchy.edges)
            if length >= depth or (covered and self.variety is not None and rank > self.variety):
                return
            heapq.heappop(self.queue)
            self.explored += 1
            self._expand(trail, has_model)

    def _expand(self, trail: Trail, has_model: bool) -> None:
        here = trail.step.snapshot
        tried = [self._visit(trail, move, has_model) for move in self.samples.moves(here, trail.move.at, has_model)]
        moves_on = any(
            taken.path or taken.started or taken.snapshot.context != here.context for taken in tried if taken
        )
        if not (moves_on or here.running or self.chart.hierarchy.nodes[here.state].state.final):
            self._break("the user always has a next move", trail.words, f"Nothing leads on from {here.state}.")

    def _visit(self, before: Trail | None, move: Move, has_model: bool) -> Step | None:
        snapshot = before.step.snapshot if before else unstarted(self.chart, "explorer")
        at_hand = {"model": has_model, "meaning": self.samples.meaning}
        try:
            taken = step(self.chart, snapshot, {**move.input, **at_hand}, move.at)
            for message in taken.messages:
                self.chart.locales.language(taken.snapshot.facts).put_into_words(message)
            fingerprint = self._fingerprint(taken.snapshot, move.at) if taken.outcome == "accepted" else None
        except Exception as error:
            self._break("no handler raises", (*(before.words if before else ()), move.words), repr(error))
            return None
        trail = Trail(move, taken, before)
        if fingerprint is None:
            if move.chip:
                self._break("every offered chip is taken", trail.words, f"It was {taken.outcome} in {snapshot.state}.")
            return None
        self.taken.update(taken.edges)
        for rule in self.rules:
            if not rule(trail):
                self._break(name_of(rule).replace("_", " "), trail.words)
        if (has_model, fingerprint) not in self.seen:
            self.seen.add((has_model, fingerprint))
            heapq.heappush(
                self.queue, (self._rank(trail, has_model), len(trail.words), len(self.seen), trail, has_model)
            )
        return taken

    def _rank(self, trail: Trail, has_model: bool) -> int:
        if self.variety is None:
            return 0
        here = trail.step.snapshot
        chips = live_chips(self.chart, here, turn_at(self.chart, here, trail.move.at, has_model, self.samples.meaning))
        labels, effect = tuple(chip.label for chip in chips), here.effect and here.effect.name
        kind = (has_model, here.state, trail.step.edges[-1:], labels, effect)
        self.alike[kind] += 1
        return self.alike[kind]

    def _fingerprint(self, snapshot: Snapshot, now: float) -> str:
        """The snapshot without what only tells one moment from another."""
        dumped = snapshots.dump(self.chart, snapshot)
        fingerprint = {name: value for name, value in dumped.items() if name not in ("turn", "asked", "history_from")}
        fingerprint["timers"] = {state: deadline - now for state, deadline in snapshot.timers.items()}
        return _FRESH_ID.sub("", dumps(fingerprint))

    def _break(self, rule: str, conversation: tuple[str, ...], detail: str = "") -> None:
        self.broken.setdefault(rule, Violation(rule, conversation, detail))
