"""What the host vouches for: signals, scheduled signals, and facts about the request."""

import asyncio
import queue
import threading
from datetime import UTC, datetime, timedelta

import pytest
from attrs import frozen

from turnchart.diagrams import check, draw
from turnchart.engine import (
    AsyncEngine,
    Chart,
    ChartError,
    Chip,
    Committed,
    ConversationError,
    Engine,
    InputError,
    ReadText,
    Signal,
    State,
    Transition,
    Write,
    say,
)
from turnchart.engine.replay import read_logs, read_store, replay
from turnchart.engine.testing import Driver, Fake, VirtualClock, explore

DAY = 86_400


class Paid(Signal):
    cents: int


class Nudge(Signal):
    pass


class Unlisted(Signal):
    pass


@frozen
class Account:
    payments: tuple[int, ...] = ()
    patience: int | None = 30


@frozen
class Hold(Write[None]):
    pass


def receive(turn):
    assert turn.event.cents, "an empty payment"
    return turn.set(payments=(*turn.context.payments, turn.event.cents)).say("Got {cents}.", cents=turn.event.cents)


def doing(trigger, handler):
    return Transition(trigger, "open", None, before=handler)


CHART = Chart(
    "account",
    ["open", State("holding", effect=Hold), State("away", timeout=lambda account: account.patience)],
    [
        Transition("hold", "open", "holding"),
        Transition("done", "holding", "open", before=say("It is held.")),
        Transition("leave", "open", "away"),
        Transition("retire", "open", "away", before=lambda turn: turn.set(patience=None)),
        Transition("timeout", "away", "open"),
        Transition("nudge", "*", None, before=say("Still there?")),
        doing("paid", receive),
        doing("later", lambda turn: turn.schedule(Nudge(), timedelta(days=1))),
        doing("twice", lambda turn: turn.schedule(Nudge(), turn.now + timedelta(days=2), name="second")),
        doing("never", lambda turn: turn.unschedule(Nudge)),
        doing("stray", lambda turn: turn.schedule(Unlisted(), timedelta(days=1))),
        doing("naive", lambda turn: turn.schedule(Nudge(), turn.now.replace(tzinfo=None))),
        doing("who", lambda turn: turn.say("{user}, {day}", user=turn.facts.get("user"), day=turn.today)),
    ],
    context=Account,
    signals=[Paid, Nudge],
)
SERVICES = {Hold: lambda hold, call: None}


def test_a_client_cannot_send_a_signal_or_use_up_its_id():
    chat = Driver(CHART)
    assert [chat.send(it).outcome for it in (Paid(cents=1), {"type": "paid", "cents": 1})] == ["invalid"] * 2
    chat.do("who", id="hook")
    assert [chat.signal(Paid(cents=5), id="hook").outcome for _ in range(2)] == ["accepted", "duplicate"]
    assert chat.context.payments == (5,)


def test_a_model_is_not_offered_a_signal_and_cannot_choose_one():
    model = Fake({"type": "paid", "cents": 1})
    chat = Driver(CHART, {ReadText: model})
    chat.say("I have paid")
    assert not {"paid", "nudge"} & {offer.type for offer in model.requests[0].offers}
    assert chat.context.payments == ()


@pytest.mark.parametrize("signal", [Unlisted(), {"type": "who"}, {"type": "paid", "cents": "many"}, "paid"])
def test_a_bad_signal_raises_and_changes_nothing(signal):
    chat = Driver(CHART)
    with pytest.raises(InputError, match="cannot take the signal"):
        chat.signal(signal)
    assert len(chat.steps) == 1


def test_a_signal_that_the_state_does_not_take_can_be_delivered_again():
    chat = Driver(CHART)
    chat.do("leave")
    assert chat.signal(Paid(cents=5), id=1).outcome == "rejected"
    chat.wait(31)
    assert chat.signal(Paid(cents=5), id=1).outcome == "accepted"


@pytest.mark.parametrize(
    "declared",
    [
        {"actions": [Paid]},
        {"signals": [Nudge]},
        {"signals": [Paid], "states": [State("a", chips=[Chip("Pay", "paid")])]},
    ],
)
def test_a_signal_is_declared_as_one(declared):
    with pytest.raises(ChartError):
        Chart("c", **{"states": ["a"], "transitions": [("paid", "a", None)], **declared})


def test_signals_during_a_write_are_stored_and_applied_in_order(store_location, tmp_path):
    finish = threading.Event()
    services = {Hold: lambda hold, call: finish.wait(10)}
    with Engine(CHART, services, store=store_location, log=tmp_path / "log") as engine:
        began = engine.send("c", {"type": "hold"}, owner="ann", wait=False).turn
        sent = [engine.signal("c", Paid(cents=cents), id=cents, wait=False).outcome for cents in (9, 3, 9, 7)]
        assert sent == ["accepted", "accepted", "duplicate", "accepted"]
        finish.set()
        engine.open("c", owner="ann")
        assert engine.read("c", owner="ann", since=began).text == "It is held.\nGot 9.\nGot 3.\nGot 7."
        for recording in (*read_logs(tmp_path / "log"), *read_store(engine.store)):
            replayed = replay(CHART, recording)
            assert (replayed.diverged, replayed.fault, replayed.turn) == (None, None, 9)


