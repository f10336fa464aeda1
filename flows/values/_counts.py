"""Which slot a number is for: what it counts, or else the words before it."""

import re
from collections.abc import Mapping

from turnchart.flows.parts._dates import months, weekdays
from turnchart.flows.values._choices import Choice
from turnchart.flows.values._cues import UNITS, cues_at, topic_words
from turnchart.flows.values._lexicon import FUNCTION, POSSESSIVES, QUALITIES, is_verb, listed, stem
from turnchart.flows.values._numbers import Integer, Money, Number, figures
from turnchart.flows.values._sentence import Sentence, phrase
from turnchart.flows.values._share import Share, Wanted
from turnchart.flows.values._text import Text

_COMPANY = re.compile(r"\b(?:me|myself|i) (?:and|plus|with)(?: \w+)?$|\b(?:plus|bringing|bring|joined by)$")
_AND_OTHERS = re.compile(
    r"(?:\w+ ){1,2}(?:and|plus|with) (?:me|myself|i$|i are|an? (?:child|kid|baby|infant|friend)|my )|plus "
)
_COMPANIONS = frozenset(map(stem, listed("friend other colleague coworker relative buddy")))
_ALONE = phrase(
    r"(?:just|only) (?:for )?(?:me|myself)(?! and| plus| with| ,)|(?:by|for) myself(?! and| plus)|alone|solo"
)
_LEADS = listed(
    "it that to be is are was just only need want no actually sorry mean meant say about take get buy book , . !"
)


def is_count(said: Sentence, slot: Wanted, place: int) -> bool:
    return isinstance(slot.kind, Integer | Number | Money) or (
        isinstance(slot.kind, Choice) and all(map(str.isdigit, slot.kind.options))
    )


def count_score(
    share: Share, slot: Wanted, first: int, stop: int, own: frozenset[str], near: Mapping[str, float]
) -> float:
    """0 if the number cannot be for `slot`. `own` are the cues that no rival has."""
    said, asked = share.said, slot is share.asked
    cues = slot._profile.cues | ({"MONEY"} if isinstance(slot.kind, Money) else set())
    measures = cues & UNITS
    if "PEOPLE" in measures or not measures:
        if (
            said[first - 1] in POSSESSIVES
            or _COMPANY.search(said.before(first, 3))
            or _AND_OTHERS.match(said.after(stop, 5))
        ):
            return 0  # "me and my two kids" are three
    unit = _unit(share, first, stop)
    if unit:
        if "PEOPLE" in measures and unit & _COMPANIONS:
            return 0
        if unit & cues:
            return 4 + bool(unit & own - UNITS) + bool(unit & own) / 2 + bool(unit & slot._profile.named) / 4
        if unit & UNITS and (measures or not asked):
            return 0
        if asked or (unit & topic_words(share.topic) and measures <= {"PEOPLE"}):
            return 1.5
        if not any(near.get(cue, 0) >= 0.6 for cue in own - UNITS):
            return 0
    weight = max((near[cue] for cue in (own | (measures - {"MONEY"})) - {"START", "END"} if cue in near), default=0)
    if weight >= 0.5 and not (weight < 0.8 and share.asked and not asked and is_count(said, share.asked, first)):
        return 2 + weight
    if asked:
        return 1 if share.amends else 1.5
    last = said[first - 1]
    if "PEOPLE" in measures and (last == "for" or said.before(first, 2) in ("we are", "there are") or last == "were"):
        return 0.8
    if "MONEY" in measures and (is_verb(last) or said.is_capital(first - 1) or said[stop] == "to"):
        return 0.8
    if isinstance(getattr(share.asked, "kind", None), Text) and not share.corrects and last != ",":
        return 0
    return (1 if share.amends else 0.5) * (last in _LEADS or last in ("", "for") or is_verb(last))


def share_lone_person(share: Share) -> None:
    """ "Just me" is one."""
    people = [slot for slot in share.wanted if isinstance(slot.kind, Integer) and "PEOPLE" in slot._profile.cues]
    if len(people) == 1 and not share.is_given(people[0]):
        for _, first, stop in share.said.matches(_ALONE):
            if share.stance[first] == "said" and not share.said.is_capital(stop - 1) and (people[0].kind.min or 1) <= 1:  # type: ignore[attr-defined]
                share.give(people[0], first, stop, 1)


def _unit(share: Share, first: int, stop: int) -> set[str]:
    """The cues of what is counted, as in "2 bus tickets"."""
    said = share.said
    if stop > first + 1 and any(one.currency for one in figures(said.typed(first, stop), share.today, True)):
        return {"MONEY", *cues_at(said, stop - 1)}
    if said[stop] == "of" and said[stop + 1] in ("us", "them", "you"):
        return {"PEOPLE"} if said[stop + 1] == "us" else set()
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
