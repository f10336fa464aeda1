"""A burst of answers, or a double tap: each is read in the state that the one before left, and there is one write."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.faults import assert_replays, intercept, kinds
from support.teashop import chart
from turnchart.engine import AsyncEngine

ONE_PURCHASE = ["start", "submit_text", "done", "yes", "done"]


def at_once(engines, actions):
    with ThreadPoolExecutor(len(actions)) as pool:
        replies = pool.map(lambda n: engines[n % len(engines)].send("c", actions[n]), range(len(actions)))
        return [reply.outcome for reply in replies]


def test_taps_from_threads_buy_once(worker, till, store):
    engines = [worker(), worker()]
    yes = engines[0].send("c", "teapot").chips[0].action
    assert sorted(at_once(engines, [yes] * 8)) == ["accepted"] + ["stale"] * 7
    assert (till.sold, kinds(store)) == (["teapot"], ONE_PURCHASE)


def test_taps_from_tasks_buy_once(store_location, till, store):
    async def main():
        async with AsyncEngine(chart, till.services, store=store_location) as engine:
            yes = (await engine.send("c", "teapot")).chips[0].action
            return await asyncio.gather(*(engine.send("c", yes) for _ in range(8)))

    assert sorted(reply.outcome for reply in asyncio.run(main())) == ["accepted"] + ["stale"] * 7
    assert (till.sold, kinds(store)) == (["teapot"], ONE_PURCHASE)


@pytest.mark.slow
def test_taps_from_processes_buy_once(worker, victim, till, store):
    engine, tappers = worker(), [victim("tapping") for _ in range(3)]
    assert [tapper.hear() for tapper in tappers] == [["ready"]] * 3
    names = [f"c{n}" for n in range(10)]
    for name in names:
        engine.send(name, name)
        for tapper in tappers:
            print(name, file=tapper.stdin, flush=True)
        assert sorted(tapper.hear()[0] for tapper in tappers) == ["accepted", "rejected", "rejected"]
        assert kinds(store, name) == ONE_PURCHASE
    assert till.sold == names


def test_a_burst_at_a_new_conversation_starts_it_once_and_loses_nothing(worker, store, tmp_path):
    logs = [tmp_path / "one.log", tmp_path / "two.log"]
    outcomes = at_once([worker(log=log) for log in logs], [{"type": "help", "id": n // 2} for n in range(12)])
    assert sorted(outcomes) == ["accepted"] * 6 + ["duplicate"] * 6
    assert kinds(store) == ["start"] + ["help"] * 6
    assert_replays(store, *logs)


def test_the_loser_of_a_race_is_read_again_in_the_state_that_the_winner_left(worker, till):
    winner, loser = worker(), worker()
    winner.send("c", "teapot")

    def overtaken(proceed, *_):
        restore()
        winner.send("c", "no")
        return proceed()

    restore = intercept(loser.store, "commit", overtaken)
    reply = loser.send("c", {"type": "yes"})
    assert (reply.outcome, reply.state, till.sold) == ("rejected", "idle", [])
