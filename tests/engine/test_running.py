"""The engines themselves, with real threads, loops and files."""

import asyncio
import json
import queue
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import structlog
from attrs import evolve

from support.teashop import Buy, Quote, chart, shop
from turnchart.engine import AsyncEngine, Chart, Committed, ConversationError, Engine, Raised, ServiceError, Streamed
from turnchart.engine.testing import Fake, VirtualClock

SERVICES = {Quote: Fake(12), Buy: Fake()}
PATIENCE = 20


def hear(engine, kind):
    heard = queue.Queue()
    engine.listen(lambda event: isinstance(event, kind) and heard.put(event))
    return heard


def test_a_conversation_outlives_its_engine(tmp_path):
    with Engine(chart, SERVICES, store=tmp_path / "s.db") as engine:
        before = engine.send("c", "teapot")
    assert before.path == ("idle", "quoting", "confirming")
    with Engine(chart, SERVICES, store=tmp_path / "s.db") as engine:
        assert engine.open("c") == evolve(before, path=())
        assert engine.send("c", "yes").text == "Bought teapot.\nWhat would you like?"


def test_a_burst_of_yeses_through_two_engines_buys_once(tmp_path):
    services = {Quote: Fake(12), Buy: (buy := Fake())}
    with (
        Engine(chart, services, store=tmp_path / "s.db") as one,
        Engine(chart, services, store=tmp_path / "s.db") as two,
    ):
        one.send("c", "teapot")
        with ThreadPoolExecutor(8) as pool:
            outcomes = list(pool.map(lambda engine: engine.send("c", {"type": "yes"}).outcome, [one, two] * 4))
    assert (outcomes.count("accepted"), buy.requests) == (1, [Buy("teapot")])


def test_a_timer_fires_with_no_input():
    with Engine(shop(patience=0.05), SERVICES) as engine:
        commits = hear(engine, Committed)
        engine.send("c", "teapot", wait=False)
        while commits.get(timeout=PATIENCE).turn < 4:
            pass
        assert engine.read("c", since=3).messages[0].data["type"] == "expired"


def test_a_timer_that_fell_due_while_nothing_ran_fires_on_opening(tmp_path):
    clock = VirtualClock()
    with Engine(chart, SERVICES, store=tmp_path / "s.db", clock=clock) as engine:
        engine.send("c", "teapot")
    clock.advance(60)
    with Engine(chart, SERVICES, store=tmp_path / "s.db", clock=clock, sweep=False) as engine:
        assert engine.open("c").path == ("idle",)


def test_cancelling_tells_the_service_and_drops_its_late_result():
    started, ended = threading.Event(), threading.Event()

    def quote(effect, call):
        if effect.item == "kettle":
            return 30
        started.set()
        if call.cancelled.wait(PATIENCE):
            ended.set()
        return 12

    with Engine(chart, {**SERVICES, Quote: quote}) as engine:
        engine.send("c", "teapot", wait=False)
        assert started.wait(PATIENCE)
        assert engine.send("c", {"type": "cancel_request"}).state == "idle"
        assert ended.wait(PATIENCE)
        assert "kettle for 30" in engine.send("c", "kettle").text


def test_a_service_that_hangs_times_out_on_every_try(monkeypatch):
    monkeypatch.setattr(Quote, "timeout", 0.02)
    keys = []
    with Engine(
        chart, {**SERVICES, Quote: lambda quote, call: (keys.append(call.key), call.cancelled.wait())}
    ) as engine:
        errors = [said.data for said in engine.send("c", "teapot").messages if said.category == "error"]
    assert ([error["type"] for error in errors], len(set(keys))) == (["timeout"], 1)


def test_a_retry_can_succeed_and_streaming_says_which_attempt_it_is():
    answers, keys = Fake(ServiceError("overloaded", retryable=True), 12), []

    def quote(effect, call):
        keys.append(call.key)
        call.stream("looking")
        return answers(effect, call)

    with Engine(chart, {**SERVICES, Quote: quote}) as engine:
        chunks = hear(engine, Streamed)
        assert engine.send("c", "teapot").state == "confirming"
    assert list(chunks.queue) == [Streamed("c", "Quote", attempt, "looking", keys[0]) for attempt in (1, 2)]


