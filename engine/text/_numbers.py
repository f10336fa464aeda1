"""Whole numbers spelt in words. text2num gives their values; this finds where they stand."""

import re

from attrs import frozen
from text_to_num import find_numbers as _occurrences  # type: ignore[import-untyped]

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|fou?r|fif|six|seven|eigh|nine)ty"
_FIRSTS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"

CARDINAL = rf"(?:{_TENS}(?:[ -](?:{_UNITS}))?|{_TEENS}|{_UNITS})"
"""A pattern for "one" to "ninety-nine", to put in a grammar. `read_number` gives the value of a match."""
ORDINAL = rf"(?:(?:{_TENS}[ -])?(?:{_FIRSTS})|twelfth|(?!twelve)(?:{_TEENS})th|twentieth|thirtieth)"
"""The same for "first" to "thirty-ninth", and `read_ordinal`."""

# text2num also takes "o" and "tens" for numbers, and joins "twenty and five", so it is given only these runs.
_SCALE = "(?:hundred|thousand|million|billion)"
_WORD = rf"(?:{ORDINAL}|{CARDINAL}|zero|{_SCALE}(?:th| and(?= (?:{CARDINAL}|{ORDINAL})\b))?)\b"
_RUN = re.compile(rf"\b(?:a (?={_SCALE}\b))?{_WORD}(?:(?: +|-){_WORD})*", re.IGNORECASE | re.ASCII)
_DIGITS = re.compile(r"([0-9]{1,15})(st|nd|rd|th)?", re.IGNORECASE)


@frozen
class Numeral:
    """A number that is spelt at `text[start:end]`."""

    start: int
    end: int
    value: int
    ordinal: bool = False


@frozen
class _Token:
    found: re.Match[str]

    def text(self) -> str:
        word = self.found[0].lower()
        return "one" if word == "a" else word

    def nt_separated(self, previous: "_Token") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def find_numbers(text: str) -> list[Numeral]:
    """The numbers that are spelt in words, even a lone "one" or "second". "Six thirty" is two, and digits are none."""
    numerals = []
    for run in _RUN.finditer(text):
        tokens = [_Token(word) for word in re.finditer(r"\w+", run[0])]
        for one in _occurrences(tokens, "en", 0):
            start, end = tokens[one.start].found.start(), tokens[one.end - 1].found.end()
            numerals.append(Numeral(run.start() + start, run.start() + end, int(one.value), one.is_ordinal))
    return numerals


def in_digits(text: str) -> str:
    """ "The twenty-first at six" gives "The 21st at 6"."""
    pieces, at = [], 0
    for numeral in find_numbers(text):
        pieces += [text[at : numeral.start], str(numeral.value), _suffix(numeral.value) if numeral.ordinal else ""]
        at = numeral.end
    return "".join(pieces) + text[at:]


def read_number(text: str) -> int | None:
    """The value, if all of `text` is one number: "25", "twenty-five", "a hundred and two"."""
    found = _DIGITS.fullmatch(in_digits(text.strip()))
    return int(found[1]) if found and not found[2] else None


def read_ordinal(text: str) -> int | None:
    """The place, if all of `text` is one ordinal: "3rd", "twenty first"."""
    found = _DIGITS.fullmatch(in_digits(text.strip()))
    return int(found[1]) if found and found[2] else None


def _suffix(value: int) -> str:
    return "th" if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
