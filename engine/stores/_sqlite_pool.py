"""One connection that writes, and as many as it takes for no read to wait behind it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from turnchart.engine._errors import StoreError
from turnchart.engine.stores import _sqlite_file as sqlite_file
from turnchart.engine.stores._forks import ForkAware, delaying_forks, never_finalize, watch_forks

_IDLE_READERS = 4


class Pool(ForkAware):
    """With `read_only`, the file is neither created, checked nor changed."""

    def __init__(self, path: str, *, read_only: bool = False) -> None:
        self._name, self._file, self._read_only = path, sqlite_file.real_path(path), read_only
        self._lock, self._closed = threading.Lock(), False
        self._readers: list[sqlite3.Connection] = []
        self._in_use: set[sqlite3.Connection] = set()
        self._writer: sqlite3.Connection | None = None
        watch_forks(self)
        if not read_only:
            with delaying_forks(self._file):
                self._writer = sqlite_file.connect(path)

    @contextmanager
    def connection(self, *, to_read: bool = False) -> Iterator[sqlite3.Connection]:
        """A read takes the writer's connection if that is free, for the pages in its cache."""
        has_spare = to_read and self._file is not None
        with delaying_forks(self._file):
            # Without a limit, each thread would wait out the timeouts of all those ahead of it.
            is_writer = self._lock.acquire(timeout=0 if has_spare else sqlite_file.BUSY_TIMEOUT)
            connection = None
            try:
                if self._closed or not (is_writer or has_spare):
                    raise sqlite3.OperationalError("it has been closed" if self._closed else "database is locked")
                if is_writer:
                    connection = self._writer = self._writer or self._connect()
                else:
                    connection = self._idle_reader() or self._connect()
                self._in_use.add(connection)
                yield connection
            except sqlite3.Error as error:
                raise StoreError(f"Cannot use the store {self._name}: {error}.") from error
            finally:
                if connection:
                    self._in_use.discard(connection)
                if is_writer:
                    self._lock.release()
                elif connection:
                    self._readers.append(connection)
                    self._close_readers(keep=0 if self._closed else _IDLE_READERS)

    def close(self) -> None:
        with delaying_forks(), self._lock:
            self._closed = True
            self._close_readers()
            self._close_writer()

    def before_fork(self) -> None:
        self._close_readers()
        if self._file and self._lock.acquire(blocking=False):
            self._close_writer()
            self._lock.release()

    def in_child(self) -> None:
        self._lock = threading.Lock()
        if self._file:
            never_finalize([self._writer, *self._in_use])
            self._writer, self._in_use = None, set()

    def _connect(self) -> sqlite3.Connection:
        assert self._file
        return sqlite_file.connect_again(self._file, read_only=self._read_only)

    def _idle_reader(self) -> sqlite3.Connection | None:
        try:
            return self._readers.pop()
        except IndexError:
            return None

    def _close_readers(self, keep: int = 0) -> None:
        while len(self._readers) > keep and (reader := self._idle_reader()):
            reader.close()

    def _close_writer(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None
