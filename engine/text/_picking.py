"""Which of the listed options a message picks.

Every word must be accounted for: it is in the label, gives a place or an order of price, or is filler. That is why a
negation, or a sentence that merely shares a word with a label, picks nothing.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from turnchart.engine.text._filler import POLITE_CLOSINGS, POLITE_OPENINGS
from turnchart.engine.text._folding import fold, words
from turnchart.engine.text._numbers import in_digits

Terms = tuple[str, ...]

_LONGEST = 1000
_NUMBER = r"\d+(?:[.,:]\d+)*"
# Signs are kept where they tell labels apart, as in "C++", "A-", "-5" and "👍".
_TERM = re.compile(
    rf"(?:(?<!\w)[-−])?{_NUMBER}(?:(?:st|nd|rd|th)\b)?"
    r"|(?:[^\W\d_]|['’‘`´ʼ\u0300-\u036f])+(?:[+#]+|[-−](?![\w-]))?"
    r"|[^\w\s,.;:!?…\"“”()\[\]—–\-·•/#\ufe0f\u200d\U0001f3fb-\U0001f3ff]"
)
_PRICE = re.compile(rf"([$€£¥₹]|\b(?:USD|EUR|GBP|CHF)) ?({_NUMBER})|({_NUMBER}) ?([€£¥₹]|(?:USD|EUR|GBP|CHF)\b)")
_SAME = {"dollar": "$", "buck": "$", "euro": "€", "pound": "£", "&": "and", "percent": "%"}
# "The red one" is not option one.
_PRONOUN = re.compile(
    r"\b((?:the|that|this) (?:(?!(?:twen|thir|for|fif|six|seven|eigh|nine)ty\b|number |option )\S+ ){0,6}?)ones?\b"
    r"|\bone(?= for | of )|(?<=\w )(?<!ty )(?<!number )(?<!option )(?<!choice )(?<!for )ones?(?=\W*(?:please\W*)?$)",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"(?:\w+ ){0,2}(?:(?:can|could|may) (?:i|we) (?:please )?(?:have|get|take|go)|(?:can|could) you) "
)
_QUESTION = re.compile(r"(?:is|are|was|were|does|did|has|should|would|will|which|whats?|how|why|where|when|do you) ")
_FROM_THE_END = {"2nd last": 2, "next last": 2, "penultimate": 2, "last": 1, "final": 1, "bottom": 1}
_ORDER = re.compile(
    r"(?:^| )(?:(?P<cheap>cheap(?:er|est)?|(?:less|least) (?:expensive|costly)|low(?:er|est) (?:priced?|cost))"
    r"|(?P<dear>dear(?:er|est)|prici(?:er|est)|(?:more |most )?expensive|high(?:er|est) (?:priced?|cost))"
    rf"|(?P<end>{'|'.join(_FROM_THE_END)})|(?P<place>\d{{1,3}})(?:st|nd|rd|th)|(?P<top>top)|(?P<middle>middle))(?= |$)"
)


def pick(text: str, labels: Sequence[str], *, about: str = "", exact: bool = False) -> tuple[int, ...]:
    """The indexes of the labels that `text` may mean. One is a choice; several narrow the list; none is no pick.

    `about` has words of the question, which the answer may repeat: "the second hotel". With `exact`, only a whole
    label or a bare number counts.
    """
    text = text.strip()
    if not text or len(text) > _LONGEST:
        return ()
    if typed := _where([label.strip().casefold() == text.casefold() for label in labels]):
        return typed
    if "?" in text and not _REQUEST.match(fold(text)):
        return _where(["?" in label and _terms(label) == _terms(text) != () for label in labels])
    said, options = _terms(text), [_terms(label) for label in labels]
    whole = _where([option == said for option in options]) or _where([_wordy(option) == said for option in options])
    if not said or whole:
        return whole if said else ()
    if exact:
        return _by_number(said[0], options) if text.isdecimal() else ()
    if _QUESTION.match(fold(text)) and not _REQUEST.match(fold(text)):
        return ()
    if named := _where([_terms(label.partition(",")[0]) == said for label in labels]):
        return named
    if re.search(r"\b(?:a|one) second\b", text, re.IGNORECASE) and not any("2nd" in option for option in options):
        return ()
    said = _terms(re.sub(r"\bno\.? ?(?=\d+\W*$)", "", text, flags=re.IGNORECASE))
    core = _without(said, _FILLER)
    if len(core) == 1 and core[0].isdecimal():
        return _by_number(core[0], [()] * len(options) if {"option", "choice"} & set(said) else options)
    # Praise and the question's words are dropped last, since a label may be "Nice".
    plain = _without(core, _PRAISE | (set(_terms(about)) - _NEGATIONS))
    return _described(core, said, labels) or _described(plain, said, labels)


def _described(core: Terms, said: Terms, labels: Sequence[str]) -> tuple[int, ...]:
    if not core:
        return ()
    options = [_terms(label) for label in labels]
    if len(core) == 1 and core[0].isdecimal():
        return _by_number(core[0], options)
    whole = _where([_without(option, _FILLER) == core for option in options])
    named = whole or _holding(core, said, labels)
    if not (order := _ORDER.search(" ".join(core))):
        return named if set(core) - _NEGATIONS else whole
    others = tuple(f"{order.string[: order.start()]}{order.string[order.end() :]}".split())
    if named and (others or not order["place"]):
        return named
    among = _holding(others, said, labels) if others else tuple(range(len(labels)))
    return tuple(dict.fromkeys((*named, *_in_order(order, among, labels))))


def _holding(core: Terms, said: Terms, labels: Sequence[str]) -> tuple[int, ...]:
    """The labels that hold all of `core`. "Save" does not pick "Don't save", nor "notes" "Delete notes"."""
    options = [set(_terms(label)) for label in labels]
    shared = set.intersection(*options) if len(options) > 1 else set()
    decisive = [set(_terms(re.sub(r"(?i)^no,", "", label))) & _DECISIVE - shared for label in labels]
    return _where(
        [set(core) <= option and needed <= set(said) for option, needed in zip(options, decisive, strict=True)]
    )


def _by_number(number: str, options: Sequence[Terms]) -> tuple[int, ...]:
    """A number means the labels that hold it, and the one at that place."""
    named = _where([number in option for option in options])
    placed = _where([str(place) == number for place in range(1, len(options) + 1)])
    # In this order, the same number typed at the narrowed list has one meaning.
    return tuple(dict.fromkeys((*placed, *named) if number == "2" else (*named, *placed)))


def _in_order(order: re.Match[str], among: tuple[int, ...], labels: Sequence[str]) -> tuple[int, ...]:
    if order["cheap"] or order["dear"]:
        shown = [_PRICE.findall(labels[index]) for index in among]
        if any(len(found) != 1 for found in shown) or len({found[0][0] or found[0][3] for found in shown}) != 1:
            return ()
        try:
            prices = [float(_plain_number(found[0][1] or found[0][2])) for found in shown]
        except ValueError:
            return ()
        best = min(prices) if order["cheap"] else max(prices)
        return tuple(index for index, price in zip(among, prices, strict=True) if price == best)
    if order["middle"]:
        return among[(len(among) - 1) // 2 : len(among) // 2 + 1]
    place = len(among) + 1 - _FROM_THE_END[order["end"]] if order["end"] else int(order["place"] or 1)
    return among[place - 1 : place] if place > 0 else ()


@lru_cache(maxsize=4096)
def _terms(text: str) -> Terms:
    """Folded words without a plural's ending, numbers in plain digits, and signs."""
    text = in_digits(_PRONOUN.sub(lambda found: f"{found[1] or ''} ", unicodedata.normalize("NFC", text[:_LONGEST])))
    return tuple(filter(None, map(_term, _TERM.findall(re.sub(r"\bi am\b", "im", text.lower()).replace("−", "-")))))


