"""Dates as people type them. A day or a month that was not given is never filled in."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from turnchart.engine import InputError
from turnchart.engine.text import fold, in_digits, words
from turnchart.flows.parts._invalid import InvalidValue

_LONGEST = 80
_LANGUAGES = ("pt", "nl", "it", "es", "de", "fr", "en")  # where they share a spelling, the later one wins
DAYS_BACK = {
    "today": 0,
    "now": 0,
    "just now": 0,
    "earlier today": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tonight": 0,
    "yesterday": 1,
    "last night": 1,
    "day before yesterday": 2,
    "later today": 0,
    "tomorrow": -1,
    "tmrw": -1,
    "day after tomorrow": -2,
}
SPANS = {"day": 1, "week": 7, "fortnight": 14}
_FILLER = {"on", "the", "of", "de", "it", "was"}
_TIME = re.compile(
    r"(?:T|,? (?:at )?)\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)?| ?[ap]m) ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d)?$", re.I
)
NOT_A_DATE = "That is not a date I can read. Write it like 3 March 2024 or 2024-03-03."
NO_SUCH_DAY = "There is no such day in the calendar. Write it like 3 March 2024."
_EITHER = "That could be {one} or {other}. Write the month as a word, or use {iso}."


class AmbiguousDate(InvalidValue):
    """The day and the month could swap."""


def read_date(text: str, today: date, day_first: bool | None = None) -> date:
    """The date that `text` gives. With no year, it is the latest such date that is not after `today`.

    `day_first` settles "03/04/2024". A date that can be read only one way is read that way, whatever it says.
    """
    return nearest_date(text, today, True, day_first)


def nearest_date(text: str, today: date, past: bool, day_first: bool | None = None) -> date:
    text = " ".join(text.split())
    if len(text) > _LONGEST:
        raise InputError(NOT_A_DATE)
    said = [word for word in words(in_digits(_TIME.sub("", text))) if word not in _FILLER]
    if relative := _relative(said, today):
        return relative
    weekday = next((weekdays()[word] for word in said if word in weekdays()), None)
    orders = _orders(" ".join(word for word in said if word not in weekdays()))
    readings = list(dict.fromkeys(filter(None, (on_calendar(*order, today, past) for order in orders))))
    if not readings:
        raise InputError(NO_SUCH_DAY)
    if weekday is not None:
        readings = [reading for reading in readings if reading.weekday() == weekday] or readings
    if len(readings) == 1 or day_first:
        return readings[0]
    if day_first is None:
        raise ambiguous(*readings)
    return readings[1]


def ambiguous(one: date, other: date) -> AmbiguousDate:
    return AmbiguousDate(_EITHER, one=_spelt(one), other=_spelt(other), iso=one.isoformat())


def _relative(said: list[str], today: date) -> date | None:
    from dateutil.relativedelta import relativedelta, weekday

    if (back := DAYS_BACK.get(" ".join(said))) is not None:
        return today - timedelta(back)
    match said:
        case [count, span, "ago"] if span.removesuffix("s") in SPANS and re.fullmatch(r"a|[0-9]{1,4}", count):
            return today - timedelta((1 if count == "a" else int(count)) * SPANS[span.removesuffix("s")])
        case [name] if name in weekdays():
            return today + relativedelta(weekday=weekday(weekdays()[name], -1))
        case ["last", name] | ["this", "past", name] if name in weekdays():
            return today + relativedelta(days=-1, weekday=weekday(weekdays()[name], -1))
    return None


def _orders(text: str) -> list[tuple[str, str, str]]:
    """Each (day, month, year) that the text could mean, day first before month first. The year may be empty."""
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th|er)\b", "", text)
    text = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1 \2 \3", text)
    parts = re.findall(r"[0-9]+|[^0-9 ]+", text)
    shape = "".join(map(_kind, parts))
    first, second, third = [*(str(months().get(part, part)) for part in parts), "", "", ""][:3]
    if shape in ("ynn", "ymn"):
        return [(third, second, first)]
    if shape in ("nm", "nmn", "nmy"):
        return [(first, second, third)]
    if shape in ("mn", "mnn", "mny"):
        return [(second, first, third)]
    if shape in ("nn", "nnn", "nny"):
        return [(first, second, third), (second, first, third)]
    if shape in ("y", "m", "n", "my", "ym", "ny", "yn") or re.search(r"\b(?:week|month|year)s?\b", text):
        raise InputError("A date needs both a day and a month. Write it like 3 March 2024.")
    raise InputError(NOT_A_DATE)


def _kind(part: str) -> str:
    """m for a month's name, y for a full year, n for a small number."""
    if re.fullmatch(r"[0-9]{1,2}", part):
        return "n"
    if re.fullmatch(r"[12][0-9]{3}", part):
        return "y"
    return "m" if part in months() else "?"


def on_calendar(day: str, month: str, year: str, today: date, past: bool) -> date | None:
    if not year:
        years = [today.year + (-step if past else step) for step in range(9)]  # 29 February can be eight years off
    elif len(year) == 2:
        latest = today.year + (1 if past else 50)
        years = [latest - (latest - int(year)) % 100]
    else:
        years = [int(year)] if len(year) == 4 else []
    for candidate in years:
        with suppress(ValueError):
            found = date(candidate, int(month), int(day))
            if year or (found <= today if past else found >= today):
                return found
    return None


def _spelt(day: date) -> str:
    from babel.dates import format_date

    return format_date(day, "d MMMM y", locale="en")


@cache
def months(languages: tuple[str, ...] = _LANGUAGES) -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9} | {
        fold(name): number
        for language in languages
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    }


@cache
def weekdays() -> dict[str, int]:
    from dateutil.parser import parserinfo

    names = {name.lower(): number for number, spellings in enumerate(parserinfo.WEEKDAYS) for name in spellings}
    return names | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
