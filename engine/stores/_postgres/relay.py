"""Events from one process to the listeners of the others, by NOTIFY and LISTEN.

A thread sends them, in order and in batches. NOTIFY inside a step's own transaction would make the server commit steps
one at a time, and would let a step's `Committed` overtake the chunks streamed before it.
"""

import json
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from attrs import astuple

from turnchart.engine._codec import to_json
from turnchart.engine._errors import StoreError
from turnchart.engine._events import Committed, Streamed
from turnchart.engine.stores._base import Listener
from turnchart.engine.stores._forks import ForkAware, watch_forks
from turnchart.engine.stores._locations import Address
from turnchart.engine.stores._postgres.connections import WAIT_TIMEOUT, Pool
from turnchart.engine.stores._postgres.receiver import Receiver, channel_of

MAX_PAYLOAD = 7900
"""A notification holds under 8,000 bytes."""
MAX_QUEUED = 10_000
"""Events that may wait for a slow server. Beyond that the oldest are dropped."""
BATCH_EVERY = 0.01


class Relay(ForkAware):
    def __init__(self, address: Address, pool: Pool, now: Callable[[], float]) -> None:
        self._address, self._pool, self._now, self._closed = address, pool, now, False
        self.in_child()
        watch_forks(self)

    def in_child(self) -> None:
        self._receivers: list[Receiver] = []
        self._origin = secrets.token_hex(8)
        self._waiting: deque[tuple[str, str]] = deque(maxlen=MAX_QUEUED)
        self._wake, self._lock = threading.Event(), threading.Lock()
        self._thread: threading.Thread | None = None

    def follow(self, chart: str, listener: Listener) -> Callable[[], None]:
        receiver = Receiver(self._address, self._pool, chart, self._origin, listener, self._now)
        with self._lock:
            self._receivers = [*(other for other in self._receivers if not other.is_closed), receiver]
        return receiver.close

    def send(self, chart: str, event: Committed | Streamed) -> None:
        with self._lock:  # The thread starts late, so that a forked child that never uses the store has none.
            if not self._thread:
                self._thread = threading.Thread(target=self._send_all, name="turnchart notify", daemon=True)
                self._thread.start()
        for receiver in self._receivers:
            receiver.skip(event)
        with suppress(TypeError, ValueError):  # A chunk that is no JSON value stays in its own process.
            fields = astuple(event, recurse=False)
            self._waiting.append((chart, json.dumps([type(event).__name__, *fields], default=_plain)))
            self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        for receiver in self._receivers:
            receiver.close()
        if self._thread:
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
        payloads = [f"{self._origin} {len(pieces) - n} {piece}".encode() for n, piece in enumerate(pieces, 1)]
        statement = "SELECT pg_notify(%s, convert_from(payload, 'UTF8')) FROM unnest(%b::bytea[]) AS payload"
        values = (channel_of(self._address, chart), payloads)
        self._pool.run(lambda connection: connection.execute(statement, values))


def _plain(value: object) -> object:
    if (plain := to_json(value)) is value:
        raise TypeError
    return plain
