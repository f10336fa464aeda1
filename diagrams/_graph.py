"""A machine as plain data, which is all that drawing, checking and linting see of it.

A plain machine's state may have a dot in its name, so follow `parent` and never split a path.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

from attrs import field, frozen

from turnchart.engine import Chart

ROOT = ""
"""The path of the chart itself: the parent of top-level states, and the source of a chart-wide "*"."""
ENGINE_TRIGGERS = DONE, FAILED, NEXT, TIMEOUT = "done", "failed", "next", "timeout"
EMPTY_CHART = Chart("empty", ["only"])
"""Its actions and wording are those that the engine gives every chart."""


@frozen
class GraphState:
    path: str
    name: str
    parent: str = ROOT
    children: tuple[str, ...] = ()
    initial: str | None = None
    """The path of the child to start in. A plain machine's compound may have none, and is then a place to rest."""
    phase: str = ""
    """The top-level state that this one reports."""
    final: bool = False
    effects: tuple[str, ...] = ()
    timeout: float | None = None
    """Infinite where a function gives it."""
    chips: tuple[tuple[str | None, str], ...] = ()
    """(label, action). The label is None where the labels are made at run time."""
    regions: tuple[str, ...] = ()
    """In a parallel state, the children that are entered together. `initial` is the first."""
    alias: str = ""
    """A second name, which is the value of an Enum state."""


@frozen
class Arrow:
    """One declared transition from one of its sources. With no `dest` it is internal."""

    source: str
    dest: str | None
    trigger: str
    guards: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    is_signal: bool = field(default=False, eq=False)

    def __str__(self) -> str:
        return f"{self.source or '*'} --{self.trigger}--> {self.dest or '(stays)'}"


@frozen
class Graph:
    name: str
    initial: str
    """A top-level state, except that a plain machine may start deeper."""
    states: Mapping[str, GraphState] = field(hash=False)
    """By path, in declaration order, parents first. ROOT is not among them."""
    arrows: tuple[Arrow, ...]
    """Of two with one source, the earlier is tried first."""
    actions: tuple[str, ...] = ()
    """The actions that the chart declares a class for."""
    aliases: Mapping[str, str] = field(factory=dict, hash=False)
    """Second names of actions, each with its main name."""
    plain: bool = False
    """Whether it is a bare `transitions` machine, in which no trigger's name is special."""
    regions: tuple[str, ...] = ()
    """The states that start together, if there are several. `initial` is the first."""
    has_start: bool = True
    """A plain machine may leave the start to each model. `initial` is then only its first state."""

    def children(self, path: str = ROOT) -> tuple[str, ...]:
        return self.states[path].children if path else self._top

    def lineage(self, path: str) -> tuple[str, ...]:
        """Paths from the top-level ancestor down to `path`. Empty for ROOT."""
        line = []
        while path:
            line.append(path)
            path = self.states[path].parent
        return tuple(reversed(line))

    def descendants(self, path: str = ROOT) -> Iterator[str]:
        for child in self.children(path):
            yield child
            yield from self.descendants(child)

    def leaves(self, path: str = ROOT) -> tuple[str, ...]:
        """The childless states under `path`, or `path` itself if it is one."""
        return tuple(inner for inner in self.descendants(path) if not self.states[inner].children) or (path,)

    def leaf_entered(self, path: str = ROOT) -> str:
        """The state reached from `path` by following initial states."""
        path = path or self.initial
        while initial := self.states[path].initial:
            path = initial
        return path

    def leaves_entered(self, path: str = ROOT) -> tuple[str, ...]:
        """As `leaf_entered`, through every region of a parallel state."""
        owner = self.states[path] if path else self
        starts = owner.regions or ((owner.initial,) if owner.initial else ())
        return tuple(leaf for start in starts for leaf in self.leaves_entered(start)) or (path,)

    def arrows_from(self, source: str) -> tuple[Arrow, ...]:
        """The arrows declared on `source` itself."""
        return self._leaving.get(source, ())

    def arrows_in(self, leaf: str) -> tuple[Arrow, ...]:
        """The arrows that apply in `leaf`, in the order in which they are tried: innermost source first."""
        return tuple(arrow for source in (*reversed(self.lineage(leaf)), ROOT) for arrow in self.arrows_from(source))

    @cached_property
    def _top(self) -> tuple[str, ...]:
        return tuple(path for path, state in self.states.items() if state.parent == ROOT)

    @cached_property
    def _leaving(self) -> dict[str, tuple[Arrow, ...]]:
        leaving: dict[str, list[Arrow]] = {}
        for arrow in self.arrows:
            leaving.setdefault(arrow.source, []).append(arrow)
        return {source: tuple(arrows) for source, arrows in leaving.items()}
