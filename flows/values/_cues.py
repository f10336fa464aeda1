"""How slots are told apart: by the words of their names and descriptions, and by words that mean the same.

A cue is a word's stem, or a sense in capitals that several words share.
"""

import re
from functools import lru_cache

from attrs import frozen

from turnchart.flows.values._lexicon import FUNCTION, STOPS, stem, stems
from turnchart.flows.values._sentence import Sentence

MEASURES = {
    "DAYS": "day night",
    "WEEKS": "week",
    "MONTHS": "month",
    "YEARS": "year age",
    "HOURS": "hour hr",
    "MINUTES": "minute min",
    "KILOS": "kg kgs kilo kilogram",
    "GRAMS": "g gram",
    "MILLIGRAMS": "mg milligram",
    "OUNCES": "oz ounce",
    "LITRES": "litre liter",
    "MILLILITRES": "ml millilitre milliliter",
    "GALLONS": "gallon",
    "MILES": "mile",
    "KILOMETRES": "km kilometre kilometer",
    "METRES": "metre meter",
    "CENTIMETRES": "cm centimetre centimeter",
    "FEET": "ft feet foot",
    "INCHES": "inch",
}
_SENSES = {
    "START": "from start begin origin source outbound outgoing outward onward pickup checkin since sender collect",
    "END": "to into end finish until till til through thru destination return back inbound dropoff checkout recipient"
    " receiver payee bound target",
    "LEAVE": "leave depart departure",
    "ARRIVE": "arrive arrival reach",
    "PEOPLE": "people person persons guest passenger adult traveler traveller rider party group seat ticket diner"
    " attendee visitor member pax ppl individual folk participant occupant spot",
    "CHILDREN": "child children kid",
    **MEASURES,
    "ROOMS": "room suite",
    "BEDS": "bed bedroom",
    "BATHS": "bath bathroom",
    "BAGS": "bag luggage suitcase baggage",
    "STARS": "star rating",
    "PERCENT": "% percent percentage",
    "MONEY": "amount money price cost sum dollar buck euro pound lb lbs budget fee",
    "SORT": "name title",
}
ENDS = frozenset({"START", "END", "LEAVE", "ARRIVE"})
UNITS = frozenset(_SENSES) - ENDS - {"SORT"}
_SENSE_OF = {stem(word): sense for sense, words in _SENSES.items() for word in words.split()}
_PARTICLES = {
    ("check", "in"): "checkin",
    ("check", "into"): "checkin",
    ("check", "out"): "checkout",
    ("pick", "up"): "pickup",
    ("drop", "off"): "dropoff",
}
_VAGUE = stems("number total many much type kind flag boolean whether user given selected find need want like get")
_CHANGES = stems("change switch move update set modify correct reschedule push shift adjust")

# What a Text slot holds. The first that its name suggests is taken, or else the first that its description does.
_SORTS = {
    "note": "note message comment reason why description describe feedback memo remark review instruction complaint"
    " problem issue question query details",
    "maker": "artist author producer director maker singer composer winery brand manufacturer",
    "person": "who whom recipient payee receiver contact person friend customer guest",
    "city": "city town country region",
    "place": "location address where destination origin source station airport venue area place from to",
    "name": "name title called which",
}


@frozen
class Profile:
    """The cues of one slot: `named` are from its name, and `told` from its description."""

    named: frozenset[str]
    told: frozenset[str]
    sort: str | None

    @property
    def cues(self) -> frozenset[str]:
        return self.named | self.told


@lru_cache(maxsize=4096)
def profile(name: str, about: str) -> Profile:
    own = Sentence(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name))
    described = Sentence(about)
    named, told = _all_cues(own, True), _all_cues(described, False)
    for ends in ({"START", "END"}, UNITS):
        told -= ends if named & ends else set()
    if "checkin" in named | told:
        named |= {"ARRIVE"}
    elif "checkout" in named | told:
        named |= {"LEAVE"}
    elif "END" not in named | told and "LEAVE" in named | told:
        named |= {"START"}
    elif "START" not in named | told and "ARRIVE" in named | told:
        named |= {"END"}
    return Profile(frozenset(named), frozenset(told), _sort(own.words, described.words))


