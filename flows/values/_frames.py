"""How well a name suits a Text slot, judged by the word that leads up to it: "in Lima", "to Ana", "by Penfolds"."""

from turnchart.flows.values._cues import cues_at, is_change
from turnchart.flows.values._labels import is_labelled
from turnchart.flows.values._lexicon import ARTICLES, FUNCTION, POSSESSIVES, is_verb, listed, stem, stems
from turnchart.flows.values._phrases import Phrase, Sign
from turnchart.flows.values._sentence import Sentence
from turnchart.flows.values._share import Share, Wanted
from turnchart.flows.values._text import Text

UNFRAMED = 1
FRAMED = 2
"""Enough to fill a slot that was not asked for."""
CERTAIN = 3
CALLED = 3.5
LABELLED = 5

# By frame, then by the sort of slot.
_SCORES: dict[str, dict[str | None, float]] = {
    "in": {"city": CERTAIN, "place": 2.8, "name": UNFRAMED},
    "near": {"city": CERTAIN, "place": 2.8},
    "at": {"name": 2.6, "place": 2.5, None: FRAMED, "city": 1.5},
    "to": {"person": 2.6, "place": 2.4, "name": 2.3, "city": 2.2, None: 1.5},
    "from": {"person": 2.3, "maker": FRAMED, "city": 1.5, "place": 1.5},
    "by": {"maker": CERTAIN},
    "with": {"person": 2.5, "name": FRAMED, None: 1.5},
    "for": {"name": FRAMED, "person": 1.8, None: 1.5},
    "under": {"name": FRAMED},
    "called": {"name": CALLED, "person": CERTAIN, None: CERTAIN},
    "visit": {"place": 2.4, "city": 2.4, "name": 2.2},
    "pay": {"person": 2.5},
    "play": {"name": 2.5, None: 2.2},
}
_ALIKE = {
    "in": "inside",
    "near": "around outside",
    "to": "into towards go",
    "from": "leave depart",
    "called": "named titled entitled",
    "visit": "reach",
    "pay": "send give owe ask request tell text",
    "play": "watch hear see rent stream",
}
_FRAMES = {root: frame for frame in _SCORES for root in stems(f"{frame} {_ALIKE.get(frame, '')}")}
_DETERMINERS = ARTICLES | POSSESSIVES | listed("some this that any")
_OBJECTS = ARTICLES | POSSESSIVES | listed("it them him me us some up out")
_BEFORE_A_VERB = stems("want need like love wish have hope plan try able how prefer")
_NAMING, _HEADING = stems("call name title"), stems("leave head depart bound")
_VENUES = listed("hotel inn motel hostel lodge suites resort house restaurant cafe bar grill theater theatre cinema")


def frame_of(said: Sentence, lead: int) -> str | None:
    """The frame that the word at `lead` stands for."""
    word, last = said[lead], said[lead - 1]
    if last == "interested":
        return None
    if word in ("it", "this") and stem(last) in _NAMING:
        return "called"
    if word == "for" and stem(last) in _HEADING:
        return "to"
    return {("listen", "to"): "play", ("out", "of"): "from"}.get((stem(last), word)) or _FRAMES.get(stem(word))


