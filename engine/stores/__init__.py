"""Where conversations are kept."""

from pathlib import Path

from turnchart.engine._errors import StoreError
from turnchart.engine.stores._base import Row, Store
from turnchart.engine.stores._locations import is_postgres, redact_location
from turnchart.engine.stores._memory import MemoryStore
from turnchart.engine.stores._sqlite import SQLiteStore

__all__ = ["MemoryStore", "Row", "SQLiteStore", "Store", "open_store", "redact_location"]


def open_store(location: str | Path | None, *, create: bool = True) -> Store:
    """The SQLite file or `postgresql://` URL at `location`, created if it is new and `create`; or memory, for None."""
    if is_postgres(location):
        from turnchart.engine.stores._postgres import PostgresStore

        return PostgresStore(str(location), create=create)
    if not create and "://" not in str(location) and not Path(str(location)).exists():
        raise StoreError(f"There is no store at {location}.")
    return MemoryStore() if location in (None, ":memory:") else SQLiteStore(str(location))
