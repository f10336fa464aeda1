"""Answers to a yes/no question about a wine. They may carry a correction, and a wine's name is never one."""

import re
from typing import Literal

from attrs import Factory, frozen

from turnchart.engine.text import words
from turnchart.flows._wine.phrases.fields import FIELD_WORDS, before_fields, only_answers, read_fields
from turnchart.flows._wine.phrases.vintages import read_vintage, split_vintage
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows.parts import opens_sentence, read_answer

_INDICATORS = {
    *("chateau", "domaine", "cru", "cave", "bodega", "vina", "rioja", "ribera", "cantina", "tenuta", "azienda"),
    *("weingut", "schloss", "winery", "vineyard", "estate", "reserve", "vintage"),
    *("champagne", "burgundy", "bordeaux", "napa", "doc", "docg", "aoc", "ava"),
    *("red", "white", "rose", "brut", "blend", "cuvee", "bin", "cellars", "vineyards", "wines", "reserva", "riserva"),
}
_NAMING = re.compile(
    r"(?:(?:close|but|actually|sorry|i think),? )*"
    r"(?:(?:it|that|this|mine)(?:['’]?s| is| was| should be)|i (?:meant|mean|said|have)|should be) "
    r"(?:(?:actually|really|called|from|by|an?|the) )*",
    re.I,
)
_DENIED = re.compile(
    r"(?:\b(?:i|it|that|this)(?:['’]?s| is| do)? )?\b(?:not|(?:is|was|do)n['’]?t)\b.*?(?:[,;.]|(?= but | it['’]?s )|$)",
    re.I,
)
_ASIDE = re.compile(r",? (?:actually|instead|please|thanks|i think|though)$", re.I)
_SUBJECT = re.compile(r"(?:i[dm]?|we|you|its?|thats?|this|they|there|actually)\b", re.I)
_NUMERO = re.compile(r"\s*no\.? ?[0-9]{1,3}\b", re.I)
_WHEN = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|tomorrow|tonight|next|[ap]m|[0-9]+(?:st|nd|rd|th))\b", re.I
)
_SMALL_WORDS = {"a", "it", "me", "that", "this", "them", "please", "for", "to", "my", "on", "at"}


@frozen
class WineAnswer:
    """`fields` are corrections that can be applied as they are. `detail` is other wine words, to search with."""

    kind: Literal["yes", "no", "unsure"]
    fields: dict[str, str] = Factory(dict)
    detail: str = ""


def read_wine_answer(text: str, year: int) -> WineAnswer | None:
    """The answer that `text` gives, if any. `year` is this year; an implausible correction raises InputError."""
    answer = read_answer(text, FIELD_WORDS)
    if answer is None:
        return None
    kind, rest = answer.kind, answer.rest
    if not rest:
        return None if _is_titled(text) and names_a_wine(text) else WineAnswer(kind)
    if fields := read_fields(text, year):
        lead = _claim(before_fields(rest))
        return WineAnswer(kind, fields, "" if read_vintage(lead, year) else _detail(lead, year))
    head, claim = text[: text.rindex(rest)], _claim(rest)
    # "No 2015" and "wrong, 2015" give a year, and "Perfect 2015" does not.
    can_take_a_year = answer.outright or not words(head) or _is_set_off(head, rest)
    if can_take_a_year and (vintage := read_vintage(claim, year)):
        return WineAnswer(kind, {} if kind == "unsure" else {"vintage": vintage})
    if not _is_sentence(head, rest, year):
        return None
    if _NUMERO.match(text) and _mentions_wine(text, year):  # "No. 1 Family Estate"
        return None
    if kind == "yes" and not answer.outright and not _reads_as_prose(rest):
        return None  # "ok, kanonkop" moves on
    detail = _detail(claim, year)
    if not detail or kind == "no" or _NAMING.match(claim) or words(claim)[:1] == ["but"]:
        return WineAnswer(kind, detail=detail)
    # "Ok, Penfolds Grange" asks for another wine, where "yes, I love Shiraz" only remarks.
    return WineAnswer(kind) if answer.outright and opens_sentence(claim) else None


def _claim(rest: str) -> str:
    """What `rest` says that the wine is, without what it says that the wine is not."""
    return _ASIDE.sub("", " ".join(_DENIED.sub(" ", rest).split()).strip(" ,;.!"))


def _detail(claim: str, year: int) -> str:
    naming = _NAMING.match(claim)
    detail = claim[naming.end() :] if naming else claim.removeprefix("but ")
    if _mentions_wine(detail, year):
        return detail
    if _opens_a_sentence(detail) or not detail[:1].isalpha() or _WHEN.search(detail):
        return ""
    called = naming is not None and (detail[0].isupper() or "called" in naming[0] or len(words(detail)) > 1)
    return detail if called or _is_titled(detail) else ""


def _is_sentence(head: str, rest: str, year: int) -> bool:
    """Whether the answer word is used as one, and is not just the first word of a name."""
    if _is_set_off(head, rest):
        return True
    if _mentions_wine(head + rest, year) or _is_titled(head + rest):
        return not words(head) and bool(_SUBJECT.match(rest)) and not _is_titled(rest)
    return not words(head) or _reads_as_prose(rest)


def _is_set_off(head: str, rest: str) -> bool:
    if not words(head):
        return False
    if re.search(r"[,.;:!?…\n—–]|\s-", head):
        return True
    return _NAMING.match(rest) is not None or (opens_sentence(rest) and not _is_titled(rest))


def _mentions_wine(text: str, year: int) -> bool:
    # "Please reserve it" is a request, and "the vintage" names a field.
    plain = re.sub(
        r"(?:^|\b(?:please|to|and|you) )reserve\b|\breserve (?:it|a|the|for|me)\b|\bthe (?:vintage|winery)\b",
        "",
        text,
        flags=re.I,
    )
    return not _INDICATORS.isdisjoint(words(plain)) or split_vintage(text, year)[1] is not None or names_a_wine(plain)


def _reads_as_prose(text: str) -> bool:
    return _opens_a_sentence(text) or text[0].isdigit() or not _SMALL_WORDS.isdisjoint(words(text))


def _opens_a_sentence(text: str) -> bool:
    return opens_sentence(text) or any(map(only_answers, words(text)[:1]))


def _is_titled(text: str) -> bool:
    long_words = [word for word in text.split() if len(word) > 2 and word[0].isalpha()]
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words) and not text.isupper()
