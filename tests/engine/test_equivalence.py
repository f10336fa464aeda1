"""The flat machine does what `transitions`' own `HierarchicalMachine` does with the same declaration."""

import random
from operator import methodcaller

import pytest
from transitions.extensions.nesting import HierarchicalMachine, NestedState

from turnchart.engine import State, Transition
from turnchart.engine._chart.hierarchy import ROOT, Hierarchy
from turnchart.engine._chart.machine import flat

TRIGGERS = ["go", "stop", "turn_left"]


class Recorder:
    def __init__(self, state):
        self.state, self.calls, self.barred = state, [], set()

    def allows(self, edge):
        self.calls.append(("guard", edge))
        return edge not in self.barred

    def begin(self, edge):
        self.calls.append(("before", edge))

    def leave(self, node):
        self.calls.append(("exit", node.path))

    def enter(self, node):
        self.calls.append(("enter", node.path))

    def end(self, edge):
        self.calls.append(("after", edge))


def hierarchical(hierarchy, model):
    class DottedState(NestedState):
        separator = "."

    class DottedMachine(HierarchicalMachine):
        state_cls = DottedState

    def declare(path):
        node = hierarchy.nodes[path]
        own = {"name": node.state.name, "on_enter": methodcaller("enter", node), "on_exit": methodcaller("leave", node)}
        if node.initial is None:
            return own
        return {**own, "children": [*map(declare, node.children)], "initial": hierarchy.nodes[node.initial].state.name}

    top = hierarchy.nodes[ROOT].children
    machine = DottedMachine(
        model, states=[*map(declare, top)], initial=model.state, auto_transitions=False, ignore_invalid_triggers=True
    )
    for edge in sorted(hierarchy.edges, key=lambda edge: edge.source == ROOT):
        machine.add_transition(
            edge.trigger,
            edge.source or list(top),
            edge.dest,
            conditions=methodcaller("allows", edge),
            before=methodcaller("begin", edge),
            after=methodcaller("end", edge),
        )
    return machine


def random_states(rng, depth):
    states = []
    for name in rng.sample(["a", "b", "c", "awaiting_input"], rng.randint(1, 3)):
        children = random_states(rng, depth - 1) if depth and rng.random() < 0.5 else []
        states.append(State(name, children=children, initial=rng.choice(children).name if children else None))
    return states


def random_hierarchy(rng):
    states = random_states(rng, 3)
    paths = list(Hierarchy(State("chart", children=states)).nodes)[1:]
    transitions = [
        Transition(rng.choice(TRIGGERS), rng.choice([*paths, "*"]), rng.choice([*paths, None]))
        for _ in range(rng.randint(3, 25))
    ]
    return Hierarchy(State("chart", children=states, transitions=transitions))


@pytest.mark.parametrize("seed", range(6))
def test_both_machines_agree_on_result_end_state_and_callback_order(seed):
    rng, moves = random.Random(seed), 0
    for _ in range(25):
        hierarchy = random_hierarchy(rng)
        ours, theirs = Recorder(hierarchy.leaf_entered(ROOT)), Recorder(hierarchy.leaf_entered(ROOT))
        events = flat(hierarchy).events
        hierarchical(hierarchy, theirs)
        for trigger in rng.choices(sorted(events), k=20):
            ours.barred = theirs.barred = {edge for edge in hierarchy.edges if rng.random() < 0.3}
            taken = ours.state in events[trigger].transitions and events[trigger].trigger(ours, ours)
            assert (taken, ours.state, ours.calls) == (theirs.trigger(trigger, theirs), theirs.state, theirs.calls)
            moves += taken
    assert moves > 100
