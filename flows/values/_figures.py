"""The numbers in a sentence that are quantities, with their signs, scales and currencies."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import lru_cache

from attrs import frozen

from turnchart.engine import InputError
from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.parts._money import currency_in_prose, plain_number, read_price
from turnchart.flows.values._date import Date
from turnchart.flows.values._lexicon import DETERMINERS, FUNCTION, is_ordinary, is_verb, listed
from turnchart.flows.values._sentence import Sentence, phrase, sentence
from turnchart.flows.values._time import Time

STREETS = listed("""street st avenue ave road rd boulevard blvd drive dr lane ln way court ct place pl plaza square sq
    highway hwy parkway pkwy expressway circle terrace alley crescent broadway""")
_NUMBER = phrase(
    r"(?P<year>(?:19|20) [1-9]\d)(?! \d)|(?P<figure>\.?\d[\d.,'’]{0,40}(?: \d{3}){0,4})"
    r"(?: point (?P<fraction>\d{1,6}(?: \d){0,5}))?(?P<half> and a half)?"
    r"(?: (?P<scale>k|grand|dozen|100|1000|1000000))?"
    r"|a (?P<lone>dozen|grand)"
)
_SCALES = {"k": 1000, "grand": 1000, "dozen": 12}
_LABELS = listed("# room suite ste apt unit floor gate platform route terminal")
_COUNTING = listed("for of just only is be it to are us need want book buy reserve get take about around say x")
_AFTER_A_PRONOUN = listed("way of moment more sec 2th thing")
_PARTS = listed("quarter quarters thirds fifths tenths")
_PART_OR_MANY = re.compile(r"\b(?:half(?: a)?|couple(?: of)?|few|several)$")  # as in "a few hundred"
_CENTS = re.compile(r"(?:and )?(\d\d?) (?:cents?|pence|p)\b|(\d\d)(?:$| [.,])")
NOT_A_NUMBER = "That is not a number I can read. Write it like 12.5."


@frozen
class Figure:
    """A number that belongs to no date, time or address. Its span takes in its sign and its currency."""

    start: int
    end: int
    digits: str
    currency: str | None
    extra: Decimal
    scale: Decimal

    def value(self) -> Decimal:
        try:
            number = (Decimal(plain_number(self.digits, self.currency)) + self.extra) * self.scale
        except InvalidValue:
            raise
        except InputError:
            raise InvalidValue(NOT_A_NUMBER) from None
        return Decimal(int(number)) if abs(self.scale) > 1 and number == int(number) else number


@lru_cache(maxsize=16)
def figures(text: str, today: date, asked: bool) -> list[Figure]:
    said = sentence(text)
    numbers = list(said.matches(_NUMBER))
    if not numbers:
        return []
    taken = set[int]()
    for kind in (Date(), Time()):
        for other in kind.find(text, today, False):
            taken.update(range(*said.places(other.start, other.end)))
    found = []
    for match, first, stop in numbers:
        spelt = not match["year"] or said.typed(first)[0].isalpha()  # "nineteen eighty-four", but not "19 84"
        if first not in taken and spelt and _counts(said, first, stop, asked):
            found.append(figure := _figure(said, match, first, stop))
            taken.update(range(*said.places(figure.start, figure.end)))
    return found


def names_a_currency(text: str, today: date) -> bool:
    with suppress(InputError):
        return read_price(text).currency is not None
    return any(figure.currency for figure in figures(text, today, True))


def _counts(said: Sentence, first: int, stop: int, asked: bool) -> bool:
    """Whether the number is a quantity, and not a label, a part of a code or a pronoun."""
    last, following = said[first - 1], said[stop]
    if last in _LABELS and not asked and (last == "#" or said[first - 2] not in DETERMINERS):
        return False
    if said.is_joined(first) and last[-1:].isalnum() and not currency_in_prose(said.typed(first - 1)):
        return False
    if said.is_joined(stop) and (following in ("/", "^", "+") or any(map(str.isnumeric, said.typed(stop)))):
        return False
    if (following in ("x", "by") and said[stop + 1].isdigit()) or (last in ("x", "by") and said[first - 2].isdigit()):
        return False  # "30 by 20"
    if following in _PARTS or _PART_OR_MANY.search(said.before(first, 2)) or is_address(said, first):
        return False
    is_only = said.before(first, 2) in ("just the", "only the") and not following.isalpha()
    return said.typed(first, stop).lower() != "one" or (asked and is_only) or _is_numeral(last, following, asked)


def _is_numeral(last: str, following: str, asked: bool) -> bool:
    """Whether "one", between these words, counts something."""
    if following in _AFTER_A_PRONOUN or last == "no":
        return False
    counted = following.isalpha() and following not in FUNCTION and (not is_verb(following) or following == "seat")
    if last in DETERMINERS and last != "a":
        return last in ("the", "that") and following in ("ticket", "person", "room", "seat")
    led = last in _COUNTING or last in FUNCTION or not last.isalpha()
    return counted or last in ("for", "of", "just", "only", "it", "to") or (asked and led)


def is_address(said: Sentence, place: int) -> bool:
    """Whether the number there is that of a house."""
    if not said.typed(place)[0].isdigit():
        return False
    for following in range(place + 1, place + 6):
        word = said[following]
        if word in STREETS and (following > place + 1 or word == "broadway"):
            return said.is_capital(following) or not is_ordinary(said[following - 1])
        if not word[:1].isalnum() or (word in FUNCTION and not said.is_capital(following)):
            break
    return False


def _figure(said: Sentence, match: re.Match[str], first: int, stop: int) -> Figure:
    digits = (match["year"] or "").replace(" ", "") or match["figure"] or "1"
    if match["fraction"]:
        digits += "." + match["fraction"].replace(" ", "")
    scale = Decimal(_SCALES.get(word := match["scale"] or match["lone"] or "1") or word)
    extra, currency = Decimal("0.5" if match["half"] else 0), None
    for length in (2, 1):
        if first >= length and (named := currency_in_prose(said.typed(first - length, first), before=True)):
            currency, first = named, first - length
            break
    for length in (3, 2, 1):
        if stop + length <= len(said) and (named := currency_in_prose(said.typed(stop, stop + length))):
            currency, stop = named, stop + length
            break
    if said[stop] in ("cents", "cent", "pence", "p") and not currency:
        scale, stop = scale / 100, stop + 1
    elif currency and (cents := _CENTS.match(said.after(stop, 3))):
        extra, stop = Decimal(cents[1] or cents[2]).scaleb(-2), stop + (len(cents[0].split()) if cents[1] else 1)
    signed = said[first - 1] in ("-", "−") and said.is_joined(first) and not said.is_joined(first - 1)
    if signed or said[first - 1] in ("minus", "negative"):
        scale, first = -scale, first - 1
    return Figure(*said.span(first, stop), digits, currency, extra, scale)
