import threading

import pytest
from sqlalchemy import Column, Integer, MetaData, Table, func, select
from sqlalchemy.exc import IntegrityError

from turnchart.engine.errors import StoreError
from turnchart.flows.parts.database import Database

tables = MetaData()
things = Table("things", tables, Column("id", Integer, primary_key=True))


@pytest.fixture(params=["memory", "file"])
def database(request, tmp_path):
    database = Database(str(tmp_path / "store.db") if request.param == "file" else None)
    database.install("things", tables, 2)
    yield database
    database.close()


def add(connection):
    return connection.execute(things.insert()).lastrowid


def count(database):
    with database.read() as connection:
        return connection.scalar(select(func.count()).select_from(things))


def test_a_write_that_fails_leaves_nothing_and_can_be_tried_again(database):
    with pytest.raises(ZeroDivisionError):
        database.write_once("ann", "key", lambda connection: add(connection) / 0)
    assert count(database) == 0
    assert database.write_once("ann", "key", add) == 1


def test_racing_writes_under_one_key_happen_once(database):
    results = []
    threads = [threading.Thread(target=lambda: results.append(database.write_once("ann", "k", add))) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (results, count(database)) == ([1] * 8, 1)


def test_each_owner_has_their_own_keys(database):
    assert [database.write_once(owner, "key", add) for owner in ("ann", "bob", "ann")] == [1, 2, 1]


def test_a_rehearsal_sees_its_writes_and_keeps_none(database):
    with database.rehearse() as connection:
        assert [add(connection), add(connection)] == [1, 2]
    assert count(database) == 0


def test_tables_from_a_later_version_are_refused(database):
    with pytest.raises(StoreError, match="format 2"):
        database.install("things", tables, 1)


def test_a_callers_mistake_is_not_blamed_on_the_store(database):
    with pytest.raises(IntegrityError), database.write() as connection:
        connection.execute(things.insert(), [{"id": 1}, {"id": 1}])


def test_a_damaged_file_is_a_store_error(tmp_path):
    file = tmp_path / "store.db"
    database = Database(str(file))
    database.install("things", tables, 1)
    database.close()
    whole = file.read_bytes()
    file.write_bytes(whole[:4096] + b"\xff" * (len(whole) - 4096))
    with pytest.raises(StoreError, match=r"store\.db.*malformed"):
        count(Database(str(file)))
