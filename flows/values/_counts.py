"""Which slot a number is for: what it counts, or else the words before it."""

import re
from collections.abc import Mapping

from turnchart.flows.parts._dates import months, weekdays
from turnchart.flows.values._choices import Choice
from turnchart.flows.values._cues import ENDS, UNITS, cues_at, topic_words
from turnchart.flows.values._figures import names_a_currency
from turnchart.flows.values._kind import attempt
from turnchart.flows.values._lexicon import FUNCTION, POSSESSIVES, QUALITIES, is_verb, listed, stem, stems
from turnchart.flows.values._numbers import Integer, Money, Number
from turnchart.flows.values._sentence import Sentence, phrase
from turnchart.flows.values._share import Share, Wanted

CUED = 2
"""From this score up, a word of the message points to the slot."""
_ASKED = 1.5

_COMPANY = re.compile(r"\b(?:me|myself|i) (?:and|plus|with)(?: \w+)?$|\b(?:plus|bringing|bring|joined by)$")
_AND_OTHERS = re.compile(
    r"(?:\w+ ){1,2}(?:and|plus|with) (?:me|myself|i$|i are|(?:an?|the) (?:child|kid|baby|infant|friend)|my )|plus "
)
_AND_CHILDREN = re.compile(r"\w+ (?:and|plus|with|,|\+) \d+ (?:child|kid|bab|infant|toddler|teen)")
_HOW_MANY = re.compile(r"(?i)\bhow many (?!do|does|would|will|should|shall|are|is|can|of|in|for)\w")
"""A question that names what it counts, so that "3 months" is no answer to "How many packs?"."""
_LABELLED = re.compile(r"\b(account|card|phone|reference|pin|id|code|postcode)(?: number)? (?:is|was)$")
_PERIODS = {"DAYS", "WEEKS", "MONTHS", "YEARS", "HOURS"}
_COMPANIONS = stems("friend other colleague coworker relative buddy couple pair")
_ALONE = phrase(
    r"(?:just|only) (?:for )?(?:me|myself)(?! and| plus| with| , (?:and )?(?:my|\d))"
    r"|(?:by|for) myself(?! and| plus)|alone|solo"
)
_LEADS = listed(
    "it that to be is are was just only need want no but actually sorry mean meant say about take get buy book , . !"
)


def is_count(slot: Wanted) -> bool:
    kind = slot.kind
    return isinstance(kind, Integer | Number | Money) or (isinstance(kind, Choice) and "".join(kind.options).isdigit())


def count_score(
    share: Share, slot: Wanted, first: int, stop: int, own: frozenset[str], near: Mapping[str, float]
) -> float:
    """0 if the number cannot be for `slot`. `own` are the cues that no rival has."""
    asked, named = slot is share.asked, slot._profile.named
    cues = slot._profile.cues | ({"MONEY"} if isinstance(slot.kind, Money) else set())
    measures, unit = cues & UNITS, _unit(share, first, stop)
    if ("PEOPLE" in measures or not measures) and _leaves_some_out(share.said, first, stop):
        return 0
    if "PEOPLE" in measures and unit & _COMPANIONS:
        return 0
    if "PEOPLE" in measures and "CHILDREN" not in share.known and _AND_CHILDREN.match(share.said.after(stop, 4)):
        return 0
    if (label := _LABELLED.search(share.said.before(first, 3))) and stem(label[1]) not in cues:
        return 0
    if "pound" in unit and share.asked and share.asked._profile.cues & {"KILOS", "GRAMS"}:
        return 0  # a weight in another unit, and no price
    if unit & cues:
        return 2 * CUED + bool(unit & own - UNITS) + bool(unit & own) / 2 + bool(unit & named) / 4
    if unit & UNITS and (measures or not asked or _HOW_MANY.search(slot.about)):
        return 0
    is_whole = not isinstance(slot.kind, Number)
    if unit and (asked or (unit & topic_words(share.topic) and measures <= {"PEOPLE"} and is_whole)):
        return _ASKED
    if unit and not any(near.get(cue, 0) >= 0.6 for cue in own - UNITS):
        return 0
    weight = max((near.get(cue, 0) for cue in (own | (measures - {"MONEY"})) - ENDS), default=0)
    rival_asked = share.asked is not None and not asked and is_count(share.asked)
    if weight >= (0.8 if rival_asked else 0.5):
        return CUED + weight
    return (1 if share.amends else _ASKED) if asked else _bare_score(share, measures, first, stop)


def share_lone_person(share: Share) -> None:
    """Reads "just me" as one."""
    people = [slot for slot in share.wanted if isinstance(slot.kind, Integer) and "PEOPLE" in slot._profile.cues]
    if len(people) == 1 and not share.is_given(people[0]):
        for _, first, stop in share.said.matches(_ALONE):
            if share.stance[first] == "said" and not share.said.is_capital(stop - 1):
                found = attempt(first, stop, people[0].kind.from_json, 1)
                share.give(people[0], first, stop, found.value, found.problem)


def _leaves_some_out(said: Sentence, first: int, stop: int) -> bool:
    """As in "me and my two kids", who are three."""
    owned = said[first - 1] in POSSESSIVES
    return owned or bool(_COMPANY.search(said.before(first, 3)) or _AND_OTHERS.match(said.after(stop, 5)))


def _bare_score(share: Share, measures: frozenset[str], first: int, stop: int) -> float:
    """For a number that was not asked for, and has no unit or cue."""
    said, last = share.said, share.said[first - 1]
    if "PEOPLE" in measures and (last in ("for", "were") or said.before(first, 2) in ("we are", "there are")):
        return 0.8
    if "MONEY" in measures and (is_verb(last) or said.is_capital(first - 1) or said[stop] == "to"):
        return 0.8
    if share.asks_for_text and not share.corrects and last != ",":
        return 0
    return (1 if share.amends else 0.5) * (last in _LEADS or last in ("", "for") or is_verb(last))


def _unit(share: Share, first: int, stop: int) -> set[str]:
    """The cues of what is counted, as in "2 bus tickets"."""
    said = share.said
    if stop > first + 1 and names_a_currency(said.typed(first, stop), share.today):
        return {"MONEY", *cues_at(said, stop - 1)}
    if said[stop] == "of" and said[stop + 1] in ("us", "them", "you"):
        return {"PEOPLE"} if said[stop + 1] == "us" else set()
    if said[stop] in ("a", "per", "each", "every") and cues_at(said, stop + 1) & _PERIODS:
        return cues_at(said, stop + 1)  # "2 a day" is a rate
    unit = set[str]()
    for place in range(stop, stop + 4):
        word, cues = said[place], cues_at(said, place)
        if cues & UNITS and not (said.is_capital(place) and said.is_capital(place + 1)):
            return cues
        if word == "1" and said[place + 1] == "way":
            continue
        if (
            not word.isalpha()
            or word in FUNCTION
            or word in weekdays()
            or word in months(("en",))
            or (is_verb(word) and not unit and stem(word) not in share.known)
        ):
            break
        unit |= set() if word in QUALITIES or word == "total" else cues
    return unit
