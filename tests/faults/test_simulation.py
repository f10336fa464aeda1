"""The seeded simulation keeps every promise, strikes everywhere, repeats exactly, and can fail."""

import os
from collections import Counter

import pytest
from attrs import evolve

from support.faults import kinds
from support.simulation import FAULTS, STORE_CALLS, Simulation
from turnchart.engine.stores import MemoryStore

SEEDS = int(os.environ.get("TURNCHART_TEST_SEEDS", "40"))


def test_no_seed_breaks_a_promise_and_every_fault_strikes_every_boundary():
    struck, steps = Counter(), Counter()
    for seed in range(SEEDS):
        simulation = Simulation(store := MemoryStore(), seed)
        assert simulation.run() == set(), f"seed {seed}"
        struck += simulation.struck
        steps.update(kind for name in simulation.names for kind in kinds(store, name))
    places = [f"{side} {call}" for side in ("before", "after") for call in (*STORE_CALLS, "write", "log")]
    possible = {(place, fault) for place in places for fault in FAULTS if not ("log" in place and fault == "error")}
    assert set(struck) == {*possible, ("commit in flight",)}
    assert set(steps) >= {"yes", "done", "failed", "timeout", "cancel_request", "cut_short"}


def test_the_real_stores_go_step_for_step_as_memory_does(store):
    for seed in range(2):
        real, model = Simulation(store, seed), Simulation(MemoryStore(), seed)
        assert real.run() == model.run() == set(), f"seed {seed}"
        assert [store.journal(name) for name in real.names] == [model.store.journal(name) for name in real.names]


class LastWriterWins(MemoryStore):
    def commit(self, before, after, *rest):
        if before:
            kept = self._all[after.id]
            kept.row, kept.records[before.turn :] = before, []
        return super().commit(before, after, *rest)


class Unfenced(MemoryStore):
    def commit(self, before, after, *rest):
        return super().commit(before and evolve(before, fence=self.load(after.id).fence), after, *rest)


@pytest.mark.parametrize(
    ("make_store", "honours_keys", "promise"),
    [
        (LastWriterWins, True, "no turn is lost"),
        (Unfenced, True, "no late result is taken"),
        (MemoryStore, False, "no write is doubled"),
    ],
)
def test_it_notices_when_a_safeguard_is_taken_away(make_store, honours_keys, promise):
    assert any(promise in Simulation(make_store(), seed, honours_keys=honours_keys).run() for seed in range(30))
