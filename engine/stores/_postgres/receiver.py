"""The events of one chart from other processes: by LISTEN, or by polling where a pooler rules that out."""

import json
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import psycopg
from attrs import evolve

from turnchart.engine._errors import StoreError
from turnchart.engine._events import Committed, Streamed
from turnchart.engine.stores._base import Listener
from turnchart.engine.stores._locations import Address
from turnchart.engine.stores._postgres.connections import WAIT_TIMEOUT, Connection, Pool, connect
from turnchart.engine.stores._postgres.schema import lock_key

PING_EVERY = 5.0
POLL_EVERY = 0.5
RECONNECT_EVERY = 0.25
PROBE_TIMEOUT = 1.0

_KINDS: dict[str, type[Committed | Streamed]] = {"Committed": Committed, "Streamed": Streamed}


def channel_of(address: Address, chart: str) -> str:
    return f"turnchart_{lock_key(address.schema, chart):x}"


class Receiver:
    """Passes on what happens from now on, but for what `origin` sends. It takes a thread and a connection."""

    def __init__(
        self, address: Address, pool: Pool, chart: str, origin: str, listener: Listener, now: Callable[[], float]
    ) -> None:
        self._address, self._pool = evolve(address, url=address.listen_url), pool
        self._chart, self._origin, self._listener, self._now = chart, origin, listener, now
        self._began, self._ready, self.is_closed = now(), threading.Event(), False
        self._can_listen: bool | None = None
        self._received_until: float | None = None
        self._known: dict[str, int] = {}
        threading.Thread(target=self._receive, name="turnchart listen", daemon=True).start()
        self._ready.wait(WAIT_TIMEOUT)

    def skip(self, event: Committed | Streamed) -> None:
        """It happened in this process, so a poll need not report it."""
        if self._can_listen is False and isinstance(event, Committed) and not self.is_closed:
            self._known[event.conversation] = event.turn

    def close(self) -> None:
        self.is_closed = True

    def _receive(self) -> None:
        while not self.is_closed:
            with suppress(StoreError, psycopg.Error), connect(self._address) as connection:
                if self._can_listen is None:
                    self._can_listen = not connection.is_pooled or self._is_notified(connection)
                for event in self._listen(connection) if self._can_listen else self._poll(connection):
                    if not self.is_closed:
                        self._listener(event)
            self._received_until = self._received_until or self._began
            self._ready.set()
            time.sleep(RECONNECT_EVERY)

    def _is_notified(self, connection: Connection) -> bool:
        """Whether the pooler keeps one session for this connection. Only a trial tells its mode."""
        channel = f"turnchart_probe_{secrets.token_hex(8)}"
        [(backend,)] = connection.execute(f"LISTEN {channel}; SELECT pg_backend_pid()").set_result(-1)
        notify = "SELECT pg_notify(%s, '') WHERE pg_backend_pid() <> %s"
        is_shared = not self._pool.run(lambda other: other.execute(notify, [channel, backend]).rowcount)
        is_notified = not is_shared and bool(list(connection.notifies(timeout=PROBE_TIMEOUT, stop_after=1)))
        connection.execute(f"UNLISTEN {channel}")
        return is_notified

    def _listen(self, connection: Connection) -> Iterator[Committed | Streamed]:
        connection.execute(f"LISTEN {channel_of(self._address, self._chart)}")
        self._ready.set()
        if self._received_until:
            yield from (Committed(*row) for row in self._changed(connection))
        pieces: list[str] = []
        pinged = self._now()
        while not self.is_closed:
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

    def _poll(self, connection: Connection) -> Iterator[Committed]:
        self._ready.set()
        while not self.is_closed:
            asked, earlier = self._now(), dict(self._known)
            changed = {conversation: rest for conversation, *rest in self._changed(connection)}
            for conversation in earlier.keys() - changed:
                del self._known[conversation]
            for conversation, (turn, owner) in changed.items():
                known = self._known.get(conversation, 0)
                # An earlier turn than was known before the query is a new conversation under an old id.
                if turn > known or turn < earlier.get(conversation, 0):
                    self._known[conversation] = turn
                    yield Committed(conversation, turn, owner)
            self._received_until = asked
            time.sleep(POLL_EVERY)

    def _changed(self, connection: Connection) -> list[tuple[Any, ...]]:
        # A step is dated before its commit, which may have waited for a lock.
        since = max((self._received_until or 0) - WAIT_TIMEOUT, self._began)
        query = "SELECT id, turn, owner FROM conversations WHERE chart = %s AND updated >= %s ORDER BY updated"
        return connection.run(query, [self._chart, since]).fetchall()


def _decoded(text: str) -> Iterator[Committed | Streamed]:
    for line in text.split("\n"):
        try:
            kind, *fields = json.loads(line)
            event = _KINDS[kind](*fields)
        except (ValueError, TypeError, KeyError):  # A later turnchart may send more.
            continue
        yield event
