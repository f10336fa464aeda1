"""Gives the slots their dates, numbers, options and other values that a kind can find by itself."""

import re
from datetime import date
from itertools import pairwise
from typing import Any

from attrs import define, evolve

from turnchart.flows.values._choices import Choice, YesNo
from turnchart.flows.values._counts import count_score, is_count
from turnchart.flows.values._cues import UNITS, cues_at, distinctive, is_change, nearness
from turnchart.flows.values._date import Date
from turnchart.flows.values._kind import Found
from turnchart.flows.values._lexicon import FUNCTION, is_verb, stem
from turnchart.flows.values._numbers import Amount
from turnchart.flows.values._phrases import is_name_word, quotations
from turnchart.flows.values._share import CORRECTIONS, ONE_ONLY, Share, Wanted, which_slot
from turnchart.flows.values._text import Text

# A value after one of these is a bound or a starting point, and not the value itself.
_HEDGE = re.compile(
    r"(?:^| )(?:before|after|than|at least|at most|(?<!transfer )(?<!send )over|under|above|below|up to|almost|nearly"
    r"|another|every|(?:days?|weeks?|months?|hours?|minutes?) from)(?: the)?$"
)
_OPEN_ENDED = re.compile(r"(?:\w+ )?or (?:more|less|fewer|later|earlier|after|before)\b|(?:more|extra|fewer|less)\b")
_OR = re.compile(
    r"(?:\w+ )?(?:, )?(?:or|/)(?: (?:maybe|perhaps|possibly|even|else|on|at|for|the|a|my|from))*|(?:, )?maybe"
)
_CUED = 2


@define
class Mention:
    first: int
    stop: int
    found: dict[str, Found[Any]]
    """What it would be, for each slot that could take it."""


def share_mentions(share: Share) -> None:
    slots = {slot.name: slot for slot in share.wanted}
    mentions = _joined(share, _put_forward(share, _mentions(share)))
    edges = [0, *(edge for one in mentions for edge in (one.first, one.stop)), len(share.said)]
    scored = [(one, _scores(share, one, (edges[2 * at], edges[2 * at + 3]))) for at, one in enumerate(mentions)]
    holders: dict[str, tuple[Mention, float]] = {}
    for mention, scores in sorted(
        scored, key=lambda pair: -int(max(pair[1].values(), default=0) >= _CUED) * max(pair[1].values(), default=0)
    ):
        if not scores:
            continue
        best = max(scores.values())
        tied = [slots[name] for name, score in scores.items() if score == best]
        free = [slot for slot in tied if slot.name not in holders]
        if not free:
            _contest(share, tied[0], mention, best, *holders[tied[0].name])
            continue
        chosen = share.settle(free)
        if len(chosen) > 1:
            chosen = [slot for slot in chosen if share.before[slot.name] != mention.found[slot.name].value] or chosen[
                :1
            ]
        if len(chosen) > 1 and sum(other.found.keys() == mention.found.keys() for other in mentions[:9]) != len(tied):
            share.give(chosen[0], mention.first, mention.stop, None, which_slot(chosen))
            continue
        slot = chosen[0]
        if (
            isinstance(getattr(share.asked, "kind", None), Text)
            and slot.name in share.before
            and best < _CUED
            and not share.corrects
        ):
            continue
        holders[slot.name] = mention, best
        _give(share, slot, mention)


def _give(share: Share, slot: Wanted, mention: Mention) -> None:
    found = mention.found[slot.name]
    value = _in_context(share, slot, mention) if isinstance(slot.kind, Date) and found.value else found.value
    if isinstance(value, Amount) and isinstance(earlier := share.before.get(slot.name), Amount):
        value = evolve(value, currency=value.currency or earlier.currency)
    share.give(slot, mention.first, mention.stop, value, found.problem)
    if is_count(share.said, slot, mention.first) and cues_at(share.said, mention.stop) & (UNITS | slot._profile.cues):
        share.used.add(mention.stop)


