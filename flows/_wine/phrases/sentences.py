"""What the readers of requests share: a message made plain, and the words that point at a wine already mentioned."""

import re

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, words

LONGEST = 300
"""Characters. A longer message is no request about the cellar."""
_GREETING = r"good (?:morning|afternoon|evening)|hiya|right|yes|no|thanks|thank you|great|oh dear|by the way|btw|fyi"
_OPENINGS = re.compile(rf"(?i)(?:(?:{'|'.join(map(re.escape, POLITE_OPENINGS))}|{_GREETING})\b[ ,.!:]+)*")
_CLOSINGS = re.compile(rf"(?i)(?:[ ,]+(?:{'|'.join(one for one in POLITE_CLOSINGS if 'now' not in one)}))*[ .!?]*$")
_POINTING = frozenset(words("it its that thats this them those these they theyre same"))
_EMPTY = _POINTING | frozenset(words("the a an of one ones wine wines bottle bottles more again all both my another"))


def plain(text: str) -> tuple[str, str]:
    """The polite opening, and the rest without its polite close."""
    text = " ".join(text.replace("’", "'").split())
    opening = _OPENINGS.match(text)
    start = opening.end() if opening else 0
    return text[:start].lower(), _CLOSINGS.sub("", text[start:])


def only_points(text: str) -> bool:
    """Whether `text` says no more than "it", "one of those" or "another bottle" do."""
    return _EMPTY.issuperset(words(text))


def points_back(text: str) -> bool:
    """Whether a question is about the wine or the bottles that were last mentioned."""
    timeless = re.sub(r"(?i)\b(?:this (?:year|month|week|evening)|these days|that (?:i|we|are|is|cost)\b.*)", "", text)
    return not _POINTING.isdisjoint(words(timeless))
