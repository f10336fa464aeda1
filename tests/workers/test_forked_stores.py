"""A store, a database and a log that were made before a fork serve the parent and the child apart."""

import gc
import multiprocessing
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from attrs import evolve
from sqlalchemy import MetaData, text

from support.postgres import administer, schema_of
from turnchart.engine import Committed, StoreError
from turnchart.engine.stores import Row, open_store
from turnchart.flows.parts.database import Database

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")]

FORK = multiprocessing.get_context("fork")
FIRST = Row(id="c", chart="shop", owner="ann", turn=1, state="a", snapshot="{}", updated=1.0)


def forked(work, *args):
    child = FORK.Process(target=work, args=args, daemon=True)
    child.start()
    return child


def succeeds(child):
    child.join(20)
    child.kill()
    return child.exitcode == 0


def test_each_process_gets_its_own_answers_while_the_parents_threads_are_busy(store_location):
    def talk(name):
        row = evolve(FIRST, id=name, owner=name)
        assert store.commit(None, row, name, None, {})
        for turn in range(2, 20):
            assert store.commit(row, row := evolve(row, turn=turn), name, None, {})
            assert store.load(name) == row
            assert database.write_once(name, str(turn), lambda connection: name) == name

    def child(name):
        gc.collect()
        talk(name)
        store.close()
        database.close()

    with closing(open_store(store_location)) as store, closing(Database(store_location)) as database:
        database.install("nothing", MetaData(), 1)
        with ThreadPoolExecutor(2) as pool:
            talks = pool.map(talk, ["one", "two"])
            children = [forked(child, f"child {n}") for n in range(3)]
            list(talks)
        assert all([succeeds(child) for child in children])  # noqa: C419 - each must be waited for
        talk("afterwards")
        assert [row.turn for row in store.conversations()] == [19] * 6


def test_a_child_keeps_what_it_writes_after_the_parent_has_closed(store_location):
    def child():
        assert store.commit(None, FIRST, "first", None, {})
        steps.wait()
        steps.wait()
        assert store.commit(FIRST, evolve(FIRST, turn=2), "second", None, {})

    store, database, steps = open_store(store_location), Database(store_location), FORK.Barrier(2, timeout=20)
    database.install("nothing", MetaData(), 1)
    process = forked(child)
    steps.wait()
    store.close()
    database.close()
    steps.wait()
    assert succeeds(process)
    with closing(open_store(store_location)) as later:
        assert later.journal("c") == [(1, "first"), (2, "second")]


@pytest.mark.parametrize("is_file", [False, True])
def test_a_fork_waits_for_another_threads_transaction(tmp_path, is_file):
    def slowly(connection):
        begun.set()
        time.sleep(0.2)
        return "parent"

    def child():
        assert database.write_once("ann", "key", lambda connection: "child") == "parent"

    with closing(Database(str(tmp_path / "s.db") if is_file else None)) as database, ThreadPoolExecutor(1) as pool:
        database.install("nothing", MetaData(), 1)
        begun = threading.Event()
        pool.submit(database.write_once, "ann", "key", slowly)
        assert begun.wait(20)
        assert succeeds(forked(child))


def test_a_child_forked_inside_a_sqlite_transaction_is_refused_the_file_and_spoils_nothing(tmp_path):
    def child():
        with pytest.raises(StoreError, match="forked during a transaction"):
            open_store(tmp_path / "s.db")
        database.close()
        gc.collect()

    with closing(Database(str(tmp_path / "s.db"))) as database:
        database.install("nothing", MetaData(), 1)
        assert database.write_once("ann", "key", lambda connection: succeeds(forked(child)))
        assert database.write_once("ann", "key", lambda connection: False)


def test_a_child_forked_inside_a_postgres_transaction_has_a_session_of_its_own(postgres_location):
    def child(parents):
        with database.read() as connection:
            assert connection.scalar(text("SELECT pg_backend_pid()")) != parents
        database.close()
        gc.collect()

    with closing(Database(postgres_location)) as database, database.write() as connection:
        backend = connection.scalar(text("SELECT pg_backend_pid()"))
        assert succeeds(forked(child, backend))
        assert connection.scalar(text("SELECT pg_backend_pid()")) == backend


def test_a_child_does_not_keep_a_dead_parents_session_alive(postgres_location):
    def parent():
        with Database(postgres_location).write():
            FORK.Process(target=done.wait, args=(20,)).start()
            begun.set()
            time.sleep(20)

    begun, done = FORK.Event(), FORK.Event()
    process = FORK.Process(target=parent)
    process.start()
    assert begun.wait(20)
    process.kill()
    with administer(postgres_location) as admin:
        sessions, deadline = "SELECT FROM pg_stat_activity WHERE application_name = %s", time.monotonic() + 10
        while admin.execute(sessions, [schema_of(postgres_location)]).rowcount:
            assert time.monotonic() < deadline
            time.sleep(0.02)
    done.set()


def test_parent_and_child_get_each_others_events(postgres_location):
    def child():
        store.follow("shop", (own := queue.SimpleQueue()).put)
        store.announce("shop", Committed("child", 1))
        assert own.get(timeout=10) == Committed("parent", 2)

    with closing(open_store(postgres_location)) as store:
        store.announce("another chart", Committed("parent", 1))
        store.follow("shop", (events := queue.SimpleQueue()).put)
        process = forked(child)
        assert events.get(timeout=10) == Committed("child", 1)
        store.announce("shop", Committed("parent", 2))
        assert succeeds(process)
