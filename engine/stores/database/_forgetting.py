"""Deleting all that a store holds of one owner."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from attrs import frozen
from sqlalchemy import Connection, column, inspect, table

from turnchart.engine._errors import StoreError
from turnchart.engine._runtime import leases
from turnchart.engine.stores import _sqlite_file as sqlite_file
from turnchart.engine.stores import open_store
from turnchart.engine.stores._forks import delaying_forks
from turnchart.engine.stores._locations import is_postgres
from turnchart.engine.stores.database._database import Database


@frozen
class Forgotten:
    conversations: int
    rows: int
    """Of the assistants' data."""


def forget(store: str | Path, owner: str) -> Forgotten:
    """Delete the owner's conversations, and their rows in every table of the store that has a column `owner`.

    The tables are found in the store, so an assistant that is not installed here is covered too. It is safe to repeat.
    """
    location = str(store)
    with closing(open_store(location, create=False)) as opened:
        rows = opened.conversations(owner=owner)
        conversations = sum(opened.delete(row.id) for row in rows)
        # A worker learns of the deletion when it next renews its lease. Until then its effect may still write.
        if any(row.effect and row.lease > opened.now() for row in rows):
            time.sleep(leases.LEASE)
    with closing(Database(location)) as database:
        with database.write(owner) as connection:
            deleted = {name: _delete(connection, name, owner) for name in _owned_tables(connection)}
        if not is_postgres(location):
            _erase_free_space(location)
    return Forgotten(conversations + deleted.pop("conversations"), sum(deleted.values()))


def _owned_tables(connection: Connection) -> list[str]:
    """Each comes before the tables that it refers to."""
    inspector = inspect(connection)
    names = [name for name, _ in reversed(inspector.get_sorted_table_and_fkc_names()) if name]
    return [name for name in names if any(found["name"] == "owner" for found in inspector.get_columns(name))]


def _delete(connection: Connection, name: str, owner: str) -> int:
    owned = table(name, column("owner"))
    return connection.execute(owned.delete().where(owned.c.owner == owner)).rowcount


def _erase_free_space(path: str) -> None:
    """Deleted rows, and older versions of them, linger in the file's free pages and in its write-ahead log."""
    try:
        with delaying_forks(sqlite_file.real_path(path)), closing(sqlite_file.connect(path)) as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("another process is still using it")
    except sqlite3.Error as error:
        raise StoreError(f"The data is deleted, but traces of it remain in {path}: {error}. Forget again.") from error