def score(share: Share, slot: Wanted, own: frozenset[str], name: Phrase) -> float:
    """0 if the name cannot be for `slot`. `own` are the cues that no other Text slot has."""
    said, sort, asked = share.said, slot._profile.sort, slot is share.asked
    lead = name.first - 1 - (name.sign == Sign.QUOTED)
    determiner = said[lead] if said[lead] in _DETERMINERS else ""
    lead -= bool(determiner)
    if name.sign > Sign.ORDINARY and determiner not in ("a", "an") and is_labelled(said, own, name, lead):
        return LABELLED
    if sort == "note":
        return CERTAIN if said[lead] in ("saying", "says") else UNFRAMED * asked
    if _only_describes(said, name, determiner, sort) and (not asked or name.sign < Sign.CAPITALS):
        return UNFRAMED * (asked and determiner in POSSESSIVES and determiner != "your" and sort == "person")
    if name.sign >= Sign.CAPITALS:
        lead = _before_the_noun(said, lead)
    frame = frame_of(said, lead)
    if said[lead] == "to" and is_change(said, lead):
        return UNFRAMED
    if said[lead] == "from" and said[name.stop] == "to" and is_change(said, lead) and "START" not in slot._profile.cues:
        return 0  # what is changed from is given up
    if said[lead] == frame == "to" and name.sign < Sign.CAPITALS and _may_be_a_verb(share, slot, name, lead):
        return 0
    if said[name.stop] == "bound":
        frame = "to"
    elif not frame and said[name.stop] == "to" and said.is_capital(name.stop + 1):
        frame = "from"
    if (
        name.sign < Sign.CAPITALS
        and not asked
        and sort != "place"
        and (determiner or frame in ("for", "with", "under"))
    ):
        return 0
    if (end := _end(share, sort, frame, lead)) and (ends := (slot._profile.cues | own) & {"START", "END"}):
        return (CERTAIN + 0.2) * (end in ends)
    if (frame, sort) == ("from", "person") and any(it._profile.sort in ("city", "place") for it in share.wanted):
        return 0.5 * asked
    fit = _SCORES[frame].get(sort, 0.5 * asked) if frame else UNFRAMED
    if name.sign == Sign.ADDRESS:
        return CALLED if sort == "place" else min(fit, UNFRAMED)
    if sort == "name" and name.sign >= Sign.CAPITALS and frame != "from":
        inside = set(map(stem, said.words[name.first : name.stop + 1]))
        building = frame == "in" and determiner and "area" not in inside and share.asked in (None, slot)
        if building or inside & own or said[name.stop - 1] in _VENUES:
            return max(fit, CERTAIN + 0.1)  # "in the Grand Hotel" gives no city
    return fit


def _only_describes(said: Sentence, name: Phrase, determiner: str, sort: str | None) -> bool:
    """As in "a Mexican restaurant" and "my Visa card"; but not "tickets to a Billy Idol show" or "to my Aunt May"."""
    if determiner in ("", "the"):
        return False
    if determiner in POSSESSIVES:
        if name.sign < Sign.CAPITALS:
            return sort != "place" or said[name.first - 2] not in ("in", "at", "to")
        return said[name.stop].isalpha() or sort == "name"
    several = name.sign == Sign.CAPITALS and name.stop > name.first + 1
    return not (several and determiner in ("a", "an") and said[name.first - 2] in ("to", "for"))


def _before_the_noun(said: Sentence, lead: int) -> int:
    """The "to" of "to my friend Ana"."""
    for _ in range(2):
        word = said[lead]
        if word.isalpha() and word not in FUNCTION and not is_verb(word) and not said.is_capital(lead):
            lead -= 1 + (said[lead - 1] in ARTICLES | POSSESSIVES)
    return lead


def _may_be_a_verb(share: Share, slot: Wanted, name: Phrase, lead: int) -> bool:
    said, profile = share.said, slot._profile
    if stem(said[lead - 1]) in _BEFORE_A_VERB:
        return True
    expected = profile.sort == "person" or "END" in profile.cues or "vs" in said.words[name.first : name.stop]
    return slot is not share.asked and (said[name.stop] in _OBJECTS or not expected)


def _end(share: Share, sort: str | None, frame: str | None, lead: int) -> str | None:
    """Which end of a journey the frame points to."""
    cues = set[str]().union(*(slot._profile.cues for slot in share.wanted if isinstance(slot.kind, Text)))
    paired = {"START", "END"} <= cues
    if frame in ("from", "to", "visit"):
        return None if sort == "person" and not paired else "START" if frame == "from" else "END"
    if frame not in ("in", "at", "near") or not paired:
        return None
    said = share.said
    near = set[str]().union(*(cues_at(said, place) for place in range(max(lead - 3, 0), lead)))
    if near & {"ARRIVE", "dropoff"}:
        return "END"
    if near & {"LEAVE", "START"} or said[lead - 1] in ("am", "im", "live", "currently"):
        return "START"
    return None if frame == "in" and near else "END"
