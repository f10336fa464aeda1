"""What a later turnchart wrote is refused, and left as it is."""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Column, Integer, MetaData, Table, inspect

from support.kiosk import kiosk, stopped_in
from support.postgres import administer
from turnchart.engine import InputError, NewerError, StoreError
from turnchart.engine.replay import forecast, read_logs, read_store
from turnchart.engine.stores import open_store
from turnchart.engine.testing import Driver
from turnchart.flows.parts.database import Database


def run(location, statement):
    with closing(administer(location) if "://" in location else sqlite3.connect(location)) as connection:
        cursor = connection.execute(statement)
        rows = cursor.fetchall() if cursor.description else None
        connection.commit()
        return rows


def test_a_store(store_location):
    with closing(open_store(store_location)) as store:
        stopped_in("offer", store)
    postgres = "://" in store_location
    run(store_location, "UPDATE turnchart_format SET version = 2" if postgres else "PRAGMA user_version = 2")
    before = run(store_location, "SELECT * FROM conversations")
    for use in (open_store, lambda it: [*read_store(it)], lambda it: Database(it).install("notes", MetaData(), 1)):
        with pytest.raises(StoreError, match=r"has format 2|newer"):
            use(store_location)
    assert run(store_location, "SELECT * FROM conversations") == before
    assert run(store_location, "SELECT * FROM turnchart_format" if postgres else "PRAGMA user_version") == [(2,)]


def test_a_snapshot_even_with_a_fallback(store):
    stopped_in("offer", store)
    run(store.location, """UPDATE conversations SET snapshot = '{"format": 2, "anything": "else"}'""")
    before = store.load("test")
    with pytest.raises(NewerError, match="has format 2"):
        Driver(kiosk(fallback="idle"), store=store)
    assert store.load("test") == before
    assert [found.fate for found in forecast(kiosk(fallback="idle"), store)] == ["stranded"]


def test_an_assistants_tables(store_location):
    older = MetaData()
    Table("since_dropped", older, Column("id", Integer))
    with closing(Database(store_location)) as database:
        database.install("notes", MetaData(), version=2)
        with pytest.raises(StoreError, match="has format 2"):
            database.install("notes", older, version=1)
        with database.read() as connection:
            assert not inspect(connection).has_table("since_dropped")
    assert run(store_location, "SELECT name, version FROM data_formats") == [("notes", 2)]


def test_a_log(tmp_path):
    (tmp_path / "log").write_text(json.dumps({"turnchart": 3, "conversation": "test", "anything": "else"}) + "\n")
    with pytest.raises(InputError, match="has format 3"):
        list(read_logs(tmp_path / "log"))