def test_a_held_signal_whose_handler_raises_is_kept():
    chat = Driver(CHART, raises=False)
    chat.do("hold")
    chat.signal(Paid(cents=0))
    chat.resolve()
    assert chat.labels == ["Try Again"]
    assert chat.tap("Try Again").messages[-2].category == "error"


def test_a_signal_needs_its_conversation_and_its_owner():
    async def main():
        async with AsyncEngine(CHART, SERVICES) as engine:
            await engine.open("c", owner="ann")
            for conversation, owner in (("missing", None), ("c", "bob")):
                with pytest.raises(ConversationError):
                    await engine.signal(conversation, Paid(cents=1), owner=owner)
            return await engine.signal("c", Paid(cents=1), owner="ann")

    assert asyncio.run(main()).text == "Got 1."


@pytest.mark.parametrize(
    ("actions", "nudges"),
    [(["later", "later"], 1), (["later", "never"], 0), (["later", "twice", "retire"], 2), (["twice", "never"], 1)],
)
def test_a_scheduled_signal_outlives_its_state_and_fires_once(actions, nudges):
    chat = Driver(CHART)
    for action in actions:
        chat.do(action)
    assert [chat.wait(days * DAY).text.count("Still there?") for days in (0.9, 2, 9)] == [0, nudges, 0]


def test_another_process_fires_it_and_its_listener_learns_the_owner(store_location):
    clock, events = VirtualClock(), queue.Queue()
    with Engine(CHART, SERVICES, store=store_location, clock=clock) as engine:
        engine.send("c", {"type": "later"}, owner="ann")
    with Engine(CHART, SERVICES, store=store_location, clock=clock) as engine:
        engine.listen(events.put)
        clock.advance(DAY)
        event = events.get(timeout=10)
        assert (event, event.owner) == (Committed("c", 3), "ann")
        assert engine.read("c", owner="ann", since=2).text == "Still there?"


@pytest.mark.parametrize(("action", "cause"), [("stray", "signals="), ("naive", "time zone")])
def test_a_schedule_that_could_not_be_kept_fails_at_once(action, cause):
    with pytest.raises(ChartError, match=cause):
        Driver(CHART).do(action)


def test_a_timeout_comes_from_the_context():
    chat = Driver(CHART)
    chat.do("leave")
    assert [chat.wait(seconds).state for seconds in (29, 2)] == ["away", "open"]
    chat.do("retire")
    assert chat.wait(DAY).state == "away"


def test_a_diagram_tells_signals_from_actions_and_still_serves_as_a_spec(tmp_path):
    chart = Chart("c", ["a", "b"], [("paid", "a", "b"), ("undo", "b", "a")], signals=[Paid])
    (tmp_path / "spec.mmd").write_text(drawn := draw(chart), encoding="utf-8")
    assert "a --> b: paid (signal)\n" in drawn
    assert "b --> a: undo\n" in drawn
    assert not check(chart, tmp_path / "spec.mmd").problems
    assert check(
        Chart("c", ["a", "b"], [("undo", "a", "b"), ("paid", "b", "a")], signals=[Paid]), tmp_path / "spec.mmd"
    ).problems
    assert "style=dashed" in draw(chart, "dot")


def test_the_explorer_sends_sample_signals_and_fires_scheduled_ones():
    found = explore(CHART, actions=[{"type": "paid", "cents": 1}], results={Hold: [None]}, limit=40)
    assert {edge.trigger for edge in found.missed} == {"stray", "naive"}


def test_facts_last_reach_services_and_replay(tmp_path):
    clock, seen = VirtualClock(datetime(2026, 6, 1, 3, tzinfo=UTC)), []
    services = {Hold: lambda hold, call: seen.append(call.facts)}
    with Engine(CHART, services, clock=clock, log=tmp_path / "log") as engine:
        engine.open("c", facts={"user": "ann"})
        assert engine.send("c", {"type": "who"}).text == "ann, 2026-06-01"
        assert engine.send("c", {"type": "who", "facts": {"user": "eve"}}).outcome == "invalid"
        engine.open("c", facts={"user": "ann", "timezone": "America/Denver"})
        assert engine.send("c", {"type": "who"}).text == "ann, 2026-05-31"
        engine.send("c", {"type": "hold"}, facts={"plan": "gold"})
    assert seen == [{"plan": "gold"}]
    [replayed] = (replay(CHART, recording) for recording in read_logs(tmp_path / "log"))
    assert (replayed.diverged, replayed.fault, replayed.turn) == (None, None, 6)


def test_a_recovered_effect_sees_the_facts_that_it_started_under():
    first, seen = Driver(CHART, facts={"plan": "gold"}), []
    first.do("hold")
    Driver(CHART, {Hold: lambda hold, call: seen.append(call.facts)}, store=first.store, facts={"plan": "free"})
    assert seen == [{"plan": "gold"}]


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"user": object()}, "JSON"),
        ({"user": float("nan")}, "JSON"),
        (["ann"], "JSON object"),
        ({"user": "a" * 20_000}, "16 KB"),
        ({"timezone": "Europe"}, "no time zone"),
        ({"timezone": "../../etc/passwd"}, "no time zone"),
        ({"timezone": 1}, "no time zone"),
        ({"locale": "de AT"}, "not a locale"),
    ],
)
def test_bad_facts_raise_and_change_nothing(facts, cause):
    with Engine(CHART, SERVICES) as engine:
        with pytest.raises(InputError, match=cause):
            engine.send("c", {"type": "who"}, facts=facts)
        assert not engine.store.conversations()
