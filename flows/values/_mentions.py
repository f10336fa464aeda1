"""The dates, numbers, options and other values that a message puts forward, before any is given to a slot."""

import re
from collections.abc import Collection
from datetime import time
from itertools import pairwise
from typing import Any

from attrs import define, evolve

from turnchart.flows.values._choices import Choice, YesNo
from turnchart.flows.values._counts import is_count
from turnchart.flows.values._cues import is_change
from turnchart.flows.values._date import Date
from turnchart.flows.values._figures import STREETS
from turnchart.flows.values._kind import Found
from turnchart.flows.values._lexicon import FUNCTION, stem, stems
from turnchart.flows.values._phrases import is_name_word, quotations
from turnchart.flows.values._remarks import is_remark
from turnchart.flows.values._share import CORRECTIONS, ONE_ONLY, Share, Wanted
from turnchart.flows.values._text import Text

# A value after one of these is a bound or a starting point, and not the value itself.
_HEDGE = re.compile(
    r"(?:^| )(?:before|after|than|at least|at most|(?<!transfer )(?<!send )over|under|above|below|up to|almost|nearly"
    r"|another|every|less|half of|twice|(?<!a )double|(?:%|percent|3th|quarter) of|than an?"
    r"|(?P<span>days?|weeks?|months?|hours?|minutes?) from"
    r"|(?<!for )(?:a|\d) (?:weeks?|fortnight) on)(?: the)?$"
)
_OPEN_ENDED = re.compile(
    r"(?:\w+ )?or (?:more|less|fewer|later|earlier|after|before)\b|(?:more|extra|fewer|less|onwards?)\b"
    r"|at the (?:latest|earliest)"
)
_TAKEN_UP = re.compile(r"\b(?:im|i am|we are|were) (?:\w+ ){1,3}(?:until|till)(?: the)?$")
_DAY_BESIDE = re.compile(r"\bthe day (?:after|before)(?: that)?(?: please)?(?: [.!?])?$")
_OR = re.compile(
    r"(?:\w+ )?(?:, )?(?:or|/)(?: (?:maybe|perhaps|possibly|even|else|on|at|for|the|a|my|from))*|(?:, )?maybe"
)
_PAYING = stems("pay send give owe transfer")


@define
class Mention:
    first: int
    stop: int
    found: dict[str, Found[Any]]
    """What it would be, for each slot that could take it."""

    def spoil(self) -> None:
        self.found = {name: evolve(found, value=None, problem=ONE_ONLY) for name, found in self.found.items()}


def mentions(share: Share) -> list[Mention]:
    """In the order of the message."""
    found, kept = _found(share), []
    for one in found:
        follows_suit = share.said[one.first - 1] == "and" and one.first - 2 in share.set_aside
        is_refused = follows_suit or (one is found[0] and _is_refused(share, one))
        if is_refused or share.stance[one.first] != "said" or _is_hedged(share, one):
            share.set_aside.update(range(one.first, one.stop))
        else:
            kept.append(one)
    dropped = set()
    for one, other in pairwise(kept):
        if other.first - one.stop <= 6 and _gives_way(share, one, other):
            dropped.add(one.first)
            share.used.update(range(one.first, other.first))
    for one in kept:
        if _ends_a_range(share, one):
            one.spoil()
    return [one for one in kept if one.first not in dropped]


def _found(share: Share) -> list[Mention]:
    """Where two overlap, the longer is kept."""
    said, spans = share.said, dict[tuple[int, int], dict[str, Found[Any]]]()
    for slot in share.wanted:
        if not isinstance(slot.kind, Text | YesNo):
            for found in slot.kind.find(said.text, share.today, slot is share.asked):
                spans.setdefault(said.places(found.start, found.end), {})[slot.name] = found
    if share.asks_for_text and all(found.problem for found in spans.get((0, len(said)), {}).values()):
        spans.pop((0, len(said)), None)  # "Friday the 13th"
    taken, kept = set[int](), []
    if share.asks_for_text or (not share.asked and any(isinstance(slot.kind, Text) for slot in share.wanted)):
        taken.update(place for quoted in quotations(said) for place in range(quoted.first, quoted.stop))
    for first, stop in sorted(spans, key=lambda span: span[0] - span[1]):
        if first < stop and taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            kept.append(Mention(first, stop, spans[first, stop]))
    return sorted((one for one in kept if not _in_a_name(share, one, taken)), key=lambda one: one.first)


def _in_a_name(share: Share, one: Mention, taken: Collection[int]) -> bool:
    said = share.said
    answers = share.asked and share.asked.name in one.found and len(said) <= one.stop - one.first + 2
    if answers or said.is_shouted:
        return False
    slot = next(slot for slot in share.wanted if slot.name in one.found)
    return _begins_a_name(share, slot, one, taken) or _ends_a_name(share, slot, one, taken)


def _is_name(share: Share, place: int, taken: Collection[int]) -> bool:
    return share.said.is_capital(place) and place not in taken and is_name_word(share.said, place, share.known)


