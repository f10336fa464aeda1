"""An engine assumes that a conversation is as it left it. Whoever else has touched it, the stored one counts."""

import pytest
from attrs import evolve, frozen

from turnchart.engine import Chart, ConversationError, Engine, State, Transition, say
from turnchart.engine.stores import MemoryStore, open_store
from turnchart.engine.testing import VirtualClock


@frozen
class Lamp:
    watts: int = 0


def dim(turn):
    return turn.set(watts=60 // turn.context.watts)


chart = Chart(
    "lamp",
    [State("off", prompt="It is off."), State("on", prompt="It is on.", timeout=60)],
    [
        Transition("light", "off", "on"),
        Transition("douse", "on", "off"),
        Transition("timeout", "on", "off", before=say("It timed out.")),
        Transition("fit", "*", None, before=lambda turn: turn.set(watts=turn.context.watts + 20)),
        Transition("dim", "*", None, before=dim),
        Transition("ask", "*", None, before=say("{watts} watts")),
    ],
    context=Lamp,
)


@pytest.fixture
def clock():
    return VirtualClock()


@pytest.fixture
def engines(store_location, clock):
    with (
        Engine(chart, store=store_location, clock=clock) as one,
        Engine(chart, store=store_location, clock=clock) as two,
    ):
        one.send("lamp", {"type": "ask"})
        yield one, two


@pytest.mark.parametrize(
    ("theirs", "ours", "outcome", "state", "text"),
    [
        ("fit", "ask", "accepted", "off", "20 watts"),
        ("light", "douse", "accepted", "off", "It is off."),
        ("light", "light", "rejected", "on", "That isn't possible right now.\nIt is on."),
        ("fit", "dim", "accepted", "off", ""),
        ("light", "smash", "invalid", "on", "I can't use that: there is no action called 'smash'."),
    ],
)
def test_an_action_meets_what_another_engine_did(engines, theirs, ours, outcome, state, text):
    one, two = engines
    events = []
    two.send("lamp", {"type": theirs})
    one.listen(events.append)
    reply = one.send("lamp", {"type": ours})
    assert (reply.outcome, reply.state, reply.text) == (outcome, state, text)
    assert not [event for event in events if hasattr(event, "error")]


def test_a_duplicate_shows_the_stored_state(engines):
    one, two = engines
    two.send("lamp", {"type": "light", "id": 1})
    reply = one.send("lamp", {"type": "light", "id": 1})
    assert (reply.outcome, reply.state) == ("duplicate", "on")


def test_an_overdue_timer_is_told_with_the_action(engines, clock):
    one, _ = engines
    turn = one.send("lamp", {"type": "light"}).turn
    clock.advance(61)
    assert one.send("lamp", {"type": "ask"}, since=turn).text == "It timed out.\nIt is off.\n0 watts"


def test_a_deleted_conversation_starts_anew_or_is_its_new_owners(engines):
    one, two = engines
    one.send("lamp", {"type": "fit"})
    two.store.delete("lamp")
    assert one.send("lamp", {"type": "ask"}).text == "It is off.\n0 watts"
    two.store.delete("lamp")
    two.open("lamp", owner="ann")
    with pytest.raises(ConversationError, match="another owner"):
        one.send("lamp", {"type": "ask"})


@pytest.mark.parametrize("in_memory", [True, False])
def test_a_restored_conversation_at_the_same_turn_is_not_overwritten(store_location, in_memory):
    store = MemoryStore() if in_memory else open_store(store_location)
    with Engine(chart, store=store) as engine:
        engine.send("lamp", {"type": "fit"})
        row = store.load("lamp")
        store.delete("lamp")
        store.commit(None, evolve(row, snapshot=row.snapshot.replace('"watts":20', '"watts":75')), "{}", None, {})
        assert engine.send("lamp", {"type": "ask"}).text == "75 watts"
    store.close()


@pytest.mark.parametrize(("action", "outcome"), [("douse", "rejected"), ("dim", "failed"), ("smash", "invalid")])
def test_a_conversation_starts_though_its_first_action_is_not_taken(engines, action, outcome):
    one, two = engines
    assert one.send("new", {"type": action}).outcome == outcome
    assert two.read("new").text == "It is off."


def test_a_handler_that_spoils_its_context_and_raises_changes_nothing():
    @frozen
    class Basket:
        items: list[str] | None = None

    def add(turn):
        items = turn.context.items or []
        items.append(turn.event.text)
        assert turn.event.text != "bad"
        return turn.set(items=list(items)).say("Holding {items}.", items=items)

    with Engine(Chart("basket", ["idle"], [Transition("submit_text", "idle", None, before=add)], context=Basket)) as it:
        assert [it.send("chat", text).text for text in ("egg", "bad", "ham")][-1] == "Holding egg, ham."
