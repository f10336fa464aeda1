"""The days that a request names. "Friday" is today or the coming one, except of what was cooked."""

import re
from datetime import date, timedelta

from turnchart.engine.text import read_ordinal
from turnchart.flows.values import Date, InvalidValue

_BEFORE = re.compile(r"(?:^|,? )(?:(?:on|for|by|due|due on|due by|from) )?$", re.I)
_AFTER = re.compile(r"(?:'s)?(?: night| evening| morning)?", re.I)
_WEEK = re.compile(r"(?:^| )(?:(?:for|from) )?(this|next|last|the) week(?:'s)?\b", re.I)


def take_day(text: str, today: date, *, past: bool = False) -> tuple[str | None, str]:
    """The day in ISO form, and the text without it. Raises InputError for a day that is ambiguous or impossible."""
    for found in Date(past=past).find(text.replace("'s", "  "), today, False):
        said, before = text[found.start : found.end].lower(), _BEFORE.search(text[: found.start])
        # With no "on" before it, "the second" is a place in a list.
        if not before or (read_ordinal(said.removeprefix("the ")) and not before[0].strip(" ,")):
            continue
        if found.problem:
            raise InvalidValue(found.problem.key, **found.problem.params)
        is_todays_name = said.isalpha() and found.value == today + timedelta(7)
        after = _AFTER.match(text, found.end)
        rest = text[: before.start()] + text[after.end() if after else found.end :]
        return str(today if is_todays_name else found.value), rest.strip()
    return None, text


def read_day(text: str, today: date, *, past: bool = False) -> str | None:
    """The day, if that is all that `text` says."""
    day, rest = take_day(f"on {text}", today, past=past)
    return None if rest else day


def take_span(text: str, today: date, *, past: bool = False) -> tuple[str | None, str | None, str]:
    """The first and last day of a day or a week, and the text without it."""
    if week := _WEEK.search(text):
        monday = today + timedelta({"next": 7, "last": -7}.get(week[1].lower(), 0) - today.weekday())
        return monday.isoformat(), (monday + timedelta(6)).isoformat(), _WEEK.sub("", text).strip()
    day, rest = take_day(text, today, past=past)
    return day, day, rest
