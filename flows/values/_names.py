"""Gives the Text slots their values, from what the other kinds left."""

import re
from itertools import groupby, takewhile

from turnchart.flows.values._cues import cues_at, distinctive, is_change
from turnchart.flows.values._lexicon import (
    ARTICLES,
    BREAKS,
    FUNCTION,
    POLITE,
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
from turnchart.flows.values._phrases import Phrase, Sign, phrases
from turnchart.flows.values._share import ONE_ONLY, Share, Wanted, which_slot
from turnchart.flows.values._text import Text, is_clause, is_titled, unframe

# How well a word before a name suits each sort of slot. From 2 up, it is enough to fill a slot that was not asked for.
_FRAMES: dict[str, dict[str | None, float]] = {
    "in": {"city": 3, "place": 2.8, "name": 1},
    "near": {"city": 3, "place": 2.8},
    "around": {"city": 3, "place": 2.8},
    "at": {"name": 2.6, "place": 2.5, None: 2, "city": 1.5},
    "to": {"person": 2.6, "place": 2.4, "name": 2.3, "city": 2.2, None: 1.5},
    "from": {"city": 1.5, "place": 1.5, "maker": 2, "person": 2.3},
    "by": {"maker": 3},
    "with": {"person": 2.5, "name": 2, None: 1.5},
    "for": {"name": 2, "person": 1.8, None: 1.5},
    "under": {"name": 2},
    "called": {"name": 3.5, None: 3, "person": 3},
    "visit": {"place": 2.4, "city": 2.4, "name": 2.2},
    "pay": {"person": 2.5},
    "play": {"name": 2.5, None: 2.2},
}
_ALIKE = {
    "named titled entitled": "called",
    "send give owe ask request tell text": "pay",
    "watch hear see rent stream": "play",
    "reach": "visit",
    "into towards": "to",
    "inside": "in",
}
_FRAME_OF = {stem(word): word for word in _FRAMES} | {
    stem(word): frame for words, frame in _ALIKE.items() for word in words.split()
}
_IS = re.compile(r"(?:is|was|are|:|=|s|(?:will|would|should|to) be|as|of)(?: called| named)?$")
_VENUES = listed(
    "hotel inn motel hostel lodge suites resort house restaurant cafe bar grill bistro theater theatre cinema"
)
_AFTER_TITLE = (PREPOSITIONS - {"of"}) | POLITE | SUBJECTS - {"you", "it"} | listed("and but which that right if using")
_ENOUGH = 2
_LABELLED = 5


def share_names(share: Share) -> None:
    slots = [slot for slot in share.wanted if isinstance(slot.kind, Text)]
    if not slots:
        return
    said, asked = share.said, share.asked if share.asked in slots else None
    own = dict(zip((slot.name for slot in slots), distinctive(tuple(slot._profile for slot in slots)), strict=True))
    titled = [slot for slot in slots if slot._profile.sort == "name"]
    if len(titled) == 1:  # "the event is ..." gives the event's name, and not the event's city
        own[titled[0].name] |= {cue for cue in titled[0]._profile.named if cue.islower()}
    _share_labelled(share, slots, own)
    found = [_to_its_end(share, one) for one in phrases(said, share.is_free, share.known)]
    found = [one for one in found if share.stance[one.first] == "said"]
    scored = [(one, {slot.name: _score(share, slot, own[slot.name], one) for slot in slots}) for one in found]
    for_asked: list[tuple[float, Phrase]] = []
    for one, scores in sorted(scored, key=lambda pair: (-max(pair[1].values()), -pair[0].sign)):
        free = [slot for slot in slots if not share.is_given(slot) and scores[slot.name] > 0]
        best = max((scores[slot.name] for slot in free), default=0)
        if not free or (best < _ENOUGH and max(scores.values()) >= 3):
            continue
        if asked in free and (
            best < _ENOUGH or (scores[asked.name] >= min(best, 2.5) - 0.3 and best < 2.8) or scores[asked.name] == best
        ):
            if not for_asked or len(free) == 1 or best < _ENOUGH or scores[asked.name] == best:
                for_asked.append((scores[asked.name], one))
                continue
            free.remove(asked)
            best = max(scores[slot.name] for slot in free)
        _share_unasked(share, one, [slot for slot in free if scores[slot.name] == best], best)
    if asked and not share.is_given(asked):
        _share_asked(share, asked, for_asked)


def _to_its_end(share: Share, one: Phrase) -> Phrase:
    """A title in lower case, as in "play shape of you by ...", runs on over small words."""
    said, stop = share.said, one.stop
    if one.sign == Sign.UNUSUAL and _FRAME_OF.get(stem(said[one.first - 1])) in ("play", "called"):
        while (
            stop < min(len(said), one.stop + 6)
            and share.is_free(stop)
            and said[stop].isalnum()
            and said[stop] not in _AFTER_TITLE
        ):
            stop += 1
    return Phrase(one.first, stop, one.sign)


def _share_unasked(share: Share, one: Phrase, tied: list[Wanted], score: float) -> None:
    said = share.said
    if one.sign < (Sign.ORDINARY if score >= _LABELLED else Sign.UNUSUAL if score >= _ENOUGH else Sign.CAPITALS):
        if not (one.sign == Sign.UNUSUAL and share.corrects and share.before and _is_offered(share, one)):
            return
    if score < _ENOUGH and share.asked and not share.corrects:
        tied = [slot for slot in tied if slot.name not in share.before and slot._profile.sort in ("name", "person")]
    elif share.asked and not share.corrects and score < _LABELLED and one.sign < Sign.CAPITALS:
        tied = [slot for slot in tied if slot.name not in share.before]
    if score < _ENOUGH and not share.before:
        tied = [slot for slot in tied if slot._profile.sort in ("name", "person", None)]
    if score < _ENOUGH and not (
        share.corrects or is_verb(said[one.first - 1]) or len(said) <= one.stop - one.first + 2
    ):
        tied = [slot for slot in tied if slot.name not in share.before]
    if not tied:
        return
    if score >= _LABELLED:
        share.used.update(
            takewhile(lambda place: _is_plain(share, place), range(one.first - 1, max(one.first - 6, -1), -1))
        )
    chosen = share.settle(tied)
    value = _value(share, chosen[0], one.first, one.stop)
    if any(str(share.before.get(slot.name, "")).casefold() == value.casefold() for slot in share.wanted) and score < 3:
        share.used.update(range(one.first, one.stop))
    elif len(chosen) > 1:
        if share.corrects or _is_offered(share, one):
            share.give(chosen[0], one.first, one.stop, None, which_slot(chosen))
    else:
        named = chosen[0]._profile.sort == "name" and score >= 3.5
        _give(share, chosen[0], one.first, _with_its_noun(share, one.stop) if named else one.stop)


def _is_offered(share: Share, one: Phrase) -> bool:
    """As in "make it ana" and "I meant ana"."""
    lead = share.said.before(one.first, 2)
    return (
        lead.endswith(("make it", "make that", "meant", "mean", "it to", "that to", "should be"))
        or share.said[one.stop] == "instead"
    )


def _share_asked(share: Share, slot: Wanted, found: list[tuple[float, Phrase]]) -> None:
    said, sort = share.said, slot._profile.sort
    stretches = []
    for taken, group in groupby(range(len(said)), lambda place: not share.is_free(place)):
        places = list(group)
        stop = places[-1] + 1
        while (
            not taken
            and stop > places[0]
            and stop < len(said)
            and share.stance[stop] == "denied"
            and said[stop - 1] in ("not", "of", "instead", "than", "rather", "but", "and")
        ):
            stop -= 1
        first, stop, named = unframe(said, places[0], stop, sort, share.known) if not taken else (0, 0, False)
        alone = len(places) == len(said) and not (
            sort
            and all(word in POLITE for word in said.words[first:stop])
            and not said.is_capital(first + 1)
            and said[first] != "hello"
        )
        if first < stop and (named or alone or not all(_is_plain(share, place) for place in range(first, stop))):
            stretches.append((first, stop, named))
    whole = next((one for one in stretches if one[2] or not is_clause(said, *one[:2])), None)
    found.sort(key=lambda pair: (-min(pair[1].sign, Sign.CAPITALS), -pair[0], -pair[1].sign))
    score, best = found[0] if found else (0, None)
    if whole and not (
        best
        and best.sign >= Sign.CAPITALS
        and (not whole[0] <= best.first < whole[1] or _is_padded(share, sort, whole, best))
    ):
        first, stop, named = whole
        if named and best and best.first == first and best.sign >= Sign.CAPITALS and is_clause(said, best.stop, stop):
            stop = _with_its_noun(share, best.stop)
        share.guessed = not named and not share.values and first == 0
        _give(share, slot, first, stop)
    elif (
        best
        and said[best.first - 1] != "your"
        and (sort or _is_framed_plainly(share, best))
        and (best.sign > Sign.ORDINARY or (score >= _ENOUGH and not _is_plain(share, best.first)))
    ):
        share.guessed = not share.values and score < _ENOUGH
        _give(
            share, slot, best.first, _with_its_noun(share, best.stop) if sort == "name" and score >= 3.5 else best.stop
        )
    elif sort is None and not share.used and not share.set_aside and "asked" not in share.stance and said[0] != "not":
        share.guessed = True
        share.give(slot, 0, len(said), " ".join(said.text.split()))


def _with_its_noun(share: Share, stop: int) -> int:
    """What is called "Buddy Guy concert" ends after "concert"."""
    return stop + (
        stop < len(share.said)
        and stop not in share.used
        and not _is_plain(share, stop)
        and not share.said.is_capital(stop)
    )


def _is_plain(share: Share, place: int) -> bool:
    word = share.said[place]
    return word in FUNCTION or is_verb(word) or word in QUALITIES or stem(word) in share.known or not word[0].isalnum()


def _is_padded(share: Share, sort: str | None, whole: tuple[int, int, bool], name: Phrase) -> bool:
    """Whether the words beside a name only say what it is, as in "the Rivoli restaurant"."""
    said = share.said
    beside = [*range(whole[0], name.first), *range(name.stop, whole[1])]
    if (
        whole[2]
        or not beside
        or is_titled(said, whole[0], whole[1] - whole[0])
        or any(said.is_capital(place) and not said.is_opening(place) for place in beside)
    ):
        return False
    if sort in ("city", "person") or any(
        is_verb(said[place]) and place > whole[0] for place in range(whole[0], name.first)
    ):
        return True
    if whole[0] > 0 and said[whole[0] - 1] in ("to", "for") and whole[0] - 2 in share.used:
        return True
    return all(_is_plain(share, place) for place in beside) and not (
        said[whole[0]] in ARTICLES and name.first > whole[0] + 1
    )


def _is_framed_plainly(share: Share, name: Phrase) -> bool:
    rest = [
        place for place in range(len(share.said)) if not name.first <= place < name.stop and place not in share.used
    ]
    return name.sign >= Sign.CAPITALS and all(
        _is_plain(share, place) or share.stance[place] != "said" for place in rest
    )


def _give(share: Share, slot: Wanted, first: int, stop: int) -> None:
    said = share.said
    several = (
        "titl" not in slot._profile.cues
        and stop == first + 3
        and said[first + 1] == "or"
        and said[first - 1] not in ('"', "“")
    )
    alternative = (said[stop] == "or" and said.is_capital(stop + 1)) or (
        said[first - 1] == "or" and said.is_capital(first - 2)
    )
    share.give(slot, first, stop, _value(share, slot, first, stop), ONE_ONLY if several or alternative else None)


def _value(share: Share, slot: Wanted, first: int, stop: int) -> str:
    text = " ".join(share.said.typed(first, stop).split())
    owns = slot._profile.sort in ("person", "maker") and share.said[stop].isalpha()
    return re.sub(r"['’]s$", "", text) if owns else text


def _share_labelled(share: Share, slots: list[Wanted], own: dict[str, frozenset[str]]) -> None:
    """As in "vintage is 2021" and "change the city to la paz"."""
    said = share.said
    labels = {
        cue: slot
        for slot in slots
        for cue in own[slot.name]
        if cue.islower() and (cue in slot._profile.named or not is_verb(cue))
    }
    every = frozenset[str]().union(*(slot._profile.named for slot in share.wanted))
    for place, word in enumerate(said.words):
        slot = labels.get(stem(word))
        if slot is None or share.is_given(slot) or share.stance[place] != "said" or place in share.used:
            continue
        if said.is_capital(place) and said.is_capital(place - 1) and not said.is_opening(place - 1):
            continue
        link = next((n for n in (3, 2, 1) if _IS.match(said.after(place + 1, n)) and said[place + 1] != "of"), 0)
        link = link or int(said[place + 1] == "to" and is_change(said, place + 1))
        first = stop = place + 1 + link
        if not link and not (
            said[first][:1].isdigit()
            and stem(word) in slot._profile.named
            and (place == 0 or said[place - 1] in BREAKS)
        ):
            continue
        note = slot._profile.sort == "note"
        while stop < len(said) and (note or not _ends_value(share, stop, every)):
            stop += 1
        if first == stop or (
            not note
            and (said[first] in FUNCTION - ARTICLES - POSSESSIVES or is_verb(said[first]))
            and not said.is_capital(first)
        ):
            continue
        if said[place - 1] in ("a", "an") or (said[place + 1] == "as" and said[first] in ("a", "an")):
            continue
        if not note and (
            any(map(said.is_capital, range(first, stop)))
            or all(word in QUALITIES or word in FUNCTION for word in said.words[first:stop])
        ):
            continue  # a name in capitals shows where it ends, and is found as a phrase
        first += said[first] in ("the", "my") and slot._profile.sort == "place"
        share.used.update(range(place, first))
        share.give(slot, first, stop, " ".join(said.typed(first, stop).split()))


def _ends_value(share: Share, place: int, labels: frozenset[str]) -> bool:
    said = share.said
    word, following = said[place], said[place + 1]
    if place in share.used or word in STOPS or word in (",", "but", "please", "instead", "not", "thanks"):
        return True
    if word in PREPOSITIONS - {"of"}:
        return word in ("in", "at", "by") or place + 1 in share.used or place + 2 in share.used
    return word == "and" and (following in SUBJECTS or is_ordinary(following) or stem(following) in labels)


def _score(share: Share, slot: Wanted, own: frozenset[str], one: Phrase) -> float:
    """How well a phrase suits a slot: 0 is not at all, and 1 is for all that its frame says."""
    said, sort, cues = share.said, slot._profile.sort, slot._profile.cues
    lead = one.first - 1 - (one.sign == Sign.QUOTED)
    determiner = said[lead] if said[lead] in ARTICLES | POSSESSIVES | {"some", "this", "that", "any"} else ""
    if (
        _is_labelled(share, own, one, lead - bool(determiner))
        and one.sign > Sign.ORDINARY
        and determiner not in ("a", "an")
    ):
        return _LABELLED
    if sort == "note":
        return 3 * (said[lead] in ("saying", "says")) or float(slot is share.asked)
    if (
        determiner in ("a", "an")
        and said[lead - 1] in ("to", "for")
        and one.sign == Sign.CAPITALS
        and one.stop > one.first + 1
    ):
        determiner = "the"  # "tickets to a Billy Idol show"
    if (
        determiner not in ("", "the")
        and slot is not share.asked
        and (determiner not in POSSESSIVES or one.sign < Sign.CAPITALS or said[one.stop].isalpha() or sort == "name")
    ):
        return 0
    lead -= bool(determiner)
    while (
        one.sign >= Sign.CAPITALS
        and lead > one.first - 4
        and said[lead].isalpha()
        and said[lead] not in FUNCTION
        and not is_verb(said[lead])
        and not said.is_capital(lead)
    ):
        lead -= 1 + (said[lead - 1] in ARTICLES | POSSESSIVES)  # as in "to my friend Ana"
    word = said[lead]
    frame = _FRAME_OF.get(stem(word))
    if word in ("it", "this") and stem(said[lead - 1]) in ("cal", "nam", "titl"):
        frame = "called"
    elif word == "to" and stem(said[lead - 1]) == "listen":
        frame = "play"
    elif word == "to" and (is_change(said, lead) or (one.sign < Sign.CAPITALS and _is_infinitive(said[lead - 1]))):
        return float(one.sign >= Sign.CAPITALS or is_change(said, lead))
    elif word == "of" and said[lead - 1] == "out":
        frame = "from"
    elif (word == "for" and stem(said[lead - 1]) in ("leav", "head", "depart", "bound")) or said[one.stop] == "bound":
        frame = "to"
    elif stem(word) in ("leav", "depart") or (not frame and said[one.stop] == "to" and said.is_capital(one.stop + 1)):
        frame = "from"
    if word == "to" and frame == "to" and one.sign < Sign.CAPITALS and slot is not share.asked:
        acts = said[one.stop] in ARTICLES | POSSESSIVES | {"it", "them", "him", "me", "us", "some", "up", "out"}
        if acts or not (
            sort == "person" or "END" in cues or (sort == "name" and "vs" in said.words[one.first : one.stop])
        ):
            return 0  # more likely a verb
    frame = None if said[lead - 1] == "interested" else "to" if stem(word) == "go" else frame
    end = {"from": "START", "to": "END", "visit": "END"}.get(frame or "")
    paired = {"START", "END"} <= set[str]().union(
        *(other._profile.cues for other in share.wanted if isinstance(other.kind, Text))
    )
    if frame in ("in", "at", "near") and paired:
        near = set[str]().union(*(cues_at(said, place) for place in range(max(lead - 3, 0), lead)))
        end = (
            "END"
            if near & {"ARRIVE", "dropoff"}
            else "START"
            if near & {"LEAVE", "START"} or said[lead - 1] in ("am", "im", "live", "currently")
            else "END"
            if frame != "in" or not near
            else None
        )
    if end and (cues | own) & {"START", "END"} and (paired or sort != "person"):
        if end not in cues | own:
            return 0
        return 0 if determiner and one.sign < Sign.CAPITALS and slot is not share.asked and sort != "place" else 3.2
    score = _FRAMES[frame].get(sort, 0.5 if slot is share.asked else 0) if frame else 1
    if one.sign == Sign.ADDRESS:
        return 3.5 if sort == "place" else min(score, 1)
    inside = {stem(word) for word in said.words[one.first : one.stop + 1]}
    if (
        one.sign >= Sign.CAPITALS
        and sort == "name"
        and (inside & own or said[one.stop - 1] in _VENUES)
        and frame != "from"
    ):
        return 3.1  # "in the Grand Hotel"
    if (
        frame == "in"
        and determiner
        and share.asked in (None, slot)
        and one.sign >= Sign.CAPITALS
        and sort == "name"
        and said[one.stop] != "area"
        and "area" not in inside
    ):
        return 3.1
    if (
        one.sign < Sign.CAPITALS
        and slot is not share.asked
        and (determiner or frame in ("for", "with", "under"))
        and sort != "place"
    ):
        return 0
    return score


def _is_infinitive(word: str) -> bool:
    return stem(word) in (
        "want",
        "need",
        "lik",
        "lov",
        "wish",
        "hav",
        "hop",
        "plan",
        "try",
        "abl",
        "how",
        "hav",
        "prefer",
    )


def _is_labelled(share: Share, own: frozenset[str], one: Phrase, lead: int) -> bool:
    """As in "the city is Lima", "the song Hello" and "Lima is the city"."""
    said = share.said
    link = next((n for n in (3, 2, 1) if _IS.match(said.before(lead + 1, n))), 0)
    link = link or int(said[lead] == "to" and is_change(said, lead))
    label = (
        cues_at(said, lead - link) - {"START", "END", "LEAVE", "ARRIVE"}
        if said[lead - link] not in ("destination", "origin")
        else cues_at(said, lead - link)
    )
    if link and said[lead - link] in ("city", "location", "station", "airport", "point", "place", "address"):
        label |= cues_at(said, lead - link - 1)  # "the departure city"
    if (label & own and (link or one.sign >= Sign.CAPITALS) and not is_verb(said[lead - link])) or (
        link and label & own
    ):
        return True
    after = one.stop + (one.sign == Sign.QUOTED)
    closing = said[after] in ("is", "as", "for") and said[after + 1] in ("the", "my", "its")
    return closing and bool(cues_at(said, after + 2) & own) and said[after + 3] not in POLITE - {"please"}
