"""Events from one process to the listeners of the others, by NOTIFY and LISTEN.

A thread sends them, in order and in batches. NOTIFY inside a step's own transaction would make the server commit steps
one at a time, and would let a step's `Committed` overtake the chunks streamed before it.
"""

import json
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

import psycopg
from attrs import astuple

from turnchart.engine._codec import to_json
from turnchart.engine._errors import StoreError
from turnchart.engine._events import Committed, Streamed
from turnchart.engine.stores._base import Listener
from turnchart.engine.stores._locations import Address
from turnchart.engine.stores._postgres.connections import WAIT_TIMEOUT, Connection, Pool, connect
from turnchart.engine.stores._postgres.schema import lock_key

MAX_PAYLOAD = 7900
"""A notification holds under 8,000 bytes."""
MAX_QUEUED = 10_000
"""Events that may wait for a slow server. Beyond that the oldest are dropped."""
BATCH_EVERY = 0.01
PING_EVERY = 5.0
RECONNECT_EVERY = 0.25

_KINDS: dict[str, type[Committed | Streamed]] = {"Committed": Committed, "Streamed": Streamed}


class Sender:
    def __init__(self, address: Address, pool: Pool) -> None:
        self.origin = secrets.token_hex(8)
        self._address, self._pool = address, pool
        self._waiting: deque[tuple[str, str]] = deque(maxlen=MAX_QUEUED)
        self._wake, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._send_all, name="turnchart notify", daemon=True)
        self._thread.start()

    def send(self, chart: str, event: Committed | Streamed) -> None:
        with suppress(TypeError, ValueError):  # A chunk that is no JSON value stays in its own process.
            fields = astuple(event, recurse=False)
            self._waiting.append((chart, json.dumps([type(event).__name__, *fields], default=_plain)))
            self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self._thread.join(WAIT_TIMEOUT)

    def _send_all(self) -> None:
        while self._waiting or not self._closed:
            self._wake.wait(None if not self._closed else 0)
            self._wake.clear()
            batches: dict[str, list[str]] = {}
            for _ in range(len(self._waiting)):
                chart, line = self._waiting.popleft()
                batches.setdefault(chart, []).append(line)
            for chart, lines in batches.items():
                with suppress(StoreError):  # Listeners lost the server too, and catch up when it is back.
                    self._notify(chart, "\n".join(lines))
            if not self._closed:
                time.sleep(BATCH_EVERY)

    def _notify(self, chart: str, text: str) -> None:
        # The notifications of one transaction arrive together and in order. Counting down marks the last.
        pieces = [text[start : start + MAX_PAYLOAD] for start in range(0, len(text), MAX_PAYLOAD)]
        payloads = [f"{self.origin} {len(pieces) - n} {piece}".encode() for n, piece in enumerate(pieces, 1)]
        statement = "SELECT pg_notify(%s, convert_from(payload, 'UTF8')) FROM unnest(%b::bytea[]) AS payload"
        values = (_channel(self._address, chart), payloads)
        self._pool.run(lambda connection: connection.execute(statement, values))


class Receiver:
    """Receives the events of one chart, from the time that it is made, on a connection of its own."""

    def __init__(self, address: Address, chart: str, origin: str, listener: Listener, now: Callable[[], float]) -> None:
        self._address, self._chart, self._origin, self._listener, self._now = address, chart, origin, listener, now
        self._ready, self._closed = threading.Event(), threading.Event()
        self._received_until: float | None = None
        self._began = now()
        threading.Thread(target=self._listen, name="turnchart listen", daemon=True).start()
        self._ready.wait(WAIT_TIMEOUT)

    def close(self) -> None:
        self._closed.set()

    def _listen(self) -> None:
        while not self._closed.is_set():
            with suppress(StoreError, psycopg.Error), connect(self._address) as connection:
                for event in self._events(connection):
                    if not self._closed.is_set():
                        self._listener(event)
            self._received_until = self._received_until or self._began
            self._ready.set()
            self._closed.wait(RECONNECT_EVERY)

    def _events(self, connection: Connection) -> Iterator[Committed | Streamed]:
        connection.execute(f"LISTEN {_channel(self._address, self._chart)}")
        self._ready.set()
        if self._received_until:
            # A step is dated before its commit, which may have waited for a lock.
            missed = "SELECT id, turn FROM conversations WHERE chart = %s AND updated >= %s ORDER BY updated"
            for row in connection.execute(missed, [self._chart, max(self._received_until - WAIT_TIMEOUT, self._began)]):
                yield Committed(*row)
        pieces: list[str] = []
        pinged = self._now()
        while not self._closed.is_set():
            self._received_until = pinged
            for notification in connection.notifies(timeout=RECONNECT_EVERY):
                origin, _, rest = notification.payload.partition(" ")
                if origin != self._origin:
                    left, _, piece = rest.partition(" ")
                    pieces.append(piece)
                    if left == "0":
                        yield from _decoded("".join(pieces))
                        pieces.clear()
            if (now := self._now()) > pinged + PING_EVERY:
                connection.execute("SELECT 1")  # A connection that died in silence would never say so.
                pinged = now


def _channel(address: Address, chart: str) -> str:
    return f"turnchart_{lock_key(address.schema, chart):x}"


def _plain(value: object) -> object:
    if (plain := to_json(value)) is value:
        raise TypeError
    return plain


def _decoded(text: str) -> Iterator[Committed | Streamed]:
    for line in text.split("\n"):
        try:
            kind, *fields = json.loads(line)
            event = _KINDS[kind](*fields)
        except (ValueError, TypeError, KeyError):  # A later turnchart may send more.
            continue
        yield event
