"""Work that is staged on a copy: it stops nobody, and lands whole or not at all."""

import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import Column, ForeignKey, Integer, MetaData, Table, Text, func, select

from support.internals import tune
from turnchart.engine import StoreError
from turnchart.flows.parts.database import Database

tables = MetaData()
racks = Table(
    "racks",
    tables,
    Column("id", Integer, primary_key=True),
    Column("owner", Text),
    Column("name", Text),
    sqlite_autoincrement=True,
)
jars = Table(
    "jars",
    tables,
    Column("id", Integer, primary_key=True),
    Column("owner", Text),
    Column("rack", ForeignKey(racks.c.id, ondelete="CASCADE")),
    Column("name", Text),
)
tags = Table("tags", tables, Column("owner", Text), Column("name", Text))
terms = Table(
    "terms",
    tables,
    Column("owner", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    info={"bulk": True},
)


def opened(location):
    database = Database(location)
    database.install("larder", tables, 1)
    return closing(database)


@pytest.fixture
def database(store_location):
    with opened(store_location) as database:
        yield database


@pytest.fixture
def file(tmp_path, monkeypatch):
    tune(monkeypatch, ROWS=2, _HOLD=0.0001, _PAUSE=0.001, ABANDONED_AFTER=0.01)
    with opened(str(tmp_path / "store.db")) as database:
        yield database


def shelve(connection, owner, rack, jar):
    id = connection.scalar(racks.insert().values(owner=owner, name=rack).returning(racks.c.id))
    connection.execute(jars.insert().values(owner=owner, rack=id, name=jar))


def write(database, owner, rack, jar):
    with database.write(owner) as connection:
        shelve(connection, owner, rack, jar)


def larder(database, owner):
    with database.read(owner) as connection:
        joined = select(racks.c.name, jars.c.name).join_from(jars, racks).where(jars.c.owner == owner)
        return [tuple(row) for row in connection.execute(joined.order_by(jars.c.id))]


def names(database, table, owner="ann"):
    with database.read(owner) as connection:
        return sorted(connection.scalars(select(table.c.name).where(table.c.owner == owner)))


def add_terms(connection, *added):
    connection.execute(terms.insert(), [{"owner": "ann", "name": name} for name in added])


def test_another_owner_writes_meanwhile_and_each_keeps_their_own_rows(database):
    write(database, "ann", "top", "jam")
    write(database, "ann", "old", "salt")

    def work(transaction):
        with transaction as connection:
            connection.execute(racks.update().where(racks.c.name == "top").values(name="upper"))
            connection.execute(racks.delete().where(racks.c.name == "old"))
            shelve(connection, "ann", "low", "honey")
            connection.execute(tags.insert(), [{"owner": "ann", "name": "twin"}] * 2)
            write(database, "bob", "cold", "eggs")
            assert larder(database, "ann") == [("top", "jam"), ("old", "salt")]
        return "done"

    assert database.stage("ann", work) == "done"
    assert larder(database, "ann") == [("upper", "jam"), ("low", "honey")]
    assert (names(database, tags), larder(database, "bob")) == (["twin", "twin"], [("cold", "eggs")])


def test_a_dry_run_sees_the_owners_rows_and_needs_no_lock(database):
    write(database, "ann", "top", "jam")

    def work(transaction):
        with transaction as connection:
            shelve(connection, "ann", "low", "honey")
            return connection.scalar(select(func.count()).where(jars.c.owner == "ann"))

    with database.write():
        assert database.stage("ann", work, keep=False) == 2
    assert larder(database, "ann") == [("top", "jam")]


def test_work_that_fails_leaves_nothing(database):
    def work(transaction):
        with transaction as connection:
            shelve(connection, "ann", "low", "honey")
            add_terms(connection, "a")
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        database.stage("ann", work)
    assert (larder(database, "ann"), names(database, terms)) == ([], [])


@pytest.mark.parametrize("changes", [1, 9])
def test_work_runs_again_if_the_owner_changed_something_meanwhile_but_not_for_ever(file, changes):
    runs = []

    def work(transaction):
        with transaction as connection:
            runs.append(connection.scalar(select(func.count()).select_from(jars)))
            shelve(connection, "ann", "low", "honey")
            add_terms(connection, *"abcde")
            if len(runs) <= changes:
                write(file, "ann", "top", "jam")

    if changes == 1:
        file.stage("ann", work)
        assert (runs, names(file, jars), names(file, terms)) == ([0, 1], ["honey", "jam"], [*"abcde"])
    else:
        with pytest.raises(StoreError, match="kept changing"):
            file.stage("ann", work)
        assert (set(names(file, jars)), names(file, terms)) == ({"jam"}, [])


def test_rows_that_are_only_added_do_not_clash_with_the_owners_other_changes(file):
    def work(transaction):
        with transaction as connection:
            add_terms(connection, *"abcde")
            with file.write("ann") as other:
                shelve(other, "ann", "top", "jam")
                add_terms(other, "c")

    file.stage("ann", work)
    assert (names(file, jars), names(file, terms)) == (["jam"], [*"abcde"])


def test_a_table_that_was_not_installed_cannot_be_written_apart_from_the_rest(file):
    with file.write() as connection:
        connection.exec_driver_sql("CREATE TABLE strays (name TEXT)")

    def work(transaction):
        with transaction as connection:
            connection.exec_driver_sql("INSERT INTO strays VALUES ('x')")

    with pytest.raises(StoreError, match="not authorized"):
        file.stage("ann", work)


KILLED = """
import os, sys, time
sys.path.insert(0, sys.argv[1])
from pytest import MonkeyPatch
from support.internals import tune
from parts.test_staging import add_terms, opened, shelve

tune(MonkeyPatch(), ROWS=2, _HOLD=0)
time.sleep = lambda seconds: os._exit(9)

def work(transaction):
    with transaction as connection:
        shelve(connection, "ann", "low", "honey")
        add_terms(connection, *"abdef")

with opened(sys.argv[2]) as database:
    database.stage("ann", work)
"""


@pytest.mark.slow
def test_a_process_that_dies_between_slices_leaves_nothing(file, tmp_path, request):
    with file.write("ann") as connection:
        add_terms(connection, "c")
    command = [sys.executable, "-c", KILLED, str(request.path.parents[1]), str(tmp_path / "store.db")]
    assert subprocess.run(command, check=False).returncode == 9
    with file.read("bob") as connection:
        assert connection.scalar(select(func.count()).select_from(terms)) == 3
    assert (names(file, terms), larder(file, "ann")) == (["c"], [])