def _in_context(share: Share, slot: Wanted, mention: Mention) -> Any:
    """ "The 15th" is in the month that the conversation is about, and an end comes after its start."""
    value, typed = mention.found[slot.name].value, share.said.after(mention.first, mention.stop - mention.first)
    if (
        slot.kind != Date()
        or share.values.keys() & mention.found.keys()
        or not re.fullmatch(r"(?:the )?\d+(?:th)?|\w+day", typed)
    ):
        return value
    starts = [share.before.get(other.name) for other in share.wanted if "START" in other._profile.cues]
    start = next((day for day in starts if isinstance(day, date)), None) if "END" in slot._profile.cues else None
    if start is None and isinstance(own := share.before.get(slot.name), date) and not typed.endswith("day"):
        start = own.replace(day=1)
    if start is None or value >= start or typed.endswith(("today", "yesterday")) or (start - share.today).days < 14:
        return value
    return next((found.value for found in slot.kind.find(typed, start, True) if found.value), value)


def _contest(share: Share, slot: Wanted, mention: Mention, score: float, holder: Mention, held: float) -> None:
    """Two values for one slot."""
    said, value, other = share.said, mention.found[slot.name].value, holder.found[slot.name].value
    current = share.before.get(slot.name)
    repeats = value == other and (
        not is_count(said, slot, mention.first)
        or said[mention.stop] == said[holder.stop]
        or "and" not in said.words[holder.stop : mention.first][:4]
    )
    if repeats or (value is not None and value == current):
        share.used.update(range(mention.first, mention.stop))
    elif other is not None and other == current:
        _give(share, slot, mention)
    elif held - score < 1:
        share.give(slot, mention.first, mention.stop, None, ONE_ONLY)


def _mentions(share: Share) -> list[Mention]:
    """Where two overlap, the longer is kept."""
    said, spans = share.said, dict[tuple[int, int], dict[str, Found[Any]]]()
    for slot in share.wanted:
        if not isinstance(slot.kind, Text | YesNo):
            for found in slot.kind.find(said.text, share.today, slot is share.asked):
                spans.setdefault(said.places(found.start, found.end), {})[slot.name] = found
    taken, mentions = set[int](), []
    whole = spans.get((0, len(said)), {})
    if isinstance(getattr(share.asked, "kind", None), Text) and all(found.problem for found in whole.values()):
        spans.pop((0, len(said)), None)  # "Friday the 13th"
    if any(isinstance(slot.kind, Text) for slot in share.wanted) and isinstance(
        getattr(share.asked, "kind", Text()), Text
    ):
        taken.update(place for quoted in quotations(said) for place in range(quoted.first, quoted.stop))
    for first, stop in sorted(spans, key=lambda span: span[0] - span[1]):
        if first < stop and taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            mentions.append(Mention(first, stop, spans[first, stop]))
    return sorted((one for one in mentions if not _in_a_name(share, one, taken)), key=lambda one: one.first)


def _in_a_name(share: Share, mention: Mention, taken: set[int]) -> bool:
    """As in "Saturday Night Fever" and "Apollo 13"."""
    said, first, stop = share.said, mention.first, mention.stop

    def is_name(place: int) -> bool:
        return said.is_capital(place) and place not in taken and is_name_word(said, place, share.known)

    if said.text.isupper() or (share.asked and share.asked.name in mention.found and len(said) <= stop - first + 2):
        return False
    slot = next(slot for slot in share.wanted if slot.name in mention.found)
    if said.is_capital(first) and said.is_capital(stop) and said[stop] != "i":
        counted = is_count(said, slot, first) and any(
            stem(word) in share.known and not said.is_capital(stop + at)
            for at, word in enumerate(said.words[stop : stop + 4])
            if word.endswith("s")
        )
        run = next(place for place in range(stop, stop + 5) if place == stop + 4 or not said.is_capital(place))
        titled = (
            isinstance(getattr(share.asked, "kind", None), Text)
            and said[stop] not in FUNCTION
            and not is_count(said, slot, first)
            and not isinstance(slot.kind, Choice)
            and run > stop + 1
        )
        if not counted and (titled or any(map(is_name, range(stop, run)))):
            return True
    if not is_name(first - 1) or isinstance(slot.kind, Date) or stop > first + 1:
        return False
    if isinstance(slot.kind, Choice) and not said[first].isdigit():
        return said.is_capital(first)
    counts = said[stop].isalpha() and said[stop] not in FUNCTION and not said.is_capital(stop)
    paid = any(
        is_verb(word) and stem(word) in ("pay", "send", "giv", "owe", "transfer")
        for word in said.words[max(first - 4, 0) : first]
    )
    return said[first].isdigit() and not counts and not paid


