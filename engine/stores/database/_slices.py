"""Adding more rows to a SQLite file than one short transaction can take, yet all of them or none.

Each slice is committed with a note of its keys, and the last transaction deletes the notes. While an owner has notes,
a transaction that names that owner waits. If no slice has come for a while, it takes the noted rows out again.
"""

import json
import sqlite3
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from turnchart.engine._errors import StoreError
from turnchart.engine.stores._batches import refuse_if_ahead

ROWS = 2000
ABANDONED_AFTER = 5.0
"""Seconds without a new slice. A landing that was only slow then fails, and leaves nothing."""
_HOLD = 0.04
_PAUSE = 0.11
"""A writer that waits for SQLite's lock tries again every 0.1 seconds at the longest."""
_NOTES = """CREATE TABLE IF NOT EXISTS store.data_slices (
    id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, landing TEXT NOT NULL, name TEXT NOT NULL,
    columns TEXT NOT NULL, keys TEXT NOT NULL
)"""


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))


class Landing:
    """From the tables of a connection's main database, to those of the one that is attached as `store`."""

    def __init__(self, db: sqlite3.Connection, owner: str) -> None:
        self._db, self._owner, self._id, self._slices = db, owner, uuid.uuid4().hex, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error and self._slices:
            with suppress(sqlite3.Error):  # The owner's next transaction takes out what is left.
                _take_out(self._db, "store", self._owner, self._id)

    def add(self, name: str, columns: list[str], key: list[str]) -> None:
        """Put in the table's rows whose keys the store lacks."""
        stored, new = f"store.{quoted(name)}", f"temp.{quoted(f'new {name}')}"
        is_stored = " AND ".join(f"old.{column} = new.{column}" for column in map(quoted, key))
        lacking = f"NOT EXISTS (SELECT 1 FROM {stored} AS old WHERE {is_stored})"
        self._db.execute(
            f"CREATE TABLE {new} AS SELECT * FROM main.{quoted(name)} AS new WHERE {lacking} ORDER BY {listed(key)}"
        )
        [(count,)] = self._db.execute(f"SELECT count(*) FROM {new}")
        chosen, done = f"FROM {new} AS new WHERE rowid > :done AND rowid <= :done + {ROWS} AND {lacking}", 0
        keys = f"json_group_array(json_array({listed(key)}))"
        note = {"owner": self._owner, "landing": self._id, "name": name, "columns": json.dumps(key)}
        while done < count:
            with self._transaction():
                self._db.execute(_NOTES)
                until, slices = time.monotonic() + _HOLD, 0
                while done < count and (not slices or time.monotonic() < until):
                    self._db.execute(
                        f"INSERT INTO data_slices SELECT NULL, :owner, :landing, :name, :columns, {keys} {chosen}",
                        {**note, "done": done},
                    )
                    self._db.execute(f"INSERT INTO {stored} SELECT {listed(columns)} {chosen}", {"done": done})
                    done, slices = done + ROWS, slices + 1
            self._slices += slices
            if count > ROWS:
                time.sleep(_PAUSE)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction whose commit makes the slices count."""
        with self._transaction():
            yield
            if self._slices:
                self._db.execute("DELETE FROM data_slices WHERE landing = ?", [self._id])

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        if not self._slices:
            with settled(self._db, self._owner, "BEGIN IMMEDIATE"):
                yield
            return
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            [(count,)] = self._db.execute("SELECT count(*) FROM data_slices WHERE landing = ?", [self._id])
            if count != self._slices:
                raise StoreError("The import stalled, and was taken back. Nothing was saved.")
            yield


def _latest(db: sqlite3.Connection, schema: str, owner: str) -> tuple[int, str] | None:
    """The owner's last note and its landing, if a landing is unfinished."""
    if not db.execute(f"SELECT 1 FROM {schema}.sqlite_master WHERE name = 'data_slices'").fetchall():
        return None
    found = db.execute("SELECT id, landing FROM data_slices WHERE owner = ? ORDER BY id DESC LIMIT 1", [owner])
    return next(iter(found.fetchall()), None)


@contextmanager
def settled(db: sqlite3.Connection, owner: str, begin: str) -> Iterator[None]:
    with db:
        start(db, "store", owner, begin)
        yield


def start(db: sqlite3.Connection, schema: str, owner: str | None, begin: str) -> None:
    """Begin a transaction in which the owner's rows hold no part of a landing."""
    db.execute(begin)
    last, quiet = None, 0.0
    while owner is not None and (note := _latest(db, schema, owner)):
        db.rollback()
        refuse_if_ahead()
        last, quiet = note, quiet + _PAUSE if note == last else 0.0
        if quiet >= ABANDONED_AFTER:
            _take_out(db, schema, owner, note[1])
        else:
            time.sleep(_PAUSE)
        db.execute(begin)


def _take_out(db: sqlite3.Connection, schema: str, owner: str, landing: str) -> None:
    """Two may do this at once, and either may be killed: each slice goes with its note."""
    oldest = "SELECT id, name, columns FROM data_slices WHERE owner = ? AND landing = ? ORDER BY id LIMIT 1"
    while True:
        with db:
            db.execute("BEGIN IMMEDIATE")
            until = time.monotonic() + _HOLD
            while time.monotonic() < until:
                if not (found := db.execute(oldest, [owner, landing]).fetchall()):
                    return
                [(id, name, columns)] = found
                key = json.loads(columns)
                values = ", ".join(f"json_extract(value, '$[{place}]')" for place in range(len(key)))
                keys = f"SELECT {values} FROM data_slices, json_each(keys) WHERE data_slices.id = ?"
                db.execute(f"DELETE FROM {schema}.{quoted(name)} WHERE ({listed(key)}) IN ({keys})", [id])
                db.execute("DELETE FROM data_slices WHERE id = ?", [id])
        time.sleep(_PAUSE)