def _term(piece: str) -> str:
    if piece.lstrip("-")[:1].isdecimal():
        return _plain_number(piece)
    stem = piece.rstrip("+#-")
    word = "".join(words(stem))
    word = word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word
    word = word + piece[len(stem) :] if word else piece.strip("'’‘`´ʼ")
    return _SAME.get(word, word)


def _plain_number(number: str) -> str:
    """ "1,200.00" gives 1200, "12,50" gives 12.50 and "7:00" gives 7."""
    number = number if number.startswith("0") else re.sub(r"[.,](?=\d{3}\b)", "", number)
    return re.sub(r"[.:]00$", "", number.replace(",", "."))


def _wordy(terms: Terms) -> Terms:
    return tuple(term for term in terms if term[-1].isalnum() or term[0].isalnum())


def _without(terms: Terms, dropped: frozenset[str]) -> Terms:
    return tuple(term for term in terms if term not in dropped)


def _where(fits: Sequence[bool]) -> tuple[int, ...]:
    return tuple(index for index, fit in enumerate(fits) if fit)


_FILLER = frozenset(
    _terms(f"""{" ".join(POLITE_OPENINGS + POLITE_CLOSINGS)} the a an that this it its is thats of to in at on
    from by with which has have having called named titled them those these option number choice item pick choose select
    use take get give go going want prefer try do make ill may mean meant said think yes yeah yep""")
)
_PRAISE = frozenset(
    _terms("""sounds looks seems works suits be should good great nice fine best better perfect lovely ideal really very
    definitely sure alright love rather cost costs priced""")
)
_NEGATIONS = frozenset(_terms("no not dont never none neither without except"))
_DECISIVE = _NEGATIONS | frozenset(_terms("delete remove erase discard clear cancel reset forget stop"))
