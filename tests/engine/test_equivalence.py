"""A chart does what `transitions`' own `HierarchicalMachine` does with the same declaration."""

import random

import pytest
from transitions.extensions.nesting import HierarchicalMachine, NestedState

from turnchart.engine import Chart, State, Transition
from turnchart.engine.interpreter import step, unstarted

TRIGGERS = ["go", "stop", "turn_left"]


class Recorder:
    """Its callbacks serve as a chart's handlers and guards, and as a machine's."""

    def __init__(self):
        self.calls, self.barred = [], set()

    def handler(self, *call):
        return lambda turn=None: self.calls.append(call) or turn

    def guard(self, number):
        return lambda turn=None: self.calls.append(("guard", number)) or number not in self.barred


def random_tree(rng, depth, prefix=""):
    """Each state as its path, its children, and the child to start in."""
    states = []
    for name in rng.sample(["a", "b", "c", "awaiting_input"], rng.randint(1, 3)):
        children = random_tree(rng, depth - 1, f"{prefix}{name}.") if depth and rng.random() < 0.5 else []
        states.append((prefix + name, children, name_of(rng.choice(children)[0]) if children else None))
    return states


def name_of(path):
    return path.rpartition(".")[2]


def paths_in(tree):
    return [found for path, children, _ in tree for found in (path, *paths_in(children))]


def as_chart(tree, rows, recorder):
    def declare(path, children, initial):
        hooks = {"on_enter": recorder.handler("enter", path), "on_exit": recorder.handler("exit", path)}
        return State(name_of(path), children=[declare(*child) for child in children], initial=initial, **hooks)

    transitions = [
        Transition(*row, recorder.guard(n), before=recorder.handler("before", n), after=recorder.handler("after", n))
        for n, row in enumerate(rows)
    ]
    return Chart("chart", [declare(*state) for state in tree], transitions)


def as_machine(tree, rows, recorder, start):
    class DottedState(NestedState):
        separator = "."

    class DottedMachine(HierarchicalMachine):
        state_cls = DottedState

    def declare(path, children, initial):
        own = {
            "name": name_of(path),
            "on_enter": recorder.handler("enter", path),
            "on_exit": recorder.handler("exit", path),
        }
        return {**own, "children": [declare(*child) for child in children], "initial": initial} if children else own

    states = [declare(*state) for state in tree]
    machine = DottedMachine(states=states, initial=start, auto_transitions=False, ignore_invalid_triggers=True)
    for n, (trigger, source, dest) in sorted(enumerate(rows), key=lambda pair: pair[1][1] == "*"):
        hooks = {"before": recorder.handler("before", n), "after": recorder.handler("after", n)}
        sources = [path for path, _, _ in tree] if source == "*" else source
        machine.add_transition(trigger, sources, dest, conditions=recorder.guard(n), **hooks)
    return machine


@pytest.mark.parametrize("seed", range(6))
def test_both_machines_agree_on_result_end_state_and_callback_order(seed):
    rng, moves = random.Random(seed), 0
    for _ in range(25):
        paths = paths_in(tree := random_tree(rng, 3))
        rows = [
            (rng.choice(TRIGGERS), rng.choice([*paths, "*"]), rng.choice([*paths, None]))
            for _ in range(rng.randint(3, 25))
        ]
        chart = as_chart(tree, rows, ours := Recorder())
        snapshot = step(chart, unstarted(chart, "seed"), {"kind": "start"}, 0).snapshot
        machine = as_machine(tree, rows, theirs := Recorder(), snapshot.state)
        ours.calls.clear()
        for trigger in rng.choices(sorted({row[0] for row in rows}), k=20):
            ours.barred = theirs.barred = {n for n in range(len(rows)) if rng.random() < 0.3}
            taken = step(chart, snapshot, {"kind": "action", "action": {"type": trigger}}, 0)
            snapshot, moved = taken.snapshot, taken.outcome == "accepted"
            assert (moved, snapshot.state, ours.calls) == (machine.trigger(trigger), machine.state, theirs.calls)
            moves += moved
    assert moves > 100
