"""Dates, times, numbers, money and plurals, as Babel has them for a locale. Babel is imported on first use."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any

DEFAULT = "en"
PLURALS = ("zero", "one", "two", "few", "many", "other")


@lru_cache(maxsize=256)
def known_tag(tag: str) -> str | None:
    """The tag as Babel spells it, with hyphens, if Babel has that locale."""
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(tag, sep="-")).replace("_", "-")
    except (UnknownLocaleError, ValueError):
        return None


def plural(count: Any, locale: str) -> str | None:
    """The CLDR category of `count`, if it is a number."""
    if not isinstance(count, int | float):
        return None
    return str(_babel(locale).plural_form(count))


@lru_cache(maxsize=256)
def _babel(locale: str) -> Any:
    from babel import Locale

    return Locale.parse(locale, sep="-")


def _date(value: Any, locale: str) -> str:
    from babel.dates import format_date

    # The default wording puts the day first.
    return format_date(date.fromisoformat(value[:10]), "long", _babel("en-GB" if locale == DEFAULT else locale))


def _time(value: Any, locale: str) -> str:
    from babel.dates import format_time

    moment = datetime.fromisoformat(value).time() if "T" in value else time.fromisoformat(value)
    return format_time(moment, "short", locale=_babel(locale)).replace("\u202f", " ")


def _number(value: Any, locale: str) -> str:
    from babel.numbers import format_decimal

    number = Decimal(str(value))
    places = len(str(value).partition(".")[2]) if isinstance(value, str) else 0  # "2.50" keeps its zero.
    pattern = f"{_babel(locale).decimal_formats[None].pattern.partition('.')[0]}.{'0' * places}" if places else None
    is_long = abs(number) >= 10_000  # Four digits may be a year.
    return format_decimal(number, pattern, _babel(locale), decimal_quantization=False, group_separator=is_long)


def _money(value: Any, locale: str) -> str:
    from babel.numbers import format_currency

    amount, _, currency = (
        (value["amount"], "", value.get("currency")) if isinstance(value, Mapping) else str(value).partition(" ")
    )
    if not currency:
        return _number(amount, locale)
    return format_currency(Decimal(str(amount)), currency, locale=_babel(locale), decimal_quantization=False)


FORMATS: Mapping[str, Callable[[Any, str], str]] = {"date": _date, "time": _time, "number": _number, "money": _money}
"""Each takes a value in its JSON form."""
