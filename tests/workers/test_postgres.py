"""What the PostgreSQL store promises beyond the contract of every store."""

import queue
import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest
from attrs import evolve
from sqlalchemy import MetaData

from support import shop
from support.internals import tune
from support.postgres import administer, drop_connections, schema_of
from turnchart.engine import Committed, Engine, StoreError, Streamed
from turnchart.engine.stores import Row, open_store, redact_location
from turnchart.flows.parts.database import Database

SHARE = 32
"""How many due conversations one sweep takes."""
FIRST = Row(id="c", chart="shop", owner="ann", turn=1, state="a", snapshot="{}", updated=1.0)
SECOND = evolve(FIRST, turn=2)


@pytest.fixture
def store(postgres_location):
    with closing(open_store(postgres_location)) as store:
        yield store


class Proxy:
    """Stands between a store and the server, and can lose the server's answers: `fault` is "drop" or "freeze"."""

    def __init__(self, location):
        self.fault, self._server = None, urlsplit(location)
        self._listener = socket.create_server(("127.0.0.1", 0))
        here = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.location = location.replace(self._server.netloc.rpartition("@")[2], here)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            near, far = self._listener.accept()[0], socket.create_connection((self._server.hostname, self._server.port))
            for ends in ((near, far, False), (far, near, True)):
                threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target, answers):
        with suppress(OSError), source:
            while data := source.recv(65536):
                if answers and self.fault == "drop":
                    self.fault = None
                    break
                if not (answers and self.fault == "freeze"):
                    target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)


def test_several_first_users_all_succeed(postgres_location):
    with ThreadPoolExecutor(6) as pool:
        stores = list(pool.map(open_store, [postgres_location] * 6))
    assert sum(store.commit(None, FIRST, "first", None, {}) for store in stores) == 1
    for store in stores:
        store.close()


@pytest.mark.parametrize(
    ("table", "cause"), [("turnchart_format", "has format 99"), ("notes", "not a turnchart store")]
)
def test_a_schema_that_is_not_ours_to_write_is_refused_untouched(postgres_location, table, cause):
    schema = schema_of(postgres_location)
    with administer(postgres_location) as admin:
        admin.execute(f"CREATE SCHEMA {schema}; CREATE TABLE {table} AS SELECT 99 AS version")
        for use in (open_store, lambda location: Database(location).write().__enter__()):
            with pytest.raises(StoreError, match=cause):
                use(postgres_location)
        assert admin.execute("SELECT tablename FROM pg_tables WHERE schemaname = %s", [schema]).fetchall() == [(table,)]


@pytest.mark.parametrize(
    "form",
    [
        "ann:{}@{}/db",
        "ann:x@{}@{}/db",
        "ann:x/{}@{}/db",
        "ann:{}%zz@{}/db",
        "{1}/db?password={0}",
        "{1}?password=x&{0}",
    ],
)
def test_no_error_shows_the_password(form):
    pytest.importorskip("psycopg", reason="needs the postgres extra")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = "postgres://" + form.format("hunter2", f"127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(StoreError) as raised:
            open_store(url)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


def test_a_location_is_shown_whole_but_for_its_password():
    assert redact_location("postgresql://ann:x@db:5/app?sslpassword=y&schema=a") == "postgresql://ann@db:5/app?schema=a"


def test_connections_dropped_between_uses_go_unnoticed(store):
    with closing(Database(store.location)) as database:
        database.install("nothing", MetaData(), 1)
        assert drop_connections(store.location) == 2
        assert store.commit(None, FIRST, "first", None, {})
        assert database.write_once("ann", "key", lambda connection: 7) == 7


def test_a_commit_whose_answer_is_lost_is_known_to_have_won(postgres_location):
    proxy = Proxy(postgres_location)
    with closing(open_store(proxy.location)) as store:
        store.commit(None, FIRST, "first", None, {})
        proxy.fault = "drop"
        assert store.commit(FIRST, SECOND, "ours", None, {})
        proxy.fault = "drop"
        assert not store.commit(FIRST, SECOND, "a rival's", None, {})
        assert store.journal("c") == [(1, "first"), (2, "ours")]


def test_a_silent_server_is_an_error_until_it_is_back(postgres_location, monkeypatch):
    proxy = Proxy(postgres_location)
    with closing(open_store(proxy.location)) as store:
        with monkeypatch.context() as patch:
            tune(patch, ANSWER_TIMEOUT=0.1)
            proxy.fault = "freeze"
            with pytest.raises(StoreError, match="no answer"):
                store.load("c")
        proxy.fault = None
        assert store.load("c") is None


def test_a_locked_row_is_an_error_to_a_writer_and_is_passed_over_by_a_sweep(store):
    for id in "cd":
        store.commit(None, evolve(FIRST, id=id, due=1.0), "first", None, {})
    hasty = f"{store.location}&options=-c%20lock_timeout%3D100"
    with closing(open_store(hasty)) as other, administer(store.location) as admin:
        with admin.transaction():
            admin.execute("SELECT FROM conversations WHERE id = 'c' FOR UPDATE")
            assert other.take_due("shop", 5.0, 5.0) == ["d"]
            with pytest.raises(StoreError, match="locked"):
                other.commit(FIRST, SECOND, "second", None, {})
        assert other.commit(FIRST, SECOND, "second", None, {})


def test_sweepers_share_what_is_due_and_get_back_what_is_left_undone(store):
    ids = {f"c{n}" for n in range(SHARE + 8)}
    for id in ids:
        store.commit(None, evolve(FIRST, id=id, due=1.0), "first", None, {})
    with ThreadPoolExecutor(3) as pool:
        taken = [id for share in pool.map(lambda n: store.take_due("shop", 5.0, 5.0), range(3)) for id in share]
    assert sorted(taken) == sorted(ids)
    assert (store.take_due("shop", 5.0, 5.5), len(store.take_due("shop", 5.0, 6.0))) == ([], SHARE)


def test_leases_go_by_the_servers_clock(postgres_location, monkeypatch):
    true = time.time
    monkeypatch.setattr(time, "time", lambda: true() + 3600)
    with closing(open_store(postgres_location)) as store:
        assert store.now() == pytest.approx(true(), abs=60)


def test_another_engine_hears_long_chunks_and_commits_once_and_in_order(postgres_location):
    def quote(effect, call):
        for chunk in chunks:
            call.stream(chunk)
        return 5

    chunks = ["a", "a", "é\0🍷\n" * 9000, {"n": 1}]
    services, here, there = {shop.Quote: quote, shop.Charge: print}, [], queue.SimpleQueue()
    with (
        Engine(shop.chart, services, store=postgres_location) as one,
        Engine(shop.chart, services, store=postgres_location) as other,
    ):
        one.listen(here.append)
        other.listen(there.put)
        one.send("c", "tea")
        heard = [there.get(timeout=10) for _ in range(7)]
    assert [event.chunk for event in heard if isinstance(event, Streamed)] == chunks
    assert (heard[-1], len(here)) == (Committed("c", 3), 7)


def test_a_listener_that_loses_its_connection_catches_up(store):
    heard = queue.SimpleQueue()
    stop = store.follow("shop", heard.put)
    with closing(open_store(store.location)) as other:
        other.commit(None, evolve(FIRST, updated=other.now() + 1), "never announced", None, {})
        drop_connections(store.location)
        assert heard.get(timeout=10) == Committed("c", 1)
        other.announce("shop", Committed("c", 2))
        assert heard.get(timeout=10) == Committed("c", 2)
    stop()
