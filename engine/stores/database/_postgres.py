"""Making PostgreSQL give an assistant's tables what SQLite gives them."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import psycopg
from sqlalchemy import Column, Connection, Engine, Integer, Table, create_engine, exc
from sqlalchemy.dialects.postgresql.base import PGTypeCompiler

from turnchart.engine._errors import StoreError
from turnchart.engine.stores._batches import is_ahead, refuse_if_ahead
from turnchart.engine.stores._forks import ForkAware, never_finalize, watch_forks
from turnchart.engine.stores._locations import address_of
from turnchart.engine.stores._postgres import connections, schema

_BRIEFLY = "SET LOCAL lock_timeout = 100; "
"""Time enough for the owner's other turns, but not for an import."""


class _Types(PGTypeCompiler):
    """Integers of 64 bits, and texts in the order of their code points, whatever the database's locale."""

    def visit_integer(self, type_: Any, **options: Any) -> str:
        return "BIGINT" if _is_for_a_column(options) else "INTEGER"

    def visit_text(self, type_: Any, **options: Any) -> str:
        return 'TEXT COLLATE "C"' if _is_for_a_column(options) else "TEXT"


def _is_for_a_column(options: dict[str, Any]) -> bool:
    return isinstance(options.get("type_expression"), Column)


class Postgres(ForkAware):
    def __init__(self, url: str) -> None:
        self._address = address_of(url)
        self.engine = self._create_engine()
        watch_forks(self)

    def read(self, owner: str | None) -> AbstractContextManager[Connection]:
        return self._transaction("ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def write(self, owner: str | None) -> AbstractContextManager[Connection]:
        """Writers take turns, as they do in SQLite; but those that name their owners wait only for the same owner."""
        everyone = schema.lock_key(self._address.schema)
        if owner is None:
            return self._transaction(connections.READ_COMMITTED, f"SELECT pg_advisory_xact_lock({everyone})")
        one = schema.lock_key(self._address.schema, owner)
        locks = f"SELECT pg_advisory_xact_lock_shared({everyone}); SELECT pg_advisory_xact_lock({one})"
        return self._transaction(connections.READ_COMMITTED, locks)

    @contextmanager
    def stage(self, owner: str, tables: Collection[Table], keep: bool) -> Iterator[Connection]:
        """A write stops no other owner as it is. A rehearsal gets temporary tables, which hide the real ones."""
        with self.write(owner) if keep else self._transaction("ISOLATION LEVEL REPEATABLE READ") as connection:
            if not keep:
                for name in (connection.dialect.identifier_preparer.quote(table.name) for table in tables):
                    real = f'"{self._address.schema}".{name}'
                    connection.exec_driver_sql(f"CREATE TEMPORARY TABLE {name} (LIKE {real} INCLUDING ALL)")
                    copy = f"INSERT INTO pg_temp.{name} SELECT * FROM {real} WHERE owner = %s"
                    connection.exec_driver_sql(copy, (owner,))
                    connection.exec_driver_sql(f"ANALYZE pg_temp.{name}")
            yield connection
            if not keep:
                connection.rollback()

    def failure(self, error: BaseException) -> StoreError | None:
        """None if the fault is the caller's."""
        ours = psycopg.OperationalError | psycopg.InternalError | psycopg.errors.InsufficientPrivilege
        return connections.unusable(self._address, error) if isinstance(error, ours) else None

    def in_child(self) -> None:
        never_finalize(self.engine)
        self.engine = self._create_engine()

    @contextmanager
    def _transaction(self, mode: str, locks: str = "") -> Iterator[Connection]:
        with self.engine.begin() as connection:
            own = connection.connection.driver_connection
            assert isinstance(own, connections.Connection)
            settings = (own.local_settings if own.is_pooled else "") + (_BRIEFLY if locks and is_ahead.get() else "")
            try:
                connection.exec_driver_sql(f"BEGIN {mode}; {settings}{locks}")
            except exc.OperationalError as error:
                if isinstance(error.orig, psycopg.errors.LockNotAvailable):
                    refuse_if_ahead()
                raise
            yield connection

    def _create_engine(self) -> Engine:
        engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            pool_size=connections.POOL_SIZE,
            max_overflow=0,
            pool_timeout=connections.WAIT_TIMEOUT,
            pool_pre_ping=True,
            use_native_hstore=False,
            hide_parameters=True,
        )
        dialect = engine.dialect
        dialect.type_compiler_instance = _Types(dialect)
        # The dialect's own Integer casts each parameter to 32 bits.
        dialect.colspecs = {kind: own for kind, own in dialect.colspecs.items() if kind is not Integer}
        return engine

    def _connect(self) -> connections.Connection:
        connection = connections.connect(self._address)
        try:
            schema.prepare(connection, self._address)
        except BaseException:
            connection.close()
            raise
        return connection
