"""A project of sheets, and what can be worked out from it."""

from turnchart.flows._sld.project.parts import Connector, End, Item
from turnchart.flows._sld.project.sheets import Project, Sheet

__all__ = ["Connector", "End", "Item", "Project", "Sheet"]
