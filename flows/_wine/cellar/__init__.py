"""The owner's bottles and remembered wines."""

from turnchart.flows._wine.cellar.service import Cellar

__all__ = ["Cellar"]
