"""Phrases that point at something said before, in place of naming it."""

import re

from turnchart.engine.text import CARDINAL, ORDINAL
from turnchart.flows._kitchen.subdomains import INVENTORY, MEALS, RECIPES, SHOPPING, TASKS

_NOUNS = {
    **dict.fromkeys(("recipe", "dish", "draft"), (RECIPES,)),
    **dict.fromkeys(("task", "chore"), (TASKS,)),
    **dict.fromkeys(("item", "thing", "row", "line", "entry"), (SHOPPING, INVENTORY, TASKS)),
    "meal": (MEALS, RECIPES),
}
_NOUN = re.compile(rf"\b({'|'.join(_NOUNS)})(e?s)?\b(?: (?:for|called|named|of)\b)?", re.I)
_PRONOUN = r"(?:(?:all|both)(?: of)? )?(?:it|that|this|them|those|these)(?: all| both| ones?)?|both"
_ORDINAL = rf"(?:the )?(?:{ORDINAL}|last|\d\d?(?:st|nd|rd|th))"
_KIND = rf"(?:ones?|(?:{'|'.join(_NOUNS)})(?:e?s)?)"
_DESCRIBED = (
    rf"(?:all (?:of )?)?(?:the|that|this|those|these) (?:(?!the |and |to |for |of |in |my )[\w'-]+ ){{0,3}}{_KIND}"
)
REF = r"(?:gen_)?(?:inv|recipe|ri|shop|meal|task|pref|log)_\d+"
_POINTER = re.compile(
    rf"{_PRONOUN}|{_ORDINAL}|{_DESCRIBED}|(?:item|number|recipe|task|#) ?(?:\d\d?|{CARDINAL})|{REF}", re.I
)
_IN_PASSING = re.compile(rf"\b(?:{_DESCRIBED}|{REF})\b", re.I)


def is_pronoun(phrase: str) -> bool:
    return bool(re.fullmatch(rf"{_PRONOUN}|some(?: more)?|more|one", phrase, re.I))


def is_pointer(phrase: str) -> bool:
    return bool(_POINTER.fullmatch(phrase))


def pointers_in(text: str) -> list[str]:
    """Those that cannot be anything else. A bare "it" is too often about nothing."""
    return list(dict.fromkeys(_IN_PASSING.findall(text)))


def without_noun(phrase: str) -> tuple[tuple[str, ...], str]:
    """The tables that a phrase's noun allows, and the phrase without it: "the fish recipes" leaves "the fish ones"."""
    if not (noun := _NOUN.search(phrase)):
        return (), phrase
    return _NOUNS[noun[1].lower()], " ".join(_NOUN.sub("ones" if noun[2] else "", phrase, count=1).split())
