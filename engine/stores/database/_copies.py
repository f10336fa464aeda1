"""A private copy of one owner's rows in a SQLite file, and bringing what changed there back to the file.

The copy is a temporary database with the store attached, and SQLite looks for a table in the copy first. So the
caller's statements run as they are, and lock nothing.
"""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen
from sqlalchemy import Connection, StaticPool, Table, create_engine

from turnchart.engine._errors import StoreError
from turnchart.engine.stores import _sqlite_file as sqlite_file
from turnchart.engine.stores.database import _slices as slices
from turnchart.engine.stores.database._slices import listed, quoted

_CACHE_KIB = 64_000


class OvertakenError(StoreError):
    """The owner's rows changed in the store while their copy was being worked on."""


@frozen
class _Copied:
    name: str
    columns: list[str]
    key: list[str]
    """What tells its rows apart: the primary key, or else the rowid."""
    id: str | None
    """The column whose numbers SQLite hands out, across all owners."""
    links: dict[str, str]
    """The table that each foreign key refers to."""
    is_bulk: bool

    @property
    def stored(self) -> str:
        return f"store.{quoted(self.name)}"

    @property
    def own(self) -> str:
        return f"main.{quoted(self.name)}"

    @property
    def row(self) -> list[str]:
        return list(dict.fromkeys([*self.key, *self.columns]))

    def side(self, kind: str) -> str:
        """A table of the rows that it had `before`, or of those that are `gone` or `new`."""
        return f"temp.{quoted(f'{kind} {self.name}')}"


