"""Whole numbers, decimals and amounts of money."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from attrs import converters, field, frozen

from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.parts._money import read_currency, read_price
from turnchart.flows.values._figures import NOT_A_NUMBER, Figure, figures
from turnchart.flows.values._kind import Found, attempt
from turnchart.flows.values._lexicon import listed
from turnchart.flows.values._sentence import sentence

_SHARED_CURRENCIES = listed("peso pesos kr krona kronor krone kroner crowns dinar dinars dirham dirhams lira shillings")
_DECIMAL = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_NOT_WHOLE = "Give a whole number."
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

    def _read(self, figure: Figure) -> int:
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
        return _within(_decimal(data, NOT_A_NUMBER), self.min, self.max)

    def show(self, value: Decimal, locale: str = "en") -> str:
        return _shown(value, locale)


@frozen
class Money:
    """An `Amount`, which is never negative. `currency` is the one assumed if none is named."""

    currency: str | None = field(default=None, converter=converters.optional(read_currency))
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
        return Amount(
            _within(number, self.min, self.max), self.currency if currency is None else read_currency(str(currency))
        )

    def show(self, value: Amount, locale: str = "en") -> str:
        from babel.numbers import format_currency

        if value.currency is None:
            return _shown(value.amount, locale)
        return format_currency(
            value.amount, value.currency, locale=locale.replace("-", "_"), decimal_quantization=False
        )

    def _read(self, figure: Figure, unit: str) -> Amount:
        if unit in _SHARED_CURRENCIES and not figure.currency:
            read_currency(unit)  # which asks for the code
        return self.from_json({"amount": figure.value(), "currency": figure.currency})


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
