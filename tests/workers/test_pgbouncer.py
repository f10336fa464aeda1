"""The store and an assistant's tables behind a real PgBouncer, which hands each transaction to another session."""

import queue
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from attrs import evolve
from sqlalchemy import Column, Integer, MetaData, Table, Text, select, text

from support import shop
from support.internals import tune
from support.postgres import administer, pgbouncer, schema_of
from turnchart.engine import Committed, Engine, StoreError, Streamed
from turnchart.engine.stores import Row, open_store
from turnchart.flows.parts.database import Database
from turnchart.flows.parts.forgetting import Forgotten, forget

psycopg = pytest.importorskip("psycopg", reason="needs the postgres extra")

FIRST = Row(id="c'%s\\", chart="shop", owner="ann", turn=1, state="a", snapshot='{"é": "\0"}', updated=0.1 + 0.2)
NOTES = Table("notes", MetaData(), Column("id", Integer, primary_key=True), Column("owner", Text))


@pytest.fixture(scope="module")
def port():
    with pgbouncer() as port:
        with ExitStack() as stack:  # Three transactions at once leave three sessions for it to go round.
            for _ in range(3):
                stack.enter_context(psycopg.connect(f"postgresql://app@127.0.0.1:{port}/transaction")).execute("SELECT")
        yield port


@pytest.fixture
def pooled(port, postgres_location):
    return lambda mode="transaction": f"postgresql://app@127.0.0.1:{port}/{mode}?schema={schema_of(postgres_location)}"


def test_conversations_stay_in_their_schema_and_leave_nothing_in_a_session(pooled, postgres_location):
    with closing(open_store(pooled())) as store:
        row = FIRST
        assert store.commit(None, row, "1", "tap", {"hash": b"\0\xff'"})
        for turn in range(2, 12):  # psycopg would prepare a statement at its sixth use.
            assert store.commit(row, row := evolve(row, turn=turn, due=1.5, effect="key"), str(turn), None, {})
            assert store.load(row.id) == row
        assert not store.commit(FIRST, evolve(FIRST, turn=2), "late", None, {})
        assert (store.blob(row.id, "hash"), store.has_action(row.id, "tap")) == (b"\0\xff'", True)
        assert store.take_due("shop", 2.0, 2.0) == [row.id]
        assert store.renew(row, lease := 1e9 / 3)
        assert store.claim(evolve(row, lease=lease), 9.0)
        assert (store.prune(5.0), len(store.conversations()), len([*store.scan("shop")])) == (0, 1, 1)
    with closing(open_store(postgres_location, create=False)) as direct:
        assert len(direct.journal(row.id)) == 11
    left = """SELECT current_setting('search_path') ~ 'test_', current_setting('lock_timeout'),
        (SELECT count(*) FROM pg_prepared_statements), to_regclass('public.conversations')"""
    with psycopg.connect(pooled().partition("?")[0], autocommit=True) as neighbour:
        assert {neighbour.execute(left).fetchone() for _ in range(4)} == {(False, "0", 0, None)}


def test_an_assistants_tables_stay_in_the_schema_too(pooled, postgres_location):
    with closing(Database(pooled())) as database:
        for _ in range(2):
            database.install("notes", NOTES.metadata, 1)
        for n in range(9):
            database.write_once("ann", str(n), lambda it: it.execute(NOTES.insert().values(owner="ann")).rowcount)
        with database.read() as connection:
            assert len(connection.execute(select(NOTES)).all()) == 9
            assert connection.scalar(text("SHOW lock_timeout")) == "10s"
    with administer(postgres_location) as admin:
        assert admin.execute("SELECT count(*), to_regclass('public.notes') FROM notes").fetchone() == (9, None)
    assert forget(pooled(), "ann") == Forgotten(0, 18)


def test_a_lock_is_not_waited_for_without_end(pooled, postgres_location, monkeypatch):
    tune(monkeypatch, WAIT_TIMEOUT=0.2)
    with closing(open_store(pooled())) as store, administer(postgres_location) as admin:
        store.commit(None, FIRST, "first", None, {})
        with admin.transaction():
            admin.execute("SELECT FROM conversations FOR UPDATE")
            with pytest.raises(StoreError, match="locked"):
                store.commit(FIRST, evolve(FIRST, turn=2), "second", None, {})


@pytest.mark.slow
@pytest.mark.parametrize("route", ["polling", "session", "listen_dbname", "listen_port"])
def test_a_listener_gets_commits_and_with_a_session_of_its_own_chunks(pooled, postgres_location, route):
    server = urlsplit(postgres_location)
    direct = f"&listen_host={server.hostname}&listen_port={server.port}&listen_dbname={server.path[1:]}"
    location = {
        "polling": pooled(),
        "session": pooled("session"),
        "listen_dbname": f"{pooled()}&listen_dbname=session",
        "listen_port": pooled().replace("app@", f"{server.netloc.rpartition('@')[0]}@") + direct,
    }[route]
    services = {shop.Quote: lambda effect, call: call.stream("chunk") or 5, shop.Charge: print}
    events, received = queue.SimpleQueue(), []
    with Engine(shop.chart, services, store=location) as one, Engine(shop.chart, services, store=location) as other:
        other.listen(events.put)
        own = other.open("own").turn
        one.send("c", "tea")
        while Committed("c", 3) not in received:
            received.append(events.get(timeout=10))
    assert received.count(Committed("own", own)) == 1
    assert [event.chunk for event in received if isinstance(event, Streamed)] == ["chunk"] * (route != "polling")
