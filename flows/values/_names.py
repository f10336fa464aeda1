"""Gives the Text slots their values, from what the other kinds left."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from turnchart.engine import Refusal
from turnchart.flows.values._cues import distinctive
from turnchart.flows.values._frames import CALLED, CERTAIN, FRAMED, LABELLED, frame_of, score
from turnchart.flows.values._labels import share_labelled
from turnchart.flows.values._lexicon import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    FUNCTION,
    POLITE,
    PREPOSITIONS,
    RELATIVES,
    SUBJECTS,
    is_verb,
    listed,
    stem,
    stems,
)
from turnchart.flows.values._phrases import Phrase, Sign, phrases
from turnchart.flows.values._remarks import is_remark
from turnchart.flows.values._sentence import sentence
from turnchart.flows.values._share import ONE_ONLY, Share, Wanted, which_slot
from turnchart.flows.values._stance import clause_of
from turnchart.flows.values._text import Text, is_clause, is_titled, unframe

_AFTER_A_TITLE = (PREPOSITIONS | POLITE | SUBJECTS | listed("and but which that right if using")) - listed("of you it")
_OFFERS = ("make it", "make that", "meant", "mean", "it to", "that to", "should be")
_BEFORE_A_DENIAL = listed("not of instead than rather but and")
_PROPER = ("city", "place", "person", "maker")
_NUMBERED = re.compile(r"(?i)number|phone|account|code|(?<![a-z])id\b")
_WORKS = stems("title film movie song track album book novel show play game")
_ANY_WILL_DO = re.compile(
    r"\b(?:(?:some|any|no)(?:thing|one|body|where)|wh\w+evers?|the (?:same|usual|nearest|closest)"
    r"|same as|either \w+|far from)\b"
)
_TAKEN_BACK = re.compile(
    r"(?:[,.;–—-] )*(?:(?:no|oh|oops) (?:, )?)?(?:(?<=[,.;o] )wait|sorry|actually|i meant?|or rather|oops"
    r"|scratch that|no ,)"
    r"(?: (?:,|no|i meant?|make (?:it|that)|its))* "
)
_PURPOSE = re.compile(r"for (?:my|our|an?|work|business)\b")
_EITHER = listed("or otherwise ideally preferably")
_PLAIN = 2.8  # the score from which a frame points to one sort of slot only
_CLOSE = 0.3
_NOT_A_NAME = Refusal("That is a number, and I need a name.")


class _Stretch(NamedTuple):
    """Words that nothing else has taken, less their frame."""

    first: int
    stop: int
    named: bool


def share_names(share: Share) -> None:
    slots = [slot for slot in share.wanted if isinstance(slot.kind, Text)]
    if not slots:
        return
    asked, own = share.asked if share.asked in slots else None, _own_cues(slots)
    share_labelled(share, slots, own)
    names = [_to_its_end(share, name) for name in phrases(share.said, share.is_free, share.known)]
    for one, other in pairwise(names if asked else ()):
        gap = share.said.after(one.stop, other.first - one.stop) + " "
        if min(one.sign, other.sign) > Sign.ORDINARY and "i mean" in gap and _TAKEN_BACK.fullmatch(gap):
            share.set_aside.update(range(one.first, other.first))
    if asked and asked._profile.sort in _PROPER:
        for name in names:
            if share.said.is_capital(name.first) and is_remark(share, [asked], name.first, name.stop):
                share.set_aside.update(clause_of(share.said, name.first))
    names = [name for name in names if share.stance[name.first] == "said" and name.first not in share.set_aside]
    scored = [(name, {slot.name: score(share, slot, own[slot.name], name) for slot in slots}) for name in names]
    for_asked: list[tuple[float, Phrase]] = []
    for name, scores in sorted(scored, key=lambda pair: (-max(pair[1].values()), -pair[0].sign)):
        free = [slot for slot in slots if not share.is_given(slot) and scores[slot.name]]
        if asked and _may_be_part_of_the_answer(asked, name):
            free = [slot for slot in free if slot is asked or scores[slot.name] >= _PLAIN]
        if asked and not (share.corrects or share.is_given(asked)):
            # An answer changes other text only by naming its slot.
            filled = [slot for slot in free if slot is not asked and slot.name in share.before]
            free = [slot for slot in free if slot not in filled or scores[slot.name] >= LABELLED]
        free = _person_or_place(share, name, free)
        best = max((scores[slot.name] for slot in free), default=0)
        if not free or (best < FRAMED and max(scores.values()) >= CERTAIN):
            continue
        if asked and asked in free:
            fit = scores[asked.name]
            if fit == best or best < FRAMED or (not for_asked and best < _PLAIN and fit >= min(best, 2.5) - _CLOSE):
                for_asked.append((fit, name))
                continue
        _share_unasked(share, name, [slot for slot in free if scores[slot.name] == best], best)
    if asked and not share.is_given(asked):
        fit, best_name = max(for_asked, key=lambda pair: (min(pair[1].sign, Sign.CAPITALS), pair[0]), default=(0, None))
        _share_asked(share, asked, best_name, fit)
    elif not asked:
        _share_replacement(share, slots, names)


def _person_or_place(share: Share, name: Phrase, free: list[Wanted]) -> list[Wanted]:
    """ "To Florence" could fill either. The words around it may say which, and otherwise neither is filled."""
    said = share.said
    people = [slot for slot in free if slot._profile.sort == "person"]
    places = [slot for slot in free if slot._profile.sort in ("city", "place")]
    if not (people and places) or said[name.first - 1] != "to" or share.asked in people + places:
        return free
    if name.sign == Sign.ADDRESS or any(said[name.first - back] == "from" for back in (3, 4)):
        return places
    if said[name.stop] in ("in", "at") and (said.is_capital(name.stop + 1) or said[name.stop + 1].isdigit()):
        return people
    if any(said[at - 1] == "for" and said.is_capital(at) for at in range(max(name.first - 4, 0), name.stop + 2)):
        return places
    filled = [slot for slot in people + places if slot.name in share.before]
    is_plain = len(filled) == 1 and not share.corrects
    return [slot for slot in free if slot not in (filled if is_plain else people + places)]


def _share_replacement(share: Share, slots: Sequence[Wanted], names: Sequence[Phrase]) -> None:
    """In "not Bob, Ana" and "Ana, not Bob", the name that is denied says which slot the other is for."""
    said = share.said
    denied = " ".join(["", *(said[at] for at in range(len(said)) if share.stance[at] == "denied"), ""])
    held = {slot.name: " ".join(sentence(str(share.before.get(slot.name, ""))).words) for slot in slots}
    wrong = [slot for slot in slots if held[slot.name] and f" {held[slot.name]} " in denied]
    offered = [name for name in names if share.is_free(name.first) and name.sign > Sign.ORDINARY]
    if len(wrong) == len(offered) == 1 and not share.is_given(wrong[0]):
        first, stop = offered[0].first, offered[0].stop
        others = (at for at in range(len(said)) if share.is_free(at) and not first <= at < stop)
        if all(share.is_plain(at) or said[at] in POLITE for at in others) and said[stop] not in AUXILIARIES:
            _give(share, wrong[0], first, stop)


def _may_be_part_of_the_answer(asked: Wanted, name: Phrase) -> bool:
    return asked._profile.sort is None or (asked._profile.sort == "name" and name.sign < Sign.CAPITALS)


def _own_cues(slots: Sequence[Wanted]) -> dict[str, frozenset[str]]:
    cues = distinctive(tuple(slot._profile for slot in slots))
    own = {slot.name: one for slot, one in zip(slots, cues, strict=True)}
    titled = [slot for slot in slots if slot._profile.sort == "name"]
    if len(titled) == 1:  # "the event is ..." gives the event's name, and not the event's city
        own[titled[0].name] |= {cue for cue in titled[0]._profile.named if cue.islower()}
    return own


def _to_its_end(share: Share, name: Phrase) -> Phrase:
    """A title in lower case, as in "play shape of you by ...", runs on over small words."""
    said = share.said
    if name.sign != Sign.UNUSUAL or frame_of(said, name.first - 1) not in ("play", "called"):
        return name
    later = range(name.stop, min(len(said), name.stop + 6))
    more = takewhile(lambda at: share.is_free(at) and said[at].isalnum() and said[at] not in _AFTER_A_TITLE, later)
    return Phrase(name.first, name.stop + len(list(more)), name.sign)


def _share_unasked(share: Share, name: Phrase, tied: list[Wanted], fit: float) -> None:
    said = share.said
    offered = said.before(name.first, 2).endswith(_OFFERS) or said[name.stop] == "instead"
    needed = Sign.UNUSUAL if fit >= FRAMED or (offered and share.corrects and share.before) else Sign.CAPITALS
    tied = [slot for slot in tied if name.sign >= needed and _may_take(share, slot, name, fit)]
    if not tied:
        return
    if fit >= LABELLED:
        share.labelled = True
        share.used.update(takewhile(share.is_plain, range(name.first - 1, max(name.first - 6, -1), -1)))
    chosen, typed = share.settle(tied), said.tidy(name.first, name.stop).casefold()
    if fit < CERTAIN and any(str(value).casefold() == typed for value in share.before.values()):
        share.used.update(range(name.first, name.stop))
    elif len(chosen) == 1:
        _give(share, chosen[0], name.first, _with_its_noun(share, chosen[0], name, fit))
    elif share.corrects or offered:
        share.give(chosen[0], name.first, name.stop, None, which_slot(chosen))


def _may_take(share: Share, slot: Wanted, name: Phrase, fit: float) -> bool:
    """The less a name's frame says, the less it may change."""
    said, sort, filled = share.said, slot._profile.sort, slot.name in share.before
    in_passing = share.asked is not None and not share.corrects
    if fit >= FRAMED:
        return not (filled and in_passing and fit < LABELLED and name.sign < Sign.CAPITALS)
    if in_passing:
        return not filled and sort in ("name", "person")
    if filled:
        return share.corrects or is_verb(said[name.first - 1]) or len(said) <= name.stop - name.first + 2
    return bool(share.before) or sort in ("name", "person", None)


