"""Cable and wiring, and their defaults."""

import re
from collections.abc import Mapping
from typing import Literal

from attrs import frozen

from turnchart.flows._sld.library.kinds import POINT_BOARD, SOCKET_BOARD
from turnchart.flows._sld.library.settings import Choice, OnceFree, Properties, Setting, defaults, numbers

Material = Literal["Cable", "Wiring"]

AREA_UNIT = r"(?:sq(?:uare)?\.? ?(?:mm|millimet(?:re|er)s?)|mm ?(?:\^?2\b|²|sq(?:uared?)?)|mm|mil|squared?|sq)"
_AREAS = (0.5, 0.75, 1, 1.5, 2.5, 4, 6, 10, 16, 25, 35, 50, 70, 95, 120, 150, 185, 240, 300, 400, 500, 630, 800, 1000)
_RUN = re.compile(r"(?:([1-9]) ?[x×] ?)?([0-9]{1,4}(?:\.[0-9]{1,2})?)")


@frozen
class Area:
    """A standard cross-section. With `runs`, also a set of conductors, such as "2 x 2.5 + 1 x 1.5 sq.mm"."""

    default: str | None
    runs: bool = False

    @property
    def options(self) -> list[str] | str:
        return 'standard sizes, as in "2 x 2.5 + 1 x 1.5 sq.mm"' if self.runs else list(numbers(_AREAS, "{} sq.mm"))

    def read(self, value: str) -> str | None:
        found = [_RUN.fullmatch(part.strip()) for part in re.sub(AREA_UNIT + r"\.?", "", value.lower()).split("+")]
        runs = [(run[1], float(run[2])) for run in found if run and float(run[2]) in _AREAS]
        if len(runs) < len(found) or len(runs) > 4 or (not self.runs and (len(runs) > 1 or runs[0][0])):
            return None
        return " + ".join(f"{count} x {area:g}" if count else f"{area:g}" for count, area in runs) + " sq.mm"


TYPES = {
    "Cable": ("Armoured", "Unarmoured", "XLPE", "PVC", "Flexible", "FR", "FRLS", "LSZH"),
    "Wiring": ("FR", "FRLS", "FRLSH", "HFFR", "LSZH", "PVC", "Flexible"),
}
_SPELLINGS = {"armored": "Armoured", "swa": "Armoured", "unarmored": "Unarmoured", "un-armoured": "Unarmoured"}
_METALS = {"cu": "Copper", "al": "Aluminium", "alu": "Aluminium", "aluminum": "Aluminium"}
_CORES = numbers((1, 2, 3, 3.5, 4, 5), "{} Core")

SETTINGS: Mapping[Material, Mapping[str, Setting]] = {
    "Cable": {
        "Type": OnceFree(Choice("Armoured", TYPES["Cable"], spellings=_SPELLINGS)),
        "Conductor": OnceFree(Choice("Aluminium", ("Aluminium", "Copper"), spellings=_METALS)),
        "Size": OnceFree(Area("4 sq.mm")),
        "Core": Choice("2 Core", _CORES, "core"),
        "Conductor Size": OnceFree(Area(None, runs=True)),
    },
    "Wiring": {
        "Type": OnceFree(Choice("FR", TYPES["Wiring"])),
        "Conductor": OnceFree(Choice("Copper", ("Aluminium", "Copper"), spellings=_METALS)),
        "Size": OnceFree(Area("1.5 sq.mm")),
        "Conductor Size": OnceFree(Area("2 x 1.5 + 1 x 1.5 sq.mm", runs=True)),
        "Core": OnceFree(Choice(None, _CORES, "core")),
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
