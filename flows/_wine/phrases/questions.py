"""Telling a question about the cellar from a wine's name. Which bottles it asks for is for the search to say."""

import re

from turnchart.engine.text import fold
from turnchart.flows._wine.holdings import Shelf
from turnchart.flows._wine.phrases.details import STORAGE
from turnchart.flows._wine.phrases.sentences import LONGEST, plain
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.reference.lists import adjectives, vocabulary
from turnchart.flows._wine.reference.mentions import descriptive

_CELLAR = r"(?:wine )?(?:cellar|collection|inventory|stock|stash)"
_PLURAL = r"wines|bottles|reds|whites|roses|magnums|halves|sparklers|stickies|bubbles|fizz|(?:19|20)\d\ds"
_ASKS = r"what|whats|whatve|which|how|where|wheres|when|is|are|do|does|did|have|has|am|any|anything|got any\w*"
_ORDERS = (
    r"list|show|display|view|browse|see|look|search|find|check|count|tell|give me|gimme|remind|total|know"
    r"|pull up|sum|add up|tot up|(?:run|take|walk) me through"
)
_I_HAVE = r"(?:i|we)(?: \w+)? (?:have|own|got|keep|hold|put|store|stored|stash|left|bought|buy)|ive|weve|(?:have|am) i"
_OPENS = re.compile(
    rf"(?:{_ASKS}|{_ORDERS}|i wonder|(?:can|could|may) i (?:see|view)|im looking for|i cant find|i forgot where)\b"
)
_OWNED = re.compile(
    rf"\b(?:{_I_HAVE}|(?:my|our|the) {_CELLAR}|left|remaining|remain|in stock|on hand|(?:is|are) there"
    r"|theres any|there (?:is|are) any|stored|kept)\b"
)
_PLAINLY = re.compile(
    rf"(?:(?:open )?(?:my |our |the )?{_CELLAR}(?: list| contents| size| value| total| overview| summary)?|list|total)$"
    r"|(?:list|count)\b|(?:any|anything|got any\w*|have you got)\b"
    r"|(?:do|have|did) (?:i|we) (?:still )?(?:have|got|own)\b"
    r"|where(?:s| is| are| did i (?:put|leave|store)| do i keep| can i find| would i find) (?!.* (?:from|made|grown)$)"
    r"|(?:whats|what is|what have i got|what do i have|whats left|what else is) (?:in|on|under|inside) "
    r"|(?:what|which) (?:rack|shelf|bin)\b|whats (?:left|ready)\b|(?:am i|are we) (?:out of|running|low)"
    r"|(?:show(?: me)?|display) (?:all|everything|whats|what is)\b"
    r"|what (?:can|could|should|shall) (?:i|we) (?:drink|open)\b"
)
_OF_WINE = re.compile(rf"\b(?:{_PLURAL}|red|white|rose|sparkling|magnum|bottle|wine|oldest|youngest|cheapest)\b")
_MINE = re.compile(r"\b(?:my|our)\b")
_SURVEYS = re.compile(r"(?:how many|how much|number of|which|show|display|give me|(?:whats|what is) the \w+est)\b")
_OF_A_BOTTLE = re.compile(
    r"where (?:did|do|has|have|was) the |(?:is|are) the .* (?:still|in|on|here|there)\b|how (?:am i|are we) .*for "
    r"|(?:what happened to|find|locate) the |when did (?:i|we) (?:buy|get) |is .* in (?:the|rack|bin)\b"
)
_DETAILS = re.compile(
    r"\b(?:paid|pay|spen[dt]|spending|cost|costs|worth|value|prices?|expensive|valuable|cheap\w+|dearest|priciest"
    r"|(?:when|where) did (?:i|we) (?:buy|get)|details|more about|set (?:me|us) back|(?:laid|shelled"
    r"|forked) out|invested|money)\b"
)
_SPENT = re.compile(
    r"\b(?:(?:i|we)(?: have)?|ive|weve|total|amount) (?:paid|pay|spen[dt]|cost|value)\b|\b(?:cost|set) (?:me|us)\b"
)
_CONSUMED = re.compile(
    r"\b(?:(?:did (?:i|we)(?: \w+)? (?:drink|open|finish|give))|(?:(?:have|had|did) (?:i|we)|i|we|ive|weve|been)"
    r"(?: \w+)? (?:drunk|drank|opened|consumed|finished|gave|given|gifted)|(?:drunk|consumed|empty) (?:bottles|wines)"
    r"|drinking (?:history|log))\b"
)
REMEMBERED = re.compile(
    r"(?i)\b(?:remembered|wish ?list|bookmarked|saved (?:wines|list|for later)|to remember|remember list"
    r"|wines (?:that )?(?:i|we)(?:ve| have)? saved"
    r"|(?:meaning|wanted|planning) to (?:buy|try)"
    r"|(?:what|which)(?: wines)? (?:did|have|do|are) (?:i|we|you) (?:remember|saved?)\w*)\b"
)
_OPEN = re.compile(
    r"(?:what if|if|suppos\w+|imagine|.*\bwould\b.* if) (?:i|we) (?!have|own|still|got)"
    r"|(?:should (?:i|we)|is it (?:worth|wise|ok|safe)|(?:is|are) (?:the|my|our) .* (?:too|enough))\b"
)
_FOLLOWS = re.compile(r"(?:(?:what|how) about|and|just|only|now)\b")