@lru_cache(maxsize=4096)
def distinctive(rivals: tuple[Profile, ...]) -> tuple[frozenset[str], ...]:
    """For each slot, the cues that point to it alone. Of a pair with one end named, the other is the other end."""
    cues = []
    for place, one in enumerate(rivals):
        others = rivals[:place] + rivals[place + 1 :]
        own = one.named.difference(*(other.named for other in others)) | one.told.difference(*(o.cues for o in others))
        if len(others) == 1 and not one.cues & {"START", "END"}:
            own |= {a for a, b in (("START", "END"), ("END", "START")) if b in others[0].cues}
        if "START" in own and not any("checkout" in other.cues for other in others):
            own |= {"LEAVE"}
        cues.append(own)
    return tuple(cues)


@lru_cache(maxsize=512)
def topic_words(topic: str) -> frozenset[str]:
    """The stems of a task's own words. A name in one of its examples is not among them."""
    said = Sentence(topic)
    return frozenset(stem(word) for at, word in enumerate(said.words) if said.is_opening(at) or not said.is_capital(at))


def cues_at(said: Sentence, place: int) -> set[str]:
    word = said[place]
    if word in ("in", "into", "out", "up", "off"):
        for back in (1, 2, 3):
            if joined := _PARTICLES.get((stem(said[place - back]), word)):
                return {joined, _SENSE_OF[stem(joined)]}
    if word == "to" and is_change(said, place):
        return set()
    root = stem(word)
    cues = {_SENSE_OF[root]} if root in _SENSE_OF else set()
    return cues if word in FUNCTION or root in _VAGUE or not word.isalpha() else cues | {root}


def is_change(said: Sentence, place: int) -> bool:
    """Whether the "to" there is that of "change it to"."""
    for back in range(place - 1, max(place - 9, -1), -1):
        if stem(said[back]) in _CHANGES:
            return said[back + 1] not in ("money", "$") and not said[back + 1].isdigit()
        if said[back] in STOPS or said[back] in ("to", ",", "and"):
            break
    return False


def nearness(said: Sentence, first: int, stop: int, bounds: tuple[int, int]) -> dict[str, float]:
    """The cues around a value and within `bounds`, each with a weight from 1, for the nearest, towards 0."""
    weights: dict[str, float] = {}
    for distance, place in enumerate(range(first - 1, max(bounds[0], first - 12) - 1, -1)):
        if said[place] in STOPS:
            break
        if (
            said[place] == "to"
            and place + 1 < first
            and _is_content(said[place + 1])
            and not said.is_capital(place + 1)
        ):
            continue  # before a verb it points nowhere
        if said[place] == "from" and any(map(said.is_capital, range(place + 1, first))):
            continue  # it belongs to that name
        for cue in cues_at(said, place):
            weights.setdefault(cue, (0.3 if cue in ("LEAVE", "ARRIVE") else 1) / (1 + distance / 4))
    last = bounds[1] == len(said)
    for distance, place in enumerate(range(stop, min(bounds[1], stop + 6))):
        if said[place] in (*STOPS, ",", "and", "but", "to", "from", "until", "till") or (
            distance and not last and said[place] in FUNCTION
        ):
            break
        for cue in cues_at(said, place):
            weights.setdefault(cue, (0.2 if cue in ("LEAVE", "ARRIVE") else 0.6) / (1 + distance / 4))
    return weights


def _is_content(word: str) -> bool:
    return word not in FUNCTION and word.isalpha()


def _all_cues(said: Sentence, is_name: bool) -> set[str]:
    cues = set[str]()
    for place, word in enumerate(said.words):
        dangles = not said[place + 1].isalpha() or said[place + 1] in ("which", "what", "where", "whom")
        if is_name or word not in ("to", "from", "into", "through", "back") or dangles:
            cues |= cues_at(said, place)
    return cues - {"check"}


def _sort(name: list[str], about: list[str]) -> str | None:
    def first_in(words: list[str]) -> str | None:
        roots = set(map(stem, words))
        return next((sort for sort, signs in _SORTS.items() if roots & set(map(stem, signs.split()))), None)

    by_name = first_in(
        [word for word in name if word not in ("to", "from", "place") or not {"name", "title"} & set(name)]
    )
    by_about = first_in(
        [word for at, word in enumerate(about) if word not in ("to", "from", "which", "who") or at == 0]
    )
    if (by_name, by_about) in (("place", "city"), ("name", "person")) or (
        by_name == "place" and name in (["to"], ["from"])
    ):
        return by_about or by_name
    return by_name or by_about
