"""Answers to a yes/no question about a wine. They may carry a correction, and a wine's name is never one."""

import re

from attrs import Factory, frozen

from turnchart.engine.text import words
from turnchart.flows.parts.answer_words import OPENERS, ROLES, SUBJECTS, Role, spell_out
from turnchart.flows.parts.answers import Kind, read_answer
from turnchart.flows.wine.phrases.fields import FIELD_WORDS, read_fields
from turnchart.flows.wine.phrases.vintages import read_vintage, split_vintage
from turnchart.flows.wine.reference import names_a_wine

_INDICATORS = {
    *("chateau", "domaine", "cru", "cave", "bodega", "vina", "rioja", "ribera", "cantina", "tenuta", "azienda"),
    *("weingut", "schloss", "winery", "vineyard", "estate", "reserve", "vintage"),
    *("champagne", "burgundy", "bordeaux", "napa", "doc", "docg", "aoc", "ava"),
    *("red", "white", "rose", "brut", "blend", "cuvee", "bin", "cellars", "vineyards", "wines", "reserva", "riserva"),
}
_NAMING = re.compile(
    r"(?:(?:but|actually|sorry|i think),? )*"
    r"(?:(?:it|that|this)(?:['’]?s| is| was| should be)|i (?:meant|mean|said)|should be) "
    r"(?:(?:actually|really|called|an?|the) )*",
    re.I,
)
_DENIED = re.compile(r"(?:\b(?:it|that|this)(?:['’]?s| is) )?\bnot\b.*?(?:[,;.]|(?= but | it['’]?s )|$)", re.I)
_ASIDE = re.compile(r",? (?:actually|instead|please|thanks|i think|though)$", re.I)
_NUMERO = re.compile(r"\s*no\.? ?[0-9]{1,3}\b(?! ?[ap]m|:)", re.I)
_SMALL_WORDS = {"it", "me", "that", "this", "them", "please", "for", "to", "my", "on", "at"}


@frozen
class WineAnswer:
    """`fields` are corrections that can be applied as they are. `detail` is other wine words, to search with."""

    kind: Kind
    fields: dict[str, str] = Factory(dict)
    detail: str = ""


def read_wine_answer(text: str, year: int) -> WineAnswer | None:
    """The answer that `text` gives, if any. `year` is this year; an implausible correction raises InputError."""
    answer = read_answer(text, FIELD_WORDS)
    if answer is None:
        return None
    kind, rest = answer.kind, answer.rest
    if not rest:
        return WineAnswer(kind)
    if fields := read_fields(text, year):
        return WineAnswer(kind, fields)
    head = text[: text.rindex(rest)]
    claim = _ASIDE.sub("", " ".join(_DENIED.sub(" ", rest).split()).strip(" ,;.!"))
    if (not words(head) or _is_set_off(head, rest) or ROLES.get(words(head)[-1]) in (Role.YES, Role.NO)) and (
        vintage := read_vintage(claim, year)
    ):
        return WineAnswer(kind, {} if kind == "unsure" else {"vintage": vintage})
    if not _is_sentence(head, rest, year) or (_NUMERO.match(text) and not rest.islower()):
        return None
    naming = _NAMING.match(claim)
    detail = claim[naming.end() :] if naming else claim
    if not (_mentions_wine(detail, year) or _looks_like_a_name(detail, named=naming is not None)):
        return WineAnswer(kind)
    if kind == "no" or naming:
        return WineAnswer(kind, detail=detail)
    if _first_word(claim) == "but":
        return WineAnswer(kind, detail=claim[3:].strip(" ,"))
    # "Ok, Penfolds Grange" asks for another wine, where "yes, I love Shiraz" only remarks.
    return (
        WineAnswer(kind)
        if kind == "yes" and ROLES.get(_first_word(head)) is Role.YES and _first_word(claim) in OPENERS
        else None
    )


def _is_sentence(head: str, rest: str, year: int) -> bool:
    """Whether the answer word is used as one, and is not just the first word of a name."""
    if _is_set_off(head, rest):
        return True
    if _mentions_wine(head + rest, year) or _is_titled(head + rest):
        return not words(head) and _first_word(rest) in SUBJECTS | {"actually"} and not _is_titled(rest)
    return not words(head) or _first_word(rest) in ROLES or not _SMALL_WORDS.isdisjoint(words(rest))


def _is_set_off(head: str, rest: str) -> bool:
    if not words(head):
        return False
    if re.search(r"[,.;:!?…\n—–]|\s-", head):
        return True
    return _NAMING.match(rest) is not None or (_first_word(rest) in OPENERS and not _is_titled(rest))


def _mentions_wine(text: str, year: int) -> bool:
    # "Please reserve it" is a request, and "the vintage" names a field.
    plain = re.sub(r"(?:^|\b(?:please|to|and|you) )reserve\b|\bthe (?:vintage|winery)\b", "", text, flags=re.I)
    return not _INDICATORS.isdisjoint(words(plain)) or split_vintage(text, year)[1] is not None or names_a_wine(plain)


def _looks_like_a_name(text: str, named: bool) -> bool:
    first = _first_word(text)
    if first in ROLES or first in OPENERS or not first.isalpha():
        return False
    return named or _is_titled(text)


def _is_titled(text: str) -> bool:
    long_words = [word for word in text.split() if len(word) > 2 and word[0].isalpha()]
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words) and not text.isupper()


def _first_word(text: str) -> str:
    said = words(text)
    return spell_out(said[0])[0] if said else ""
