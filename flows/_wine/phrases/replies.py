"""What a yes or a no goes on to say of the wine on screen. The yes or no itself is for `read_consent`."""

import re

from turnchart.engine.text import words
from turnchart.flows._wine.phrases.fields import FIELD_WORDS, before_fields, only_answers, read_fields
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.reference.lists import vocabulary
from turnchart.flows._wine.vintages import read_vintage, split_vintage
from turnchart.flows.parts import opens_sentence, read_answer

_NAMING = re.compile(
    r"(?:(?:close|but|actually|sorry|i think),? )*"
    r"(?:(?:it|that|this|mine)(?:['’]?s| is| was| should be)|i (?:meant|mean|said|have)|should be) "
    r"(?:(?:actually|really|called|from|made by|by|an?|the) )*",
    re.I,
)
_DENIED = re.compile(
    r"(?:\b(?:i|it|that|this)(?:['’]?s| is| do)? )?\b(?:not|(?:is|was|do)n['’]?t)\b.*?(?:[,;.]|(?= but | it['’]?s )|$)",
    re.I,
)
_ASIDE = re.compile(r",? (?:actually|instead|please|thanks|i think|though)$", re.I)
_NUMERO = re.compile(r"\s*no\.? ?[0-9]{1,3}\b", re.I)
_WHEN = re.compile(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|tomorrow|tonight|next|[ap]m)\b", re.I)


def is_a_name(text: str, year: int) -> bool:
    """Whether what seems an answer is a wine's name, as "Good Hope Pinotage" and "No. 1 Family Estate" are."""
    answer = read_answer(text, FIELD_WORDS)
    if answer is None or not answer.rest:
        return answer is not None and _is_titled(text) and names_a_wine(text)
    head, rest = text[: text.rindex(answer.rest)], answer.rest
    if re.search(r"[,.;:!?…\n—–]|\s-", head) and not _NUMERO.match(text):
        # "Ok, Penfolds Grange" asks for another wine, where "no, Bin 707" corrects this one.
        is_named = _mentions_wine(rest, year) and not read_vintage(rest, year) and not opens_sentence(rest)
        return answer.kind == "yes" and is_named and not only_answers(words(rest)[0])
    if (
        _NAMING.match(rest)
        or (opens_sentence(rest) and not _is_titled(text) and words(rest)[0] != "not")
        or read_fields(text, year)
    ):
        return False
    if read_vintage(_claim(rest), year):  # "No 2015" gives a year, and "Perfect 2015" does not.
        return bool(words(head)) and not answer.outright
    return _mentions_wine(text, year) or _is_titled(text) or not (answer.outright or opens_sentence(text))


def read_correction(text: str, year: int) -> tuple[dict[str, str], str]:
    """The fields that a reply gives, and any other words of a wine to search with. Raises InputError."""
    answer = read_answer(text, FIELD_WORDS)
    fields = read_fields(text, year)
    if answer is None or not answer.rest or answer.kind == "unsure":
        # "It's the 2015" speaks of the wine on screen. A bare year is a value only where one was asked for.
        vintage = answer is None and len(text.split()) > 1 and read_vintage(text, year)
        return {"vintage": vintage} if vintage else fields, ""
    claim = _claim(before_fields(answer.rest) if fields else answer.rest)
    if vintage := read_vintage(claim, year):
        return {"vintage": vintage} | fields, ""
    corrects = answer.kind == "no" or _NAMING.match(claim) or words(claim)[:1] == ["but"]
    return fields, _detail(claim, year) if corrects else ""


def _claim(rest: str) -> str:
    """What `rest` says that the wine is, without what it says that the wine is not."""
    return _ASIDE.sub("", " ".join(_DENIED.sub(" ", rest).split()).strip(" ,;.!"))


def _detail(claim: str, year: int) -> str:
    naming = _NAMING.match(claim)
    detail = claim[naming.end() :] if naming else claim.removeprefix("but ")
    if opens_sentence(detail) or not detail[:1].isalnum() or _WHEN.search(detail):
        return ""
    called = naming is not None and (detail[0].isupper() or "called" in naming[0] or len(words(detail)) > 1)
    return detail if called or _is_titled(detail) or _mentions_wine(detail, year) else ""


def _mentions_wine(text: str, year: int) -> bool:
    signs = vocabulary("title") | vocabulary("rank") | {"red", "white", "rose", "brut", "blend", "cuvee", "bin", "cru"}
    return not signs.isdisjoint(words(text)) or split_vintage(text, year)[1] is not None or names_a_wine(text)


def _is_titled(text: str) -> bool:
    long_words = [word for word in text.split() if len(word) > 2 and word[0].isalpha()]
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words) and not text.isupper()
