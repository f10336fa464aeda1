"""The wine assistant's own kinds of value, for forms and for `read_values`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.text import CARDINAL, read_quantity
from turnchart.flows._wine.sizes import SIZE_NAMES, read_size
from turnchart.flows._wine.values import MOST_AT_ONCE
from turnchart.flows._wine.vintages import read_vintage, split_vintage
from turnchart.flows.values import Found, Integer, InvalidValue

CASE = 12
NUMBER = rf"(?:\d{{1,3}}(?![\d.,]\d|\d)|{CARDINAL})"
_COUNT = rf"(?:{NUMBER}|half a dozen|a half dozen|a dozen|a couple|a pair|a|an|another)"
_SIZES = "|".join(sorted(SIZE_NAMES, key=len, reverse=True))
AMOUNT = re.compile(
    rf"(?i)(?<![\w.,£€$])(?:(?P<half>half a|a half)[ -]case\b|(?P<pack>{NUMBER})[ -]pack\b"
    rf"|(?:(?P<cases>{_COUNT}) (?:more |whole |full )?)?(?P<case>case|crate|box)s?\b(?: of (?P<each>{NUMBER})\b)?"
    rf"|(?!a {NUMBER}[ -]pack|a half[ -]case)(?P<count>{_COUNT})(?: ?[x×](?= |$)|\b))"
)
"""Any way to say how many bottles. `amount` gives the number."""
_COUNTED = re.compile(
    r"(?i)(?: more| of)? (?:bottles?|btls?|of (?:them|those|these|it|that)"
    rf"|halves|(?:{_SIZES})s|half bottles)\b| more\b"
)
_SIZE = re.compile(
    rf"(?i)\b(?:(?:{_SIZES})s?|halves|\d[\d.,]* ?(?:ml|cl|l|lit(?:re|er)s?))\b(?! (?:a |an )?(?:case|dozen))"
)
_WHOLE = Integer(min=1, max=MOST_AT_ONCE)


def amount(match: re.Match[str]) -> int:
    def number(text: str) -> int:
        return 1 if text.lower() in ("a", "an", "another") else int(read_quantity(text) or 0)

    if match["case"]:
        return number(match["cases"] or "1") * number(match["each"] or str(CASE))
    return CASE // 2 if match["half"] else number(match["pack"] or match["count"])


class Quantity:
    """ "Six bottles", "a case", "two magnums". A bare number may be a rack or a price, so it needs to be asked for."""

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[int]]:
        for match in AMOUNT.finditer(text):
            counted, word = _COUNTED.match(text, match.end()), (match["count"] or "").lower()
            is_placed = re.search(r"(?i)\b(?:in|on|into|rack|bin|shelf|row)(?: the| my)? $", text[: match.start()])
            is_plain = not word or counted or "dozen" in word or word[-1:] != match[0][-1].lower()
            is_bare_box = (
                match["case"] and not match["each"] and (match["case"].lower() != "case" or not match["cases"])
            )
            if not (is_placed or is_bare_box or word in ("a", "an")) and (is_plain or asked) and amount(match):
                takes_noun = counted and not _SIZE.search(counted[0])
                yield Found(match.start(), counted.end() if counted and takes_noun else match.end(), amount(match))

    def to_json(self, value: int) -> int:
        return value

    def from_json(self, data: Any) -> int:
        return _WHOLE.from_json(data)

    def show(self, value: int, locale: str = "en") -> str:
        return f"× {value}"


class Size:
    """A bottle's size, by name or by volume."""

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[str]]:
        if asked:
            with suppress(InputError):
                yield Found(0, len(text), read_size(text))
                return
        for match in _SIZE.finditer(text):
            said = match[0].lower().replace("halves", "half")
            if asked or said not in ("full", "regular", "normal", "ordinary", "usual", "mini", "split", "imperial"):
                with suppress(InputError):
                    yield Found(*match.span(), read_size(said.removesuffix("s") if said not in SIZE_NAMES else said))

    def to_json(self, value: str) -> str:
        return value

    def from_json(self, data: Any) -> str:
        return read_size(str(data))

    def show(self, value: str, locale: str = "en") -> str:
        return value


class Vintage:
    """A year, or NV. Unless it was asked for, it must end the message or be called a vintage."""

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[str]]:
        for match in re.finditer(r"(?i)(?<![\w'’])(?:\d{4}|['’]\d\d|n/?v|non[- ]?vintage|no vintage)\b", text):
            before = text[: match.start()]
            is_last = split_vintage(text[: match.end()], today.year)[1] and not text[match.end() :].strip(" .")
            if asked or is_last or re.search(r"(?i)(?:vintage|year)(?: is|:)? $|, (?:the )?$", before):
                try:
                    yield Found(*match.span(), read_vintage(match[0], today.year))
                except InvalidValue as error:
                    yield Found(*match.span(), problem=error.refusal)

    def to_json(self, value: str) -> str:
        return value

    def from_json(self, data: Any) -> str:
        if data != "NV" and not (str(data).isdigit() and len(str(data)) == 4):
            raise InvalidValue("Give the year, or NV if it has none.")
        return str(data)

    def show(self, value: str, locale: str = "en") -> str:
        return value
