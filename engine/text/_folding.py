"""Folding, so that rules compare words and never spellings."""

import re
import unicodedata

# Letters that Unicode does not decompose into a base and an accent.
_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "þ": "th", "ı": "i"})
_APOSTROPHES = re.compile(r"['’‘`´ʼ]")
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """The words of `text` without case, accents or punctuation: "Don't, Château!" gives dont, chateau."""
    text = _APOSTROPHES.sub("", text)
    if not text.isascii():
        bare = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
        text = "".join(bare).casefold().translate(_LETTERS)
    return _WORD.findall(text.lower())


def fold(text: str) -> str:
    """`words`, joined by single spaces."""
    return " ".join(words(text))
