"""The engine's threads: whose values a service sees, and what a fork, a close, a listener or the clock does to them."""

import asyncio
import contextvars
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.faults import PATIENCE, assert_replays, eventually, intercept, kinds
from support.teashop import Buy, Quote, chart
from turnchart.engine import (
    AsyncEngine,
    Chart,
    Committed,
    ConversationError,
    Engine,
    Raised,
    State,
    Transition,
    TurnchartError,
)
from turnchart.engine.stores import MemoryStore, SQLiteStore
from turnchart.engine.testing import Driver, Fake, VirtualClock

SERVICES = {Quote: Fake(12), Buy: Fake()}
user = contextvars.ContextVar("user", default=None)
chained = Chart(
    "chained",
    ["idle", State("quoting", effect=Quote), State("buying", effect=Buy), State("resting", timeout=60)],
    [
        Transition("go", "idle", "quoting"),
        Transition("rest", "idle", "resting"),
        Transition("timeout", "resting", "quoting"),
        Transition("done", "quoting", "buying"),
        Transition("done", "buying", "idle"),
    ],
    context=chart.context,
)


def spies(seen, is_async):
    def spy(effect, call):
        seen.append((call.conversation, user.get()))
        user.set("left by a service")
        return 12 if isinstance(effect, Quote) else None

    async def spy_on_the_loop(effect, call):
        return spy(effect, call)

    return dict.fromkeys([Quote, Buy], spy_on_the_loop if is_async else spy)


@pytest.mark.parametrize("is_async", [False, True])
def test_a_service_sees_the_values_of_its_sender_and_of_nobody_else(is_async):
    async def request(engine, name):
        user.set(name)
        if isinstance(engine, AsyncEngine):
            await engine.send(name, {"type": "go"})
        else:
            await asyncio.to_thread(engine.send, name, {"type": "go"})

    async def main():
        with Engine(chained, spies(seen, is_async)) as blocking:
            async with AsyncEngine(chained, spies(seen, is_async)) as awaiting:
                await asyncio.gather(*(request(engine, name) for engine in (blocking, awaiting) for name in "abc"))

    seen = []
    asyncio.run(main())
    assert sorted(seen) == [(name, name) for name in "abc" for _ in range(4)]


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("is_opened", [False, True])
def test_an_effect_that_is_resumed_or_started_by_a_timer_sees_no_values(is_async, is_opened):
    async def main():
        user.set("the first caller")
        async with AsyncEngine(chained, spies(seen, is_async), store=store, clock=clock) as engine:
            for name in ("resumed", "timed") if is_opened else ():
                await engine.open(name)
            await asyncio.to_thread(eventually, lambda: len(seen) == 4)

    seen, store, clock = [], MemoryStore(), VirtualClock()
    Driver(chained, store=store, clock=clock, conversation="resumed").do("go")
    Driver(chained, store=store, clock=clock, conversation="timed").do("rest")
    store.renew(store.load("resumed"), 0.0)
    clock.advance(60)
    asyncio.run(main())
    assert {value for _, value in seen} == {None}


@pytest.mark.slow
def test_an_engine_made_before_a_fork_serves_parent_and_children(victim, till):
    assert victim("forked").hear_all() == [[[0, 0], "idle", 1]]
    assert till.sold == sorted(["before", *(f"{owner}{n}" for owner in "abp" for n in range(5))])


