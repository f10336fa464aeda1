"""Cable and wiring, and their defaults."""

from collections.abc import Mapping
from typing import Literal

from turnchart.flows._sld.library.kinds import POINT_BOARD, SOCKET_BOARD
from turnchart.flows._sld.library.settings import Choice, Properties, Setting, Words, defaults, numbers

Material = Literal["Cable", "Wiring"]

SETTINGS: Mapping[Material, Mapping[str, Setting]] = {
    "Cable": {
        "Type": Words("Armoured"),
        "Conductor": Words("Aluminium"),
        "Size": Words("4 sq.mm"),
        "Core": Choice("2 Core", numbers((1, 2, 3, 3.5, 4, 5), "{} Core"), "core"),
    },
    "Wiring": {
        "Type": Words("FR"),
        "Conductor": Words("Copper"),
        "Size": Words("1.5 sq.mm"),
        "Conductor Size": Words("2 x 1.5 + 1 x 1.5 sq.mm"),
    },
}
_THREE_PHASE = {"Cable": {"Core": "4 Core"}, "Wiring": {"Conductor Size": "3 x 1.5 + 2 x 1.5 sq.mm"}}


def usual_material(upstream: str) -> Material:
    return "Wiring" if upstream == POINT_BOARD else "Cable"


def default_properties(material: Material, downstream: str, phases: int | None) -> Properties:
    properties = defaults(SETTINGS[material])
    if phases == 3:
        return properties | _THREE_PHASE[material]
    if material == "Wiring" and downstream in (POINT_BOARD, SOCKET_BOARD):
        return properties | {"Conductor Size": "2 x 1.5 sq.mm"}
    return properties
