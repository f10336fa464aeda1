"""What the SQLite and PostgreSQL stores say in the same SQL."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from attrs import fields_dict

from turnchart.engine.stores._base import Row
from turnchart.engine.stores._batches import BatchStore

COLUMNS = tuple(fields_dict(Row))
HELD = "id = ? AND effect = ? AND fence = ?"
SECRETS_TABLE = """CREATE TABLE IF NOT EXISTS turnchart_secrets (
    conversation text {collation} NOT NULL REFERENCES conversations ON DELETE CASCADE, reference text NOT NULL,
    token text NOT NULL, until float8 NOT NULL, PRIMARY KEY (conversation, reference)
)"""
_PAGE = 200
_SELECT = f"SELECT {', '.join(COLUMNS)} FROM conversations"
_LOAD = f"{_SELECT} WHERE id = ?"


class SQLStore(BatchStore):
    @abstractmethod
    def _rows(self, query: str, *values: object) -> list[Any]: ...

    @abstractmethod
    def _change(self, statement: str, *values: object) -> int: ...

    def load(self, conversation: str) -> Row | None:
        found = self._rows(_LOAD, conversation)
        return _row(found[0]) if found else None

    def has_action(self, conversation: str, action_id: str) -> bool:
        query = "SELECT 1 FROM journal WHERE conversation = ? AND action_id = ?"
        return bool(self._rows(query, conversation, action_id))

    def journal(self, conversation: str, after: int = 0) -> list[tuple[int, str]]:
        query = "SELECT turn, record FROM journal WHERE conversation = ? AND turn > ? ORDER BY turn"
        return self._rows(query, conversation, after)

    def steps(self, conversation: str, after: int, until: int) -> list[tuple[int, str]]:
        query = "SELECT turn, record FROM journal WHERE conversation = ? AND turn > ? AND turn <= ? ORDER BY turn"
        return self._rows(query, conversation, after, until)

    def blob(self, conversation: str, digest: str) -> bytes | None:
        found = self._rows("SELECT data FROM blobs WHERE conversation = ? AND digest = ?", conversation, digest)
        return found[0][0] if found else None

    def claim(self, row: Row, until: float) -> bool:
        statement = f"UPDATE conversations SET lease = ?, fence = fence + 1 WHERE {HELD} AND lease = ?"
        return bool(self._change(statement, until, row.id, row.effect, row.fence, row.lease))

    def conversations(self, chart: str | None = None, owner: str | None = None, limit: int = -1) -> list[Row]:
        where, values = scope(chart, owner)
        return self._select(f"{where} ORDER BY updated DESC LIMIT ?", *values, 2**62 if limit < 0 else limit)

    def scan(self, chart: str) -> Iterator[Row]:
        last = ""
        while page := self._select(f"id > ? AND chart = ? ORDER BY id LIMIT {_PAGE}", last, chart):
            yield from page
            last = page[-1].id

    def delete(self, conversation: str) -> bool:
        return bool(self._change("DELETE FROM conversations WHERE id = ?", conversation))

    def keep_secret(self, conversation: str, reference: str, token: str, until: float) -> None:
        statement = "INSERT INTO turnchart_secrets SELECT id, ?, ?, ? FROM conversations WHERE id = ?"
        self._change(f"{statement} ON CONFLICT DO NOTHING", reference, token, until, conversation)

    def secrets(self, conversation: str, now: float) -> dict[str, str]:
        query = "SELECT reference, token FROM turnchart_secrets WHERE conversation = ? AND until > ?"
        return dict(self._rows(query, conversation, now))

    def forget_secret(self, conversation: str, reference: str) -> None:
        self._change("DELETE FROM turnchart_secrets WHERE conversation = ? AND reference = ?", conversation, reference)

    def expire_secrets(self, now: float) -> None:
        if self._rows("SELECT 1 FROM turnchart_secrets WHERE until <= ? LIMIT 1", now):  # Looking takes no lock.
            self._change("DELETE FROM turnchart_secrets WHERE until <= ?", now)

    def _select(self, where: str, *values: object) -> list[Row]:
        return list(map(_row, self._rows(f"{_SELECT} WHERE {where}", *values)))


def _row(values: tuple[Any, ...]) -> Row:
    row = object.__new__(Row)
    vars(row).update(zip(COLUMNS, values, strict=True))
    return row


def scope(chart: str | None, owner: str | None) -> tuple[str, list[str]]:
    given = {column: value for column, value in (("chart", chart), ("owner", owner)) if value is not None}
    return " AND ".join(["true", *(f"{column} = ?" for column in given)]), list(given.values())
