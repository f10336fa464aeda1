"""Connections that wait only so long and take any text, and a small pool of them."""

import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import psycopg
from psycopg.abc import Buffer, PQGen
from psycopg.adapt import Dumper, Loader
from psycopg.conninfo import conninfo_to_dict

from turnchart.engine._errors import StoreError
from turnchart.engine.stores._forks import ForkAware, never_finalize, watch_forks
from turnchart.engine.stores._locations import MALFORMED, Address

T = TypeVar("T")

WAIT_TIMEOUT = 10.0
"""Seconds to wait for a lock, for a new connection, or for a free one."""
ANSWER_TIMEOUT = 30.0
"""Seconds to wait for the answer to a statement."""
IDLE_TRANSACTION_TIMEOUT = 120.0
"""Seconds after which the server ends a transaction whose process has stalled, and frees its locks."""
POOL_SIZE = 5
READ_COMMITTED = "ISOLATION LEVEL READ COMMITTED"

_ESCAPE = re.compile("\x01[\x01\x02]")


class Connection(psycopg.Connection[tuple[Any, ...]], ForkAware):
    timed_out = False
    is_pooled = False
    """A pooler may give each transaction to another session, so no setting or prepared statement can be left in one."""
    local_settings = ""
    """Statements for the start of a transaction, which give it the store's schema and timeouts."""

    def run(self, statement: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> psycopg.Cursor[tuple[Any, ...]]:
        """One statement on the store's tables, as a transaction of its own, in one round trip."""
        if not self.is_pooled:
            return self.execute(statement, values, binary=True)
        # Statements that are sent together are one transaction, but cannot have their values sent apart.
        script = f"SET TRANSACTION {READ_COMMITTED}; {self.local_settings}{statement}"
        cursor = psycopg.ClientCursor(self).execute(script, values)
        return cursor.set_result(-1)

    def in_child(self) -> None:
        # While a child holds the socket open, the server would not see the parent die, nor free its locks.
        with suppress(psycopg.OperationalError), open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), self.pgconn.socket, inheritable=False)
            self.lock = threading.Lock()
            never_finalize(self)

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        # No setting of the server's or of TCP's ends the wait for a frozen server, or for a proxy that says nothing.
        try:
            return super().wait(gen, interval, ANSWER_TIMEOUT if timeout is None else timeout)
        except psycopg.errors._WaitTimeout:
            if timeout is not None:
                raise
            self.timed_out = True
            self.pgconn.finish()
            raise psycopg.OperationalError(f"no answer in {ANSWER_TIMEOUT:g} seconds") from None


class _TextDumper(Dumper):
    """PostgreSQL's text cannot hold U+0000. It is escaped with U+0001, in a way that keeps the order of texts."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\x01", "\x01\x02").replace("\x00", "\x01\x01").encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return _ESCAPE.sub(lambda escape: chr(ord(escape[0][1]) - 1), text) if "\x01" in text else text


class _BinaryTextLoader(_TextLoader):
    format = psycopg.pq.Format.BINARY


def connect(address: Address) -> Connection:
    """A connection in autocommit mode. The URL's own settings prevail."""
    try:
        given = conninfo_to_dict(address.url)
    except (psycopg.Error, UnicodeError):
        raise StoreError(MALFORMED) from None  # libpq quotes the URL.
    defaults = {"connect_timeout": int(WAIT_TIMEOUT), "fallback_application_name": "turnchart"}
    settings: dict[str, Any] = {**defaults, **given, "client_encoding": "utf8"}
    try:
        connection = Connection.connect(autocommit=True, **settings)
    except (psycopg.Error, UnicodeError) as error:
        # Not chained: psycopg's error holds the connection's settings, which error trackers collect.
        raise StoreError(f"Cannot open the store {address.shown}: {_cause(error)}.") from None
    watch_forks(connection)
    connection.adapters.register_dumper(str, _TextDumper)
    for kind in ("text", "varchar"):
        connection.adapters.register_loader(kind, _TextLoader)
        connection.adapters.register_loader(kind, _BinaryTextLoader)
    try:
        _configure(connection, address.schema)
    except psycopg.Error as error:
        connection.close()
        raise unusable(address, error) from error
    return connection


def _configure(connection: Connection, schema: str) -> None:
    """Not by libpq's `options`, which a pooler refuses or drops."""
    query = "SELECT pg_backend_pid(), array(SELECT name FROM pg_settings WHERE source = 'client')"
    [(backend, given)] = connection.execute(query)
    timeouts = {"lock_timeout": WAIT_TIMEOUT, "idle_in_transaction_session_timeout": IDLE_TRANSACTION_TIMEOUT}
    settings = [f"{name} = {seconds * 1000:.0f}" for name, seconds in timeouts.items() if name not in given]
    settings.append(f'search_path = "{schema}"')
    # A pooler greets its clients with a process id of its own making.
    if backend == connection.info.backend_pid:
        connection.execute("; SET ".join([f"SET SESSION CHARACTERISTICS AS TRANSACTION {READ_COMMITTED}", *settings]))
    else:
        connection.is_pooled, connection.prepare_threshold = True, None
    connection.local_settings = "".join(f"SET LOCAL {setting}; " for setting in settings)


def unusable(address: Address, error: BaseException) -> StoreError:
    return StoreError(f"Cannot use the store {address.shown}: {_cause(error)}.")


def _cause(error: BaseException) -> str:
    if isinstance(error, psycopg.errors.LockNotAvailable):
        return "it is locked by another transaction"
    # Later lines quote the statement and its values, which are users' words.
    return " ".join(str(error).partition("\n")[0].split()).removeprefix("connection failed: ").rstrip(".")


class Pool(ForkAware):
    """Connects on demand. psycopg's own pool backs off for minutes after an outage, and hides why it cannot connect."""

    def __init__(self, address: Address) -> None:
        self._address, self._closed = address, False
        self.in_child()
        watch_forks(self)

    def in_child(self) -> None:
        self._idle: list[Connection] = []
        # Reads have slots of their own, since every write may be waiting for a lock.
        self._reads, self._writes = threading.BoundedSemaphore(POOL_SIZE), threading.BoundedSemaphore(POOL_SIZE)

    def run(
        self, work: Callable[[Connection], T], again: Callable[[Connection], T] | None = None, *, reads: bool = False
    ) -> T:
        """If the connection drops, do `again`, or else `work` once more, on a new one."""
        if self._closed:
            raise StoreError(f"Cannot use the store {self._address.shown}: it has been closed.")
        slots = self._reads if reads else self._writes
        if not slots.acquire(timeout=WAIT_TIMEOUT):
            raise StoreError(f"Cannot use the store {self._address.shown}: all {POOL_SIZE} connections are busy.")
        connection = None
        try:
            connection = self._take() or connect(self._address)
            try:
                return work(connection)
            except psycopg.Error:
                if not connection.closed or connection.timed_out:
                    raise
            self._drain()
            connection = connect(self._address)
            return (again or work)(connection)
        except psycopg.Error as error:
            raise unusable(self._address, error) from error
        finally:
            if connection:
                self._give_back(connection)
            slots.release()

    def close(self) -> None:
        self._closed = True
        self._drain()

    def _take(self) -> Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _give_back(self, connection: Connection) -> None:
        if connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.IDLE:
            self._idle.append(connection)
        else:
            connection.close()
        if self._closed:
            self._drain()

    def _drain(self) -> None:
        while connection := self._take():
            connection.close()
