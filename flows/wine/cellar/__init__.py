"""The owner's bottles and remembered wines."""

from turnchart.flows.wine.cellar.service import Cellar

__all__ = ["Cellar"]