def _share_asked(share: Share, slot: Wanted, name: Phrase | None, fit: float) -> None:
    """An answer is all that is left of the message, unless that is a clause with a name in it."""
    said, sort = share.said, slot._profile.sort
    plain_name = name if name and name.sign >= Sign.CAPITALS else None
    whole = _answer(share, sort)
    if whole and not (plain_name and _is_better(share, sort, plain_name, whole)):
        stop = whole.stop
        if whole.named and plain_name and plain_name.first == whole.first and is_clause(said, plain_name.stop, stop):
            stop = _with_its_noun(share, slot, plain_name, CALLED)
        share.guessed = not whole.named and not share.values and whole.first == 0
        _give(share, slot, whole.first, stop)
    elif name and _will_do(share, sort, name, fit):
        share.guessed = not share.values and fit < FRAMED
        _give(share, slot, name.first, _with_its_noun(share, slot, name, fit))


def _answer(share: Share, sort: str | None) -> _Stretch | None:
    said = share.said
    for free, group in groupby(range(len(said)), share.is_free):
        if not free:
            continue
        places = list(group)
        stop = places[-1] + 1
        if stop < len(said) and share.stance[stop] == "denied":
            stop -= len(list(takewhile(lambda place: said[place] in _BEFORE_A_DENIAL, reversed(places))))
        first, stop, named = unframe(said, places[0], stop, sort, share.known)
        polite = all(word in POLITE for word in said.words[first:stop]) and not said.is_capital(first + 1)
        alone = len(places) == len(said) and not (sort and polite and (sort, said.text) != ("name", "Hello"))
        says_something = alone or not all(map(share.is_plain, range(first, stop)))
        if sort and _ANY_WILL_DO.match(said.after(first, 2)) and not is_titled(said, first, stop - first):
            says_something = False
        if first < stop and (named or (says_something and not is_clause(said, first, stop))):
            return _Stretch(first, stop, named)
    return None


