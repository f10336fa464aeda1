"""An application's own tables, in the same store as its conversations. Only this package imports SQLAlchemy."""

from turnchart.engine.stores.database._database import Database, Key, insert
from turnchart.engine.stores.database._forgetting import Forgotten, forget

__all__ = ["Database", "Forgotten", "Key", "forget", "insert"]
