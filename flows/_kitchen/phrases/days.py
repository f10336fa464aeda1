"""The days that a request names. A kitchen looks ahead: "Friday" is the coming one, except of what was cooked."""

import re
from datetime import date, timedelta

from turnchart.flows.parts import read_date

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)"
)
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_NEAR = {"today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2, "yesterday": -1, "last night": -1}
DAY = (
    rf"(?:(?:the )?(?:{'|'.join(_NEAR)})|(?:(?:this|next|last) )?(?:{'|'.join(_WEEKDAYS)})|in \d{{1,3}} (?:day|week)s?"
    rf"|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{2,4}}|(?:(?:the )?{_NTH} (?:of )?{_MONTH}|{_MONTH} {_NTH})(?:,? \d{{4}})?)"
)
_WHEN = re.compile(
    rf"(?:^|,? )(?:(?:on|for|by|due|due on|due by|from) )?({DAY})(?:'s| night| evening| morning)?(?![\w-])", re.I
)
_WEEK = re.compile(r"(?:^| )(?:(?:for|from) )?(this|next|last|the) week(?:'s)?\b", re.I)


def read_day(text: str, today: date) -> date:
    """Raises InputError for a day that is ambiguous, or not in the calendar."""
    said = text.lower().removeprefix("the ")
    which, _, weekday = said.rpartition(" ")
    if said in _NEAR:
        return today + timedelta(_NEAR[said])
    if weekday in _WEEKDAYS and which != "last":
        return today + timedelta((_WEEKDAYS.index(weekday) - today.weekday()) % 7 or 7 * (which == "next"))
    if ahead := re.fullmatch(r"in (\d+) (day|week)s?", said):
        return today + timedelta(int(ahead[1]) * (7 if ahead[2] == "week" else 1))
    # With no year, read_date gives the latest such day up to the one that it is told is today.
    return read_date(said, today if which == "last" else today + timedelta(364))


def take_day(text: str, today: date, *, past: bool = False) -> tuple[str | None, str]:
    """The day in ISO form, and the text without it."""
    if not (found := _WHEN.search(text)):
        return None, text
    day = read_date(found[1], today) if past else read_day(found[1], today)
    return day.isoformat(), (text[: found.start()] + text[found.end() :]).strip()


def take_span(text: str, today: date, *, past: bool = False) -> tuple[str | None, str | None, str]:
    """The first and last day of a day or a week, and the text without it."""
    if week := _WEEK.search(text):
        monday = today + timedelta({"next": 7, "last": -7}.get(week[1].lower(), 0) - today.weekday())
        return monday.isoformat(), (monday + timedelta(6)).isoformat(), _WEEK.sub("", text).strip()
    day, rest = take_day(text, today, past=past)
    return day, day, rest
