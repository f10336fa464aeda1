"""A full, locked or dropped store: a typed error, no half turn, and recovery without a restart."""

import json
import queue
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from support.command import command, typing
from support.faults import PATIENCE, Till, assert_replays, errors, eventually, intercept, kinds
from support.internals import tune
from support.postgres import administer, drop_connections
from support.proxy import Proxy
from support.teashop import Buy, Quote, chart
from turnchart.engine import Raised, StoreError
from turnchart.engine.stores import SQLiteStore

BULKY = "teapot" * 5000
on_postgres = pytest.mark.parametrize("store_location", ["postgres"], indirect=True)
on_sqlite = pytest.mark.parametrize("store_location", ["sqlite"], indirect=True)

# A server that others share cannot really be filled, so it is made to raise what a full one does.
_NO_ROOM = """
CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
CREATE TRIGGER no_room AFTER INSERT ON journal FOR EACH ROW EXECUTE FUNCTION no_room();
"""


@contextmanager
def full(store):
    if isinstance(store, SQLiteStore):
        store._rows("PRAGMA max_page_count = 1")  # SQLite takes that as the present size.
        yield
        store._rows("PRAGMA max_page_count = 1000000")
    else:
        with administer(store.location) as connection:
            connection.execute(_NO_ROOM)
            yield
            connection.execute("DROP FUNCTION no_room CASCADE")