def _is_better(share: Share, sort: str | None, name: Phrase, whole: _Stretch) -> bool:
    """Whether the words beside a name only lead up to it or say what it is, as in "the Rivoli restaurant"."""
    said = share.said
    if not whole.first <= name.first < whole.stop:
        return True
    before = range(whole.first, name.first)
    beside = [*before, *range(name.stop, whole.stop)]
    capitals = any(said.is_capital(place) and not said.is_opening(place) for place in beside)
    # A capital at the start of "Look in Lima" makes no title, where a place or a person is wanted.
    opener = said[whole.first]
    is_order = sort in ("city", "place", "person") and (is_verb(opener) or opener in FUNCTION - ARTICLES)
    if is_order and not (whole.named or capitals) and said[name.first - 1] in PREPOSITIONS:
        return True
    if whole.named or not beside or capitals or is_titled(said, whole.first, whole.stop - whole.first):
        return False
    led = sort in ("city", "person") and any(said[place] in FUNCTION for place in before)
    if led or any(is_verb(said[place]) for place in before[1:]):
        return True
    if said[whole.first - 1] in ("to", "for") and whole.first - 2 in share.used:
        return True
    return all(map(share.is_plain, beside)) and not (said[whole.first] in ARTICLES and len(before) > 1)


def _will_do(share: Share, sort: str | None, name: Phrase, fit: float) -> bool:
    """Whether a name in a clause is the answer. A slot of no known sort may want the clause."""
    if name.sign < Sign.CAPITALS and _ANY_WILL_DO.search(share.said.before(name.first + 1, 3)):
        return False  # "something funny"
    if sort:
        return name.sign > Sign.ORDINARY or (fit >= FRAMED and not share.is_plain(name.first))
    rest = [*range(name.first), *range(name.stop, len(share.said))]
    return name.sign >= Sign.CAPITALS and all(share.is_plain(place) or not share.is_free(place) for place in rest)


