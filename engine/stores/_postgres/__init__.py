"""The PostgreSQL store. It needs the `postgres` extra, so nothing imports it until a URL asks for it."""

from turnchart.engine.stores._locations import need_psycopg

need_psycopg()

from turnchart.engine.stores._postgres.store import PostgresStore  # noqa: E402

__all__ = ["PostgresStore"]
