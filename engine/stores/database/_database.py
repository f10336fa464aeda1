"""The database of an assistant's own tables, in the same store as its conversations."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import (
    Column,
    Connection,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    exc,
    select,
)
from sqlalchemy.dialects import sqlite

from turnchart.engine._errors import ChartError, StoreError, UnconfirmedError
from turnchart.engine._runtime.effects.writing import refuse_if_given_up
from turnchart.engine.stores._batches import is_ahead, refuse_if_ahead
from turnchart.engine.stores._locations import is_postgres, redact_location
from turnchart.engine.stores.database._copies import OvertakenError
from turnchart.engine.stores.database._sqlite import SQLite

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

    from turnchart.engine.stores.database._postgres import Postgres


T = TypeVar("T")

KEY_BYTES = 400
_STAGINGS = 3


class Key(TypeDecorator[str]):
    """Text that is indexed in order to be looked up, and never shown. A long one is kept as its start and a digest.

    An entry in a PostgreSQL index holds about 2,700 bytes: room for an owner and four of these.
    """

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: object) -> str | None:
        if value is None or len(data := value.encode()) <= KEY_BYTES:
            return value
        digest = hashlib.blake2b(data, digest_size=16).hexdigest()
        return data[: KEY_BYTES - len(digest)].decode(errors="ignore") + digest


_shared = MetaData()
_formats = Table("data_formats", _shared, Column("name", Text, primary_key=True), Column("version", Integer))
_writes = Table(
    "data_writes",
    _shared,
    Column("owner", Text, primary_key=True),
    Column("key", Key, primary_key=True),
    Column("result", Text, nullable=False),
)


class _Shared(threading.local):
    """The transaction of the step that this thread is committing, if it runs an inline write."""

    owner = ""
    connection: Connection | None = None


class Database:
    """Transactions on the SQLite file or PostgreSQL URL `store`, or on memory when that is None.

    A table whose rows belong to someone needs a column `owner`, by which `forget` finds them.
    """

    def __init__(self, store: str | None) -> None:
        self._name = redact_location(store or "in memory")
        self._kind = _postgres(store) if store and is_postgres(store) else SQLite(store or ":memory:")
        self._installed: dict[str, Table] = {}
        self._store, self._shared = store, _Shared()

    def install(
        self, name: str, tables: MetaData, version: int, migrate: Callable[[Connection, int], None] | None = None
    ) -> None:
        """Create `tables` if they are new, and refuse them if a later turnchart wrote them.

        `migrate(connection, found)` brings tables of the earlier version `found` up to date, once and as a whole.
        """
        self._installed |= tables.tables
        this = _formats.c.name == name
        stored = select(_formats.c.version).where(this)
        with self.read() as connection:
            found = connection.scalar(stored) if connection.dialect.has_table(connection, _formats.name) else None
        if found is None or (migrate and found < version):
            # New tables are nobody's, so making them waits for no owner's import.
            with self.write("" if found is None else None) as connection:
                _shared.create_all(connection)
                tables.create_all(connection)
                if (found := connection.scalar(stored)) is None:
                    connection.execute(_formats.insert().values(name=name, version=version))
                elif migrate and found < version:
                    migrate(connection, found)
                    connection.execute(_formats.update().where(this).values(version=version))
        if found is not None and found > version:
            raise StoreError(
                f"The {name} in {self._name} has format {found}; this turnchart reads up to {version}. Upgrade it."
            )

    def read(self, owner: str | None = None) -> AbstractContextManager[Connection]:
        """A consistent view, which blocks no writer. To read a `bulk` table, name the owner: see `stage`."""
        if self._shared.connection:
            return nullcontext(self._shared.connection)
        return self._transaction(self._kind.read(owner))

    def write(self, owner: str | None = None) -> AbstractContextManager[Connection]:
        """A transaction that commits whole or not at all, and beside which nobody else writes.

        If it touches one owner's rows alone, name the owner: on PostgreSQL, other owners then need not wait.
        """
        return self._transaction(self._within_step(owner) if self._shared.connection else self._kind.write(owner))

    @contextmanager
    def rehearse(self, owner: str | None = None) -> Iterator[Connection]:
        """A transaction that sees its own writes and keeps none of them."""
        with self.write(owner) as connection:
            yield connection
            (connection.get_nested_transaction() or connection).rollback()

    def stage(self, owner: str, work: Callable[[AbstractContextManager[Connection]], T], *, keep: bool = True) -> T:
        """Give `work` a transaction that stops no other owner, however long it lasts. Without `keep`, it locks nothing.

        It may write only the owner's rows in the tables installed here, and hold an id only in a foreign key: on SQLite
        it gets a copy, whose new ids move when it lands. It runs again if the owner's rows changed meanwhile.

        A table with `info={"bulk": True}` has a primary key with the owner in it, and rows that are only ever added.
        Any number of them can land, since they go in slices that `read(owner)` and `write(owner)` wait for.
        """
        refuse_if_ahead()
        tables = list(self._installed.values())
        links = (link.column.table for table in tables for link in table.foreign_keys)
        if not tables or not all("owner" in table.c for table in tables) or any(it not in tables for it in links):
            return work(self.write(owner) if keep else self.rehearse(owner))
        for _ in range(_STAGINGS - 1):
            with suppress(OvertakenError):
                return work(self._transaction(self._kind.stage(owner, tables, keep)))
        return work(self._transaction(self._kind.stage(owner, tables, keep)))

    def write_once(self, owner: str, key: str, work: Callable[[Connection], T]) -> T:
        """Do `work` unless it was done under this key, and give its first result, which must be a JSON value."""
        with self.write(owner) as connection:
            done = connection.scalar(select(_writes.c.result).where(_writes.c.owner == owner, _writes.c.key == key))
            if done is None:
                done = json.dumps(work(connection))
                connection.execute(_writes.insert().values(owner=owner, key=key, result=done))
                refuse_if_given_up()
            result: T = json.loads(done)
            return result

    def close(self) -> None:
        self._kind.engine.dispose()

    def _shares(self, store: str | None) -> bool:
        return store == self._store and store not in (None, "", ":memory:")

    @contextmanager
    def _share(self, owner: str) -> Iterator[Any]:
        """A write that this thread's reads and writes join. Gives the driver's connection, for the step's own rows."""
        earlier = is_ahead.set(True)
        try:
            with self._transaction(self._kind.write(owner)) as connection:
                # Either would part the write from its step.
                vars(connection).update(commit=refuse_if_ahead, rollback=refuse_if_ahead)
                self._shared.owner, self._shared.connection = owner, connection
                yield connection.connection.driver_connection
        finally:
            self._shared.connection = None
            is_ahead.reset(earlier)

    @contextmanager
    def _within_step(self, owner: str | None) -> Iterator[Connection]:
        connection = self._shared.connection
        if not connection or owner != self._shared.owner:
            raise ChartError("In its step's transaction, a service may write only for the conversation's owner.")
        with connection.begin_nested():
            yield connection

    @contextmanager
    def _transaction(self, transaction: AbstractContextManager[Connection]) -> Iterator[Connection]:
        is_committing = False
        try:
            with transaction as connection:
                yield connection
                is_committing = True
        except exc.TimeoutError as error:
            raise StoreError(f"Cannot use the store {self._name}: all its connections are busy.") from error
        except (exc.DBAPIError, sqlite3.Error) as error:
            if failure := self._kind.failure(getattr(error, "orig", error)):
                is_in_doubt = is_committing and getattr(error, "connection_invalidated", False)
                raise (UnconfirmedError(str(failure)) if is_in_doubt else failure) from error
            raise


def insert(connection: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`, on either kind of store."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table).execution_options(preserve_rowcount=True)


def _postgres(url: str) -> "Postgres":
    from turnchart.engine.stores import _postgres  # noqa: F401 - says so if psycopg is missing
    from turnchart.engine.stores.database._postgres import Postgres

    return Postgres(url)
