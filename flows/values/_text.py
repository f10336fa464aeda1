"""Free text: a name or a phrase, taken out of the words that frame it."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from attrs import frozen

from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.values._kind import Found
from turnchart.flows.values._lexicon import (
    AUXILIARIES,
    FUNCTION,
    NEGATIONS,
    POLITE,
    PREPOSITIONS,
    SUBJECTS,
    is_verb,
    listed,
    stem,
)
from turnchart.flows.values._phrases import Sign, phrases, quotations
from turnchart.flows.values._sentence import Sentence, sentence

_IS = r"(?:s| is| was| will be| would be| should be|ll be|d be)"
_NAMING = re.compile(
    rf"(?:(?:it|that|this|he|she|they|(?:the|my|our) \w+){_IS} |theyre )?(?:called|named|titled|entitled) "
    r"|(?:(?:lets|you can|can you|could you|ill|i|we|well|id like to|i want to) )?"
    r"(?:call|name|title|label) (?:it|me|this|that|them|him|her) "
    rf"|(?:the|my|its|his|her|their) (?:name|title){_IS} |name(?: is| :) "
)
_FRAME = re.compile(
    rf"(?:it|that|this){_IS} |make (?:it|that) |(?:change|switch|set) (?:it|that) to |(?:how|what) about "
    r"|(?:lets|id|ill|well) (?:say|go with|go for|take|have|try|use|do) |i (?:mean|meant|said|think|guess|believe) "
    r"|(?:just )?(?:put|write|try|use|say|go with)(?: down)? (?!it |me |to )"
)
_SELF = re.compile(r"(?:im|i am) ")
_CLOSER = re.compile(
    r"(?:^| )(?:please|pls|thanks|thank you|instead|i think|i guess|i believe|then|for me"
    r"|(?:is|would be|will be|sounds) (?:fine|good|great|ok|okay|perfect)|will do|works"
    r"|(?:is|as|for) the (?:name|title))$"
)
_MADE = re.compile(r"(?:made|produced|written|directed|sung|performed) by ")
_LEADS = {
    "place": listed("in at on to from inside near"),
    "city": listed("in at to from near around"),
    "person": listed("to for with from"),
    "maker": listed("by from"),
    "name": listed("at for under"),
    None: listed("in at to from by"),
}
_CLAUSE_WORDS = SUBJECTS | AUXILIARIES | NEGATIONS | listed("me please yes")
_NEVER_A_NAME = listed("please actually maybe probably um uh")
_ORDERS = listed("try use book find search choose pick")
_GLUE = PREPOSITIONS | listed("and the a an")


@frozen
class Text:
    """A name or a phrase, as it was typed."""

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[str]]:
        said = sentence(text)
        spans = [
            (one.first, one.stop) for one in phrases(said, lambda _: True, frozenset()) if one.sign >= Sign.CAPITALS
        ]
        if asked:
            first, stop, _ = unframe(said, 0, len(said), None, frozenset())
            spans = spans if spans and is_clause(said, first, stop) else [(first, stop)] * (first < stop)
        for first, stop in spans:
            yield Found(*said.span(first, stop), said.tidy(first, stop))

    def to_json(self, value: str) -> str:
        return value

    def from_json(self, data: Any) -> str:
        if not isinstance(data, str) or not data.strip():
            raise InvalidValue("Give some text.")
        return " ".join(data.split())

    def show(self, value: str, locale: str = "en") -> str:
        return value


def unframe(said: Sentence, first: int, stop: int, sort: str | None, known: frozenset[str]) -> tuple[int, int, bool]:
    """What is left of an answer without "it's called", "in the", "please" and the like; and whether it was named."""
    cut_before, cut_after, named = first > 0, stop < len(said), False
    for _ in range(8):
        if first >= stop:
            break
        ahead = said.after(first, min(stop - first, 8))
        if naming := _NAMING.match(ahead) or _MADE.match(ahead):
            if not is_titled(said, first, naming[0].count(" ")):
                first, named = first + naming[0].count(" "), True
                first += said[first] == ":"
            break
        if not (length := _opener(said, first, stop, sort, known, cut_before)):
            break
        first += length
    for _ in range(12):
        if first >= stop or not (length := _closer(said, first, stop, cut_after)):
            break
        stop -= length
    quoted = next(
        ((one.first, one.stop) for one in quotations(said) if (one.first - 1, one.stop + 1) == (first, stop)), None
    )
    return (*quoted, True) if quoted else (first, stop, named)


def is_clause(said: Sentence, first: int, stop: int) -> bool:
    """Whether these words say something, as "I'd like Rivoli" does, and are more than a name."""
    if stop <= first + 1:
        return False
    titled = is_titled(said, first, stop - first)
    for place in range(first, stop):
        word, last = said[place], said[place - 1]
        in_a_name = titled or (said.is_capital(place) and word in AUXILIARIES and not said.is_opening(place))
        if word in _CLAUSE_WORDS and (not in_a_name or last == ","):
            return True
        if word in (".", "!", "?") and place + 1 < stop and len(last) > 3 and not said.is_joined(place + 1):
            return True
    orders = is_verb(said[first]) and not titled and not said.is_capital(first + 1)
    return orders and (said[first + 1] in FUNCTION or said[first + 1] == "1")


def is_titled(said: Sentence, first: int, count: int) -> bool:
    """As in "Call Me Maybe": the words after the first have capitals too."""
    if said[first] in SUBJECTS and said[first + 1] in PREPOSITIONS and not said.is_capital(first + 1):
        return False
    later = range(first + 1, first + max(count, 2))
    rest = [
        place for place in later if said[place].isalpha() and said[place] not in _GLUE and not said.is_joined(place)
    ]
    return bool(rest) and all(map(said.is_capital, [first, *rest])) and not said.is_shouted and said[first] != "not"


def _opener(said: Sentence, first: int, stop: int, sort: str | None, known: frozenset[str], cut: bool) -> int:
    """How many words at the start are no part of the answer. `cut` says that another value came just before."""
    word, following = said[first], said[first + 1]
    if first + 1 == stop:
        return cut and (word in FUNCTION or not word.isalnum())
    if word in (",", ".", "!", ":", ";"):
        return not said.is_joined(first + 1)
    if cut and (word in ("and", "but") or (sort and word in PREPOSITIONS)) and not said.is_capital(first):
        return 1
    if word in POLITE:
        apart = following in (",", ".", "!") or following in POLITE or following in SUBJECTS or is_verb(following)
        titled = said.is_capital(first) and said.is_capital(first + 1) and following != "i"
        return word in _NEVER_A_NAME or ((apart or word == "just") and not titled)
    titled, ahead = is_titled(said, first, stop - first), said.after(first, min(stop - first, 8))
    if frame := _FRAME.match(ahead) or (sort in ("person", "name") and _SELF.match(ahead)):
        runs_on = following in ("a", "an") or (following in FUNCTION - {"the"} and said.is_capital(first + 1))
        return 0 if titled and runs_on and stop > first + 2 else frame[0].count(" ")  # "It's a Long Story"
    before_a_name = said.is_capital(first + 1) and not said.is_capital(first)
    if word in _LEADS.get(sort, ()) or (before_a_name and word in _LEADS[None]):
        if titled and sort in (None, "name") and (word == "in" or stop > first + 3):
            return 0
        return 1 + (following in ("the", "my", "our") and not said.is_capital(first + 1) and first + 2 < stop)
    if word in ("a", "an"):
        return before_a_name
    names = (said.is_capital(first + 1) or following.isdigit()) and (following == "the" or following not in FUNCTION)
    return names and is_verb(word) and (word in _ORDERS or stem(word) in known)


def _closer(said: Sentence, first: int, stop: int, cut: bool) -> int:
    """The same for the end."""
    word = said[stop - 1]
    if word in (",", ";", ":") or (word == "?" and said[first - 1] == "about"):
        return 1
    if word in (".", "!") and stop > first + 1:
        return not _keeps_its_mark(said, first, stop)
    if cut and (word in _GLUE or word in (".", "-") or word in AUXILIARIES) and not said.is_capital(stop - 1):
        return 1
    closer = _CLOSER.search(said.before(stop, min(stop - first, 4)))
    length = len(closer[0].split()) if closer else 0
    titled = said.is_capital(stop - 1) and said[stop - length - 1] != ","
    return 0 if titled or length == stop - first else length


def _keeps_its_mark(said: Sentence, first: int, stop: int) -> bool:
    """As "Mamma Mia!", "R.E.M." and "Acme Inc." do."""
    if said[stop - 1] == "!":
        return is_titled(said, first, stop - first)
    return said[stop - 2] in ("inc", "jr", "co", "ltd") or (len(said[stop - 2]) == 1 and said[stop - 3] == ".")
