"""Whole numbers, decimals and amounts of money."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from attrs import field, frozen

from turnchart.engine import InputError
from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.parts._money import currency_in_prose, plain_number, read_currency, read_price
from turnchart.flows.values._date import Date
from turnchart.flows.values._kind import Found, attempt
from turnchart.flows.values._lexicon import DETERMINERS, FUNCTION, is_ordinary, is_verb, listed
from turnchart.flows.values._sentence import Sentence, phrase, sentence
from turnchart.flows.values._time import Time

STREETS = listed("""street st avenue ave road rd boulevard blvd drive dr lane ln way court ct place pl plaza square sq
    highway hwy parkway pkwy expressway circle terrace alley crescent broadway""")
_NUMBER = phrase(
    r"(?P<year>(?:19|20) [1-9]\d)(?! \d)|(?P<figure>\.?\d[\d.,'’]{0,40}(?: \d{3}){0,4})"
    r"(?: point (?P<fraction>\d{1,6}(?: \d){0,5}))?(?P<half> and a half)?(?: (?P<scale>k|grand|dozen|100|1000|1000000))?"
    r"|a (?P<lone>dozen|grand)"
)
_SCALES = {"k": 1000, "grand": 1000, "dozen": 12}
_SHARED_CURRENCIES = listed("peso pesos kr krona kronor krone kroner crowns dinar dinars dirham dirhams lira shillings")
_LABELS = listed("# room suite ste apt unit floor gate platform route terminal")
_COUNTING = listed("for of just only is be it to are us need want book buy reserve get take about around say x")
_DECIMAL = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_NOT_WHOLE = "Give a whole number."
_NOT_A_NUMBER = "That is not a number I can read. Write it like 12.5."
_NOT_AN_AMOUNT = "That is not an amount of money. Write it like 12.50 or £12.50."


def _limit(value: int | str | Decimal | None) -> Decimal | None:
    return None if value is None else Decimal(str(value))


@frozen
class Amount:
    """A sum of money. `currency` is an ISO 4217 code, if one was named."""

    amount: Decimal
    currency: str | None = None


@frozen
class Integer:
    """A whole number, in digits or in words."""

    min: int | None = None
    max: int | None = None

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[int]]:
        for figure in figures(text, today, asked):
            yield attempt(figure.start, figure.end, self._read, figure)

    def to_json(self, value: int) -> int:
        return value

    def from_json(self, data: Any) -> int:
        number = _decimal(data, _NOT_WHOLE)
        if number != int(number):
            raise InvalidValue(_NOT_WHOLE)
        return int(_within(number, self.min, self.max))

    def show(self, value: int, locale: str = "en") -> str:
        return _shown(Decimal(value), locale)

    def _read(self, figure: "Figure") -> int:
        if re.fullmatch(r"\d+,\d\d?", figure.digits):  # "3,4" is as likely two numbers
            raise InvalidValue(_NOT_WHOLE)
        return self.from_json(figure.value())


@frozen
class Number:
    """A decimal, as a `Decimal` with the places that were typed."""

    min: Decimal | None = field(default=None, converter=_limit)
    max: Decimal | None = field(default=None, converter=_limit)

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[Decimal]]:
        for figure in figures(text, today, asked):
            yield attempt(figure.start, figure.end, lambda figure: self.from_json(figure.value()), figure)

    def to_json(self, value: Decimal) -> str:
        return format(value, "f")

    def from_json(self, data: Any) -> Decimal:
        return _within(_decimal(data, _NOT_A_NUMBER), self.min, self.max)

    def show(self, value: Decimal, locale: str = "en") -> str:
        return _shown(value, locale)


@frozen
class Money:
    """An `Amount`, which is never negative."""

    min: Decimal | None = field(default=None, converter=_limit)
    max: Decimal | None = field(default=None, converter=_limit)

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[Amount]]:
        found = figures(text, today, asked)
        if asked and len(found) <= 1 and len(sentence(text)) <= 5:
            whole = attempt(0, len(text), read_price, text)  # knows every currency, such as "120 sek"
            if whole.value and whole.value.currency and not (found and found[0].currency == whole.value.currency):
                yield attempt(
                    0, len(text), self.from_json, {"amount": whole.value.amount, "currency": whole.value.currency}
                )
                return
        for figure in found:
            said = sentence(text)
            unit = said[said.places(figure.start, figure.end)[1]]
            yield attempt(figure.start, figure.end, self._read, figure, unit)

    def to_json(self, value: Amount) -> dict[str, str | None]:
        return {"amount": format(value.amount, "f"), "currency": value.currency}

    def from_json(self, data: Any) -> Amount:
        amount, currency = (data.get("amount"), data.get("currency")) if isinstance(data, Mapping) else (data, None)
        number = _decimal(amount, _NOT_AN_AMOUNT)
        if number.is_signed():
            raise InvalidValue("An amount cannot be negative.")
        return Amount(_within(number, self.min, self.max), None if currency is None else read_currency(str(currency)))

    def show(self, value: Amount, locale: str = "en") -> str:
        from babel.numbers import format_currency

        if value.currency is None:
            return _shown(value.amount, locale)
        return format_currency(
            value.amount, value.currency, locale=locale.replace("-", "_"), decimal_quantization=False
        )

    def _read(self, figure: "Figure", unit: str) -> Amount:
        if unit in _SHARED_CURRENCIES and not figure.currency:
            read_currency(unit)  # which asks for the code
        return self.from_json({"amount": figure.value(), "currency": figure.currency})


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
            raise InvalidValue(_NOT_A_NUMBER) from None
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


def _counts(said: Sentence, first: int, stop: int, asked: bool) -> bool:
    last, following = said[first - 1], said[stop]
    if last in _LABELS and not asked and (last == "#" or said[first - 2] not in DETERMINERS):
        return False
    if said.is_joined(first) and last[-1:].isalnum() and not currency_in_prose(said.typed(first - 1)):
        return False
    if (said.is_joined(stop) and (following in ("/", "^", "+") or any(map(str.isnumeric, said.typed(stop))))) or (
        last == "a" and said[first - 2] == "half"
    ):
        return False
    if said[first - 1] == "half" or is_address(said, first):
        return False
    if said.typed(first, stop).lower() != "one":
        return True
    if (
        following in ("way", "of", "moment", "more", "sec", "2th", "thing")
        or (last in DETERMINERS and last != "a")
        or last == "no"
    ):
        return last == "the" and following in ("ticket", "person", "room", "seat")
    counted = following[:1].isalpha() and following not in FUNCTION and (not is_verb(following) or following == "seat")
    return (
        counted
        or last in ("for", "of", "just", "only", "it", "to")
        or (asked and (last in _COUNTING or not last.isalpha() or last in FUNCTION))
    )


def is_address(said: Sentence, place: int) -> bool:
    """Whether the number there is that of a house."""
    if not said.typed(place)[0].isdigit():
        return False
    for following in range(place + 1, place + 6):
        word = said[following]
        if word in STREETS and (following > place + 1 or word == "broadway"):
            return said.is_capital(following) or not is_ordinary(said[following - 1])
        if not word[:1].isalnum() or word in FUNCTION:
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
    elif currency and (
        cents := re.match(r"(?:and )?(\d\d?) (?:cents?|pence|p)\b|(\d\d)(?:$| [.,])", said.after(stop, 3))
    ):
        extra, stop = Decimal(cents[1] or cents[2]).scaleb(-2), stop + (len(cents[0].split()) if cents[1] else 1)
    if said[first - 1] in ("minus", "negative") or (
        said[first - 1] in ("-", "−") and said.is_joined(first) and not said.is_joined(first - 1)
    ):
        scale, first = -scale, first - 1
    return Figure(*said.span(first, stop), digits, currency, extra, scale)


def _decimal(data: Any, problem: str) -> Decimal:
    if isinstance(data, bool) or (isinstance(data, int) and abs(data) >= 10**18):
        raise InvalidValue(problem)
    text = format(data, "f") if isinstance(data, Decimal) else str(data)
    if not _DECIMAL.fullmatch(text):
        raise InvalidValue(problem)
    return Decimal(text)


def _within(number: Decimal, least: int | Decimal | None, most: int | Decimal | None) -> Decimal:
    if (least is None or number >= least) and (most is None or number <= most):
        return number
    if most is None:
        raise InvalidValue("It must be at least {min}.", min=str(least))
    if least is None:
        raise InvalidValue("It must be at most {max}.", max=str(most))
    raise InvalidValue("It must be from {min} to {max}.", min=str(least), max=str(most))


def _shown(number: Decimal, locale: str) -> str:
    """With its own places. Four digits are not grouped, as they may be a year."""
    from babel.numbers import format_decimal

    places = format(number, "f").partition(".")[2]
    pattern = ("#,##0" if abs(number) >= 10_000 else "0") + ("." + "0" * len(places) if places else "")
    return format_decimal(number, pattern, locale=locale.replace("-", "_"))
