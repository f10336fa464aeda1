"""Text that the message itself assigns to a slot: "vintage is 2021", "the song Hello", "Lima is the city"."""

import re
from collections.abc import Mapping, Sequence

from turnchart.flows.values._cues import ENDS, cues_at, is_change
from turnchart.flows.values._lexicon import (
    ARTICLES,
    BREAKS,
    FUNCTION,
    POSSESSIVES,
    PREPOSITIONS,
    QUALITIES,
    STOPS,
    SUBJECTS,
    is_ordinary,
    is_verb,
    listed,
    stem,
)
from turnchart.flows.values._phrases import Phrase, Sign
from turnchart.flows.values._sentence import Sentence
from turnchart.flows.values._share import Share, Wanted

_IS = re.compile(r"(?:is|was|are|:|=|s|(?:will|would|should|to) be|as|of)(?: called| named)?")
_PLACES = listed("city location station airport point place address")
_NO_START = FUNCTION - ARTICLES - POSSESSIVES
_LONGEST = 40


def is_labelled(said: Sentence, own: frozenset[str], name: Phrase, lead: int) -> bool:
    """Whether one of a slot's `own` cues introduces the name, whose last word before it is at `lead`, or follows it."""
    link = next((n for n in (3, 2, 1) if _IS.fullmatch(said.before(lead + 1, n))), 0)
    link = link or int(said[lead] == "to" and is_change(said, lead))
    word, label = said[lead - link], cues_at(said, lead - link)
    if word not in ("destination", "origin"):
        label -= ENDS
    if link and word in _PLACES:
        label |= cues_at(said, lead - link - 1)  # "the departure city"
    if label & own and (link or (name.sign >= Sign.CAPITALS and not is_verb(word))):
        return True
    after = name.stop + (name.sign == Sign.QUOTED)
    follows = said[after] in ("is", "as", "for") and said[after + 1] in ("the", "my", "its")
    return follows and bool(cues_at(said, after + 2) & own)


def share_labelled(share: Share, slots: Sequence[Wanted], own: Mapping[str, frozenset[str]]) -> None:
    """Takes what follows a label if no capital shows where it ends. Other names are found as phrases."""
    said = share.said
    labels = {cue: slot for slot in slots for cue in own[slot.name] if cue in slot._profile.named or not is_verb(cue)}
    for place, word in enumerate(said.words):
        slot = labels.get(stem(word))
        if slot is None or share.is_given(slot) or not share.is_free(place):
            continue
        if (first := _start(said, place, stem(word) in slot._profile.named)) is None:
            continue
        stop = len(said) if slot._profile.sort == "note" else _stop(share, first)
        if first < stop and (slot._profile.sort == "note" or _is_value(said, first, stop)):
            first += said[first] in ("the", "my") and slot._profile.sort == "place" and first + 1 < stop
            share.labelled = True
            share.used.update(range(place, first))
            share.give(slot, first, stop, said.tidy(first, stop))


def _start(said: Sentence, label: int, is_its_name: bool) -> int | None:
    in_a_name = said.is_capital(label) and said.is_capital(label - 1) and not said.is_opening(label - 1)
    if in_a_name or said[label - 1] in ("a", "an") or said.after(label + 1, 2) in ("as a", "as an"):
        return None
    link = next((n for n in (3, 2, 1) if _IS.fullmatch(said.after(label + 1, n)) and said[label + 1] != "of"), 0)
    if link or (said[label + 1] == "to" and is_change(said, label + 1)):
        return label + 1 + (link or 1)
    opens = label == 0 or said[label - 1] in BREAKS
    return label + 1 if opens and is_its_name and said[label + 1][:1].isdigit() else None  # "vintage 2021"


def _stop(share: Share, first: int) -> int:
    said, last = share.said, min(len(share.said), first + _LONGEST)
    for place in range(first, last):
        word, following = said[place], said[place + 1]
        if place in share.used or word in STOPS or word in (",", "but", "please", "instead", "not", "thanks"):
            return place
        if word in ("in", "at", "by") or (word in PREPOSITIONS and not share.used.isdisjoint((place + 1, place + 2))):
            return place
        if word == "and" and (following in SUBJECTS or is_ordinary(following) or stem(following) in share.known):
            return place
    return last if last == len(said) else first


def _is_value(said: Sentence, first: int, stop: int) -> bool:
    if said[first] in ('"', "“", "'", "‘"):
        return False  # A quotation is found as a phrase.
    if said[first] in _NO_START or is_verb(said[first]) or any(map(said.is_capital, range(first, stop))):
        return False
    return not all(word in QUALITIES or word in FUNCTION for word in said.words[first:stop])  # "the city is wrong"
