"""Transactions on an assistant's tables in a SQLite file, or in memory."""

import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext

from sqlalchemy import Connection, QueuePool, StaticPool, Table, create_engine

from turnchart.engine._errors import StoreError
from turnchart.engine.stores import _sqlite_file as sqlite_file
from turnchart.engine.stores._forks import ForkAware, delaying_forks, never_finalize, watch_forks
from turnchart.engine.stores.database import _slices as slices
from turnchart.engine.stores.database._copies import Copy


class SQLite(ForkAware):
    def __init__(self, path: str) -> None:
        self._file = sqlite_file.real_path(path)
        self._path, self._name = path, path if self._file else "in memory"
        # No limit on connections, so that a read never waits for one behind writers that wait for each other.
        pool = {"poolclass": QueuePool, "max_overflow": -1} if self._file else {"poolclass": StaticPool}
        self.engine = create_engine("sqlite://", creator=self._connect, **pool)
        self._memory_lock = threading.RLock()
        self._in_use: set[Connection] = set()
        watch_forks(self)

    def read(self, owner: str | None) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN", owner)

    def write(self, owner: str | None) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE", owner)

    @contextmanager
    def stage(self, owner: str, tables: Collection[Table], keep: bool) -> Iterator[Connection]:
        with ExitStack() as stack:
            if self._file:
                stack.enter_context(delaying_forks(self._file))
                copy = stack.enter_context(closing(Copy(self._file, tables, owner)))
            with copy.transaction(keep) if self._file else self.write(owner) as connection:
                yield connection
                if not keep:
                    connection.rollback()
            if self._file and keep:
                copy.land()

    def failure(self, error: BaseException) -> StoreError | None:
        # A bare DatabaseError is a damaged file. Its other subclasses are faults of the caller, not of the store.
        if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            return None
        return StoreError(f"Cannot use the store {self._name}: {error}.")

    def before_fork(self) -> None:
        if self._file:
            self.engine.pool.dispose()

    def in_child(self) -> None:
        self._memory_lock = threading.RLock()
        never_finalize(list(self._in_use))

    @contextmanager
    def _transaction(self, begin: str, owner: str | None) -> Iterator[Connection]:
        # Memory is one connection, which threads must take in turn.
        lock = nullcontext() if self._file else self._memory_lock
        with delaying_forks(self._file), lock, self.engine.begin() as connection:
            self._in_use.add(connection)
            try:
                own = connection.connection.driver_connection
                assert isinstance(own, sqlite3.Connection)
                slices.start(own, "main", owner if self._file else None, begin)
                yield connection
            finally:
                self._in_use.discard(connection)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite_file.connect(self._path)
        self._path = self._file or self._path  # The process may change its directory.
        return connection
