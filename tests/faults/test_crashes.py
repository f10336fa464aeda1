"""A worker is killed, or stalls past its lease: another finishes its effect, and there is one write."""

import os
import queue
import signal
import threading

import pytest

from support.faults import PATIENCE, assert_replays, errors, eventually, intercept, kinds
from support.internals import MAX_TAKEOVERS, is_closing
from support.teashop import Buy, Quote, chart
from turnchart.engine import StoreError
from turnchart.engine.testing import Driver, Fake


@pytest.mark.slow
def test_a_kill_at_each_boundary_loses_no_turn_and_doubles_no_write(victim, worker, till, store, tmp_path):
    told = victim("killed_everywhere", log := tmp_path / "log").hear_all()
    names = [f"c{n}" for n in range(16)]  # Either side of five commits and two services, in mid-write, and never.
    assert told[-1] == [names[-1], "yes", "accepted"]
    assert all(store.has_action(conversation, id) for conversation, id, _ in told)
    said_yes = sorted(name for name in names if store.has_action(name, "yes"))

    survivor = worker(log=log)
    eventually(lambda: not any(row.effect for row in store.conversations()))
    assert till.sold == said_yes
    for name in names:  # Each user sends everything again.
        survivor.send(name, {"type": "submit_text", "text": name, "id": "submit_text"})
        survivor.send(name, {"type": "yes", "id": "yes"})
        assert kinds(store, name) == ["start", "submit_text", "done", "yes", "done"]
    assert till.sold == sorted(names)
    assert_replays(store, log)


@pytest.mark.slow
def test_a_frozen_process_wakes_to_find_its_write_done(victim, worker, till, store):
    frozen = victim("frozen")
    assert os.WIFSTOPPED(os.waitpid(frozen.pid, os.WUNTRACED)[1])
    assert worker().open("c").state == "idle"
    frozen.send_signal(signal.SIGCONT)
    assert frozen.hear_all() == [["Bought teapot.\nWhat would you like?"]]
    assert (till.sold, kinds(store).count("done")) == (["teapot"], 2)


@pytest.mark.slow
def test_an_effect_that_kills_its_process_is_run_five_times_and_then_fails(victim, worker):
    runs = victim("poisoned").hear_all()
    assert runs == [runs[0]] * 5
    reply = worker().open("c")
    assert (reply.state, errors(reply)) == ("idle", ["interrupted"])


def test_the_result_of_a_stalled_worker_is_fenced_off(worker, store, short_leases):
    prices, started = {"stalled": queue.Queue(), "heir": queue.Queue()}, queue.Queue()

    def quote_from(name):
        return {Quote: lambda effect, call: started.put(name) or prices[name].get(timeout=PATIENCE)}

    def unreachable(*_):
        raise StoreError("stalled")

    stalled, commits = worker(quote_from("stalled"), sweep=False), queue.Queue()
    intercept(stalled.store, "renew", unreachable)
    intercept(stalled.store, "claim", unreachable)
    stalled.send("c", "teapot", wait=False)
    intercept(stalled.store, "commit", lambda proceed, *_: commits.put(won := proceed()) or won)
    heir = worker(quote_from("heir"))
    assert {started.get(timeout=PATIENCE), started.get(timeout=PATIENCE)} == {"stalled", "heir"}
    prices["stalled"].put(1)
    assert commits.get(timeout=PATIENCE) is False
    prices["heir"].put(2)
    assert "for 2?" in heir.open("c").text
    assert kinds(store) == ["start", "submit_text", "done"]


def test_a_write_that_outlives_every_worker_is_not_called_undone(worker, store, till):
    dead = Driver(chart, {Quote: Fake(1)}, store=store, conversation="c")
    dead.say("teapot")
    since = dead.say("yes").turn
    for _ in range(MAX_TAKEOVERS):
        assert store.claim(store.load("c"), 1.0)
    failure = worker().read("c", since=since, wait=True).messages[0]
    assert till.sold == []
    assert (failure.data["type"], failure.data["retryable"]) == ("interrupted", False)
    assert "may still have gone through" in failure.text


def test_an_effect_may_be_handed_back_any_number_of_times(worker, till):
    for _ in range(MAX_TAKEOVERS + 2):
        started = threading.Event()
        engine = worker({Quote: lambda effect, call, started=started: (started.set(), call.cancelled.wait())})
        engine.send("c", {"type": "submit_text", "text": "teapot", "id": 1}, wait=False)
        assert started.wait(PATIENCE)
        engine.close()
    assert worker().open("c").state == "confirming"


def test_closing_lets_a_write_end_and_answers_those_who_wait(worker, till, store):
    started, renewed, replies = threading.Event(), threading.Event(), queue.Queue()

    def buy(effect, call):
        started.set()
        eventually(lambda: is_closing(engine))
        till.buy(effect, call)

    engine = worker({Buy: buy})
    engine.send("c", "teapot")
    intercept(engine.store, "renew", lambda proceed, *_: renewed.set() or proceed())
    threading.Thread(target=lambda: replies.put(engine.send("c", "yes")), daemon=True).start()
    assert started.wait(PATIENCE)
    assert renewed.wait(PATIENCE)
    engine.close()
    assert (replies.get(timeout=PATIENCE).outcome, till.sold, kinds(store)[-1]) == ("accepted", ["teapot"], "done")