def _put_forward(share: Share, mentions: list[Mention]) -> list[Mention]:
    said, kept = share.said, []
    for one in mentions:
        hedged = _HEDGE.search(said.before(one.first, 3)) or _OPEN_ENDED.match(said.after(one.stop, 3))
        lasts = said[one.first - 1] == "from" or said[one.first - 2] == "from"  # "four days from the 1st" may be a stay
        hedged = hedged and not (lasts and any("DAYS" in slot._profile.cues for slot in share.wanted))
        refused = said[one.first - 1] == "no" and one is mentions[0] and share.asked and share.asked.name in one.found
        if share.stance[one.first] == "said" and not hedged and not (refused and not said.is_capital(one.first)):
            kept.append(one)
        else:
            share.set_aside.update(range(one.first, one.stop))
    return kept


def _joined(share: Share, mentions: list[Mention]) -> list[Mention]:
    """Alternatives and ranges become one mention with a problem, and a value that is taken back is dropped."""
    said, dropped = share.said, set[int]()

    def spoil(mention: Mention) -> None:
        mention.found = {name: evolve(found, value=None, problem=ONE_ONLY) for name, found in mention.found.items()}

    for one, other in pairwise(mentions):
        if other.first - one.stop > 6:
            continue
        between = said.words[one.stop : other.first]
        gap, shared = " ".join(between), one.found.keys() & other.found.keys()
        bare = said[one.first].isdigit() and one.stop == one.first + 1
        if _OR.fullmatch(gap) and (shared or bare):
            spoil(other)
        elif (
            gap == "to"
            and said[one.first - 1] == "from"
            and shared
            and is_change(said, one.first)
            and (len(shared) == 1 or any(share.before.get(name) == one.found[name].value for name in shared))
        ):
            other.found = {
                name: other.found[name]
                for name in shared
                if len(shared) == 1 or share.before.get(name) == one.found[name].value
            }
        elif (gap in ("to", "-", "–") or (gap == "and" and said[one.first - 1] == "between")) and (
            len(shared) == 1 or (bare and not shared and said[other.first].isdigit() and said[one.first - 1] != "for")
        ):
            spoil(other)
        elif not (
            shared
            and CORRECTIONS.intersection(between)
            and all(word in FUNCTION or word in CORRECTIONS or not word.isalnum() for word in between)
            and "and" not in between
        ):
            continue
        dropped.add(one.first)
        share.used.update(range(one.first, other.first))
    for one in mentions:
        ranged = said[one.first - 1] == "or" or (said[one.first - 1] == "and" and said[one.first - 3] == "between")
        if ranged and said[one.first - 2].isdigit() and said[one.first][0].isdigit() and len(one.found) == 1:
            spoil(one)
    return [one for one in mentions if one.first not in dropped]


def _scores(share: Share, mention: Mention, bounds: tuple[int, int]) -> dict[str, float]:
    """How well each slot fits. From `_CUED` up, a word of the message says so."""
    said = share.said
    rivals = [slot for slot in share.wanted if slot.name in mention.found]
    near = dict(nearness(said, mention.first, mention.stop, bounds))
    owner = next(
        (
            word
            for word in reversed(said.words[max(mention.first - 2, bounds[0]) : mention.first])
            if word in ("my", "our", "their", "his", "her")
        ),
        None,
    )
    if isinstance(rivals[0].kind, Choice) and not near.keys() & {"START", "END"}:
        if owner or re.search(r"['’] ?s$", said.text[: said.starts[mention.first]][-4:].rstrip()):
            near["START" if owner in ("my", "our") else "END"] = 0.5
    scores = {}
    for slot, cues in zip(rivals, distinctive(tuple(slot._profile for slot in rivals)), strict=True):
        weight = max((near[cue] for cue in cues if cue in near), default=0)
        if is_count(said, slot, mention.first):
            score = count_score(share, slot, mention.first, mention.stop, cues, near)
        else:
            score = _CUED + weight if weight else 1
        if score:
            scores[slot.name] = score
    return scores