def _begins_a_name(share: Share, slot: Wanted, one: Mention, taken: Collection[int]) -> bool:
    """As in "Saturday Night Fever"; but not in "Two Giants tickets"."""
    said, ahead = share.said, range(one.stop, one.stop + 4)
    if said[one.stop] in STREETS and said.is_capital(one.stop) and not is_count(slot):
        return True
    if not said.is_capital(one.first) or said[one.stop] == "i":
        return False
    capitals = range(one.stop, next((place for place in ahead if not said.is_capital(place)), ahead.stop))
    if is_count(slot):
        if any(said[at].endswith("s") and stem(said[at]) in share.known and not said.is_capital(at) for at in ahead):
            return False
    elif share.asks_for_text and len(capitals) > 1 and said[one.stop] not in FUNCTION:
        return not isinstance(slot.kind, Choice) or any(_is_name(share, place, taken) for place in capitals)
    return any(_is_name(share, place, taken) for place in capitals)


def _ends_a_name(share: Share, slot: Wanted, one: Mention, taken: Collection[int]) -> bool:
    """As in "Apollo 13"; but not in "pay Ana 50"."""
    said, following = share.said, share.said[one.stop]
    if not _is_name(share, one.first - 1, taken) or isinstance(slot.kind, Date) or one.stop > one.first + 1:
        return False
    if not said[one.first].isdigit():
        return isinstance(slot.kind, Choice) and said.is_capital(one.first)
    counts = following.isalpha() and following not in FUNCTION and not said.is_capital(one.stop)
    return not counts and _PAYING.isdisjoint(map(stem, said.before(one.first, 4).split()))


def _is_hedged(share: Share, one: Mention) -> bool:
    hedge = _HEDGE.search(share.said.before(one.first, 4))
    if hedge and hedge["span"] and "DAYS" in share.known:  # "four days from the 1st" gives the length of a stay
        return False
    said, slots = share.said, [slot for slot in share.wanted if slot.name in one.found]
    # "I'm on holiday until Friday" gives only the end of something.
    if _TAKEN_UP.search(said.before(one.first, 7)) and not any("END" in slot._profile.cues for slot in slots):
        return True
    if is_remark(share, slots, one.first, one.stop, one.found[slots[0].name].value):
        return True
    has_passed = said.before(one.first, 2).endswith(("since", "was on"))
    if has_passed and all(slot.kind in (Date(), Date(upcoming=True)) for slot in slots):
        return True  # These would take the next such day.
    if isinstance(slots[0].kind, Date) and _DAY_BESIDE.search(said.before(len(said), 6)):
        return True
    return bool(hedge or _OPEN_ENDED.match(said.after(one.stop, 3)))


def _is_refused(share: Share, one: Mention) -> bool:
    """As an answer, "no savings" does not choose savings. At a confirmation, it may be a correction with no comma."""
    asked = share.asked is not None and share.asked.name in one.found
    return asked and share.said[one.first - 1] == "no" and not share.said.is_capital(one.first)


def _gives_way(share: Share, one: Mention, other: Mention) -> bool:
    """Whether `one` is taken back. If the two are alternatives or a range, `other` is left with a problem."""
    said = share.said
    between = said.words[one.stop : other.first]
    gap, lead, shared = " ".join(between), said[one.first - 1], one.found.keys() & other.found.keys()
    bare = said[one.first].isdigit() and one.stop == one.first + 1
    if (lead, gap) == ("from", "to") and is_change(said, one.first):
        changed = [name for name in shared if len(shared) == 1 or share.before.get(name) == one.found[name].value]
        if changed:
            other.found = {name: other.found[name] for name in changed}
            return True
    ranged = gap in ("to", "-", "–") or (lead, gap) == ("between", "and")
    one_slot = len(shared) == 1 or (bare and not shared and said[other.first].isdigit() and lead != "for")
    if (ranged and one_slot) or (_OR.fullmatch(gap) and (shared or bare)):
        other.spoil()
        return True
    only_filler = all(word in FUNCTION or word in CORRECTIONS or not word.isalnum() for word in between)
    takes_back = only_filler and "and" not in between and not CORRECTIONS.isdisjoint(between)
    is_time = all(isinstance(found.value, time) for found in one.found.values())
    if takes_back and is_time and not shared and said[other.first].isdigit() and not said[other.stop].isalpha():
        other.found = one.found  # in "7 pm, no, make it 8", the 8 is an hour
        other.spoil()
        return True
    return bool(shared) and takes_back


def _ends_a_range(share: Share, one: Mention) -> bool:
    """As "8 pm" does in "7 or 8 pm", where the 7 was no mention."""
    said, first = share.said, one.first
    joined = said[first - 1] in ("or", "-", "–") or (said[first - 3], said[first - 1]) == ("between", "and")
    return joined and said[first - 2].isdigit() and said[first][0].isdigit() and len(one.found) == 1
