"""A service that hangs, fails for ever or misbehaves: a bounded number of tries, then the failure edge."""

import asyncio
import queue
import sys
import threading

import pytest

from support.faults import PATIENCE, errors, eventually, intercept
from support.internals import tune
from support.teashop import Buy, Quote, chart
from turnchart.engine import Committed, Engine, Raised, ServiceError, TurnchartError
from turnchart.engine.testing import Fake

SERVICES = {Quote: Fake(12), Buy: Fake()}


def test_a_service_that_fails_for_ever_is_tried_as_often_as_its_effect_says(worker):
    reply = worker({Quote: (quote := Fake(ServiceError("overloaded", retryable=True)))}).send("c", "teapot")
    assert (reply.state, errors(reply), len(quote.requests)) == ("idle", ["overloaded"], 3)


@pytest.mark.parametrize("is_async", [False, True])
def test_a_service_that_hangs_is_tried_as_often_as_its_effect_says(worker, monkeypatch, is_async):
    monkeypatch.setattr(Quote, "timeout", 0.01)
    keys, release = [], threading.Event()

    def hang(effect, call):
        keys.append(call.key)
        release.wait(PATIENCE)

    async def hang_on_the_loop(effect, call):
        keys.append(call.key)
        await asyncio.sleep(PATIENCE)

    reply = worker({Quote: hang_on_the_loop if is_async else hang}).send("c", "teapot")
    release.set()
    eventually(lambda: len(keys) >= 3)
    assert (reply.state, errors(reply), keys) == ("idle", ["timeout"], keys[:1] * 3)


async def exits(effect, call):
    sys.exit(1)


async def cancels_itself(effect, call):
    raise asyncio.CancelledError


@pytest.mark.parametrize("service", [lambda *_: sys.exit(1), lambda *_: next(iter(())), exits, cancels_itself])
def test_no_kind_of_exception_stops_the_engine_or_strands_the_effect(service):
    with Engine(chart, {**SERVICES, Quote: service}) as engine:
        assert [errors(engine.send(name, "teapot")) for name in "ab"] == [["server_error"]] * 2


@pytest.fixture
def hasty_write(monkeypatch):
    """The write's time is up at once, yet there is all the time that it needs to say how it ended."""
    monkeypatch.setattr(Buy, "timeout", 0.01)
    tune(monkeypatch, WRITE_GRACE=PATIENCE)


def buy_with(worker, buy):
    engine = worker({Buy: buy})
    engine.send("c", "teapot")
    return engine.send("c", "yes")


def test_a_write_that_lands_as_its_time_runs_out_counts_as_done(worker, till, hasty_write):
    def buy(effect, call):
        threading.Thread(target=till.buy, args=(effect, call)).start()
        eventually(lambda: till.sold and call.cancelled.is_set())

    reply = buy_with(worker, buy)
    assert (errors(reply), reply.text.splitlines()[0], till.sold) == ([], "Bought teapot.", ["teapot"])


def test_a_write_still_in_its_transaction_when_its_time_is_up_is_rolled_back(worker, till, hasty_write):
    reply = buy_with(worker, lambda effect, call: till.buy(effect, call, dawdle=call.cancelled.wait))
    assert (errors(reply), "may still" in reply.text, till.sold) == (["timeout"], False, [])


def test_a_write_that_never_answers_is_reported_as_in_doubt_and_cannot_land_later(
    worker, till, hasty_write, monkeypatch
):
    tune(monkeypatch, WRITE_GRACE=0.01)
    release, ended = threading.Event(), threading.Event()

    def buy(effect, call):
        release.wait(PATIENCE)
        try:
            till.buy(effect, call)
        finally:
            ended.set()

    reply = buy_with(worker, buy)
    release.set()
    assert ended.wait(PATIENCE)
    assert (errors(reply), "may still have gone through" in reply.text, till.sold) == (["timeout"], True, [])


def test_an_async_service_may_call_its_own_blocking_engine():
    async def quote(effect, call):
        if effect.item == "teapot":
            inner.append(engine.send("other", "kettle"))
        return 12

    inner = []
    with Engine(chart, {**SERVICES, Quote: quote}) as engine:
        assert engine.send("c", "teapot").state == "confirming"
        assert (inner[0].input_enabled, engine.open("other").state) == (False, "confirming")


def test_a_listener_may_call_its_engine_but_not_close_it():
    async def quote(effect, call):
        return 12

    def agree(event):
        if isinstance(event, Raised):
            raised.put(event.error)
        elif event == Committed("c", 3):
            engine.send("c", "yes")
            engine.close()

    raised = queue.Queue()
    with Engine(chart, {**SERVICES, Quote: quote}) as engine:
        engine.listen(agree)
        engine.send("c", "teapot")
        assert "Bought teapot." in engine.open("c").text
        assert type(raised.get(timeout=PATIENCE)) is TurnchartError


def test_a_store_call_that_blocks_for_one_conversation_stops_no_other_lease(worker, short_leases):
    blocked, release, renewals = threading.Event(), threading.Event(), []

    async def quote(effect, call):
        while effect.item == "slow" and not release.is_set():
            await asyncio.sleep(0.01)
        return 12

    def commit(proceed, before, after, *_):
        if (after.id, after.state) == ("blocked", "confirming"):
            blocked.set()
            release.wait(2 * PATIENCE)
        return proceed()

    engine = worker({Quote: quote})
    intercept(engine.store, "commit", commit)
    engine.send("other", "slow", wait=False)
    engine.send("blocked", "quick", wait=False)
    assert blocked.wait(PATIENCE)
    intercept(engine.store, "renew", lambda proceed, row, until: renewals.append(row.id) or proceed())
    eventually(lambda: renewals.count("other") >= 2)
    release.set()
