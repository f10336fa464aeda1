"""A deploy while questions are open: each timer fires once, and a race with the answer has one winner."""

import time
from collections import Counter

import pytest

from support.faults import errors, eventually, intercept, kinds
from support.internals import begin_closing
from support.teashop import chart
from turnchart.engine import Chart, Migration, Raised, State, Transition
from turnchart.engine.testing import VirtualClock


def test_each_timer_fires_once_on_workers_that_never_saw_its_question(worker, store):
    clock, names = VirtualClock(), [f"c{n}" for n in range(12)]
    old = worker(clock=clock)
    for name in names:
        old.send(name, "teapot")
    old.close()
    for _ in range(3):
        worker(clock=clock)
    clock.advance(60)
    eventually(lambda: all(row.state == "idle" for row in store.conversations()))
    assert [kinds(store, name) for name in names] == [["start", "submit_text", "done", "timeout"]] * len(names)


def test_an_answer_overtaken_by_its_timer_does_nothing(worker, till, store):
    clock = VirtualClock()
    answering = worker(clock=clock)
    yes = answering.send("c", "teapot").chips[0].action

    def overtaken(proceed, *_):
        restore()
        clock.advance(60)
        worker(clock=clock).open("c")
        return proceed()

    restore = intercept(answering.store, "commit", overtaken)
    reply = answering.send("c", yes)
    assert (reply.outcome, errors(reply), till.sold, kinds(store)[3:]) == ("stale", ["expired"], [], ["timeout"])


def test_a_timer_overtaken_by_the_answer_does_nothing(worker, till, store):
    clock, late_clock, commits = VirtualClock(), VirtualClock(), []
    answering, timing = worker(clock=clock, sweep=False), worker(clock=late_clock)
    answering.send("c", "teapot")

    def overtaken(proceed, *_):
        answering.send("c", {"type": "yes"})
        commits.append(proceed())
        return commits[-1]

    intercept(timing.store, "commit", overtaken)
    late_clock.advance(60)
    assert eventually(lambda: commits) == [False]
    assert (till.sold, kinds(store)[3:]) == (["teapot"], ["yes", "done"])


def test_an_effect_that_a_closing_worker_starts_is_handed_straight_back(worker, store):
    engine = worker()
    engine.open("c")
    begin_closing(engine)
    engine.send("c", "teapot", wait=False)
    engine.close()
    assert (store.load("c").state, store.load("c").lease) == ("quoting", 0)


@pytest.mark.parametrize("store_location", ["sqlite"], indirect=True)
def test_a_conversation_that_cannot_be_loaded_is_tried_less_and_less_and_reported_once(worker):
    clock, loads, raised = VirtualClock(), Counter(), []
    edges = [Transition("timeout", "idle", "idle")]
    later = Chart(chart.name, [State("idle", timeout=1)], edges, version=2, migrations=[Migration(2)])
    with worker(chart=later, clock=clock) as new:
        new.open("c")
    old = worker(clock=clock)
    old.listen(lambda event: isinstance(event, Raised) and raised.append(event))
    for method in ("load", "due"):
        intercept(old.store, method, lambda proceed, *_, method=method: loads.update([method]) or proceed())
    began = time.monotonic()
    clock.advance(60)
    eventually(lambda: loads["due"] >= 30)
    assert 2 ** (loads["load"] - 1) * 0.02 <= time.monotonic() - began + 0.1
    assert len(raised) == 1 < loads["load"]
