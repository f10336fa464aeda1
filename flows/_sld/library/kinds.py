"""The table of items."""

from collections.abc import Callable, Mapping

from attrs import field, frozen

from turnchart.engine import InputError
from turnchart.engine.text import fold, quoted
from turnchart.flows._sld.library import builds
from turnchart.flows._sld.library.builds import RATING, Build
from turnchart.flows._sld.library.settings import Amount, Choice, Properties, Setting, Words, checked, defaults, numbers

SOURCE, PORTAL, TEXT = "Source", "Portal", "Text"
POINT_BOARD, SOCKET_BOARD = "Point Switch Board", "Avg. 5A Switch Board"

_VOLTAGES = {"3-phase": "415 V", "1-phase": "230 V"}
_OF_EVERY_ITEM = {"Label": Words(), "Room": Words(), "Note": Words(longest=2000)}


def _with_common(settings: Mapping[str, Setting]) -> dict[str, Setting]:
    return {**settings, **{name: setting for name, setting in _OF_EVERY_ITEM.items() if name not in settings}}


@frozen
class Kind:
    name: str
    settings: dict[str, Setting] = field(converter=_with_common)
    builder: Callable[..., Build]
    built_from: tuple[str, ...] = ()
    """The properties that `builder` takes."""
    fed_by: tuple[str, ...] = ()
    """What usually feeds it. Anything else earns a warning."""

    def build(self, properties: Properties) -> Build:
        return self.builder(*(properties[name] for name in self.built_from))

    def configured(self, given: Mapping[str, str], old: Properties | None = None) -> Properties:
        """`given`, checked, on top of `old` or of the defaults."""
        new = checked(given, self.settings, self.name)
        return {**(old or defaults(self.settings)), **(_whole_supply(new) if self.name == SOURCE else new)}


def _whole_supply(given: Properties) -> Properties:
    """A source's Type and Voltage say one thing, so either sets both."""
    for type, voltage in _VOLTAGES.items():
        if type == given.get("Type") or voltage == given.get("Voltage"):
            if given.get("Type", type) != type or given.get("Voltage", voltage) != voltage:
                raise InputError("A Source is either 3-phase at 415 V or 1-phase at 230 V.")
            return {**given, "Type": type, "Voltage": voltage}
    return given


def _power(watts: int | None) -> Amount:
    return Amount(None if watts is None else f"{watts} W", ("W", "kW"))


def _load(name: str, watts: int, *fed_by: str) -> Kind:
    return Kind(name, {"Power": _power(watts)}, builds.load, fed_by=fed_by)


def _ways(default: str, ways: tuple[str, ...]) -> dict[str, Setting]:
    return {"Way": Choice(default, ways, "way")}


def _switch_board(type: str) -> dict[str, Setting]:
    return {"Avg. Run": Amount("10 M", ("M",), most=1000), "Type": Choice(type, ("Lighting", "Power"))}


_SUPPLY: dict[str, Setting] = {
    "Type": Choice("3-phase", tuple(_VOLTAGES), "phase"),
    "Voltage": Choice("415 V", tuple(_VOLTAGES.values()), "v"),
    "Frequency": Choice("50 Hz", ("50 Hz", "60 Hz"), "hz"),
}
_SWITCH = {RATING: builds.rating(63), "Voltage": Choice("415V TPN", tuple(builds.SWITCH_VOLTAGES.values()))}
_PORTAL: dict[str, Setting] = {"NetId": Words(""), "Label": Words(""), "Direction": Choice("out", ("out", "in"))}
_TEXT: dict[str, Setting] = {"Text": Words("Text", 2000), "FontSize": Amount("16", ("",), 4, 200)}
_BUSBAR = {"Length": Choice("1", numbers(range(1, 6)), "m"), "Bars": Choice("4", ("2", "4"))}
_PANEL = {"Incomer Count": Choice("1", ("1", "2", "3")), "Outgoing Count": Choice("4", numbers(range(1, 25)))}
_MAINS = (SOURCE, "Main Switch", "Change Over Switch", "LT Cubical Panel", "Busbar Chamber")

KINDS = {
    kind.name: kind
    for kind in (
        Kind(SOURCE, _SUPPLY, builds.source, ("Type",)),
        Kind("Main Switch", _SWITCH, builds.main_switch, ("Voltage",), _MAINS),
        Kind("Change Over Switch", _SWITCH, builds.change_over, ("Voltage",), _MAINS),
        Kind("VTPN", _ways("4", ("4", "6", "8", "12")), builds.vtpn, ("Way",), _MAINS),
        Kind("HTPN", _ways("4", ("4", "6", "8")), builds.htpn, ("Way",), ("VTPN", *_MAINS)),
        Kind("SPN DB", _ways("2+4", numbers(range(2, 19, 2), "2+{}")), builds.spn_db, ("Way",), ("HTPN", *_MAINS)),
        Kind(POINT_BOARD, _switch_board("Lighting"), builds.point_switch_board, fed_by=("SPN DB",)),
        Kind(SOCKET_BOARD, {**_switch_board("Power"), "Power": _power(None)}, builds.load, fed_by=("SPN DB",)),
        _load("Bulb", 12, POINT_BOARD),
        _load("Tube Light", 18, POINT_BOARD),
        _load("Ceiling Fan", 80, POINT_BOARD),
        _load("Exhaust Fan", 60, POINT_BOARD),
        _load("Call Bell", 10, POINT_BOARD),
        _load("AC Point", 2200, "HTPN"),
        _load("Geyser Point", 1200, "HTPN"),
        Kind(PORTAL, _PORTAL, builds.portal, ("Direction",)),
        Kind(TEXT, _TEXT, builds.text),
        Kind("Busbar Chamber", _BUSBAR, builds.busbar_chamber, ("Length", "Bars"), _MAINS),
        Kind("LT Cubical Panel", _PANEL, builds.cubical_panel, ("Incomer Count", "Outgoing Count"), _MAINS),
    )
}
_BY_FOLDED_NAME = {fold(name).replace(" ", ""): kind for name, kind in KINDS.items()}


def kind_named(name: str) -> Kind:
    """The kind called `name`, whatever its case, spacing and punctuation."""
    kind = KINDS.get(name) or _BY_FOLDED_NAME.get(fold(name).replace(" ", ""))
    if kind is None:
        raise InputError(f"There is no item called {quoted(name)} in the library. The items are: {', '.join(KINDS)}.")
    return kind
