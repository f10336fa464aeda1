"""The words for items: "the second switch board", "3 bulbs", "an 8 way SPN DB"."""

import re

from attrs import evolve
from rapidfuzz import process
from rapidfuzz.distance import OSA

from turnchart.engine.text import ORDINAL, read_ordinal, read_quantity, words
from turnchart.flows._sld.commands.ratings import read_ratings
from turnchart.flows._sld.commands.values import Mention
from turnchart.flows._sld.library.builds import RATING

_ALIASES = {
    "Source": "source, supply, mains, mains supply, power source, power supply, grid, utility, incoming supply,"
    " generator, genset, dg set, dg",
    "Main Switch": "main switch, isolator, main isolator, mains switch, main breaker",
    "Change Over Switch": "change over switch, change over, transfer switch, cos, ats",
    "VTPN": "vtpn, vtpn db, vtpn board, vertical tpn, vertical tpn db",
    "HTPN": "htpn, htpn db, htpn board, horizontal tpn, horizontal tpn db",
    "SPN DB": "spn db, spn, spn board, spn distribution board, fuse box, fuse board, consumer unit",
    "Point Switch Board": "point switch board, psb, lighting switch board, light switch board, lighting board",
    "Avg. 5A Switch Board": """avg 5a switch board, average 5a switch board, 5a switch board, 5 amp switch board,
        avg 5a board, 5a board, avg switch board, power switch board, socket board, socket,
        socket outlet, 5a socket, 5 amp socket, 6a socket, 6 amp socket, plug point, power point""",
    "Bulb": "bulb, light bulb, lamp, led bulb, light point, led, led lamp, led light, down light, spot light,"
    " led down light, led spot light",
    "Tube Light": "tube light, tube, batten, led tube, led tube light, led batten, fluorescent, fluorescent tube",
    "Ceiling Fan": "ceiling fan, fan point",
    "Exhaust Fan": "exhaust fan, exhaust, extractor, extractor fan",
    "Call Bell": "call bell, bell, door bell, calling bell",
    "AC Point": "ac point, ac, air conditioner, air con, ac unit, split ac, window ac, inverter ac, a c, air"
    " conditioning unit",
    "Geyser Point": "geyser point, geyser, water heater, immersion heater, boiler",
    "Portal": "portal",
    "Text": "text, note, text box, caption",
    "Busbar Chamber": "busbar chamber, busbar",
    "LT Cubical Panel": "lt cubical panel, lt cubicle panel, lt panel, cubical panel, cubicle panel",
}
_DISTRIBUTION = ("SPN DB", "HTPN", "VTPN")
_WITH_WAYS = (*_DISTRIBUTION, "LT Cubical Panel", "Busbar Chamber")
_SWITCH_BOARDS = ("Point Switch Board", "Avg. 5A Switch Board")
_LOADS = ("Bulb", "Tube Light", "Ceiling Fan", "Exhaust Fan", "Call Bell", "AC Point", "Geyser Point")
_FAMILIES = {
    "db, distribution board, dist board, db board": _DISTRIBUTION,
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
_PRINTED_ID = re.compile(r"\b[0-9a-f]{8}(?:(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?\b")
_EVERY = {"all", "every", "each", "both", "everything"}
_PRONOUNS = {"it": False, "its": False, "that": False, "this": False, "them": True, "those": True, "these": True}
_FILLER = frozenset(words("the a an my our of another more extra number item items called named in"))
UNQUOTED = r'(?=[^"]*(?:"[^"]*"[^"]*)*$)'
LIST = re.compile(rf"(?:,? and |, | & | plus ){UNQUOTED}", re.I)
_EXCEPT = re.compile(r",? (?:except(?: for)?|apart from|other than|but(?: not)?) ", re.I)
_THINGS = "(?:items|things|components|stuff)"
THE_REST = re.compile(
    rf"(?:everything|all) else|(?:all )?the (?:rest|others)|(?:all )?(?:the )?(?:remaining|other) {_THINGS}"
    r"|(?:everything|all|what(?:ever)?)(?: that)?(?:'?s| is)? left",
    re.I,
)
_EVERYTHING = re.compile(
    rf"(?:everything|anything|whatever|all)(?: all)?|(?:all )?(?:the )?{_THINGS}|it all"
    rf"|the (?:lot|whole (?:lot|thing))|{THE_REST.pattern}",
    re.I,
)
_LOOSE = re.compile(
    r"(?: that| which)?(?:(?:'s| is| are)? (?:still )?not(?: yet)?| isn'?t| aren'?t) (?:connected|wired)(?: yet)?"
    r"|(?:(?: that| which)?(?:'s| is| are))?(?:^| )(?:unconnected|unwired|disconnected|loose)\b",
    re.I,
)
_WAY = r"(?:out(?:going|put)?(?: way)?|way|circuit|ckt|mcb|breaker)"
_COLOUR = r"(?:red|yellow|blue)"
_A_FREE_WAY = re.compile(rf"^(?:an?|any|the next) (?:spare|free|unused|empty) {_WAY} (?:of|on|in) ", re.I)
_COLOURS = {"R": "Red", "Y": "Yellow", "B": "Blue"}
_POINT = re.compile(
    rf"(?:\b(?:at|on|using|point|port) )*\b(?:(?:the )?(?P<lead>{_COLOUR})(?: phase)? (?:of |on )?)?"
    rf"(?:{_WAY} ?(?:number |#)?(?P<way>\d\d?)(?:[_ ](?P<phase>{_COLOUR})(?: phase)?)?"
    rf"|(?P<nth>{ORDINAL}|\d\d?(?:st|nd|rd|th)) {_WAY}|(?-i:(?P<letter>[RYB]))(?P<short>\d)(?= of| on)|in(?P<in>\d)"
    rf"|(?:all )?(?:the )?(?P<all>{_COLOUR}|(?-i:[RYB]))[ -]phase(?: (?:way|outgoing|circuit|mcb|breaker)s?)?"
    rf"(?! (?:of |on )?{_WAY}))"
    r"\b(?:'s)?(?: (?:of|on|in)\b)?",
    re.I,
)


def read_mentions(text: str, *, split: bool = True) -> list[Mention]:
    """Each of a list. With no text, it is one mention that names nothing."""
    if not text:
        return [Mention()]
    whole, *excepted = _EXCEPT.split(text, maxsplit=1)
    if excepted and (mention := read_mention(whole)).many:
        return [evolve(mention, text=text, without=tuple(LIST.split(excepted[0])))]
    return [read_mention(part) for part in (_in_full(LIST.split(text)) if split else [text])]


def _in_full(parts: list[str]) -> list[str]:
    """Gives each its noun: "bulbs 1 and 2", "the kitchen and hall fans"."""
    if (head := re.fullmatch(r"(.+) #?\d+", parts[0])) and all(part.isdigit() for part in parts[1:]):
        return [parts[0], *(f"{head[1]} {part}" for part in parts[1:])]
    said = words(parts[-1])
    before, kinds, _, after = _find_kind(said)
    if not kinds or after or not before or before[0] in _FILLER:
        return parts
    return [part if _find_kind(words(part))[1] else " ".join((part, *said[len(before) :])) for part in parts]


def read_mention(text: str) -> Mention:
    """Items that are on the sheet already."""
    if _EVERYTHING.fullmatch(text):
        return Mention(text, many=True)
    if id := _PRINTED_ID.search(text):  # Its parts may look like an AC or a rating: "ac4f", "416a".
        around = read_mention(f"{text[: id.start()]} {text[id.end() :]}".strip())
        return evolve(around, text=text, words=(*around.words, *words(id[0])))
    if (rest := _LOOSE.sub("", text).strip()) not in (text, ""):
        return evolve(read_mention(rest), text=text, loose=True)
    point, text = "", _A_FREE_WAY.sub("", text)
    if found := _POINT.search(text):
        colour = found["phase"] or found["lead"] or found["letter"] or found["all"]
        way = found["way"] or found["short"] or read_ordinal(found["nth"] or "")
        keys = (f"out{way}" if way else "", f"{_COLOURS[colour[0].upper()]} Phase" if colour else "")
        point = f"in{found['in']}" if found["in"] else "_".join(filter(None, keys))
        rest = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
        if rest.lower() in ("", "the"):
            return Mention(text, _WITH_WAYS, point=point)
        text = rest
    if (found := re.fullmatch(r"(.+) #(\d{1,5})", text)) and (kinds := _find_kind(words(found[1]))[1]):
        return Mention(text, kinds, position=int(found[2]), point=point)
    rest, ratings = read_ratings(text, ("Way", "Power", RATING, "Phases"))
    if ratings and rest.endswith(text.split()[-1]) and (rated := read_mention(" ".join(rest.split()))).kinds:
        return evolve(rated, text=text, point=point, ratings=ratings)
    said = words(re.sub(r"(?i)'s\b|\bno\.? ?(?=\d)", "", re.sub(r"(?i)\b(db|ac|fan|bulb)(?=\d)", r"\1 ", text)))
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
        elif word not in {*_FILLER, "new", "me", "with", "rated", "at", "each", "ways", "x", "nos", "for", "incomer"}:
            others.append(word)
    if "Phases" in ratings and kinds == _DISTRIBUTION:
        kinds = kinds[:1] if ratings["Phases"].lower() in ("1", "one", "single", "230", "240") else kinds[1:]
    return Mention(text, kinds, tuple(others), count=count), ratings


def _ordinal(word: str) -> int | None:
    return -1 if word in ("last", "latest", "new") else read_ordinal(word)


def _number(word: str) -> int | None:
    number = None if not word.isascii() else int(word) if word.isdigit() else read_quantity(word)
    return None if number is None or number % 1 else int(number)


def _find_kind(said: list[str]) -> tuple[list[str], tuple[str, ...], bool, list[str]]:
    """The words before the longest name of a kind, the kinds, whether it is plural, and the words after it."""
    spans = [(at, at + size) for size in range(_LONGEST_ALIAS, 0, -1) for at in range(len(said) - size, -1, -1)]
    for spell in (str, _respelt):
        for start, end in spans:
            phrase = "".join(said[start:end])
            forms = (spell(phrase), phrase.removesuffix("s"), phrase.removesuffix("es"))
            if known := next((form for form in forms if form in _KINDS), None):
                return said[:start], _KINDS[known], phrase.endswith("s") and not known.endswith("s"), said[end:]
    return said, (), False, []


def _respelt(phrase: str) -> str:
    """One slip of the keys is forgiven in a long name. Short ones, such as HTPN and VTPN, are too alike."""
    near = process.extractOne(phrase, _KINDS.keys(), scorer=OSA.distance, score_cutoff=1)
    return near[0] if near and len(near[0]) >= 6 and phrase[0] == near[0][0] else phrase