def _with_its_noun(share: Share, slot: Wanted, name: Phrase, fit: float) -> int:
    """What is called "Grocery run" ends after "run"."""
    stop = name.stop
    if slot._profile.sort != "name" or fit < CALLED or stop == len(share.said):
        return stop
    return stop + (share.is_free(stop) and not share.is_plain(stop) and not share.said.is_capital(stop))


def _last_said(share: Share, sort: str | None, first: int, stop: int) -> int:
    """Where the answer begins in "Leeds, no wait, York"."""
    said = share.said
    for place in range(first + 1, min(stop, first + 8)):
        if sort is None and said[place].isalpha() and not said.is_capital(place - 1):
            continue  # "not actually broken"
        if (back := _TAKEN_BACK.match(said.after(place, min(stop - place, 10)))) and not said.is_capital(
            place + (not said[place].isalpha())
        ):
            start, end, _ = unframe(said, place + back[0].count(" "), stop, sort, share.known)
            if start < end and (said[start] not in FUNCTION or said[start] in DETERMINERS):
                return start
    return first


def _give(share: Share, slot: Wanted, first: int, stop: int) -> None:
    said, sort = share.said, slot._profile.sort
    is_quoted = said[first - 1] in ('"', "“")
    if not is_quoted and sort != "note":
        kept = _last_said(share, sort, first, stop)
        share.used.update(range(first, kept))
        first = kept
    if not is_quoted and sort in ("city", "place", "person"):
        purposes = (at for at in range(first + 1, stop) if _PURPOSE.match(said.after(at, 2)))
        stop = next((at for at in purposes if said.is_capital(at - 1) and not said.is_capital(stop - 1)), stop)
    text = said.tidy(first, stop)
    is_theirs = said[first] == "my" and stem(said[stop - 1]) in RELATIVES and text.endswith(("'s", "’s"))
    if is_theirs and sort in ("person", "name") and not (is_quoted or said.is_capital(stop - 1)):
        return  # "my wife's" is not her name
    if sort in ("person", "maker") and said[stop].isalpha():
        text = re.sub(r"['’]s$", "", text)
    is_number = all(word.isdigit() or not word.isalnum() for word in said.words[first:stop])
    if is_number and sort == "person" and not _NUMBERED.search(f"{slot.name} {slot.about}"):
        share.give(slot, first, stop, None, _NOT_A_NAME)
        return
    titled = not _WORKS.isdisjoint(slot._profile.cues) or is_quoted
    is_short = stop == first + 3 or sort in _PROPER
    ors = (at for at in range(first + 1, stop - 1) if said[at] in _EITHER and (is_short or said[at + 1] in POLITE))
    inside = not titled and any(stop == first + 3 or not said.is_capital(at) for at in ors)
    beside = (said[stop] == "or" and said.is_capital(stop + 1)) or (
        said[first - 1] == "or" and said.is_capital(first - 2)
    )
    beside = beside or (said[first - 1] == "between" and "and" in said.words[first : stop + 1] and sort in _PROPER)
    share.give(slot, first, stop, text, ONE_ONLY if inside or beside else None)
