"""Telling a request for a change from talk about one."""

import re

from turnchart.engine.text import words
from turnchart.flows._kitchen.amounts import read_item
from turnchart.flows._kitchen.names import is_grocery, items
from turnchart.flows._kitchen.phrases.doubts import foods_first

_REQUEST = re.compile(r"\b(?:can|could|would|will|may|please|pls|mind|possible)\b|'d like\b", re.I)
_STATEMENT = re.compile(
    r"^(?:(?:so|and|but|oh) )?(?:i|im|we|you|(?:any|some)(?:one|body)|there|just|got|bought|purchased|picked|used)\b"
    r"|^(?!add |put |get |make sure )(?:\S+ ){1,4}(?:should|expires?|goes|is|are|added|included|removed|deleted)\b",
    re.I,
)
_TAG = re.compile(r"(?:, right|\b(?:did|do|have|are|is|was)(?:n'?t)? (?:i|we)|\b(?:is|was|did)n'?t (?:it|you))$", re.I)
_MUSING = re.compile(
    r"\b(?:might|maybe (?:i|we)(?:'ll| will)|no need|refuse|teach|explain|imagine|suppose|pretend|translate"
    r"|(?:i|we) (?:always|usually|often|sometimes|normally)"
    r"|(?:he|she|they|my (?!list)\w+)(?:'ll| will| is going to| are going to))"
    r" (?:(?:i|we|me|you|how|to|just|also|that) )*(?:add|put|remove|delete|erase|take|cross|tick|clear|buy)\b"
    r"|^(?:i|we|you) put .* (?:yesterday|earlier|last \w+|this morning)$"
    r"|^i (?:think|thought|believe) (?:i|we|you) put\b",
    re.I,
)
_CHANGE = re.compile(
    r"\b(?:add(?:ing)?|put(?:ting)?|remov(?:e|ed|ing)|delet(?:e|ed|ing)|eras(?:e|ed|ing)|clear(?:ed|ing)?"
    r"|wip(?:e|ed|ing)|emptied|taken (?:off|out)|get rid|bin|chuck|ditch|drop|lose|double|halve|rename|onto|up to \d+"
    r"|as (?:bought|purchased|done|completed?)|(?:cross|tick|check)(?: \w+){0,3} off)\b",
    re.I,
)
_INQUIRY = re.compile(
    r"\b(?:what(?! about)|whats|which|when|where|whether|if|did|didn't|was|were|has|been|how (?:many|much))\b"
    r"|\b(?:i|we)(?:'ve| have| had| already| just)* (?:put|removed|deleted)\b|\bhave (?:i|we|you)\b"
    r"|^(?:is|are) (?!you |it )|\bdo (?:i|we)\b|(?:things?|items|stuff|all) you (?:put|removed|deleted)\b",
    re.I,
)
_HAVING = re.compile(
    r"(?:(?:if|so|all) )?(?:(?:i|we)(?: only| just| still)?(?: have got| have|'ve got| got|'ve)(?: is)?"
    r"|there(?: is| are|'s)|got)"
    r"(?: only)? (.+?)(?: left)?(?: in (?:the|my) \w+)?",
    re.I,
)
_TERSE = re.compile(
    r"(?:just |only )?(?:bought|purchased|picked up|grabbed|got(?= the | everything| it all| \S+ of the )|used(?: up)?"
    r"|finished|ate|r[au]n out of|threw (?:out|away)|froze) (.+)",
    re.I,
)
_CONTRACTED = re.compile(
    r"(?<=\w\w\w)(?<!there)(?<!that)(?<!what)'s(?= (?:all )?(?:gone|finished|bought|in the)\b)", re.I
)


def in_full(clause: str) -> str:
    """ "Bought milk" is "I bought milk", and "tea's gone" is "tea is gone". "Used cars" stays as it is."""
    terse = _TERSE.fullmatch(clause)
    is_food = terse and (terse[1].startswith(("everything", "the lot", "it all")) or foods_first(terse[1])[0])
    return f"I {clause}" if is_food else _CONTRACTED.sub(" is", clause)


def inquires(clause: str) -> bool:
    return bool(_INQUIRY.search(clause))


def may_ask_for_a_change(clause: str) -> bool:
    """True of "give my list a wipe", and false of "did I add tea?"."""
    return bool(_CHANGE.search(clause)) and not inquires(clause)


def what_is_had(clause: str) -> list[str]:
    """The foods of "I have 3 eggs and some spinach", each with its amount."""
    found = _HAVING.fullmatch(clause)
    foods = items(found[1]) if found else []
    return foods if all(is_grocery(read_item(one).name) for one in foods) else []


def only_mentions(clause: str, text: str) -> bool:
    """Whether a clause of `text` wonders about a change or tells of one: "I bought milk?", "I might add tea"."""
    if _MUSING.search(clause) or _TAG.search(clause):
        return True
    said = words(clause)
    is_asked = any(words(question)[-len(said) :] == said for question in text.split("?")[:-1])
    return is_asked and bool(_STATEMENT.search(clause)) and not _REQUEST.search(clause)
