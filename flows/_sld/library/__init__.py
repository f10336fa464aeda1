"""The built-in catalogue: what can be put on a sheet, and the settings that each thing takes."""

from turnchart.flows._sld.library.kinds import KINDS, PORTAL, TEXT, Kind, kind_named

__all__ = ["KINDS", "PORTAL", "TEXT", "Kind", "kind_named"]
