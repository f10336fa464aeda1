"""A hierarchy as a flat `transitions` machine.

It is several times quicker than a `HierarchicalMachine` and, unlike one, safe to share between threads. A property
test holds the two equal.
"""

from collections.abc import Iterable
from operator import methodcaller
from typing import Any, Protocol

import transitions

from turnchart.engine._chart.hierarchy import ROOT, Edge, Hierarchy, Node
from turnchart.engine._chart.states import TIMEOUT


class Model(Protocol):
    """What the machine drives. Pass it as the trigger's argument too."""

    state: str

    def allows(self, edge: Edge) -> bool: ...
    def begin(self, edge: Edge) -> None: ...
    def leave(self, node: Node) -> None: ...
    def enter(self, node: Node) -> None: ...
    def end(self, edge: Edge) -> None: ...


class _SilentState(transitions.State):
    # The originals log at INFO, which would put lines in a host's log for every callback.
    def enter(self, event_data: Any) -> None:
        pass

    exit = enter


class _FlatMachine(transitions.Machine):
    state_cls = _SilentState

    def callbacks(self, funcs: Iterable[Any], event_data: Any) -> None:
        for function in funcs:
            function(event_data.model)


def flat(hierarchy: Hierarchy) -> transitions.Machine:
    """One state for each leaf, with the exits and entries of every edge worked out in advance."""
    leaves = [leaf.path for leaf in hierarchy.leaves()]
    machine = _FlatMachine(model=None, states=leaves, initial=hierarchy.leaf_entered(ROOT), auto_transitions=False)
    for leaf in leaves:
        for edge in hierarchy.edges_from(leaf):
            left, entered = hierarchy.crossing(leaf, edge.dest) if edge.dest else ((), ())
            machine.add_transition(
                edge.trigger,
                leaf,
                entered[-1] if entered else None,
                conditions=methodcaller("allows", edge),
                before=[methodcaller("begin", edge), *(methodcaller("leave", hierarchy.nodes[path]) for path in left)],
                after=[*(methodcaller("enter", hierarchy.nodes[path]) for path in entered), methodcaller("end", edge)],
            )
    return machine


def answers_timer(hierarchy: Hierarchy, edge: Edge, timed: str) -> bool:
    """Whether a `timeout` edge is for the timer of `timed`, and not for that of another active state."""
    return edge.trigger == TIMEOUT and (edge.source == timed or hierarchy.nodes[edge.source].state.timeout is None)
