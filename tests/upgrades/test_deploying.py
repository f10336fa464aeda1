"""Engines of two versions on one store, and the logs that they leave."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.kiosk import Charge, Quote, kiosk, question, stopped_in
from turnchart.engine import Engine, Migration, NewerError, Raised, StrandedError
from turnchart.engine.replay import fork, read_logs, read_store, replay
from turnchart.engine.testing import Driver, Fake

V2 = {"offer": question("proposal"), "version": 2}
SECOND = kiosk(**V2, migrations=[Migration(2, states={"offer": "proposal"})])
BROKEN = kiosk(version=2, migrations=[Migration(2, context=lambda old: old["tip"])], fallback="idle")


def engine(chart, store, charge=None, **options):
    return Engine(chart, {Quote: Fake(2.5), Charge: charge or Fake()}, store=store, **options)


def eventually(holds):
    deadline = time.monotonic() + 10
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def kinds(store):
    return [json.loads(record)["input"]["kind"] for _, record in store.journal("test")]


def test_racing_workers_migrate_once(store):
    old, together = stopped_in("offer", store), threading.Barrier(4)

    def slowly(context):
        together.wait(10)
        return context

    chart = kiosk(**V2, migrations=[Migration(2, states={"offer": "proposal"}, context=slowly)])
    with engine(chart, store, clock=old.clock, sweep=False) as new, ThreadPoolExecutor(4) as pool:
        assert {reply.state for reply in pool.map(new.read, ["test"] * 4)} == {"proposal"}
    assert kinds(store).count("migrate") == 1


def test_the_reply_to_an_action_tells_of_falling_back(store):
    old = stopped_in("offer", store)
    with engine(kiosk(offer=question("proposal"), fallback="idle"), store, clock=old.clock) as new:
        reply = new.send("test", old.last.chips[0].action)
    assert (reply.outcome, reply.state) == ("stale", "idle")
    assert reply.text.startswith("I've been updated")


def test_a_sweep_migrates_before_it_fires_a_timer(store):
    old = stopped_in("offer", store)
    with engine(SECOND, store, clock=lambda: old.clock() + 61):
        eventually(lambda: store.load("test").state == "idle")
    assert kinds(store)[-2:] == ["migrate", "timeout"]


def test_a_write_that_was_handed_back_is_finished_under_its_key(store):
    old, keys = stopped_in("charging", store), []
    row = store.load("test")
    store.renew(row, 0.0)
    with engine(SECOND, store, lambda effect, call: keys.append(call.key), clock=old.clock):
        eventually(lambda: store.load("test").state == "idle")
    assert (keys, kinds(store)[-2:]) == ([row.effect], ["migrate", "done"])


def test_an_old_worker_ends_its_write_while_a_new_one_answers(store):
    release, again = threading.Event(), Fake()
    chart = kiosk(charging="paying", version=2, migrations=[Migration(2, states={"charging": "paying"})])
    with engine(kiosk(), store, lambda *_: release.wait(10) and None) as old, engine(chart, store, again) as new:
        old.send("test", "tea")
        old.send("test", {"type": "buy"}, wait=False)
        busy = new.send("test", {"type": "buy"}, wait=False)
        assert (busy.outcome, busy.state, busy.input_enabled) == ("rejected", "paying", False)
        release.set()
        assert "Thank you." in new.read("test", wait=True).text
    assert (again.requests, kinds(store)[-2:]) == ([], ["done", "migrate"])


def test_an_old_worker_leaves_a_newer_conversation_for_a_newer_worker(store):
    chat = Driver(SECOND, {Quote: Fake(2.5)}, store=store)
    chat.say("tea")
    before, clock, heard = store.load("test"), chat.clock, []
    with engine(kiosk(fallback="idle"), store, clock=lambda: clock() + 61) as old:
        old.listen(heard.append)
        for call in (old.open, old.read, lambda name: old.send(name, "yes")):
            with pytest.raises(NewerError, match="version 2 of kiosk, and this is version 1"):
                call("test")
        eventually(lambda: any(isinstance(event, Raised) for event in heard))
    assert store.load("test") == before
    with engine(SECOND, store, clock=lambda: clock() + 61):
        eventually(lambda: store.load("test").state == "idle")


def test_a_migration_that_raises_changes_nothing_and_is_reported_once(store, tmp_path):
    old, heard = stopped_in("offer", store), []
    before = store.load("test")
    with engine(BROKEN, store, clock=old.clock, log=tmp_path / "log") as new:
        new.listen(heard.append)
        for _ in range(2):
            with pytest.raises(StrandedError, match="its migration failed") as refused:
                new.send("test", "yes")
    [raised] = heard
    assert (type(raised.error), store.load("test")) == (KeyError, before)
    assert raised.reference in str(refused.value)
    [recording] = read_logs(tmp_path / "log", reference=raised.reference)
    assert [entry.raised for entry in replay(BROKEN, recording).entries] == ["KeyError"]
    assert replay(SECOND, recording).diverged.kind == "no_longer_raises"


@pytest.fixture
def spanning(store, tmp_path):
    """Three turns before a deploy, the migration, and two turns after."""
    old = stopped_in("offer", store, log=str(tmp_path / "log"))
    Driver(SECOND, {Charge: Fake()}, store=store, clock=old.clock, log=str(tmp_path / "log")).tap("Buy")
    return [*read_logs(tmp_path / "log"), *read_store(store)]


def test_a_log_that_spans_a_deploy_replays_from_the_migration(spanning):
    for recording in spanning:
        replayed = replay(SECOND, recording)
        assert (replayed.migrated_at, replayed.turn, replayed.diverged, replayed.fault) == (4, 6, None, None)


def test_the_old_chart_replays_up_to_the_migration_and_says_why_it_stops(spanning):
    replayed = replay(kiosk(), spanning[0])
    assert (replayed.turn, replayed.diverged) == (3, None)
    assert "Turn 4 migrates to version 2" in replayed.fault


def test_a_changed_migration_diverges(spanning):
    assert replay(kiosk(**V2, migrations=[Migration(2)], fallback="idle"), spanning[0]).diverged.turn == 4


def test_a_migrated_conversation_can_be_forked(spanning, store):
    made = fork(SECOND, replay(SECOND, spanning[1], until=4), store)
    assert Driver(SECOND, store=store, conversation=made.conversation).tap("Buy").state == "charging"
    [recording] = read_store(store, conversation=made.conversation)
    assert (replay(SECOND, recording).turn, replay(SECOND, recording).diverged) == (5, None)
