"""The database of an assistant's own tables, in the same store as its conversations."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Integer, MetaData, QueuePool, StaticPool, Table, Text, create_engine, select
from sqlalchemy.exc import DBAPIError

from turnchart.engine.errors import StoreError
from turnchart.engine.stores import sqlite_file

T = TypeVar("T")

_shared = MetaData()
_formats = Table("data_formats", _shared, Column("name", Text, primary_key=True), Column("version", Integer))
_writes = Table(
    "data_writes",
    _shared,
    Column("owner", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("result", Text, nullable=False),
)


class Database:
    """Transactions on the SQLite file at `store`, or on memory when that is None."""

    def __init__(self, store: str | None) -> None:
        self._name = store or "in memory"
        # Memory is one connection, which threads must take in turn.
        self._guard: AbstractContextManager[Any] = nullcontext() if store else threading.RLock()
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: sqlite_file.connect(store or ":memory:"),
            poolclass=QueuePool if store else StaticPool,
        )

    def install(self, name: str, tables: MetaData, version: int) -> None:
        """Create `tables` if they are new, and refuse them if a later turnchart wrote them."""
        stored = select(_formats.c.version).where(_formats.c.name == name)
        with self.read() as connection:
            found = connection.scalar(stored) if self._engine.dialect.has_table(connection, _formats.name) else None
        if found is None:
            with self.write() as connection:
                _shared.create_all(connection)
                tables.create_all(connection)
                if connection.scalar(stored) is None:
                    connection.execute(_formats.insert().values(name=name, version=version))
        elif found > version:
            raise StoreError(
                f"The {name} in {self._name} has format {found}; this turnchart reads up to {version}. Upgrade it."
            )

    def read(self) -> AbstractContextManager[Connection]:
        """A consistent view, which blocks no writer."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction that commits whole or not at all."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def rehearse(self) -> Iterator[Connection]:
        """A transaction that sees its own writes and keeps none of them."""
        with self.write() as connection:
            yield connection
            connection.rollback()

    def write_once(self, owner: str, key: str, work: Callable[[Connection], T]) -> T:
        """Do `work` unless it was done under this key, and give its first result, which must be a JSON value."""
        with self.write() as connection:
            done = connection.scalar(select(_writes.c.result).where(_writes.c.owner == owner, _writes.c.key == key))
            if done is None:
                done = json.dumps(work(connection))
                connection.execute(_writes.insert().values(owner=owner, key=key, result=done))
            result: T = json.loads(done)
            return result

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._guard, self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            # A bare DatabaseError is a damaged file. Its other subclasses are faults of the caller, not of the store.
            if type(cause) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
                raise
            raise StoreError(f"Cannot use the store {self._name}: {cause}.") from error
