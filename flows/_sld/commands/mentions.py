"""The words for items: "the second switch board", "3 bulbs", "an 8 way SPN DB"."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from turnchart.engine.text import read_number, read_ordinal, words
from turnchart.flows._sld.commands.values import Mention

_ALIASES = {
    "Source": "source, supply, mains, mains supply, power source, power supply, grid, utility, incoming supply",
    "Main Switch": "main switch, isolator, main isolator, mains switch, main breaker",
    "Change Over Switch": "change over switch, change over, transfer switch, cos",
    "VTPN": "vtpn, vtpn db, vtpn board, vertical tpn, vertical tpn db",
    "HTPN": "htpn, htpn db, htpn board, horizontal tpn, horizontal tpn db",
    "SPN DB": "spn db, spn, spn board, spn distribution board, consumer unit",
    "Point Switch Board": "point switch board, psb, lighting switch board, light switch board, lighting board",
    "Avg. 5A Switch Board": """avg 5a switch board, average 5a switch board, 5a switch board, 5 amp switch board,
        avg 5a board, 5a board, avg switch board, power switch board, socket board, socket, power point""",
    "Bulb": "bulb, light bulb, lamp, led bulb, light point",
    "Tube Light": "tube light, tube, batten",
    "Ceiling Fan": "ceiling fan, fan point",
    "Exhaust Fan": "exhaust fan, exhaust, extractor, extractor fan",
    "Call Bell": "call bell, bell, door bell, calling bell",
    "AC Point": "ac point, ac, air conditioner, air con, ac unit",
    "Geyser Point": "geyser point, geyser, water heater",
    "Portal": "portal",
    "Text": "text, note, text box, caption",
    "Busbar Chamber": "busbar chamber, busbar",
    "LT Cubical Panel": "lt cubical panel, lt cubicle panel, lt panel, cubical panel, cubicle panel",
}
_DISTRIBUTION = ("SPN DB", "HTPN", "VTPN")
_SWITCH_BOARDS = ("Point Switch Board", "Avg. 5A Switch Board")
_LOADS = ("Bulb", "Tube Light", "Ceiling Fan", "Exhaust Fan", "Call Bell", "AC Point", "Geyser Point")
_FAMILIES = {
    "db, distribution board": _DISTRIBUTION,
    "tpn, tpn db": ("HTPN", "VTPN"),
    "switch board": _SWITCH_BOARDS,
    "board, panel": (*_DISTRIBUTION, *_SWITCH_BOARDS, "LT Cubical Panel"),
    "switch": ("Main Switch", "Change Over Switch"),
    "light": ("Bulb", "Tube Light"),
    "fan": ("Ceiling Fan", "Exhaust Fan"),
    "load": _LOADS,
}
# Compared without spaces, so that "switchboard" and "tubelight" count.
_KINDS: dict[str, tuple[str, ...]] = {
    "".join(phrase.split()): kinds
    for phrases, kinds in (*((phrases, (kind,)) for kind, phrases in _ALIASES.items()), *_FAMILIES.items())
    for phrase in phrases.split(",")
}
_LONGEST_ALIAS = 4
_ID = re.compile(r"[0-9a-f]{4,}")
_COUNTS = {"couple": 2, "pair": 2, "dozen": 12}
_EVERY = {"all", "every", "each", "both", "everything"}
_PRONOUNS = {"it": False, "that": False, "this": False, "them": True, "those": True, "these": True}
_FILLER = {
    "the",
    "a",
    "an",
    "my",
    "our",
    "of",
    "another",
    "more",
    "extra",
    "number",
    "item",
    "items",
    "called",
    "named",
    "in",
}
_POINT = re.compile(
    r"(?:\b(?:at|on|using|point|port) )*\b(?:(?:out|way|outgoing) ?(\d\d?)(?:[_ ](red|yellow|blue)(?: phase)?)?"
    r"|in(\d))\b(?: (?:of|on)\b)?",
    re.I,
)
_RATINGS = {
    "Way": re.compile(r"\b(2 ?\+ ?\d\d?)(?:[ -]?ways?\b)?|\b(\d\d?)[ -]?ways?\b", re.I),
    "Power": re.compile(r"\b(\d+(?:\.\d+)? ?-?(?:k?w|(?:kilo)?watts?))\b", re.I),
    "Current Rating": re.compile(r"\b(?!5 ?a(?:mp)? (?:switch|board))(\d+ ?-?(?:a|amps?))\b", re.I),
    "Phases": re.compile(r"\b(1|3|one|single|three)[ -]?(?:phase|ph)\b|\b(230|415) ?v\b(?! (?:dp|fp|tpn))", re.I),
    "Poles": re.compile(r"\b(?:(?:230|415) ?v )?(dp|fp|tpn(?= main| change))\b", re.I),
    "Room": re.compile(
        r"\b(?:(?:in|for) (?:the |my )?)?((?:master |guest )?(?:bedroom|kitchen|living room|living|dining room|toilet"
        r"|bathroom|hall|hallway|lounge|study|garage|balcony|porch|outdoor)(?:[- ]\d\b)?)\b",
        re.I,
    ),
}


def read_mention(text: str) -> Mention:
    """Items that are on the sheet already."""
    point = ""
    if found := _POINT.search(text):
        phase = f"_{found[2].title()} Phase" if found[2] else ""
        point = f"in{found[3]}" if found[3] else f"out{found[1]}{phase}"
        text = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
    said = words(re.sub(r"(?i)'s\b|\bno\.? ?(?=\d)", "", text))
    if said and said[0] in _PRONOUNS and set(said[1:]) <= {"all", "both", "one"}:
        return Mention(text, recent=True, many=_PRONOUNS[said[0]], point=point)
    before, kinds, plural, after = _find_kind(said)
    position = count = None
    others: list[str] = []
    numbers: list[str] = []
    for at, word in enumerate((*before, *after)):
        if kinds and (ordinal := _ordinal(word)):
            position = ordinal
            numbers.append(word)
        elif others and at < len(before) and word.isdigit():  # "The bedroom 2 bulbs"
            others.append(word)
        elif kinds and not _ID.fullmatch(word) and (number := _number(word)) is not None:
            position, count = (position, number) if at < len(before) else (number, count)
            numbers.append(word)
        elif word not in {*_FILLER, *_EVERY, *_PRONOUNS}:
            others.append(word)
    recent = bool(kinds) and plural and bool({"new", "those", "these"} & set(said))
    many = recent or ((plural or bool(_EVERY & set(said))) and position is None and count is None)
    if recent:
        position, numbers = None, []
    return Mention(text, kinds, tuple(others), tuple(numbers), position, many, count, recent, point)


def read_new_items(text: str) -> tuple[Mention, dict[str, str]]:
    """Items to add, and the ratings that were given with them."""
    rest, ratings = read_ratings(text)
    before, kinds, _, after = _find_kind(words(re.sub(r"(?i)(?<=\d) ?x\b|\bx ?(?=\d)", " ", rest)))
    count, others = None, []
    for word in (*before, *after):
        if count is None and (number := _number(word)) is not None:
            count = -number if re.search(rf"(?<!\w)-{word}\b", rest) else number
        elif kinds == ("Portal",) and word in ("in", "out", "incoming", "outgoing"):
            ratings["Direction"] = "in" if word.startswith("in") else "out"
        elif word not in {*_FILLER, "new", "me", "with", "rated", "at", "each", "ways"}:
            others.append(word)
    return Mention(text, kinds, tuple(others), count=count), ratings


def read_ratings(text: str) -> tuple[str, dict[str, str]]:
    """The text without its ratings, such as "8 way" and "100 A", and those by property."""
    ratings = {}
    for name, pattern in _RATINGS.items():
        if found := pattern.search(text):
            ratings[name] = found[found.lastindex or 0]
            text = f"{text[: found.start()]} {text[found.end() :]}"
    return text, ratings


def _ordinal(word: str) -> int | None:
    return -1 if word in ("last", "latest", "new") else read_ordinal(word)


def _number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() else _COUNTS.get(word) or read_number(word)


def _find_kind(said: list[str]) -> tuple[list[str], tuple[str, ...], bool, list[str]]:
    """The words before the longest name of a kind, the kinds, whether it is plural, and the words after it."""
    spans = [(at, at + size) for size in range(_LONGEST_ALIAS, 0, -1) for at in range(len(said) - size, -1, -1)]
    for spell in (str, _mend):
        for start, end in spans:
            phrase = "".join(said[start:end])
            forms = (spell(phrase), phrase.removesuffix("s"), phrase.removesuffix("es"))
            if known := next((form for form in forms if form in _KINDS), None):
                return said[:start], _KINDS[known], phrase.endswith("s") and not known.endswith("s"), said[end:]
    return said, (), False, []


def _mend(phrase: str) -> str:
    """One slip of the keys is forgiven in a long name. Short ones, such as HTPN and VTPN, are too alike."""
    near = process.extractOne(phrase, _KINDS.keys(), scorer=OSA.distance, score_cutoff=1)
    return near[0] if near and len(near[0]) >= 6 and phrase[0] == near[0][0] else phrase
