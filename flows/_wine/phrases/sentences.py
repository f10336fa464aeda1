"""What the readers of requests share: a message made plain, and the words that point at a wine already mentioned."""

import re

from rapidfuzz.distance import OSA

from turnchart.engine.text import GREETINGS, POLITE_CLOSINGS, POLITE_OPENINGS, words
from turnchart.flows._wine.reference.mentions import everyday, is_frame, names_a_wine

LONGEST = 300
"""Characters. A longer message is no request about the cellar."""
EACH = re.compile(r"(?i)(?:,| and| plus)+ (?=(?:the|an?|my|one|two|three|four|five|six|\d\d?) (?!of th))")
"""What parts one wine from the next in "two Muga and a Chablis"."""
_KEY_WORDS = words("drank drunk opened finished moved remove delete forget bought where which many cellar bottles")
_BEFORE = "|".join(
    (*POLITE_OPENINGS, *GREETINGS, "hiya|(?:hang|hold) on|wait|right|yes|no|great|oh dear|by the way|btw|fyi")
)
_OPENINGS = re.compile(rf"(?i)(?:(?:{_BEFORE})\b[ ,.!:]+)*")
_CLOSINGS = re.compile(rf"(?i)(?:[ ,]+(?:{'|'.join(one for one in POLITE_CLOSINGS if 'now' not in one)}))*[ .!?]*$")
_FIRST_WORDS = re.compile(r"[^\W\d]+")
_POINTING = frozenset(words("it its that thats this them those these they theyre same"))
_EMPTY = _POINTING | frozenset(words("the a an of one ones wine wines bottle bottles more again all both my another"))


def plain(text: str) -> tuple[str, str]:
    """The polite opening, and the rest without its polite close."""
    text = " ".join(text.replace("’", "'").split())
    opening = _OPENINGS.match(text)
    start = opening.end() if opening else 0
    return text[:start].lower(), _CLOSINGS.sub("", _FIRST_WORDS.sub(_respelt, text[start:], 3))


def _respelt(word: re.Match[str]) -> str:
    """Two letters swapped, or one doubled or dropped. A changed letter too often makes another word."""
    typed = word[0].lower()
    if (
        len(typed) < 4
        or typed in everyday()
        or typed in _KEY_WORDS
        or (word.start() and word[0] != typed)
        or is_frame(typed)
    ):
        return word[0]
    near = (
        key for key in _KEY_WORDS if key[0] == typed[0] and set(key) >= set(typed) and OSA.distance(key, typed) == 1
    )
    return next((key for key in near if key not in (f"{typed}d", f"{typed}s") and not names_a_wine(typed)), word[0])


def only_points(text: str) -> bool:
    """Whether `text` says no more than "it", "one of those" or "another bottle" do."""
    return _EMPTY.issuperset(words(text))


def points_back(text: str) -> bool:
    """Whether a question is about the wine or the bottles that were last mentioned."""
    timeless = re.sub(r"(?i)\b(?:this (?:year|month|week|evening)|these days|that (?:i|we|are|is|cost)\b.*)", "", text)
    return not _POINTING.isdisjoint(words(timeless))
