"""Ratings as people say them ("8 way", "single phase", "100 amps"), as the properties of one kind of item."""

import re
from collections.abc import Mapping

from turnchart.flows._sld.library import PORTAL, TEXT, Kind
from turnchart.flows._sld.library.builds import RATING
from turnchart.flows._sld.library.settings import defaults

_NAMES = {"ways": "Way", "wattage": "Power", "rating": RATING, "name": "Label", "avg run": "Avg. Run"}
_POLES = {"dp": "230V DP", "fp": "415V FP", "tpn": "415V TPN"}
_UNITS = ((r"[ -]*kilowatts?$", " kW"), (r"[ -]*watts?$", " W"), (r"[ -]*amps?$", " A"), (r" ?met(?:re|er)s?$", " M"))


def as_settings(kind: Kind, said: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The item's properties, and its incomer's. Whatever fits neither is left for the tool to refuse."""
    properties = dict(_setting(kind, _NAMES.get(name.lower(), name.title()), value) for name, value in said.items())
    build = kind.build(defaults(kind.settings))
    if properties.get("Phases") == f"{build.takes}-phase":  # "A three-phase HTPN" says nothing new.
        del properties["Phases"]
    return properties, {RATING: properties.pop(RATING)} if build.incomer and RATING in properties else {}


def name_property(kind: Kind) -> str:
    """The property that "called ..." sets on a new item."""
    return {PORTAL: "NetId", TEXT: "Text"}.get(kind.name, "Label")


def _setting(kind: Kind, name: str, value: str) -> tuple[str, str]:
    if name == "Phases":
        single = value.lower() in ("1", "one", "single", "230")
        if RATING in kind.settings:
            return "Voltage", _POLES["dp" if single else "tpn"]
        return ("Type" if "Frequency" in kind.settings else name), "1-phase" if single else "3-phase"
    if name == "Poles":
        return "Voltage", _POLES[value.lower()]
    if name == "Way" and kind.name == "SPN DB" and "+" not in value:
        return name, f"2+{value}"
    if name == "Room" and value.islower():
        return name, value.title()
    for pattern, unit in _UNITS if value[:1].isdigit() and name != "Label" else ():
        value = re.sub(pattern, unit, value, flags=re.I)
    return name, value
