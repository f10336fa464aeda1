"""A reply that completes or alters a change before it is made: "the 2018", "no, two", "to the fridge"."""

import re
from datetime import date

from attrs import Factory, frozen

from turnchart.engine import Refusal
from turnchart.flows._wine.kinds import AMOUNT, amount
from turnchart.flows._wine.phrases.corrections import read_bottle_correction, read_new_values
from turnchart.flows._wine.phrases.details import Details, as_place
from turnchart.flows._wine.phrases.sentences import LONGEST, only_points, plain
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows.values import Text, Wanted, read_values

_LEAD = re.compile(
    r"(?i)(?:(?:no+|nope|wait|yes|but|and|rather|actually|sorry|i meant?|(?:make|move|put) (?:it|that|them)"
    r"|(?:it|that|they)(?: should be| was| were|'s| is)"
    r"|(?:i|we) (?:drank|had|opened|gave|bought)(?: it| them)?|just|only)\b[ ,.!]*)*"
)
_NOT = re.compile(r"(?i)^not [^,]*, |(?<=.),? not .*|,? (?:instead|actually|though|only)$")
_ALL = re.compile(r"(?i)(?:all|both|every one|everything|the lot)(?: (?:of )?(?:them|those|bottles|\w+ of them))?")


@frozen
class Amendment:
    """`words` say which bottles. Unless they are `is_whole`, they only add to what is known of the wine."""

    words: str = ""
    is_whole: bool = False
    count: int | None = None
    every: bool = False
    texts: dict[str, str] = Factory(dict)
    problem: Refusal | None = None


def read_amendment(text: str, kind: str, today: date, step: str) -> Amendment:
    """`step` is `choosing`, `asking` or `checking`. A question amends nothing."""
    if len(text) > LONGEST or "?" in text:
        return Amendment()
    said = _NOT.sub("", _LEAD.sub("", plain(text)[1], 1))
    if step == "choosing":
        return Amendment("" if only_points(said) else said)
    if kind == "correct":
        correction = read_bottle_correction(said, today)
        if texts := (correction[1] if correction else read_new_values(said, today)):
            return Amendment(texts=texts)
    if step == "asking":
        place = Wanted("location", Text())
        heard = read_values(text, [place], today=today, asked=place.name).values if kind == "move" else {}
        return Amendment(texts={name: as_place(value) for name, value in heard.items()})
    details = Details(said, today)
    if kind in ("drink", "give", "restock"):
        details.take_day("purchase_date" if kind == "restock" else "consumed_on")
    if kind in ("move", "restock") and not re.search(r"(?i)\bones?\b.* (?:in|on)\b", said):
        details.take_place()
    if kind == "restock":
        details.take_price()
        details.take_size()
    rest, count = details.rest, AMOUNT.match(details.rest)
    if _ALL.fullmatch(rest):
        return Amendment(every=True, texts=details.texts)
    if count and only_points(rest[count.end() :]):
        return Amendment(count=amount(count) or None, texts=details.texts, problem=details.problem)
    is_partial = re.search(r"(?i)\b(?:ones?|magnum|half)\b|^(?:the )?\d{4}$", rest)
    is_whole = not is_partial and bool(names_a_wine(rest) or re.match(r"(?i:the |an? )?[A-Z]", rest))
    which = rest if (is_partial or is_whole) and not only_points(rest) else ""
    return Amendment(which, is_whole, texts=details.texts, problem=details.problem)
