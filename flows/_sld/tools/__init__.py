"""The typed tools through which models, commands and user interfaces all read and edit a project."""

from turnchart.flows._sld.tools.bench import DiagramTool, ids_from
from turnchart.flows._sld.tools.calling import TOOLS, call, edits, rehearse

__all__ = ["TOOLS", "DiagramTool", "call", "edits", "ids_from", "rehearse"]
