"""Conversations in a SQLite file, which any number of threads and processes on one machine may share."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

from attrs import define

from turnchart.engine._errors import StoreError, UnconfirmedError
from turnchart.engine.stores import _sqlite_file as sqlite_file
from turnchart.engine.stores._base import Row
from turnchart.engine.stores._batches import Batch
from turnchart.engine.stores._forks import ForkAware, watch_forks
from turnchart.engine.stores._sql import COLUMNS, HELD, SECRETS_TABLE, SQLStore, scope
from turnchart.engine.stores._sqlite_pool import Pool

_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS conversations (
    id TEXT PRIMARY KEY, chart TEXT NOT NULL, owner TEXT NOT NULL, turn INTEGER NOT NULL, state TEXT NOT NULL,
    snapshot TEXT NOT NULL, updated REAL NOT NULL, due REAL, effect TEXT, lease REAL NOT NULL, fence INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS conversations_by_owner ON conversations (owner, chart);
CREATE INDEX IF NOT EXISTS conversations_with_timers ON conversations (chart, due) WHERE due IS NOT NULL;
CREATE INDEX IF NOT EXISTS conversations_with_effects ON conversations (chart, lease) WHERE effect IS NOT NULL;
CREATE TABLE IF NOT EXISTS journal (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE, turn INTEGER NOT NULL,
    action_id TEXT, record TEXT NOT NULL, PRIMARY KEY (conversation, turn)
);
CREATE UNIQUE INDEX IF NOT EXISTS journal_by_action ON journal (conversation, action_id) WHERE action_id IS NOT NULL;
CREATE TABLE IF NOT EXISTS blobs (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE, digest TEXT NOT NULL,
    data BLOB NOT NULL, PRIMARY KEY (conversation, digest)
);
COMMIT;
"""
_INSERT = f"INSERT INTO conversations VALUES ({', '.join(f':{name}' for name in COLUMNS)}) ON CONFLICT DO NOTHING"
_UPDATE = """
UPDATE conversations SET turn = ?, state = ?, snapshot = ?, updated = ?, due = ?, effect = ?, lease = max(lease, ?),
    fence = ?
WHERE id = ? AND turn = ? AND fence = ? AND snapshot = coalesce(?, snapshot)
"""
_NEW_VALUES = attrgetter("turn", "state", "snapshot", "updated", "due", "effect", "lease", "fence", "id")


@define(eq=False)
class _Commit:
    batch: Batch
    won: bool | None = None


class SQLiteStore(SQLStore, ForkAware):
    def __init__(self, path: str | Path) -> None:
        self.location = str(path)
        self._pool = Pool(self.location)
        self._queued: deque[_Commit] = deque()
        if not self._rows("SELECT 1 FROM sqlite_master WHERE name = 'blobs'"):
            with self._pool.connection() as connection:
                connection.executescript(_SCHEMA)
        watch_forks(self)

    def due(self, chart: str, now: float, real_now: float) -> list[str]:
        query = """SELECT id FROM conversations WHERE chart = ? AND due <= ?
            UNION ALL SELECT id FROM conversations WHERE chart = ? AND effect IS NOT NULL AND lease <= ?"""
        return list(dict.fromkeys(found for (found,) in self._rows(query, chart, now, chart, real_now)))

    def renew(self, row: Row, until: float) -> bool:
        statement = f"UPDATE conversations SET lease = ? WHERE {HELD}"
        return bool(self._change(statement, until, row.id, row.effect, row.fence))

    def scan(self, chart: str) -> Iterator[Row]:
        # A file that is only being read may hold nothing but imported data.
        if self._rows("SELECT 1 FROM sqlite_master WHERE name = 'conversations'"):
            yield from super().scan(chart)

    def prune(self, before: float, chart: str | None = None, owner: str | None = None) -> int:
        where, values = scope(chart, owner)
        statement = f"DELETE FROM conversations WHERE {where} AND updated < ? AND effect IS NULL AND due IS NULL"
        return self._change(statement, *values, before)

    def prepare_secrets(self) -> None:
        self._change(SECRETS_TABLE.format(collation=""))

    def close(self) -> None:
        self._pool.close()

    def in_child(self) -> None:
        self._queued.clear()  # The parent commits them.

    def _commit_batch(self, batch: Batch) -> bool:
        mine, had_lock = _Commit(batch), False
        self._queued.append(mine)
        try:
            with self._pool.connection() as connection:
                had_lock = True
                if mine.won is None:
                    self._commit_queued(connection, mine)
        except BaseException as error:
            try:
                self._queued.remove(mine)
            except ValueError:
                if isinstance(error, StoreError) and not had_lock:  # Another thread is committing it even now.
                    raise UnconfirmedError(str(error)) from error
            raise
        return bool(mine.won)

    def _commit_queued(self, connection: sqlite3.Connection, mine: _Commit) -> None:
        """Steps that wait for the connection share one transaction, and so one flush. If it fails, the others go on."""
        group = [mine]
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            try:
                while self._queued:
                    if (other := self._queued.popleft()) is not mine:
                        group.append(other)
            except IndexError:  # The last one gave up waiting just now.
                pass
            results = [self._write_batch(connection, commit.batch) for commit in group]
        for commit, won in zip(group, results, strict=True):
            commit.won = won

    def _write_batch(self, connection: sqlite3.Connection, batch: Batch) -> bool:
        before, after, entries, blobs, assumed = batch
        if before:
            written = connection.execute(_UPDATE, (*_NEW_VALUES(after), entries[0][0] - 1, before.fence, assumed))
        else:
            written = connection.execute(_INSERT, vars(after))
        if not written.rowcount:
            return False
        for entry in entries:
            connection.execute("INSERT INTO journal VALUES (?, ?, ?, ?)", (after.id, *entry))
        for digest, data in blobs.items():
            connection.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?, ?)", (after.id, digest, data))
        return True

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._pool.connection(to_read=True) as connection:
            return connection.execute(query, values).fetchall()

    def _change(self, statement: str, *values: object) -> int:
        with self._pool.connection() as connection:
            return connection.execute(statement, values).rowcount


class ReadOnlyStore(SQLiteStore):
    """A file that is neither created nor changed."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise StoreError(f"There is no store at {path}.")
        self.location, self._pool = str(path), Pool(str(path), read_only=True)
        [(application, format)] = self._rows("SELECT * FROM pragma_application_id, pragma_user_version")
        if application != sqlite_file.APPLICATION_ID or format > sqlite_file.FORMAT:
            self.close()
            raise StoreError(f"{path} is not a turnchart store, or is a newer one than this turnchart reads.")
