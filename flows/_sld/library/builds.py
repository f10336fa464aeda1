"""What an item's properties make of it: its points, its size, its phases and its breakers."""

from collections.abc import Mapping
from functools import cache

from attrs import field, frozen

from turnchart.flows._sld.library.settings import Choice, OnceFree, Setting, numbers

PHASES = ("Red", "Yellow", "Blue")
PHASES_OF_POLE = {"SP": 1, "DP": 1, "TP": 3, "TPN": 3, "FP": 3}
SWITCH_VOLTAGES = {"TPN": "415V TPN", "FP": "415V FP", "DP": "230V DP"}
RATING = "Current Rating"
AMPERES = (6, 10, 16, 20, 25, 32, 40, 50, 63, 80, 100, 125, 160, 200, 250, 315, 400, 500, 630, 800)
DEVICES = ("MCB", "MCCB", "RCBO", "RCCB", "RCD", "ELCB", "MPCB", "ACB", "Isolator", "SFU", "Fuse", "Change Over")
_BOARD_HEIGHT = 170

Breaker = Mapping[str, Setting]

TRIPPING: Breaker = {
    "Curve": OnceFree(Choice(None, ("B", "C", "D", "K", "Z"))),
    "Sensitivity": OnceFree(Choice(None, numbers((10, 30, 100, 300, 500), "{} mA"), "ma")),
    "Breaking Capacity": OnceFree(Choice(None, numbers((3, 4.5, 6, 10, 15, 16, 25, 36, 50, 65, 70), "{} kA"), "ka")),
}


@frozen
class Build:
    size: tuple[int, int]
    ins: tuple[str, ...] = ()
    outs: tuple[str, ...] = ()
    takes: int | None = None
    """A count of phases, or None where the item does not decide it."""
    supplies: int | None = None
    incomer: Breaker = field(factory=dict)
    outgoing: Mapping[str, Breaker] = field(factory=dict)
    """By point key, in the order in which they stand on the busbar."""


def rating(amperes: int | None) -> Choice:
    return Choice(f"{amperes} A" if amperes else None, numbers(AMPERES, "{} A"), "a")


def source(type: str) -> Build:
    return Build((60, 60), outs=("out",), supplies=3 if type == "3-phase" else 1)


@cache
def main_switch(voltage: str) -> Build:
    return _switch(voltage, ("in",), "Isolator")


@cache
def change_over(voltage: str) -> Build:
    return _switch(voltage, ("in1", "in2"), "Change Over")


@cache
def vtpn(way: str) -> Build:
    return _board(70, 3, _breaker(100, "FP", "TP", "TPN", type="MCCB"), _breaker(25, "TP"), int(way))


@cache
def htpn(way: str) -> Build:
    ways = range(1, int(way) + 1)
    outgoing = {
        f"out{n}_{phase} Phase": {**_breaker(10, "SP"), "Phase": Choice(phase, (phase,))}
        for phase in PHASES
        for n in ways
    }
    outs = tuple(f"out{n}_{phase} Phase" for n in ways for phase in PHASES)
    return Build((168 * len(ways), _BOARD_HEIGHT), ("in",), outs, 3, 1, _breaker(63, "FP"), outgoing)


@cache
def spn_db(way: str) -> Build:
    return _board(60, 1, _breaker(40, "DP"), _breaker(6, "SP", "DP"), int(way.removeprefix("2+")))


@cache
def point_switch_board() -> Build:
    return Build((200, 120), ("in",), _keys("out", 9), 1, 1)


@cache
def load() -> Build:
    return Build((60, 60), ("in",), takes=1)


def portal(direction: str) -> Build:
    return Build((60, 40), ins=("in",)) if direction == "out" else Build((60, 40), outs=("out",))


def text() -> Build:
    return Build((200, 40))


@cache
def busbar_chamber(length: str, bars: str) -> Build:
    fuse: Breaker = {"Type": OnceFree(Choice(None, DEVICES)), RATING: OnceFree(rating(None)), **TRIPPING}
    if bars == "2":
        return _board(60, 1, {}, {"Pole": Choice("SP", ("SP",)), **fuse}, 6 * int(length))
    tap: Breaker = {"Pole": Choice("TP", ("TP", "SP")), "Phase": Choice(None, PHASES), **fuse}
    return _board(60, 3, {}, tap, 6 * int(length))


@cache
def cubical_panel(incomers: str, outgoings: str) -> Build:
    ins, outs = _keys("in", int(incomers)), _keys("out", int(outgoings))
    feeder = {**_breaker(63, "TP", "TPN", "FP", "DP", "SP", type="MCCB"), "Phase": Choice(None, PHASES)}
    size = (max(80 * len(outs), 160 * len(ins)), _BOARD_HEIGHT)
    return Build(
        size, ins, outs, 3, 3, _breaker(250, "FP", "TP", "TPN", "DP", type="MCCB"), dict.fromkeys(outs, feeder)
    )


def _switch(voltage: str, ins: tuple[str, ...], type: str) -> Build:
    pole = voltage.split()[-1]
    phases, contacts = PHASES_OF_POLE[pole], _breaker(63, *dict.fromkeys((pole, *SWITCH_VOLTAGES)), type=type)
    return Build((100, 100), ins, ("out",), phases, phases, contacts, {"out": contacts})


def _board(pitch: int, phases: int, incomer: Breaker, outgoing: Breaker, ways: int) -> Build:
    outs = _keys("out", ways)
    return Build((pitch * ways, _BOARD_HEIGHT), ("in",), outs, phases, phases, incomer, dict.fromkeys(outs, outgoing))


def _breaker(amperes: int, *poles: str, type: str = "MCB") -> Breaker:
    device = OnceFree(Choice(type, DEVICES))
    return {"Type": device, "Pole": Choice(poles[0], poles), RATING: rating(amperes), **TRIPPING}


def _keys(prefix: str, count: int) -> tuple[str, ...]:
    return numbers(range(1, count + 1), prefix + "{}")
