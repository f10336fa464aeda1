"""Quantities that `read_number` leaves: decimals, fractions, couples and dozens."""

import re
import unicodedata
from fractions import Fraction

from turnchart.engine.text._numbers import read_number

_WORDS = {"couple": 2, "pair": 2, "half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4}
_WORDS |= {"two thirds": 2 / 3, "three quarters": 3 / 4}
_IN_WORDS = re.compile(rf"(?:a |(?!third))({'|'.join(_WORDS)})(?: of)?(?: an?)?")
_GROUPED = re.compile(r"[1-9]\d{0,8}(?:[, ]\d{3}){1,9}")
_IN_DIGITS = re.compile(r"(?:\d{1,9} )?\d{1,3}/[1-9]\d?|\d{0,9}[.,]\d{1,6}|\d{1,9}")


def read_quantity(text: str) -> float | None:
    """The value, if all of `text` is one quantity: "1½", "2,5", "two and a half", "half a dozen"."""
    said = " ".join(text.lower().split())
    count = "1" if said in ("dozen", "a dozen") else said.removesuffix(" dozen")
    whole = count.removesuffix(" and a half")
    number = _plain(whole)
    return None if number is None else (number + 0.5 * (whole != count)) * (1 if count == said else 12)


def _plain(said: str) -> float | None:
    if found := _IN_WORDS.fullmatch(said):
        return _WORDS[found[1]]
    if found := re.fullmatch(r"(\d{0,9}) ?([¼-¾⅐-⅞])", said):
        return int(found[1] or 0) + unicodedata.numeric(found[2])
    if _GROUPED.fullmatch(said):
        return int(re.sub("[, ]", "", said))
    if _IN_DIGITS.fullmatch(said):
        return float(sum(map(Fraction, said.replace(",", ".").split())))
    return read_number(said)