class Copy:
    def __init__(self, file: str, tables: Collection[Table], owner: str) -> None:
        self._owner, self._db = owner, sqlite3.connect("", sqlite_file.BUSY_TIMEOUT, isolation_level=None, uri=True)
        try:
            self._db.execute("ATTACH ? AS store", [f"{Path(file).as_uri()}?mode=rw"])
            self._db.execute("PRAGMA store.synchronous = FULL")
            # Some builds would write zeros over the notes of every slice, under the lock.
            self._db.execute("PRAGMA store.secure_delete = FAST")
            for schema in ("main", "temp", "store"):
                self._db.execute(f"PRAGMA {schema}.cache_size = -{_CACHE_KIB}")
            with slices.settled(self._db, owner, "BEGIN"):
                self._tables = [self._take(table) for table in tables]
            self._db.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, will_land: bool) -> Iterator[Connection]:
        if will_land:
            self._db.set_authorizer(_only_the_copy)
        with create_engine("sqlite://", creator=lambda: self._db, poolclass=StaticPool).begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    def land(self) -> None:
        """Make the store's rows those of the copy. The write lock is held only for SQLite to move rows."""
        self._db.set_authorizer(None)
        # They held in the copy, whose rows are the store's, and a cascade must not follow a row that is replaced.
        self._db.execute("PRAGMA foreign_keys = OFF")
        plain = [table for table in self._tables if not table.is_bulk]
        changed = [table for table in plain if self._compare(table)]
        with slices.Landing(self._db, self._owner) as landing:
            for table in self._tables:
                if table.is_bulk:
                    landing.add(table.name, table.columns, table.key)
            with landing.finishing():
                if changed and not all(map(self._is_as_before, plain)):
                    raise OvertakenError("The owner's data kept changing meanwhile, so nothing was saved. Try again.")
                shifts = {table.name: (table, self._shift(table)) for table in changed if table.id}
                for table in changed:
                    self._replace(table, shifts)

    def _take(self, table: Table) -> _Copied:
        schema = "SELECT sql FROM store.sqlite_master WHERE tbl_name = ? AND sql NOT NULL AND type != 'trigger'"
        for (statement,) in self._db.execute(f"{schema} ORDER BY type DESC", [table.name]).fetchall():
            self._db.execute(statement)
        found = self._db.execute("SELECT name, type, pk FROM pragma_table_info(?, 'main')", [table.name]).fetchall()
        key = [(name, type) for name, type, place in sorted(found, key=lambda column: column[2]) if place]
        copied = _Copied(
            table.name,
            [name for name, _, _ in found],
            [name for name, _ in key] or ["rowid"],
            key[0][0] if [type.upper() for _, type in key] == ["INTEGER"] else None,
            {link.parent.name: link.column.table.name for link in table.foreign_keys},
            bool(table.info.get("bulk")),
        )
        row = listed(copied.row)
        self._db.execute(
            f"INSERT INTO {copied.own} ({row}) SELECT {row} FROM {copied.stored} WHERE owner = ?", [self._owner]
        )
        if not copied.is_bulk:
            self._db.execute(f"CREATE TABLE {copied.side('before')} AS SELECT {_named(copied.row)} FROM {copied.own}")
        return copied

    def _compare(self, table: _Copied) -> bool:
        """Set aside the rows that differ. One that was changed is both gone and new."""
        row, before = _named(table.row), table.side("before")
        self._db.execute(
            f"CREATE TABLE {table.side('gone')} AS SELECT * FROM {before} EXCEPT SELECT {row} FROM {table.own}"
        )
        self._db.execute(
            f"CREATE TABLE {table.side('new')} AS SELECT {row} FROM {table.own} EXCEPT SELECT * FROM {before}"
        )
        if table.id:
            self._db.execute(f"CREATE TABLE {table.side('numbered')} (id INTEGER PRIMARY KEY)")
            id = quoted(table.id)
            self._db.execute(
                f"INSERT INTO {table.side('numbered')} SELECT {id} FROM {table.own} EXCEPT SELECT {id} FROM {before}"
            )
        return bool(self._one(f"SELECT 1 FROM {table.side('gone')} UNION ALL SELECT 1 FROM {table.side('new')}"))

    def _is_as_before(self, table: _Copied) -> bool:
        before, same = (
            table.side("before"),
            " AND ".join(f"now.{name} IS old.{name}" for name in map(quoted, table.row)),
        )
        counts = (
            self._one(f"SELECT count(*) FROM {table.stored} WHERE owner = ?", self._owner),
            self._one(f"SELECT count(*) FROM {before}"),
            self._one(f"SELECT count(*) FROM {before} AS old CROSS JOIN {table.stored} AS now ON {same}"),
        )
        return len(set(counts)) == 1

    def _shift(self, table: _Copied) -> int:
        """How far its new ids must move, to come after all that the store has handed out."""
        last = self._one(f"SELECT max(rowid) FROM {table.stored}") or 0
        if self._one("SELECT 1 FROM store.sqlite_master WHERE name = 'sqlite_sequence'"):
            last = max(last, self._one("SELECT seq FROM store.sqlite_sequence WHERE name = ?", table.name) or 0)
        return max(last + 1 - (self._one(f"SELECT min(id) FROM {table.side('numbered')}") or 0), 0)

    def _replace(self, table: _Copied, shifts: dict[str, tuple[_Copied, int]]) -> None:
        def value(column: str) -> str:
            target = table.name if column == table.id else table.links.get(column, "")
            if target not in shifts:
                return quoted(column)
            numbered, shift = shifts[target]
            return f"{quoted(column)} + {shift} * ({quoted(column)} IN {numbered.side('numbered')})"

        key, gone = listed(table.key), table.side("gone")
        self._db.execute(f"DELETE FROM {table.stored} WHERE ({key}) IN (SELECT {key} FROM {gone})")
        values = ", ".join(map(value, table.columns))
        self._db.execute(
            f"INSERT INTO {table.stored} ({listed(table.columns)}) SELECT {values} FROM {table.side('new')}"
        )

    def _one(self, query: str, *values: object) -> int | None:
        found: list[tuple[int | None]] = self._db.execute(f"{query} LIMIT 1", values).fetchall()
        return found[0][0] if found else None


def _only_the_copy(action: int, table: str | None, column: str | None, schema: str | None, by: str | None) -> int:
    """A write to a table that was not copied would be committed apart from the rest."""
    writes = action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
    return sqlite3.SQLITE_DENY if writes and schema == "store" else sqlite3.SQLITE_OK


def _named(columns: list[str]) -> str:
    return ", ".join(f"{name} AS {name}" for name in map(quoted, columns))
