"""Deleting all that a store holds of one owner."""

from turnchart.engine.stores.database import Forgotten, forget

__all__ = ["Forgotten", "forget"]
