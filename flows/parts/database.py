"""The database of an assistant's own tables."""

from turnchart.engine.stores.database import Database, Key, insert

__all__ = ["Database", "Key", "insert"]