@pytest.mark.parametrize("answer", [KeyError("the password"), object(), "twelve"])
def test_a_broken_service_gives_the_user_a_reference_and_the_host_the_error(answer):
    with Engine(chart, {**SERVICES, Quote: Fake(answer)}) as engine:
        raised = hear(engine, Raised)
        reply = engine.send("c", "teapot")
    assert reply.state == "idle"
    assert raised.queue[-1].reference in reply.text
    assert "password" not in json.dumps(reply.as_json())


def test_the_next_engine_finishes_an_effect_under_the_same_key(tmp_path):
    keys = queue.Queue()

    def stall(quote, call):
        keys.put(call.key)
        call.cancelled.wait()

    with Engine(chart, {**SERVICES, Quote: stall}, store=tmp_path / "s.db") as engine:
        engine.send("c", "teapot", wait=False)
        first = keys.get(timeout=PATIENCE)
    with Engine(
        chart, {**SERVICES, Quote: lambda quote, call: keys.put(call.key) or 5}, store=tmp_path / "s.db"
    ) as engine:
        assert (engine.open("c").state, keys.get_nowait()) == ("confirming", first)


def test_a_conversation_is_only_its_owners_and_its_charts(tmp_path):
    with Engine(chart, SERVICES, store=tmp_path / "s.db") as engine:
        engine.open("c", owner="ann")
        for call in (lambda: engine.send("c", "hi", owner="bob"), lambda: engine.read("c"), lambda: engine.read("d")):
            with pytest.raises(ConversationError):
                call()
    with (
        Engine(Chart("other", ["a"]), store=tmp_path / "s.db") as engine,
        pytest.raises(ConversationError, match="shop"),
    ):
        engine.open("c", owner="ann")


def test_sending_need_not_start_a_conversation():
    with Engine(chart, SERVICES) as engine:
        with pytest.raises(ConversationError, match="no conversation"):
            engine.send("c", "teapot", start=False)
        engine.open("c")
        assert engine.send("c", "teapot", start=False).path == ("quoting", "confirming")


def test_opening_shows_the_last_thirty_messages_and_the_journal_keeps_all():
    with Engine(chart, SERVICES) as engine:
        for _ in range(40):
            engine.send("c", {"type": "help"})
        assert [len(engine.open("c").messages), len(engine.read("c", since=0).messages)] == [30, 81]


def test_each_step_is_one_event_in_the_hosts_own_logger():
    with structlog.testing.capture_logs() as events, Engine(chart, SERVICES, log=structlog.get_logger()) as engine:
        engine.send("c", "teapot")
    assert [(event["conversation"], event["turn"]) for event in events] == [("c", 1), ("c", 2), ("c", 3)]
    assert (events[1]["step"]["effect"]["args"], events[2]["step"]["context"]) == ({"item": "teapot"}, {"price": 12})


def test_a_listener_that_raises_spoils_nothing():
    with Engine(chart, SERVICES) as engine:
        engine.listen(lambda event: 1 / 0)
        assert engine.send("c", "teapot").state == "confirming"


def test_the_async_engine_runs_services_together_on_the_callers_loop():
    async def main():
        everyone = asyncio.Barrier(20)

        async def quote(effect, call):
            await everyone.wait()
            return 12

        async with AsyncEngine(chart, {**SERVICES, Quote: quote}) as engine:
            asked = await asyncio.gather(*(engine.send(f"c{n}", "teapot") for n in range(20)))
            answered = await asyncio.gather(*(engine.send("c0", {"type": "yes"}) for _ in range(5)))
        return {reply.state for reply in asked}, [reply.outcome for reply in answered].count("accepted")

    assert asyncio.run(main()) == ({"confirming"}, 1)


def test_the_example_is_short_and_buys_once(tmp_path, monkeypatch, capsys):
    example = Path(__file__).parents[2] / "examples/shop.py"
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(example), run_name="__main__")
    assert capsys.readouterr().out.count("Ordered teapot") == 1
    assert sum(bool(line.strip()) for line in example.read_text().splitlines()) <= 35
