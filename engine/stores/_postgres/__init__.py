"""The PostgreSQL store. It needs the `postgres` extra, so nothing imports it until a URL asks for it."""

from importlib.util import find_spec

from turnchart.engine._errors import StoreError

if find_spec("psycopg") is None:
    raise StoreError("A PostgreSQL store needs the postgres extra: pip install '.[postgres]' in turnchart's checkout")

from turnchart.engine.stores._postgres.store import PostgresStore

__all__ = ["PostgresStore"]
