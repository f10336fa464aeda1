"""Conversations in PostgreSQL, which any number of processes on any number of machines may share.

Each method is one statement, so a worker that stalls holds no lock.
"""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

from turnchart.engine._errors import StoreError, UnconfirmedError
from turnchart.engine._events import Committed, Streamed
from turnchart.engine.stores._base import SHARE, Listener, Row
from turnchart.engine.stores._batches import Batch
from turnchart.engine.stores._locations import address_of
from turnchart.engine.stores._postgres import schema
from turnchart.engine.stores._postgres.connections import Connection, Pool
from turnchart.engine.stores._postgres.relay import Relay
from turnchart.engine.stores._sql import COLUMNS, HELD, SQLStore, scope

RESERVED_FOR = 1.0
"""Seconds for which a sweeping worker's share is kept from the others."""
_SET_CLOCK_EVERY = 10.0
_PRUNED_AT_ONCE = 500

_INSERT = f"INSERT INTO conversations VALUES ({', '.join(f'%({name})s' for name in COLUMNS)}) ON CONFLICT DO NOTHING"
_UPDATE = """
UPDATE conversations SET turn = %(turn)s, state = %(state)s, snapshot = %(snapshot)s, updated = %(updated)s,
    due = %(due)s, effect = %(effect)s, lease = greatest(lease, %(lease)s), fence = %(fence)s, swept = 0
WHERE id = %(id)s AND turn = %(turn0)s::bigint - 1 AND fence = %(old_fence)s
"""
_PICTURES = """, pictures AS (
    INSERT INTO blobs SELECT id, convert_from(digest, 'UTF8'), data
    FROM won, unnest(%(digests)b::bytea[], %(pictures)b::bytea[]) AS picture (digest, data) ON CONFLICT DO NOTHING
)"""
_JOURNAL = "INSERT INTO journal SELECT id, entry.* FROM won, (VALUES {}) AS entry"
_DUE = "chart = ? AND (due <= ? OR effect IS NOT NULL AND lease <= ?)"
_TAKE_DUE = f"""
WITH share AS MATERIALIZED (
    SELECT id FROM conversations WHERE {_DUE} AND (swept <= ? OR swept > ?)
    ORDER BY swept, due NULLS FIRST LIMIT {SHARE} FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE conversations SET swept = ? FROM share WHERE conversations.id = share.id RETURNING share.id
"""


class PostgresStore(SQLStore):
    """`url` is a libpq URL, which may add `schema=NAME`. Without `create`, a store that is not there is an error."""

    # A read finds a dropped connection while it is still certain that nothing was written.
    _checks_assumed = False

    def __init__(self, url: str, *, create: bool = True) -> None:
        self.location = url
        self._address = address_of(url)
        self._pool = Pool(self._address)
        self._clock_set, self._clock_offset = 0.0, time.time() - time.monotonic()
        try:
            self._pool.run(lambda connection: schema.prepare(connection, self._address, create=create))
            self._pool.run(self._set_clock)
        except BaseException:
            self._pool.close()
            raise
        self._relay = Relay(self._address, self._pool, self.now)

    def due(self, chart: str, now: float, real_now: float) -> list[str]:
        return self._sweep(f"SELECT id FROM conversations WHERE {_DUE}", chart, now, real_now)

    def take_due(self, chart: str, now: float, real_now: float) -> list[str]:
        impossible = real_now + 5 * RESERVED_FOR  # Unless the share was taken before the clock stepped back.
        return self._sweep(_TAKE_DUE, chart, now, real_now, real_now, impossible, real_now + RESERVED_FOR)

    def renew(self, row: Row, until: float) -> bool:
        statement = f"UPDATE conversations SET lease = ?, swept = 0 WHERE {HELD}"
        return bool(self._change(statement, until, row.id, row.effect, row.fence))

    def prune(self, before: float, chart: str | None = None, owner: str | None = None) -> int:
        where, values = scope(chart, owner)
        statement = f"""WITH old AS MATERIALIZED (
            SELECT id FROM conversations WHERE {where} AND updated < ? AND effect IS NULL AND due IS NULL
            LIMIT {_PRUNED_AT_ONCE} FOR UPDATE SKIP LOCKED
        ) DELETE FROM conversations USING old WHERE conversations.id = old.id"""
        return sum(iter(lambda: self._change(statement, *values, before), 0))

    def prepare_secrets(self) -> None:
        self._pool.run(lambda connection: schema.prepare_secrets(connection, self._address))

    def now(self) -> float:
        return time.monotonic() + self._clock_offset

    def announce(self, chart: str, event: Committed | Streamed) -> None:
        self._relay.send(chart, event)

    def follow(self, chart: str, hear: Listener) -> Callable[[], None]:
        return self._relay.follow(chart, hear)

    def close(self) -> None:
        self._relay.close()
        self._pool.close()

    def _commit_batch(self, batch: Batch) -> bool:
        is_in_doubt = False

        def write(connection: Connection) -> bool:
            nonlocal is_in_doubt
            try:
                return self._write_batch(connection, batch)
            finally:
                is_in_doubt |= connection.closed

        def write_unless_written(connection: Connection) -> bool:
            # The connection may have dropped after the commit, and only its answer be lost.
            ours = "SELECT 1 FROM journal WHERE conversation = %s AND turn = %s AND record = %s"
            turn, _, record = batch.entries[-1]
            return write(connection) or bool(connection.run(ours, (batch.after.id, turn, record)).rowcount)

        try:
            return self._pool.run(write, write_unless_written)
        except StoreError as error:
            if is_in_doubt:
                raise UnconfirmedError(str(error)) from error
            raise

    def _write_batch(self, connection: Connection, batch: Batch) -> bool:
        before, after, entries, blobs, _ = batch
        values = vars(after) | {"old_fence": before and before.fence}
        for place, entry in enumerate(entries):
            values.update(zip((f"turn{place}", f"action_id{place}", f"record{place}"), entry, strict=True))
        if blobs:
            values |= {"digests": [digest.encode() for digest in blobs], "pictures": list(blobs.values())}
        return bool(connection.run(_commit_statement(not before, len(entries), bool(blobs)), values).rowcount)

    def _sweep(self, query: str, *values: object) -> list[str]:
        if time.monotonic() > self._clock_set + _SET_CLOCK_EVERY:
            self._pool.run(self._set_clock)
        return [found for (found,) in self._rows(query, *values, reads=False)]

    def _set_clock(self, connection: Connection) -> None:
        asked = time.monotonic()
        [(theirs,)] = connection.execute("SELECT extract(epoch FROM clock_timestamp())::float8")
        answered = time.monotonic()
        if answered - asked < 0.5:  # A slow answer says little about the time.
            self._clock_set, self._clock_offset = answered, theirs - (asked + answered) / 2

    def _rows(self, query: str, *values: object, reads: bool = True) -> list[Any]:
        query = query.replace("?", "%s")
        return self._pool.run(lambda connection: connection.run(query, values).fetchall(), reads=reads)

    def _change(self, statement: str, *values: object) -> int:
        return self._pool.run(lambda connection: connection.run(statement.replace("?", "%s"), values).rowcount)


@cache
def _commit_statement(is_new: bool, steps: int, has_pictures: bool) -> str:
    entries = ", ".join(f"(%(turn{at})s::bigint, %(action_id{at})s::text, %(record{at})s::text)" for at in range(steps))
    won = f"WITH won AS ({_INSERT if is_new else _UPDATE} RETURNING id)"
    return f"{won}{_PICTURES if has_pictures else ''} {_JOURNAL.format(entries)}"
