"""Comparing the names of wines, producers and regions."""

import re

from rapidfuzz.distance import OSA

from turnchart.engine.text import words

# French, Spanish, Italian, German, Portuguese and English, with the forms that fuse with "of".
ARTICLES = frozenset(
    words(
        "le la les l un une de du des d, el los las una del, il lo i gli di dei del della delle degli dell, "
        "der die das den dem ein eine, o a os as um uma da do dos, the an"
    )
)
SIMILAR_OVERLAP = 0.55

_SAME = {"et": "and", "st": "saint", "ste": "sainte"}
_ELISION = re.compile(r"\b(l|d|dell)['’‘`´ʼ](?=\w\w)", re.IGNORECASE)


def name_words(name: str) -> list[str]:
    """The folded words of `name`, articles included: "L'Ami & St Jean" gives l, ami, and, saint, jean."""
    return [_SAME.get(word, word) for word in words(_ELISION.sub(r"\1 ", name).replace("&", " and "))]


def key(name: str) -> str:
    """The form in which two names are equal. A last word is never an article, so "Domaine A" keeps its A."""
    found = name_words(name)
    kept = [word for word in found[:-1] if word not in ARTICLES] + found[-1:]
    return " ".join(kept) or name.strip().casefold() or name


def terms(*names: str | None) -> str:
    """The words of `names`, each between spaces, for a search to look in."""
    return f" {' '.join(word for name in names if name for word in name_words(name))} "


def overlap(a: str, b: str) -> float:
    """Shared words over combined words, from 0 to 1. A word still counts as shared when it is misspelt."""
    left, right = set(key(a).split()), set(key(b).split())
    shared = len(left & right)
    spare = sorted(right - left)
    for word in sorted(left - right):
        if twin := next((other for other in spare if _misspelt(word, other)), None):
            spare.remove(twin)
            shared += 1
    return shared / (len(left) + len(right) - shared) if shared else 0.0


def similar(a: str, b: str) -> bool:
    """One name holds the other as whole words, or most of their words are shared."""
    shorter, longer = sorted((key(a), key(b)), key=len)
    return bool(shorter) and (f" {shorter} " in f" {longer} " or overlap(a, b) >= SIMILAR_OVERLAP)


def _misspelt(a: str, b: str) -> bool:
    # Two edits turn any short word or number into another: "Bin 389" is not "Bin 387", nor "Toro" "Etna".
    edits = min(2, (max(len(a), len(b)) - 1) // 2)
    return not (a.isdigit() or b.isdigit()) and OSA.distance(a, b, score_cutoff=edits) <= edits
