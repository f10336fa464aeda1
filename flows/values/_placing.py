"""Gives each mention to the slot that its cues point to; or else to the one asked for, or the first that is empty."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Any

from attrs import evolve

from turnchart.engine import Refusal
from turnchart.flows.values._choices import Choice
from turnchart.flows.values._counts import CUED, count_score, is_count
from turnchart.flows.values._cues import MEASURES, UNITS, cues_at, distinctive, nearness
from turnchart.flows.values._date import Date
from turnchart.flows.values._figures import names_a_currency
from turnchart.flows.values._mentions import Mention, mentions
from turnchart.flows.values._numbers import Amount
from turnchart.flows.values._share import ONE_ONLY, Share, Wanted, which_slot

_OWNERS = {"my": "START", "our": "START", "their": "END", "his": "END", "her": "END"}
_ONE_UNIT = Refusal("Give it as one number, in one unit.")
_RELATIVE = re.compile(r"(?:the )?\d+(?:th)?|(?P<weekday>(?!today|yesterday)\w+day)")


def share_mentions(share: Share) -> None:
    found = mentions(share)
    edges = [0, *(edge for one in found for edge in (one.first, one.stop)), len(share.said)]
    fits = [(one, *_best_fit(share, one, (edges[2 * at], edges[2 * at + 3]))) for at, one in enumerate(found)]
    holders: dict[str, tuple[Mention, float]] = {}
    for one, tied, score in sorted(fits, key=lambda fit: -fit[2] if fit[2] >= CUED else 0):
        free = [slot for slot in tied if slot.name not in holders]
        if tied and not free:
            _contest(share, tied[0], one, score, *holders[tied[0].name])
        elif free and (slot := _choose(share, one, free, found)):
            in_passing = score < CUED and share.asks_for_text and not share.corrects
            if not (in_passing and slot.name in share.before):
                holders[slot.name] = one, score
                _give(share, slot, one)
    held = {one.first: name for name, (one, _) in holders.items()}
    for one, other in pairwise(found):
        if one.first in held and other.first not in held and _is_one_measure(share, one, other):
            share.values.pop(held[one.first], None)
            share.problems[held[one.first]] = _ONE_UNIT


def _is_one_measure(share: Share, one: Mention, other: Mention) -> bool:
    """As in "5 foot 10" and "2 hours and 30 minutes", where the first number is not the whole."""
    said = share.said
    if said.words[one.stop + 1 : other.first] not in ([], ["and"]) or not said[other.first].isdigit():
        return False
    first, second = (cues_at(said, it.stop) & MEASURES.keys() for it in (one, other))
    return bool(first and (second or not said[other.stop].isalpha())) and one.found.keys() == other.found.keys()


def _best_fit(share: Share, one: Mention, bounds: tuple[int, int]) -> tuple[list[Wanted], float]:
    """The slots that fit best, and how well. From `CUED` up, a word of the message says so."""
    said = share.said
    rivals = [slot for slot in share.wanted if slot.name in one.found]
    near = nearness(said, one.first, one.stop, bounds)
    if isinstance(rivals[0].kind, Choice) and not near.keys() & {"START", "END"}:
        # "My savings" is where it comes from, and "Ana's savings" is where it goes.
        for place in range(max(one.first - 2, bounds[0]), one.first):
            owns = said[place] == "s" or said.typed(place).endswith(("'s", "’s"))
            if end := "END" if owns else _OWNERS.get(said[place]):
                near[end] = 0.5
    scores = []
    for slot, own in zip(rivals, distinctive(tuple(slot._profile for slot in rivals)), strict=True):
        if is_count(slot):
            scores.append(count_score(share, slot, one.first, one.stop, own, near))
        else:
            scores.append(max((CUED + near[cue] for cue in own if cue in near), default=1))
    best = max(scores)
    return [slot for slot, score in zip(rivals, scores, strict=True) if score == best > 0], best


def _choose(share: Share, one: Mention, free: Sequence[Wanted], found: Sequence[Mention]) -> Wanted | None:
    chosen = share.settle(free)
    if len(chosen) > 1:
        chosen = [slot for slot in chosen if share.before[slot.name] != one.found[slot.name].value] or chosen[:1]
    if len(chosen) > 1 and sum(other.found.keys() == one.found.keys() for other in found[:9]) != len(one.found):
        share.give(chosen[0], one.first, one.stop, None, which_slot(chosen))
        return None
    return chosen[0]


def _contest(share: Share, slot: Wanted, one: Mention, score: float, holder: Mention, held: float) -> None:
    """Two values for one slot."""
    said, current = share.said, share.before.get(slot.name)
    value, other = one.found[slot.name].value, holder.found[slot.name].value
    # "2 adults and 2 kids" does not say one thing twice.
    adds = is_count(slot) and said[one.stop] != said[holder.stop] and "and" in said.after(holder.stop, 3).split()
    if (value == other and not adds) or (value is not None and value == current):
        share.used.update(range(one.first, one.stop))
    elif other is not None and other == current:
        _give(share, slot, one)
    elif held - score < 1:
        share.give(slot, one.first, one.stop, None, ONE_ONLY)


def _give(share: Share, slot: Wanted, one: Mention) -> None:
    found = one.found[slot.name]
    share.give(slot, one.first, one.stop, _in_context(share, slot, one, found.value), found.problem)
    if is_count(slot) and cues_at(share.said, one.stop) & (UNITS | slot._profile.cues):
        share.used.add(one.stop)


def _in_context(share: Share, slot: Wanted, one: Mention, value: Any) -> Any:
    """An amount keeps its currency. "The 15th" is in the month under discussion, and an end comes after its start."""
    earlier, typed = share.before.get(slot.name), share.said.after(one.first, one.stop - one.first)
    if isinstance(value, Amount) and isinstance(earlier, Amount):
        named = names_a_currency(share.said.typed(one.first, one.stop), share.today)
        return value if named else evolve(value, currency=earlier.currency)
    relative = _RELATIVE.fullmatch(typed)
    if not (value and relative and slot.kind == Date()) or share.values.keys() & one.found.keys():
        return value
    starts = (share.before.get(other.name) for other in share.wanted if "START" in other._profile.cues)
    start = next((day for day in starts if isinstance(day, date)), None) if "END" in slot._profile.cues else None
    if start is None and isinstance(earlier, date) and not relative["weekday"]:
        start = earlier.replace(day=1)
    if start is None or value >= start or (start - share.today).days < 14:
        return value
    return next((found.value for found in slot.kind.find(typed, start, True) if found.value), value)
