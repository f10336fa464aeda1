"""How long a secret lasts, who can have it, and what happens once it is gone."""

import asyncio
from contextlib import closing

import pytest

from support.cards import ENROLMENT, PIN, Unlock, desk
from turnchart.engine import AsyncEngine, Engine, InputError, ServiceError, StoreError
from turnchart.engine.stores import MemoryStore, Store, open_store
from turnchart.engine.testing import Driver, VirtualClock

Fernet = pytest.importorskip("cryptography.fernet", reason="needs the secrets extra").Fernet
DESK, START, KEY = desk(), "unlock my debit card", Fernet.generate_key()
BEGIN, YES = {"type": "begin"}, {"type": "yes"}


def serving(got):
    return {Unlock: lambda it, call: got.append(call.secret(it.pin))}


def play(engine, *lines, conversation="c"):
    return [engine.send(conversation, line) for line in lines][-1]


@pytest.mark.parametrize(
    ("chart", "lines", "yes"), [(DESK, [START, PIN], "yes"), (ENROLMENT, [BEGIN, "Ana", PIN, "30"], YES)]
)
def test_one_that_has_expired_is_asked_for_again(chart, lines, yes):
    got, clock = [], VirtualClock()
    with Engine(chart, serving(got), clock=clock, secret_ttl=60) as engine:
        play(engine, *lines)
        clock.advance(61)
        reply = play(engine, yes)
        assert (got, reply.secret, "no longer have" in reply.text) == ([], True, True)
        play(engine, "1111", yes)
    assert got == ["1111"]


def test_a_write_that_may_have_landed_keeps_its_key_and_values():
    chat, keys = Driver(DESK), []

    def drop(it, call):
        keys.append(call.key)
        raise ServiceError("overloaded", retryable=True)

    for line in (START, PIN, "yes"):
        chat.say(line)
    chat.serve(drop)
    chat.wait(601)
    chat.tap("Try again")
    assert chat.serve(drop).secret
    assert chat.do("set_slots", values={"card": "credit"}).outcome == "rejected"
    chat.say(PIN)
    chat.tap("Try again")
    assert "Unlocked" in chat.serve(lambda it, call: keys.append(call.key)).text
    assert keys == [keys[0]] * 2


@pytest.mark.parametrize(
    ("chart", "lines", "end"),
    [
        (DESK, [START, PIN], "yes"),
        (DESK, [START, PIN], "cancel"),
        (DESK, [START, PIN], "start over"),
        (DESK, [START, PIN], "the pin is wrong"),
        (ENROLMENT, [BEGIN, "Ana", PIN], "cancel"),
        (ENROLMENT, [BEGIN, "Ana", PIN, "30"], "cancel"),
        (ENROLMENT, [BEGIN, "Ana", PIN, "30"], YES),
    ],
)
def test_it_is_forgotten_at_the_end(chart, lines, end):
    with Engine(chart, serving([]), secret_key=KEY) as engine:
        play(engine, *lines)
        assert len(engine.store.secrets("c", 0)) == 1
        play(engine, end)
        assert not engine.store.secrets("c", 0)


@pytest.mark.parametrize(
    ("chart", "lines", "again"),
    [(DESK, [START, PIN, "yes"], "retry"), (ENROLMENT, [BEGIN, "Ana", PIN, "30", YES], YES)],
)
def test_a_write_cut_off_by_a_crash_keeps_its_key(chart, lines, again):
    chat, keys = Driver(chart, conversation="c"), []
    for line in lines:
        chat.send(line)
    chat.store.renew(row := chat.store.load("c"), 0.0)
    with Engine(chart, {Unlock: lambda it, call: keys.append(call.key)}, store=chat.store) as engine:
        assert (engine.open("c").secret, keys) == (True, [])
        play(engine, PIN, again)
    assert keys == [row.effect]


def test_a_reference_is_no_use_in_another_conversation():
    got = []

    def borrow(it, call):
        got.append(call.secret(it.pin))
        call.secret(reference)

    with Engine(DESK, {Unlock: borrow}, secret_key=KEY) as engine:
        play(engine, START, PIN)
        [reference] = engine.store.secrets("c", 0)
        start = {"type": "start_task", "task": "unlock", "values": {"card": "debit", "pin": reference}}
        assert "no longer have" in play(engine, start, "yes", conversation="other").text
    assert got == [reference]


def test_workers_with_one_key_share_it(store_location):
    got = []
    with Engine(DESK, serving([]), store=store_location) as engine:  # A store from before there was a key.
        play(engine, START)
    with Engine(DESK, serving([]), store=store_location, secret_key=KEY) as engine:
        play(engine, PIN)
        play(engine, START, PIN, conversation="deleted")
        assert PIN not in repr(engine.store.secrets("c", 0))
        engine.store.delete("deleted")
        assert not engine.store.secrets("deleted", 0)
    with Engine(DESK, serving(got), store=store_location, secret_key=Fernet.generate_key() + b"," + KEY) as engine:
        play(engine, "yes")
        play(engine, START, PIN)
    with closing(open_store(store_location)) as store:
        assert store.secrets("c", 0)
        store.expire_secrets(1e12)
        assert (got, store.secrets("c", 0)) == ([PIN], {})


@pytest.mark.parametrize("keys", [(None, None), (KEY, Fernet.generate_key()), (KEY, None)])
def test_another_worker_asks_again_without_the_key(keys, caplog):
    got, store = [], MemoryStore()
    with Engine(DESK, serving(got), store=store, secret_key=keys[0]) as engine:
        play(engine, START, PIN)
    with Engine(DESK, serving(got), store=store, secret_key=keys[1]) as engine:
        assert (play(engine, "yes").secret, got) == (True, [])
        play(engine, PIN, "yes")
    assert (got, "another key" in caplog.text) == ([PIN], all(keys))


def test_a_bad_key_is_refused_unquoted(monkeypatch):
    monkeypatch.setenv("TURNCHART_SECRET_KEY", "open sesame")
    with pytest.raises(InputError, match="32 bytes") as raised:
        Engine(DESK, serving([]))
    assert "sesame" not in str(raised.value)


def test_a_store_of_ones_own_needs_nothing_new_without_a_key():
    class Own(MemoryStore):
        prepare_secrets = Store.prepare_secrets

    got = []
    with pytest.raises(StoreError, match="Own cannot keep secrets"):
        Engine(DESK, serving(got), store=Own(), secret_key=KEY)
    with Engine(DESK, serving(got), store=Own()) as engine:
        play(engine, START, PIN, "yes")
    assert got == [PIN]


def test_listeners_do_not_hear_it_from_an_async_service():
    events = []

    async def unlock(it, call):
        call.stream(f"trying {call.secret(it.pin)}")
        raise ValueError(call.secret(it.pin))

    async def talk():
        async with AsyncEngine(DESK, {Unlock: unlock}) as engine:
            engine.listen(events.append)
            for line in (START, PIN, "yes"):
                await engine.send("c", line)

    asyncio.run(talk())
    assert "trying ••••" in repr(events)
    assert "ValueError: ••••" in repr(events)
    assert PIN not in repr(events)
