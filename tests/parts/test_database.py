import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import Column, Integer, MetaData, Table, Text, func, select
from sqlalchemy.exc import IntegrityError

from turnchart.engine import StoreError
from turnchart.flows.parts.database import Database, Key

tables = MetaData()
things = Table("things", tables, Column("id", Integer, primary_key=True))
notes = Table("notes", tables, Column("key", Key, primary_key=True), Column("text", Text), Column("number", Integer))


@pytest.fixture(params=["memory", "file", "postgres"])
def database(request, tmp_path):
    location = str(tmp_path / "store.db") if request.param == "file" else None
    database = Database(request.getfixturevalue("postgres_location") if request.param == "postgres" else location)
    database.install("things", tables, 2)
    yield database
    database.close()


def add(connection):
    return connection.execute(things.insert().values(id=1 + size(connection)).returning(things.c.id)).scalar_one()


def size(connection):
    return connection.scalar(select(func.count()).select_from(things))


def count(database):
    with database.read() as connection:
        return size(connection)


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


def test_reading_and_then_writing_is_exact_among_racing_writers(database):
    def write(owner):
        with database.write(owner) as connection:
            return add(connection)

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(write, ["ann", "ann", None] * 20)) == list(range(1, 61))


def test_on_postgres_one_owners_write_does_not_wait_for_anothers(postgres_location):
    database = Database(postgres_location)
    database.install("things", tables, 1)
    with database.write("ann"):
        assert database.write_once("bob", "key", add) == 1
    database.close()


def test_nul_long_keys_and_large_numbers_are_kept_and_sorted_alike(database):
    long = random.Random(1).randbytes(20_000).hex()
    texts = ["\0", "\0\0", "\x01", "\x01\x01", "B", "a", "a\0b", "é"]
    with database.write() as connection:
        connection.execute(notes.insert(), [{"key": long + text, "text": text, "number": 2**40} for text in texts])
        assert connection.scalars(select(notes.c.text).order_by(notes.c.text)).all() == texts
        assert connection.scalar(select(notes.c.text).filter_by(key=long + "a\0b", number=2**40)) == "a\0b"
    assert [database.write_once("a\0", long, add) for _ in range(2)] == [1, 1]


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