@contextmanager
def locked(store):
    if isinstance(store, SQLiteStore):
        store._rows("PRAGMA busy_timeout = 20")
        with closing(sqlite3.connect(store.location)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield
        store._rows("PRAGMA busy_timeout = 10000")
    else:
        with administer(store.location) as connection, connection.transaction():
            connection.execute("SELECT 1 FROM conversations FOR UPDATE")
            yield


@contextmanager
def unreadable(store, method="load"):
    def refuse(*_):
        raise StoreError("unreadable")

    restore = intercept(store, method, refuse)
    yield
    restore()


@pytest.fixture
def impatient(worker, store_location):
    is_url = "://" in store_location
    location = store_location.replace("?", "?options=-c%20lock_timeout%3D100&") if is_url else store_location
    return lambda services=(): worker(services, store=location)


@pytest.fixture
def proxy(store_location):
    with closing(Proxy(store_location)) as proxy:
        yield proxy


@pytest.mark.parametrize("broken", [full, locked, unreadable])
def test_an_action_fails_whole_and_can_be_sent_again(impatient, store, broken):
    engine, raised = impatient(), queue.Queue()
    engine.listen(lambda event: isinstance(event, Raised) and raised.put(event))
    engine.open("c")
    before, action = store.load("c"), {"type": "submit_text", "text": BULKY, "id": "once"}
    with broken(engine.store):
        reply = engine.send("c", action)
    assert (reply.outcome, reply.state, errors(reply)) == ("failed", "idle", ["store_error"])
    assert isinstance((told := raised.get_nowait()).error, StoreError)
    assert told.reference in reply.text
    assert (store.load("c"), kinds(store)) == (before, ["start"])
    assert engine.send("c", action).state == "confirming"


@pytest.mark.parametrize("broken", [full, locked])
def test_a_result_that_the_store_refuses_is_kept_until_it_is_taken(impatient, store, till, broken):
    may_end = threading.Event()
    engine = impatient({Quote: lambda *given: may_end.wait(PATIENCE) and till.quote(*given)})
    engine.send("c", BULKY, wait=False)
    with broken(engine.store):
        may_end.set()
        reply = engine.open("c")
    assert (reply.outcome, reply.state, errors(reply)) == ("accepted", "quoting", ["store_delay"])
    eventually(lambda: engine.open("c").state == "confirming")  # A try that began while it was broken may still fail.
    assert till.runs.total() == 1
    assert_replays(store)


@pytest.mark.parametrize("method", ["load", "journal"])
def test_an_action_that_was_stored_is_accepted_though_the_store_then_fails(worker, store, method):
    engine, other = worker(sweep=False), worker({Quote: lambda *_: may_end.wait(PATIENCE) and 12})
    may_end = threading.Event()
    since = engine.open("c").turn
    other.send("c", "teapot", wait=False)

    def commit(proceed, *_):
        outage.__enter__()
        won = proceed()
        may_end.set()
        return won

    outage = unreadable(engine.store, method)
    intercept(engine.store, "commit", commit)
    reply = engine.send("c", {"type": "help"}, since=since)
    outage.__exit__(None, None, None)
    assert (reply.outcome, errors(reply), kinds(store).count("help")) == ("accepted", ["store_delay"], 1)
    assert (reply.text + engine.read("c", since=reply.turn, wait=True).text).count("Name a thing.") == 1


def test_no_step_is_taken_while_the_one_before_cannot_be_read_for_the_log(worker, store, tmp_path):
    worker().open("c")
    engine = worker(log=tmp_path / "log")
    with unreadable(engine.store, "journal"):
        assert engine.send("c", {"type": "help"}).outcome == "failed"
    engine.send("c", {"type": "help"})
    assert_replays(store, tmp_path / "log")


def test_a_write_that_the_store_refuses_takes_the_failure_edge_with_the_stores_error(worker):
    def buy(effect, call):
        raise StoreError("the disk is full")

    engine = worker({Buy: buy})
    engine.send("c", "teapot")
    assert errors(engine.send("c", "yes")) == ["store_error"]


def test_the_line_protocol_outlasts_a_store_that_is_away_at_the_start_and_in_the_middle(
    store, store_location, till, monkeypatch
):
    is_away = [True]

    def unless_away(method):
        def guarded(*arguments):
            if is_away[0]:
                raise StoreError("away")
            return method(*arguments)

        return guarded

    def lines():
        for action in ({"type": "submit_text", "text": "teapot"}, {"type": "yes", "id": "away"}, {"type": "yes"}):
            is_away[0] = "id" in action
            yield f"{json.dumps(action)}\n"

    for name in ("load", "commit"):
        monkeypatch.setattr(type(store), name, unless_away(getattr(type(store), name)))
    monkeypatch.setattr(chart, "services", lambda setup: till.services)
    monkeypatch.setattr(sys, "stdin", typing(lines()))
    printed = command("run", "support.teashop:chart", "--json", "--store", store_location, "--conversation", "c")
    replies = [json.loads(line) for line in printed.out.splitlines()]
    assert [(reply["outcome"], reply["turn"], reply["state"], len(reply["chips"])) for reply in replies] == [
        ("failed", 0, "", 0),
        ("accepted", 3, "confirming", 2),
        ("failed", 3, "confirming", 2),
        ("accepted", 5, "idle", 0),
    ]


@on_sqlite
def test_callers_do_not_queue_for_ever_behind_one_that_waits_for_a_lock(worker, monkeypatch):
    engine = worker(sweep=False)
    tune(monkeypatch, BUSY_TIMEOUT=0.01)
    with engine.store._pool.connection(), ThreadPoolExecutor(1) as pool:
        assert errors(pool.submit(engine.send, "c", "teapot").result()) == ["store_error"]


@on_sqlite
@pytest.mark.slow
def test_a_process_whose_files_cannot_grow_recovers_when_they_can(victim, till):
    assert victim("out_of_room").hear_all() == [["failed", "confirming", ["store_error"]], ["accepted", "idle", []]]
    assert till.sold == ["teapot"]


@on_postgres
def test_connections_dropped_between_turns_go_unnoticed(worker, store_location, till):
    engine = worker()
    engine.send("c", "teapot")
    assert drop_connections(store_location)
    assert (errors(engine.send("c", "yes")), till.sold) == ([], ["teapot"])


@on_postgres
def test_a_server_that_is_down_fails_the_turn_and_is_found_again(worker, proxy, till):
    engine = worker(store=proxy.location)
    engine.send("c", "teapot")
    proxy.is_down = True
    assert [errors(reply) for reply in (engine.send("c", "yes"), engine.open("c"))] == [["store_error"]] * 2
    proxy.is_down = False
    assert (engine.send("c", "yes").outcome, till.sold) == ("accepted", ["teapot"])


@on_postgres
def test_a_commit_whose_answer_is_lost_is_accepted_once_the_server_is_back(worker, proxy, till, store, monkeypatch):
    tune(monkeypatch, CONFIRM_WITHIN=PATIENCE)
    engine = worker(store=proxy.location)
    engine.send("c", "teapot")

    def commit(proceed, *_):
        try:
            return proceed()
        finally:
            proxy.is_down = False

    intercept(engine.store, "commit", commit)
    proxy.fails_after = b'"the tap"'
    reply = engine.send("c", {"type": "yes", "id": "the tap"})
    assert (proxy.fails_after, reply.outcome, reply.state) == (None, "accepted", "idle")
    assert (till.sold, kinds(store).count("yes")) == (["teapot"], 1)


@on_postgres
def test_a_commit_that_cannot_be_confirmed_says_so_and_its_effect_still_runs(
    worker, proxy, till, short_leases, monkeypatch
):
    tune(monkeypatch, CONFIRM_WITHIN=0.05)
    engine, tap = worker(store=proxy.location), {"type": "yes", "id": "the tap"}
    engine.send("c", "teapot")
    proxy.fails_after = b'"the tap"'
    reply = engine.send("c", tap)
    assert (reply.outcome, errors(reply)) == ("failed", ["unconfirmed"])
    proxy.is_down = False
    eventually(lambda: till.sold)
    assert (engine.send("c", tap).outcome, till.sold) == ("duplicate", ["teapot"])


@on_postgres
def test_a_write_whose_commit_gets_no_answer_is_not_called_undone(worker, proxy, till):
    distant = Till(proxy.location)
    engine = worker({Buy: distant.buy})
    engine.send("c", "teapot")
    proxy.fails_after = b"COMMIT\0"
    reply = engine.send("c", "yes")
    distant.database.close()
    assert (errors(reply), "may still have gone through" in reply.text) == (["store_error"], True)
    assert till.sold == ["teapot"]
