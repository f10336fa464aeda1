"""Text made fit to store, or to put in a sentence."""

import re
import unicodedata
from collections.abc import Iterable

_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]{0,40}m")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    """`text` with composed accents and plain spaces, and no control characters but tabs and line feeds."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _COLOUR_CODES.sub("", text))).replace("\xa0", " ").strip()


def quoted(text: str, longest: int = 40) -> str:
    """Someone's text in quotes: short, and with nothing that a terminal would obey."""
    shown = "".join(char if char.isprintable() else " " for char in text[:longest])
    return f'"{shown}{"..." if len(text) > longest else ""}"'


def listed(items: Iterable[str], most: int = 8, joint: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 7 more" if there are more than `most`."""
    shown = list(items)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "1,200 stories", for a regular English noun."""
    return f"{count:,} {noun if count == 1 else re.sub('(?<=[^aeiou])y$', 'ie', noun) + 's'}"
