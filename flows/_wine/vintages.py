"""Vintages: a year, or NV for a wine that has none."""

import re

from turnchart.engine.text import fold
from turnchart.flows._wine.values import EARLIEST_VINTAGE
from turnchart.flows.values import InvalidValue

_LONGEST = 80
_FILLER = (
    r"(?:it|its|is|was|that|thats|this|the|a|an|from|vintage|year|one|i think|i believe|i meant|actually|oh|sorry"
    r"|please|thanks|says|label|should be|make|change|to|try|use|but|and|mine|mines|i have|ive got|my|bottle|close)"
)
_WHOLE = re.compile(
    rf"(?:{_FILLER} )*?"
    r"(?:(?P<digits>[0-9]{2}|[0-9]{4,5})|n ?v|non ?vintage|(?:there is |theres |has )?no (?:vintage|year))"
    rf"(?: {_FILLER})*"
)
_MARK = r"[0-9]{4}|['’‘][0-9]{2}|n[./]?v\.?|non[- ]?vintage"
_TRAILING = re.compile(rf"(?:^|[ ,])(?:(?:vintage|from) )?[(\[]?(?P<mark>{_MARK})[)\]]?(?: vintage)?[.!]?$", re.I)
_LEADING = re.compile(rf"[(\[]?(?P<mark>{_MARK})[)\]]?[ ,:]", re.I)
# A number after one of these is part of the name: "Bin 2000".
_NUMBERED = re.compile(r"\b(?:bin|lot|block|cask|vat|no|nr|number|est|since)\.?$", re.I)


def read_vintage(text: str, year: int) -> str | None:
    """The vintage, if that is all that `text` says. `year` is this year; an implausible vintage is refused."""
    text = text.strip()
    match = _WHOLE.fullmatch(fold(text)) if len(text) <= _LONGEST else None
    if not match or re.search(r"[$£€%]", text):
        return None
    digits = match["digits"]
    if not digits:
        return "NV"
    if len(digits) == 2:
        # A bare "19" could be an option or a count.
        return (
            _full_year(digits, year)
            if re.search(rf"['’‘`]{digits}|(?:the|vintage|year|vintage is|year is) {digits}", text, re.I)
            else None
        )
    if not _plausible(digits, year):
        sentence = "{given} is not a plausible vintage. Give a year from {min} to {max}, or NV."
        raise InvalidValue(sentence, given=digits, min=EARLIEST_VINTAGE, max=year + 1)
    return str(int(digits))


def split_vintage(text: str, year: int) -> tuple[str, str | None]:
    """The name and the vintage in "Grange 2016" or "2016 Grange". With no plausible vintage, the name is left whole."""
    text = " ".join(text.split())
    for match in filter(None, (_TRAILING.search(text, max(0, len(text) - _LONGEST)), _LEADING.match(text))):
        name, mark = (text[: match.start()] + text[match.end() :]).strip(" ,:-–—"), match["mark"]
        if mark[0] in "nN":
            return name, "NV"
        if not mark.isdigit():
            return name, _full_year(mark[1:], year)
        if _plausible(mark, year) and not _NUMBERED.search(text[: match.start()][-_LONGEST:]):
            return name, mark
    return text, None


def _plausible(digits: str, year: int) -> bool:
    return EARLIEST_VINTAGE <= int(digits) <= year + 1


def _full_year(digits: str, year: int) -> str:
    return str(year - (year - int(digits)) % 100)