def read_question(text: str, *, follows_one: bool = False) -> Shelf | None:
    """Where to look, if `text` asks about the owner's wines. After one such question, less will do: "and whites?"."""
    if len(text) > LONGEST or is_open_question(text):
        return None
    opening, rest = plain(text)
    said = fold(rest)
    asks = bool(_OPENS.match(said)) or "?" in text
    if REMEMBERED.search(said) and (asks or len(said.split()) <= 4) and not said.startswith(("i ", "remember ")):
        return "remembered"
    if _CONSUMED.search(said) and (_OPENS.match(said) or len(said.split()) <= 3) and not said.startswith(("i ", "we ")):
        return "consumed"
    of_wine = speaks_of_wine(said) or _is_description(said)
    counted = re.match(r"how (?:many|much) (\w+)", said)
    if counted and counted[1] in rest and _is_something_else(counted[1]) and not _OWNED.search(said):
        return None
    follows = follows_one and bool(_FOLLOWS.match(said) or _FOLLOWS.match(opening))
    signs = (
        _PLAINLY.match(said),
        asks and (_OWNED.search(said) or _SPENT.search(said)),
        asks
        and _MINE.search(said)
        and (of_wine or (_OPENS.match(said) and not said.startswith(("what", "how", "is")))),
        _SURVEYS.match(said) and (of_wine or follows_one) and not re.search(r"\b(?:does|goes|should|world)\b", said),
        said.startswith("how many") and re.search(r"\b(?:in|on) (?:the|rack|bin|shelf|total)\b", said),
        re.search(rf"\b(?:{_PLURAL})\b", said) and (_is_description(said) or said.startswith(("my ", "all ", "what "))),
        re.search(rf"\bin (?:my|the|our) {_CELLAR}$", said) and not re.match(r"(?:i|we|its|it|this)\b", said),
        re.fullmatch(rf"(?:\w+ ){{1,2}}(?:my|our) (?:\w+ )?(?:{_PLURAL})", said) and not said.startswith(("i ", "we ")),
        of_wine and _OF_A_BOTTLE.match(said),
        re.match(rf"(?:{_PLURAL}) (?:that|which|i|we|in|on|under|over|older|younger|not|left|by)\b", said),
        said.startswith(("everything ", "all my ")),
        asks
        and _DETAILS.search(said)
        and re.search(r"\b(?:the|my|our) ", said)
        and (of_wine or re.search(r"\b(?:lot|all)\b", said)),
        re.search(r"\bwhere (?:the|my|our) .* (?:is|are|went|lives?)$|^i cant find |^whereabouts ", said),
        _OPENS.match(said)
        and re.search(rf"\b(?:in|on|under) (?:the |my |our )?(?:\w+ )?(?:{STORAGE})(?: \w{{1,2}})?$", said),
        re.search(rf"\b(?:of|through|at) (?:my|our) (?:\w+ )?(?:{_PLURAL}|{_CELLAR})$", said),
        of_wine and re.match(r"im looking for (?:an?|my|some) \w+$", said),
        follows and (_is_description(said) or "?" in text or "about" in said),
    )
    return "held" if any(signs) else None


def is_open_question(text: str) -> bool:
    """Whether it asks for advice, or about a cellar that is only supposed. No search answers that."""
    return bool(_OPEN.match(fold(plain(text[:LONGEST])[1])))


def speaks_of_wine(text: str) -> bool:
    return bool(_OF_WINE.search(fold(text)) or names_a_wine(text))


def wants_details(text: str) -> bool:
    """Whether prices, shops and dates are asked for."""
    return bool(_DETAILS.search(fold(text)))


def _is_something_else(word: str) -> bool:
    """Whether what is counted is plainly not wine."""
    plain_words = vocabulary("everyday") - vocabulary("asking") - vocabulary("filler")
    return not {word, word.removesuffix("s")}.isdisjoint(plain_words) and not names_a_wine(word)


def _is_description(said: str) -> bool:
    """Whether it has only words that many wines share, as "Italian reds from 2018" has."""
    known = descriptive(), adjectives()
    told = [word for word in said.split() if word not in vocabulary("filler") and word not in vocabulary("asking")]
    return bool(told) and all(
        word[:4].isdigit()
        or re.fullmatch(_PLURAL, word)
        or any(word in one or word.removesuffix("s") in one for one in known)
        for word in told
    )
