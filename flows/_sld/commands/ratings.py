"""Ratings as electricians say them ("8 way", "1.5 ton", "4 sq mm copper"), and as the properties that they set."""

import re
from collections.abc import Iterable, Mapping

from turnchart.engine.text import find_numbers
from turnchart.flows._sld.library import PORTAL, TEXT, Kind
from turnchart.flows._sld.library.builds import DEVICES, RATING, SWITCH_VOLTAGES
from turnchart.flows._sld.library.materials import AREA_UNIT
from turnchart.flows._sld.library.settings import defaults

OF_A_CABLE = ("Conductor Size", "Size", "Core", "Conductor", "Insulation", "Material", "Length", "Laying")
WATTS = {"ton": 1200, "hp": 746, "btu": 0.1, "kva": 1000, "va": 1}
"""What one of each is taken to draw. A ton is of cooling, by a unit that moves about three times what it draws."""

_NUMBER = r"(?<![\w.])(?:\d+(?:\.\d+)?|\.\d+)"
_POWER = r"k?w|(?:kilo ?)?watts?|k?va|ton(?:ner?)?s?|tr?|hp|horse ?power|btus?"
_AMPERES = r"a|amps?|amperes?"
_METRES = r"m|mtrs?|met(?:re|er)s?"
_UNIT = (
    rf"[ -]?(?:{_POWER}|amps?|amperes?|(?-i:A)|{AREA_UNIT}|{_METRES}|(?:more |extra )?ways?|cores?|poles?|volts?|hz)\b"
)
_BEFORE_A_UNIT = re.compile(rf"(?: and a half| point \d+)?{_UNIT}", re.I)
_AFTER_A_WAY = re.compile(r"\b(?:way|out|outgoing|circuit|to) $", re.I)
_RUN = r"\d ?[x×] ?\d+(?:\.\d+)?"
_PATTERNS = {
    "Conductor Size": rf"\b({_RUN}(?: ?\+ ?{_RUN})+)(?: ?{AREA_UNIT}(?!\w))?|\b({_RUN}) ?{AREA_UNIT}(?!\w)",
    "Core": r"\b(\d(?:\.5)?|single|twin)[ -]?(?:cores?|c)\b(?: ?x(?= ?\d))?|\b(twin (?:and|&) earth|t ?& ?e)\b",
    "Size": rf"({_NUMBER})[ -]?{AREA_UNIT}(?!\w)",
    "Conductor": r"\b(copper|alumini?um|cu|alu?)\b",
    "Insulation": r"\b((?:un-?)?armou?red|swa|xlpe|pvc|frlsh?|fr|hffr|lszh|flexible)\b",
    "Length": rf"({_NUMBER})[ -]?(?:{_METRES})\b(?: long)?",
    "Laying": r"\b(?:laid |run )?((?:in|on) (?:an? )?(?:conduit|(?:cable )?tray|trunking|trench|duct)|underground"
    r"|buried|concealed|clipped direct|surface mounted)\b",
    "Way": r"\b(2 ?\+ ?\d\d?)(?:[ -]?ways?\b)?|\b(\d\d?)[ -]?ways?\b",
    "Power": rf"({_NUMBER}[ -]?(?:{_POWER}))\b",
    "Sensitivity": r"\b(\d+) ?ma\b",
    RATING: rf"(?![56] ?a(?:mp)? (?:switch ?board|board|socket))({_NUMBER})[ -]?(?:{_AMPERES})\b",
    "Frequency": r"\b(\d+) ?(?:hz|hertz)\b",
    "Poles": r"\b(?:(?:230|415) ?v )?(sp|dp|tp|fp|tpn(?= main| change| iso| m?cc?b|$)"
    r"|(?:single|double|triple|[1-4])[ -]?pole|[1-4]p)\b",
    "Phases": r"\b(1|3|one|single|three)[ -]?(?:phase|ph)\b|\b(230|240|400|415) ?v(?:olts?)?\b",
    "Note": r"\b(\d+[ -]?(?:lit(?:re|er)s?|ltrs?))\b",
    "Room": r"\b(?:(?:in|for) (?:the |my )?)?((?:master |guest )?(?:bedroom|kitchen|living room|living|dining room"
    r"|toilet|bathroom|hall|hallway|lounge|study|garage|balcony|porch|outdoor|office|workshop|utility room|terrace"
    r"|staircase|corridor|lobby|basement|store room|(?:ground|first|second|third|top) floor)(?:[- ]\d\b)?)\b",
}
_COMPILED = {name: re.compile(pattern, re.I) for name, pattern in _PATTERNS.items()}
_PARTS = {
    "Device": re.compile(rf"\b({'|'.join(DEVICES)})s?\b", re.I),
    "Curve": re.compile(r"\b(?:(?:type|curve) ([bcd])|([bcd])[ -](?:type|curve))\b", re.I),
    "Breaking Capacity": re.compile(rf"({_NUMBER}) ?ka\b", re.I),
    "Material": re.compile(r"\b(cable|wiring)\b", re.I),
}
_AROUND = re.compile(
    r"\b(?:an?|and|of|with|at|x|rated|type|each|instead|ones?|wire|tails|(?:circuit )?breakers?)\b|,", re.I
)
_POLES = {"single": "SP", "1": "SP", "double": "DP", "2": "DP", "triple": "TP", "3": "TP", "4": "FP"}
_NAMES = {"ways": "Way", "wattage": "Power", "load": "Power", "rating": RATING, "name": "Label", "avg run": "Avg. Run"}
_UNITS = (
    (r"[ -]*kilo ?watts?$", " kW"),
    (r"[ -]*watts?$", " W"),
    (r"[ -]*amp(?:ere)?s?$", " A"),
    (r" ?met(?:re|er)s?$", " M"),
)


