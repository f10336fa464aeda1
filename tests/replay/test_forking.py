import json

import pytest

from support import shop
from turnchart.engine import ConversationError, Engine
from turnchart.engine.replay import BLANK_PICTURE, fork, read_store, replay
from turnchart.engine.stores import MemoryStore, SQLiteStore
from turnchart.engine.testing import Fake, VirtualClock


@pytest.fixture(params=["memory", "sqlite"])
def store(request, tmp_path):
    store = MemoryStore() if request.param == "memory" else SQLiteStore(tmp_path / "store.db")
    yield store
    store.close()


def fork_at(recording, turn, store, **options):
    return fork(shop.chart, replay(shop.chart, recording, until=turn), store, **{"now": VirtualClock()(), **options})


def assert_replays(recording, store):
    replayed = replay(shop.chart, recording)
    assert (replayed.fault, replayed.diverged) == (None, None)
    assert replayed.snapshot == json.loads(store.load(recording.conversation).snapshot)


def test_a_fork_goes_on_with_its_history_and_keys_of_its_own(log, store):
    log.purchase(item="tea")
    original = log.recording()
    made = fork_at(original, 3, store)
    log.clear()
    chat = log.chat(made.conversation, store=store)
    assert "tea" in [message.text for message in chat.last.messages]
    chat.tap("Buy")
    assert store.load(made.conversation).effect not in (None, original.steps[4]["effect"]["key"])
    chat.resolve()
    for recording in (log.recording(), *read_store(store)):
        assert_replays(recording, store)


@pytest.mark.parametrize("turns", [(3, 3), (3, 2), (1, 1)])
def test_a_fork_of_a_fork_replays(turns, log, store):
    log.purchase()
    recording = log.recording()
    for turn in turns:
        [recording] = read_store(store, conversation=fork_at(recording, turn, store).conversation)
        assert_replays(recording, store)


def test_a_fork_during_a_write_takes_its_recorded_end(log, store):
    log.purchase()
    made, charge = fork_at(log.recording(), 4, store), Fake()
    with Engine(shop.chart, {shop.Quote: Fake(), shop.Charge: charge}, store=store) as engine:
        assert (made.turn, engine.open(made.conversation).state, charge.requests) == (5, "idle", [])


def test_a_fork_during_a_write_whose_end_is_unknown_is_refused(log, store):
    log.purchase()
    with pytest.raises(ConversationError, match="might repeat it"):
        fork_at(log.recording(log[:4]), 4, store)
    assert store.conversations() == []


def test_a_read_that_was_under_way_runs_again(log, store):
    log.purchase()
    made = fork_at(log.recording(), 2, store)
    with Engine(shop.chart, {shop.Quote: Fake(20), shop.Charge: Fake()}, store=store) as engine:
        assert engine.open(made.conversation).state == "offer"


def test_a_timer_keeps_the_time_that_it_had_left(log, store):
    log.purchase()
    clock = VirtualClock()
    clock.advance(86_400)
    chat = log.chat(fork_at(log.recording(), 3, store, now=clock()).conversation, store=store, clock=clock)
    assert (chat.wait(59).state, chat.wait(2).state) == ("offer", "idle")
    assert_replays(*read_store(store), store)


def test_pictures_come_along_only_from_the_store_that_holds_them(log, store):
    log.chat(store=store).do("submit_image", data=BLANK_PICTURE)
    made = fork_at(log.recording(), 2, store)
    assert store.blob(made.conversation, log[1]["step"]["input"]["action"]["picture"]) == BLANK_PICTURE
    assert (made.missing_pictures, fork_at(log.recording(), 2, MemoryStore()).missing_pictures) == (0, 1)


def test_a_fork_from_a_checkpoint_has_a_journal_that_starts_there(log, store):
    chat = log.chat(services={shop.Quote: Fake(500)})
    for _ in range(15):
        chat.say("caviar")
    made = fork_at(log.recording(log[22:]), 27, store)
    assert [turn for turn, _ in store.journal(made.conversation)] == [23, 24, 25, 26, 27]
    assert log.chat(made.conversation, store=store).say("tea").turn == 28
    assert_replays(*read_store(store), store)
