"""Connections that wait only so long and take any text, and a small pool of them."""

import os
import re
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from psycopg.abc import Buffer, PQGen
from psycopg.adapt import Dumper, Loader
from psycopg.conninfo import conninfo_to_dict

from turnchart.engine._errors import StoreError
from turnchart.engine.stores._locations import MALFORMED, Address

T = TypeVar("T")

WAIT_TIMEOUT = 10.0
"""Seconds to wait for a lock, for a new connection, or for a free one."""
ANSWER_TIMEOUT = 30.0
"""Seconds to wait for the answer to a statement."""
IDLE_TRANSACTION_TIMEOUT = 120.0
"""Seconds after which the server ends a transaction whose process has stalled, and frees its locks."""
POOL_SIZE = 5

_ESCAPE = re.compile("\x01[\x01\x02]")


class Connection(psycopg.Connection[tuple[Any, ...]]):
    timed_out = False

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
    """A connection in autocommit mode, which sees the store's schema alone. The URL's own settings prevail."""
    try:
        given = conninfo_to_dict(address.url)
    except (psycopg.Error, UnicodeError):
        raise StoreError(MALFORMED) from None  # libpq quotes the URL.
    options = (
        f"-c lock_timeout={WAIT_TIMEOUT * 1000:.0f} "
        f"-c idle_in_transaction_session_timeout={IDLE_TRANSACTION_TIMEOUT * 1000:.0f} "
        f"{given.get('options', os.environ.get('PGOPTIONS', ''))} "
        rf'-c search_path="{address.schema}" -c default_transaction_isolation=read\ committed'
    )
    defaults = {"connect_timeout": int(WAIT_TIMEOUT), "fallback_application_name": "turnchart"}
    settings: dict[str, Any] = {**defaults, **given, "options": options, "client_encoding": "utf8"}
    try:
        connection = Connection.connect(autocommit=True, **settings)
    except (psycopg.Error, UnicodeError) as error:
        # Not chained: psycopg's error holds the connection's settings, which error trackers collect.
        raise StoreError(f"Cannot open the store {address.shown}: {_cause(error)}.") from None
    connection.adapters.register_dumper(str, _TextDumper)
    for kind in ("text", "varchar"):
        connection.adapters.register_loader(kind, _TextLoader)
        connection.adapters.register_loader(kind, _BinaryTextLoader)
    return connection


def unusable(address: Address, error: BaseException) -> StoreError:
    return StoreError(f"Cannot use the store {address.shown}: {_cause(error)}.")


def _cause(error: BaseException) -> str:
    if isinstance(error, psycopg.errors.LockNotAvailable):
        return "it is locked by another transaction"
    # Later lines quote the statement and its values, which are users' words.
    return " ".join(str(error).partition("\n")[0].split()).removeprefix("connection failed: ").rstrip(".")


class Pool:
    """Connects on demand. psycopg's own pool backs off for minutes after an outage, and hides why it cannot connect."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._idle: list[Connection] = []
        self._slots = threading.BoundedSemaphore(POOL_SIZE)
        self._closed = False

    def run(self, work: Callable[[Connection], T], again: Callable[[Connection], T] | None = None) -> T:
        """If the connection drops, do `again`, or else `work` once more, on a new one."""
        if self._closed:
            raise StoreError(f"Cannot use the store {self._address.shown}: it has been closed.")
        if not self._slots.acquire(timeout=WAIT_TIMEOUT):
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
            self._slots.release()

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
