"""Sentences that correct a stored bottle: "the price of the Grange was €400", "the Muga is a 2018, not a 2019"."""

import re
from datetime import date

from turnchart.engine.text import fold
from turnchart.flows._wine.checks import TYPE_NAMES
from turnchart.flows._wine.phrases.details import Details, as_place
from turnchart.flows._wine.phrases.fields import FIELDS
from turnchart.flows._wine.reference import place

_FIELDS = FIELDS | {
    **dict.fromkeys(("price", "cost", "purchase price"), "price"),
    **dict.fromkeys(("location", "place", "position"), "location"),
    **dict.fromkeys(("size", "bottle size", "format"), "size"),
    **dict.fromkeys(("source", "shop", "merchant", "seller"), "source"),
    **dict.fromkeys(("purchase date", "date"), "purchase_date"),
    **dict.fromkeys(("note", "notes"), "notes"),
    "currency": "currency",
}
_FIELD = rf"(?P<field>{'|'.join(sorted(_FIELDS, key=len, reverse=True))})"
_EDIT = r"(?:change|correct|set|update|fix|edit|amend|make|adjust)"
_BE = (
    r"(?: (?:is|are|was|were|should (?:be|say|read))(?: actually"
    r"| really)?(?: wrong[,;:.]? (?:it's|it is|it was|it should be))?| ?[:=])"
)
_IT, _VALUE = r"(?P<it>.+?)", r"(?P<value>.+)"
_OWN = r"(?P<it>(?:the|my|our|that|those|both|one of) .+?|it|they|that)"
_OF = r"(?:of|for|on)"
_FROM = r"(?: from \S+)?"
_IT_IS = r"(?:(?:[,:] it)?'s(?= a| really)|(?:[,:] it)? (?:is|are|was|were|should be))(?: actually| really)?"
_PUT_RIGHT = r"[,;:.](?: (?:it|they)(?:'s|'re| is| are| was| were| should be)| should be)?"
_FORMS = [
    (None, rf"{_EDIT} (?:the |its |their )?{_FIELD}(?: {_OF} {_IT})?{_FROM}(?: to| as|:|,? it's) {_VALUE}"),
    (None, rf"{_EDIT} {_IT}(?:'s|'|:|,)? {_FIELD}{_FROM}(?: to| as| is|:) {_VALUE}"),
    (None, rf"(?:the )?{_FIELD} {_OF} {_IT}{_BE} {_VALUE}"),
    (None, rf"(?:.* )?wrong {_FIELD} {_OF} {_IT}{_PUT_RIGHT} {_VALUE}"),
    (None, rf"(?:.* )?the {_FIELD} (?:is |was )?wrong {_OF} {_IT}{_PUT_RIGHT} {_VALUE}"),
    ("", rf"{_OWN} (?:is|are|was|were)(?:n't| not) [^,;]+{_PUT_RIGHT} {_VALUE}"),
    (None, rf"(?:(?:the |its |their )|(?P<it>(?:the|my|our) .+?|.+?(?='s ))(?:'s|'|:)? )?{_FIELD}{_BE} {_VALUE}"),
    (None, rf"{_IT} {_FIELD} should (?:be|say|read) {_VALUE}"),
    ("wine_name", rf"rename {_IT} (?:to|as) {_VALUE}"),
    ("notes", rf"add (?:a )?note (?:to|for|on|about) {_IT}(?::| saying| that) {_VALUE}"),
    (
        "price",
        rf"(?:i|we) (?:actually |only |really )?paid {_VALUE} for {_OWN}(?:,? (?:not|rather than|instead of) \S*\d.*)?",
    ),
    ("price", rf"{_OWN} (?:actually |only |really )?costs? (?:me |us )?(?P<value>.*\d.*)"),
    ("bought", r"(?:i|we) (?:bought|got) (?P<it>(?:the|my|our) .+?|it|them) (?P<value>(?:on|at|from|for) .+)"),
    ("bought", r"(?P<it>(?:the|my|our) .+?) (?:came|(?:was|were) bought) (?P<value>(?:on|at|from|for) .+)"),
    ("", rf"(?:change|correct|update|fix|amend) {_IT}{_FROM} (?:to|into) {_VALUE}"),
    ("", rf"make {_OWN} (?P<value>an? .+)"),
    ("", rf"(?:(?:change|correct|fix) )?{_OWN}{_IT_IS} {_VALUE}"),
    ("", rf"(?:change|correct|update|fix|edit|amend) (?:(?:the )?(?:details|{_FIELD}) {_OF} )?{_OWN}"),
]
"""Each has the field that its value is for: None if the sentence names it, and "" if the value must show it."""
_PATTERNS = [(name, re.compile(f"(?i){form}")) for name, form in _FORMS]
_CONTRAST = re.compile(
    r"(?i)(?:,? (?:and |but )?not|,? (?:rather than|instead of)) .*|,? (?:actually|instead|each|a bottle|sorry|my \w+)$"
)
_DENIED = re.compile(r"(?i)^not .*?(?:,? but|[,;] it's|[,;] it is) ")


def read_bottle_correction(text: str, today: date) -> tuple[str, dict[str, str]] | None:
    """The words for the bottles, and the new texts by field. Those are empty if nothing new is said."""
    for name, pattern in _PATTERNS:
        if not (match := pattern.fullmatch(text)):
            continue
        parts = match.groupdict()
        which, said = parts.get("it") or "", parts.get("value")
        if said is None:
            return which, {}
        field = _FIELDS[parts["field"].lower()] if name is None else name
        value = said if field == "notes" else _CONTRAST.sub("", _DENIED.sub("", said))
        if re.match(r"(?i)(?:wrong|incorrect|missing|off)$", value) and name is None:
            return which, {}
        if texts := read_new_values(value, today, field):
            old = re.search(r"(?i)\b(?:not|from) (?:an? |the )?(\d{4})\b", text) if "vintage" in texts else None
            return f"{which} {old[1]}" if old and which else which, texts
    return None


def read_new_values(text: str, today: date, field: str = "") -> dict[str, str]:
    """`text` as the value of `field`. With none named, it must be wholly values that show what they are."""
    if field not in ("", "bought", "price"):
        return {field: as_place(text) if field == "location" else re.sub(r"^an? |^[\"“]|[\"”]$", "", text)}
    details = Details(f"for {text}" if field == "price" else text, today)
    details.take_price()
    details.take_day("purchase_date")
    details.take_size()
    rest = re.sub(r"(?i)^(?:an?|the)\b ?| ?\b(?:vintage|bottles?|wine)$", "", details.rest)
    if field == "bought" and (shop := re.fullmatch(r"(?i)(?:at|from) (.+)", rest)):
        return details.texts | ({} if place(shop[1]) else {"source": shop[1]})
    if re.fullmatch(r"(?i)(?:from )?(?:\d{4}|'\d\d|nv|non-?vintage)s?", rest):
        return details.texts | {"vintage": rest.split()[-1].removesuffix("s")}
    if fold(rest) in TYPE_NAMES and fold(rest) != "sweet":
        return details.texts | {"type": rest}
    return {field: text} if rest and field == "price" else {} if rest else details.texts
