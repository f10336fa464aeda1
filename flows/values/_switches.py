"""Gives the yes-or-no slots their values: by the answer to the question, or by the words of their names."""

import re

from turnchart.flows.values._choices import YesNo
from turnchart.flows.values._cues import UNITS, cues_at, topic_words
from turnchart.flows.values._lexicon import BREAKS, stem, stems
from turnchart.flows.values._remarks import is_remark
from turnchart.flows.values._share import ONE_ONLY, Share, Wanted

_OPPOSITES = {"public": "private", "private": "shared", "indoor": "outdoor", "outdoor": "indoor", "hidden": "visible"}
_EMPTY = stems("add include allow enable option require wanted use additional extra visibility status mode")
_OFF_BEFORE = re.compile(
    r"\b(?:no|non|zero|0|skip|remove|drop|cancel|disable|decline|off|pass on|no need (?:for|of|to)"
    r"|(?:leave|take|cut) out|rid of|delete|omit|exclude|scrap|scratch|ditch|lose)"
    r"(?: (?:the|my|any|an?|\w+al|extra|\w+ or))?$"
)
_OFF_AFTER = re.compile(r"(?:\w+ )?(?:off|out$|disabled|(?:is |are )?(?:unnecessary|not))\b")
# "Delivery is a rip-off" does not ask for it.
_REMARK = re.compile(
    r"(?:is|are|was|costs?|takes|seems|sounds) (?!.*\b(?:fine|ok|okay|alright|good|great|nice|perfect|better|best|on"
    r"|must|needed|necessary|required|wanted|preferred|important|essential|allowed|welcome|included|what|yes|true)\b)"
)
_MISHAP = re.compile(r"\b(?:lost|mislaid|about|read|check)(?: the| my)?$")
_INDIFFERENT = re.compile(r"\b(?:or not|whether|doesnt matter|not matter|either way|no preference)\b")


def share_switches(share: Share) -> None:
    for slot in share.wanted:
        if isinstance(slot.kind, YesNo) and not _INDIFFERENT.search(" ".join(share.said.words)):
            _share(share, slot)


def _is_among(word: str, stems: set[str]) -> bool:
    """ "Insured" is of a family with "insurance", and "privately" with "private"."""
    root = _root(word)
    return any(root == _root(other) for other in stems)


def _root(word: str) -> str:
    return stem(re.sub(r"(?<=\w{4})(?:ly|ance?|ion|ment|cy)$", "", word))


def _share(share: Share, slot: Wanted) -> None:
    said = share.said
    named = {cue for cue in slot._profile.named if cue.islower()} - _EMPTY
    others = topic_words(share.topic).union(*(other._profile.cues for other in share.wanted if other is not slot))
    own = named - others or (named if len(named) == 1 else set())
    own |= {sense for sense in slot._profile.named & UNITS if sense not in others}
    mentions = {}
    for place, word in enumerate(said.words):
        if place in share.used or share.stance[place] in ("asked", "told") or not word.isalpha():
            continue
        same = _is_among(word, own) or not own.isdisjoint(cues_at(said, place))
        if not same and not _is_among(
            _OPPOSITES.get(word.removesuffix("ly")) or re.sub(r"^(?:non|un|in(?=v))", "", word), own
        ):
            continue
        start = place - (stem(said[place - 1]) in named)
        off = _OFF_BEFORE.search(said.before(start, 4)) or _OFF_AFTER.match(said.after(place + 1, 3))
        denied = share.stance[place] == "denied" or (bool(off) and said[place + 1] not in BREAKS - {".", "!", ","})
        in_passing = _REMARK.match(said.after(place + 1, 5)) or _MISHAP.search(said.before(start, 3))
        if denied or not (in_passing or said.words == [word, "?"] or is_remark(share, [slot], start, place + 1)):
            mentions[place] = denied != same
    for found in slot.kind.find(said.text, share.today, slot is share.asked):
        first, stop = said.places(found.start, found.end)
        if share.stance[first] == "told":
            continue
        share.used.update(range(first, min(stop, first + 1)))
        if not mentions:
            share.give(slot, first, stop, found.value)
        elif not found.value:
            mentions[first] = False
    if mentions:
        share.used.update(mentions)
        answers = set(mentions.values())
        share.give(slot, 0, 0, answers.pop(), ONE_ONLY if answers else None)
