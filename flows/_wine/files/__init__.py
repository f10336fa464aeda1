"""`turnchart import wine` and `turnchart export wine`."""

from turnchart.flows._wine.files.data import WineData

__all__ = ["WineData"]
