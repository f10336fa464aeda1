"""Numbers as writers give them, in folded text: 2, two, II, second, 2nd."""

import re

from turnchart.engine.text import CARDINAL, fold, read_number, read_ordinal
from turnchart.engine.text import ORDINAL as IN_WORDS

_ENDS = {
    "opening": 1,
    "last": -1,
    "final": -1,
    "closing": -1,
    "penultimate": -2,
    "second last": -2,
    "second to last": -2,
    "next to last": -2,
    "third to last": -3,
    "latest": -1,
}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

COUNT = rf"\d{{1,6}}|{CARDINAL}"
NUMBER = rf"{COUNT}|(?=[ivxlc])c?(?:xc|xl|l?x{{0,3}})(?:ix|iv|v?i{{0,3}})(?<=[ivxlc])"
ORDINAL = rf"\d{{1,6}}(?:st|nd|rd|th)|{'|'.join(reversed(_ENDS))}|{IN_WORDS}"


def value_of(said: str) -> int:
    """The value of a match of NUMBER or ORDINAL. "Last" is -1."""
    said = fold(said)
    if digits := re.match(r"\d+", said):
        return int(digits[0])
    if value := _ENDS.get(said) or read_number(said) or read_ordinal(said):
        return value
    values = [_ROMAN[letter] for letter in said]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def number_in(name: str, kind: str) -> int | None:
    """The number in a name such as "Act II: The Storm" or "3. Landfall"."""
    found = re.match(rf"{re.escape(kind)} ({NUMBER})\b", fold(name)) or re.match(r"(\d{1,4})(?:[.):]|$)", name)
    return value_of(found[1]) if found else None
