"""A hierarchy as a flat `transitions` machine.

It is several times quicker than a `HierarchicalMachine` and, unlike one, safe to share between threads. A property
test holds the two equal.
"""

from operator import methodcaller
from typing import Any, Protocol

import transitions

from turnchart.engine._chart.hierarchy import ROOT, Edge, Hierarchy, Node
from turnchart.engine._chart.states import TIMEOUT


class Model(Protocol):
    """What the machine drives."""

    state: str

    def allows(self, edge: Edge) -> bool: ...
    def begin(self, edge: Edge) -> None: ...
    def leave(self, node: Node) -> None: ...
    def enter(self, node: Node) -> None: ...
    def end(self, edge: Edge) -> None: ...


class _Transition(transitions.Transition):
    """The library's own logs each callback at INFO, which would fill a host's log."""

    conditions: list[Any]
    before: list[Any]
    after: list[Any]

    def execute(self, event_data: Any) -> bool:
        model = event_data.model
        for condition in self.conditions:
            if not condition.func(model):
                return False
        for callback in self.before:
            callback(model)
        model.state = self.dest or model.state
        for callback in self.after:
            callback(model)
        return True


class _Event(transitions.Event):
    def trigger(self, model: Any, *args: Any, **kwargs: Any) -> bool:
        """The machine has no queue and no callbacks of its own. Looking for them takes a tenth of a turn."""
        event_data = transitions.EventData(None, self, self.machine, model, args, kwargs)
        return any(transition.execute(event_data) for transition in self.transitions.get(model.state, ()))


class _FlatMachine(transitions.Machine):
    transition_cls, event_cls = _Transition, _Event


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
