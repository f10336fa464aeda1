"""`turnchart import wine` and `turnchart export wine`."""

from turnchart.flows.wine.files.data import WineData

__all__ = ["WineData"]
