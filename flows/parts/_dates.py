"""Dates as people type them. A day or a month that was not given is never filled in."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from turnchart.engine import InputError
from turnchart.engine.text import fold, words

_LONGEST = 80
_LANGUAGES = ("pt", "nl", "it", "es", "de", "fr", "en")  # where they share a spelling, the later one wins
_DAYS_BACK = {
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
    "tomorrow": -1,
}
_COUNTS = {"a": 1} | {
    word: count
    for count, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"], 1
    )
}
_ORDINAL_WORDS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_ORDINALS = {word: day for day, word in enumerate(_ORDINAL_WORDS.split(), 1)} | {"thirtieth": 30}
_ORDINAL = re.compile(rf"\b(twenty |thirty )?({'|'.join(_ORDINALS)})\b")
_SPANS = {"day": 1, "week": 7, "fortnight": 14}
_FILLER = {"on", "the", "of", "de", "it", "was"}
_TIME = re.compile(
    r"(?:T|,? (?:at )?)\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)?| ?[ap]m) ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d)?$", re.I
)
_NOT_A_DATE = "That is not a date I can read. Write it like 3 March 2024 or 2024-03-03."


class AmbiguousDate(InputError):  # noqa: N818
    """The day and the month could swap."""


def read_date(text: str, today: date, day_first: bool | None = None) -> date:
    """The date that `text` gives. With no year, it is the latest such date that is not after `today`.

    `day_first` settles "03/04/2024". A date that can be read only one way is read that way, whatever it says.
    """
    text = " ".join(text.split())
    if len(text) > _LONGEST:
        raise InputError(_NOT_A_DATE)
    said = [word for word in words(_TIME.sub("", text)) if word not in _FILLER]
    if relative := _relative(said, today):
        return relative
    weekday = next((_weekdays()[word] for word in said if word in _weekdays()), None)
    orders = _orders(" ".join(word for word in said if word not in _weekdays()))
    readings = list(dict.fromkeys(filter(None, (_on_calendar(*order, today) for order in orders))))
    if not readings:
        raise InputError("There is no such day in the calendar. Write it like 3 March 2024.")
    if weekday is not None:
        readings = [reading for reading in readings if reading.weekday() == weekday] or readings
    if len(readings) == 1 or day_first:
        return readings[0]
    if day_first is None:
        one, other = map(_spelt, readings)
        raise AmbiguousDate(f"That could be {one} or {other}. Write the month as a word, or use {readings[0]}.")
    return readings[1]


def _relative(said: list[str], today: date) -> date | None:
    from dateutil.relativedelta import relativedelta, weekday

    if (back := _DAYS_BACK.get(" ".join(said))) is not None:
        return today - timedelta(back)
    match said:
        case [count, span, "ago"] if span.removesuffix("s") in _SPANS and (
            count in _COUNTS or re.fullmatch(r"[0-9]{1,4}", count)
        ):
            return today - timedelta((_COUNTS.get(count) or int(count)) * _SPANS[span.removesuffix("s")])
        case [name] if name in _weekdays():
            return today + relativedelta(weekday=weekday(_weekdays()[name], -1))
        case ["last", name] | ["this", "past", name] if name in _weekdays():
            return today + relativedelta(days=-1, weekday=weekday(_weekdays()[name], -1))
    return None


def _orders(text: str) -> list[tuple[str, str, str]]:
    """Each (day, month, year) that the text could mean, day first before month first. The year may be empty."""
    text = _ORDINAL.sub(lambda day: str({"twenty ": 20, "thirty ": 30}.get(day[1], 0) + _ORDINALS[day[2]]), text)
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th|er)\b", "", text)
    text = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1 \2 \3", text)
    parts = re.findall(r"[0-9]+|[^0-9 ]+", text)
    shape = "".join(map(_kind, parts))
    first, second, third = [*(str(_months().get(part, part)) for part in parts), "", "", ""][:3]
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
    raise InputError(_NOT_A_DATE)


def _kind(part: str) -> str:
    """m for a month's name, y for a full year, n for a small number."""
    if re.fullmatch(r"[0-9]{1,2}", part):
        return "n"
    if re.fullmatch(r"[12][0-9]{3}", part):
        return "y"
    return "m" if part in _months() else "?"


def _on_calendar(day: str, month: str, year: str, today: date) -> date | None:
    if not year:
        years = list(range(today.year, today.year - 9, -1))  # 29 February can be eight years back
    elif len(year) == 2:
        years = [today.year + 1 - (today.year + 1 - int(year)) % 100]
    else:
        years = [int(year)] if len(year) == 4 else []
    for candidate in years:
        with suppress(ValueError):
            found = date(candidate, int(month), int(day))
            if year or found <= today:
                return found
    return None


def _spelt(day: date) -> str:
    from babel.dates import format_date

    return format_date(day, "d MMMM y", locale="en")


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        fold(name): number
        for language in _LANGUAGES
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    }


@cache
def _weekdays() -> dict[str, int]:
    from dateutil.parser import parserinfo

    names = {name.lower(): number for number, spellings in enumerate(parserinfo.WEEKDAYS) for name in spellings}
    return names | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