def with_digits(text: str) -> str:
    """Spells the numbers of "a one and a half ton AC on way three" in digits. Counts and names keep their words."""
    for number in reversed(find_numbers(text)):
        is_measure = _BEFORE_A_UNIT.match(text, number.end) or _AFTER_A_WAY.search(text[: number.start])
        if is_measure and not number.ordinal and text.count('"', 0, number.start) % 2 == 0:
            text = f"{text[: number.start]}{number.value}{text[number.end :]}"
    for spelt, digits in (
        (r"(\d)(?: and a half| 1/2| ?½)", r"\1.5"),
        (r"(?:\b(?:a )?half(?: an?)?|\b1/2|½)", "0.5"),
        (r"(\d) point (\d+)", r"\1.\2"),
        (r"(\d),(\d{3})", r"\1\2"),
        (r"(\d),(\d\d?)", r"\1.\2"),
    ):
        text = re.sub(f"{spelt}(?={_UNIT})", digits, text, flags=re.I)
    return text


def read_ratings(text: str, names: Iterable[str] = _COMPILED) -> tuple[str, dict[str, str]]:
    """The text without its ratings, and those by name."""
    return _taken(text, {name: _COMPILED[name] for name in names})


def read_specification(text: str) -> dict[str, str]:
    """Empty unless all of `text` is ratings, as "a 20 A double pole RCBO" is."""
    text = re.sub(r"\b([BCD])(6|\d\d\d?)A?\b", r"\2 A curve \1", text)
    text = re.sub(rf"(?i)(?<=\d) ?c(?:ores?)? ?[x×] ?([\d.]+)(?: ?{AREA_UNIT})?", r" core \1 sq mm", text)
    rest, ratings = _taken(text, _COMPILED | _PARTS)
    return {} if _AROUND.sub("", rest).strip() else ratings


def as_settings(kind: Kind, said: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The item's properties, and its incomer's. Whatever fits neither is left for the tool to refuse."""
    named = {_NAMES.get(name.lower(), name.title()): value for name, value in said.items()}
    build = kind.build(defaults(kind.settings))
    own = ("Device",) if RATING in kind.settings else ("Device", RATING, "Poles", "Sensitivity")
    incomer = as_breaker({name: named.pop(name) for name in own if name in named and build.incomer})
    properties = dict(_setting(kind, name, value) for name, value in named.items())
    if properties.get("Phases") == f"{build.takes}-phase":  # "A three-phase HTPN" says nothing new.
        del properties["Phases"]
    return properties, incomer


def as_breaker(said: Mapping[str, str]) -> dict[str, str]:
    breaker = {{"Device": "Type", "Poles": "Pole"}.get(name, name): value for name, value in said.items()}
    if "Pole" in breaker:
        breaker["Pole"] = _pole(breaker["Pole"])
    if "Sensitivity" in breaker:
        breaker["Sensitivity"] += " mA"
    return breaker


def rule_of_thumb(power: str) -> str:
    """The unit of `WATTS` that a power is given in, if any."""
    unit = re.sub(r"[\d. -]", "", power.lower()).removesuffix("s")
    unit = {"tonne": "ton", "tonner": "ton", "tr": "ton", "t": "ton", "horsepower": "hp"}.get(unit, unit)
    return unit if unit in WATTS and re.match(_NUMBER, power) else ""


def name_property(kind: Kind) -> str:
    """The property that "called ..." sets on a new item."""
    return {PORTAL: "NetId", TEXT: "Text"}.get(kind.name, "Label")


def _taken(text: str, patterns: Mapping[str, re.Pattern[str]]) -> tuple[str, dict[str, str]]:
    ratings = {}
    for name, pattern in patterns.items():
        if found := pattern.search(text):
            ratings[name] = found[found.lastindex or 0]
            text = f"{text[: found.start()]} {text[found.end() :]}"
    return text, ratings


def _pole(said: str) -> str:
    return _POLES.get(re.sub(r"[ -]?p(?:ole)?$", "", said.lower()), said.upper())


def _setting(kind: Kind, name: str, value: str) -> tuple[str, str]:
    if name == "Phases":
        single = value.lower() in ("1", "one", "single", "230", "240")
        if RATING in kind.settings:
            return "Voltage", SWITCH_VOLTAGES["DP" if single else "TPN"]
        return ("Type" if "Frequency" in kind.settings else name), "1-phase" if single else "3-phase"
    if name == "Poles" and RATING in kind.settings:
        return "Voltage", SWITCH_VOLTAGES.get(_pole(value).replace("TP", "TPN").replace("NN", "N"), value)
    if name == "Way" and kind.name == "SPN DB" and "+" not in value:
        return name, f"2+{value}"
    if name == "Room" and value.islower():
        return name, value.title()
    if name == "Power" and (unit := rule_of_thumb(value)):
        return name, f"{float(re.findall(_NUMBER, value)[0]) * WATTS[unit]:.0f} W"
    if name == "Power":
        value = re.sub(r"^\.", "0.", value).replace("-", " ") if value[:1] != "-" else value
    for pattern, unit in _UNITS if value[:1].isdigit() and name != "Label" else ():
        value = re.sub(pattern, unit, value, flags=re.I)
    return name, value