@pytest.mark.slow
def test_a_fork_waits_for_a_step_that_holds_a_lock():
    program = """if True:
        import os, signal, threading, time
        from turnchart.engine import Chart, Engine, Transition

        lock, is_held = threading.Lock(), threading.Event()

        def slowly(turn):
            with lock:
                is_held.set()
                time.sleep(0.3)
            return turn

        engine = Engine(Chart("c", ["a"], [Transition("go", "a", None, before=slowly)]))
        threading.Thread(target=engine.send, args=("parent", {"type": "go"})).start()
        is_held.wait()
        if not os.fork():
            signal.alarm(20)
            os._exit(engine.send("child", {"type": "go"}).outcome != "accepted")
        assert os.wait()[1] == 0
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_an_async_engine_outlasts_the_loop_of_its_first_call():
    engine = AsyncEngine(chart, SERVICES)
    for text, state in (("teapot", "confirming"), ("yes", "idle")):
        assert asyncio.run(asyncio.wait_for(engine.send("c", text), PATIENCE)).state == state
    asyncio.run(engine.close())


@pytest.mark.parametrize("culprit", ["store", "clock"])
def test_the_sweep_reports_what_it_raises_once_and_goes_on(culprit, caplog, tmp_path):
    def perhaps(proceed, *_):
        if faults:
            raise faults.pop()
        return proceed()

    faults, events, clock = [], queue.Queue(), VirtualClock()
    now = (lambda: perhaps(clock)) if culprit == "clock" else clock
    with Engine(chart, SERVICES, clock=now, log=tmp_path / "log") as engine:
        if culprit == "store":
            intercept(engine.store, "take_due", perhaps)
        engine.send("c", "teapot")
        engine.listen(events.put)
        faults += [OSError("odd")] * 3
        clock.advance(60)
        told, committed = events.get(timeout=PATIENCE), events.get(timeout=PATIENCE)
    assert (type(told), str(told.error), committed) == (Raised, "odd", Committed("c", 4))
    assert [record.name for record in caplog.records] == ["turnchart"]
    assert (tmp_path / "log").read_text().count("OSError: odd") == 1
    assert_replays(engine.store, tmp_path / "log")


def test_closing_tells_all_who_wait_and_all_who_come_later():
    def send(name):
        with pytest.raises(TurnchartError, match="closed"):
            engine.send(name, "teapot")

    started = threading.Semaphore(0)
    engine = Engine(chart, {**SERVICES, Quote: lambda effect, call: (started.release(), call.cancelled.wait())})
    with ThreadPoolExecutor(13) as pool:
        sent = [pool.submit(send, f"c{n}") for n in range(12)]
        assert started.acquire(timeout=PATIENCE)
        closed = pool.submit(engine.close)
        engine.close()
        for call in (*sent, closed):
            call.result(PATIENCE)
    send("late")


def test_closing_tells_the_tasks_that_wait():
    async def quote(effect, call):
        started.set()
        await asyncio.sleep(PATIENCE)

    async def main():
        async with AsyncEngine(chart, {**SERVICES, Quote: quote}) as engine:
            waiting = asyncio.create_task(engine.send("c", "teapot"))
            await started.wait()
        with pytest.raises(TurnchartError, match="closed while"):
            await waiting

    started = asyncio.Event()
    asyncio.run(main())


def test_a_stuck_listener_holds_up_no_turn_lease_or_other_listener(short_leases):
    async def quote(effect, call):
        call.stream("looking")
        await asyncio.to_thread(eventually, lambda: len(renewals) >= 2)
        return 12

    release, stuck, quick, renewals = threading.Event(), [], [], []
    with Engine(chart, {**SERVICES, Quote: quote}) as engine:
        intercept(engine.store, "renew", lambda proceed, *_: renewals.append(1) or proceed())
        engine.listen(lambda event: release.wait(PATIENCE) and stuck.append(event))
        engine.listen(quick.append)
        assert engine.send("c", "teapot").state == "confirming"
        eventually(lambda: len(quick) == 4)
        assert not stuck
        release.set()
    assert stuck == quick


@pytest.mark.parametrize("found_by", ["the sweep", "a caller"])
def test_a_write_is_not_stranded_when_the_clock_steps_back(worker, store, till, short_leases, found_by):
    dead = Driver(chart, {Quote: Fake(1)}, store=store, conversation="c")
    dead.say("teapot")
    dead.do("yes")
    store.renew(store.load("c"), store.now() + 3600)
    engine = worker(sweep=found_by == "the sweep")
    if found_by == "a caller":
        engine.open("c", wait=False)
    eventually(lambda: kinds(store)[-2:] == ["yes", "done"])
    assert till.sold == ["teapot"]


def test_a_timer_that_a_dead_worker_took_before_the_clock_stepped_back_is_due_again(store):
    Driver(chart, SERVICES, store=store, conversation="c", clock=(clock := VirtualClock())).say("teapot")
    clock.advance(60)
    assert store.take_due(chart.name, clock(), store.now() + 3600) == ["c"]
    assert store.take_due(chart.name, clock(), store.now()) == ["c"]


def test_text_typed_during_an_effect_is_said_not_to_be_taken_and_leaves_no_trace():
    may_end = threading.Event()
    with Engine(chart, {**SERVICES, Quote: lambda *_: may_end.wait(PATIENCE) and 12}) as engine:
        engine.send("c", "teapot", wait=False)
        refused = engine.send("c", "and a kettle", wait=False)
        may_end.set()
        assert (refused.outcome, "didn't take that" in refused.text) == ("rejected", True)
        assert not any("take that" in said.text or "kettle" in said.text for said in engine.open("c").messages)


def test_a_refusal_that_waited_for_the_effect_comes_before_its_answer():
    may_end = threading.Event()
    with Engine(chart, {**SERVICES, Quote: lambda *_: may_end.wait(PATIENCE) and 12}) as engine:
        engine.send("c", "teapot", wait=False)
        intercept(engine.store, "has_action", lambda proceed, *_: may_end.set() or proceed())
        first, second, _ = engine.send("c", {"type": "submit_text", "text": "and a kettle", "id": 1}).text.splitlines()
    assert ("didn't take that" in first, second) == (True, "Buy teapot for 12?")


@pytest.mark.parametrize("name", ["\ud800", "a\x00", "", 7])
def test_an_id_or_owner_that_cannot_be_stored_is_refused_by_every_call(name, tmp_path):
    with Engine(chart, SERVICES, store=tmp_path / "s.db") as engine:
        engine.open("c")
        calls = [engine.open, engine.read, lambda id, **given: engine.send(id, "teapot", start=False, **given)]
        for call in calls:
            for conversation, owner in ((name, "local"), ("c", name)):
                with pytest.raises(ConversationError, match="printable"):
                    call(conversation, owner=owner)


def test_an_async_engine_answers_a_crowd_from_a_second_loop_and_once_it_is_closed(tmp_path):
    async def crowd(call):
        return {reply.state for reply in await asyncio.gather(*(call(f"chat-{at}") for at in range(40)))}

    with closing(SQLiteStore(tmp_path / "store.db")) as store, asyncio.Runner() as first:
        engine = AsyncEngine(chained, SERVICES, store=store)
        assert first.run(crowd(engine.open)) == asyncio.run(crowd(engine.open)) == {"idle"}
        first.run(engine.close())
        assert asyncio.run(crowd(engine.read)) == {"idle"}


def test_an_async_engine_renews_no_lease_for_a_short_effect(monkeypatch):
    async def quote(effect, call):
        await asyncio.sleep(0.01)
        return 12

    async def go():
        async with AsyncEngine(chained, {**SERVICES, Quote: quote}) as engine:
            monkeypatch.setattr(engine.store, "renew", lambda row, until: renewed.append(row) or True)
            return await engine.send("chat", {"type": "go"})

    renewed = []
    assert (asyncio.run(go()).state, renewed) == ("idle", [])
