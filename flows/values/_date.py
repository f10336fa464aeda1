"""Days, found in a sentence. The calendar itself is in `parts._dates`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Any

from attrs import frozen

from turnchart.flows.parts._dates import (
    DAYS_BACK,
    NO_SUCH_DAY,
    NOT_A_DATE,
    SPANS,
    ambiguous,
    months,
    nearest_date,
    on_calendar,
    weekdays,
)
from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.values._kind import Found, V, attempt
from turnchart.flows.values._lexicon import is_noun, is_verb
from turnchart.flows.values._sentence import Sentence, phrase, sentence

_SHIFTS = {"this": 0, "the": 0, "current": 0, "next": 1, "following": 1, "coming": 1, "last": -1, "previous": -1}
_SHIFT = f"(?:the )?(?:{'|'.join(_SHIFTS)})"
# A weekday that one of these follows is not simply the next one.
_PLACED = re.compile(
    r"week\b|fortnight|(?:after|before) (?:next|that|last|the|[a-z]+$)|(?:of |in )?(?:the )?(?:\w+ )?(?:month|year)\b"
)
# Two figures after a date are its year only where they could hardly be a time or a count.
_YEAR = r"(?:19|20)\d\d"
_ASKED_YEAR = rf"{_YEAR}|(?<!, )[3-9]\d(?=$| [.,])|['’] \d\d"
_PAST_YEAR = rf"{_YEAR}|1[6-8]\d\d|(?:['’] )?\d\d(?=$| [.,])"
_RANGE = {"to", "until", "till", "through", "thru", "-", "–", "and", "or"}


def in_time(kind: object, value: V, today: date) -> V:
    """The one check of a value that `from_json` cannot make, since it is not told the date."""
    if isinstance(kind, Date) and kind.upcoming and isinstance(value, date) and value < today:
        raise InvalidValue("That day has passed. Give today or a later one.")
    return value


@frozen
class Date:
    """A day, as a `datetime.date`. "Monday" and "3 May" are the next ones, or the last ones if `past`.

    With `upcoming`, a day before today is refused.
    """

    past: bool = False
    upcoming: bool = False

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[date]]:
        for found in self._find(text, today, asked):
            yield attempt(found.start, found.end, in_time, self, found.value, today) if found.value else found

    def _find(self, text: str, today: date, asked: bool) -> Iterator[Found[date]]:
        said, found, bare = sentence(text), [], []
        numbered: dict[int, date] = {}
        for match, first, stop in said.matches(_pattern(_PAST_YEAR if self.past else _ASKED_YEAR if asked else _YEAR)):
            in_a_story = DAYS_BACK.get(match["near"], 0) > 0 and len(said) > 8 and not (asked or self.past)
            if in_a_story or not _is_date(match, said, first, stop, asked):
                continue
            if match["bare"] and not match["weekday"]:
                bare.append((int(match["bare"].removesuffix("th")), first, stop))
                continue
            if said[first] == "this" and match["near"] and said[stop][:1].isdigit():
                stop -= 1  # in "this evening 4:15", the time needs the evening
            found.append(one := attempt(*said.span(first, stop), self._read, match, today))
            if one.value and not (match["name"] or match["near"] or match["span"]):
                numbered[first] = one.value
        yield from found
        places = list(numbered)
        for day, first, stop in bare:
            # In "10 April to the 15th" the month is that of the neighbour.
            start, past = today, self.past
            if places:
                later = bisect_left(places, first)
                start = numbered[places[max(later - 1, 0)]]
                ranged = (said[first - 1] if later else said[stop]) in _RANGE - {"or"}
                start, past = (start, not later) if ranged else (max(start.replace(day=1), min(today, start)), False)
            yield attempt(*said.span(first, stop), _day_of_month, day, start, past)
        if asked and not found and not bare and any(map(str.isdigit, text)) and len(said) <= 6:
            whole = attempt(0, len(text), nearest_date, text, today, self.past)  # such as "3 de mayo" or "20190303"
            if whole.value:
                yield whole

    def to_json(self, value: date) -> str:
        return value.isoformat()

    def from_json(self, data: Any) -> date:
        if isinstance(data, str) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", data):
            with suppress(ValueError):
                return date.fromisoformat(data)
            raise InvalidValue(NO_SUCH_DAY)
        raise InvalidValue(NOT_A_DATE)

    def show(self, value: date, locale: str = "en") -> str:
        from babel.dates import format_date

        return format_date(value, "long", locale="en_GB" if locale == "en" else locale.replace("-", "_"))

    def _read(self, match: re.Match[str], today: date) -> date:
        weekday = weekdays().get(match["weekday"] or match["name"] or "")
        if match["name"]:
            return self._weekday(weekday or 0, match["which"], match["week"] or match["week_first"], today)
        if match["near"]:
            return today - timedelta(DAYS_BACK[match["near"]])
        if match["span"]:
            count = 1 if match["count"] == "a" else int(match["count"])
            return today + timedelta(count * SPANS[match["span"]] * (-1 if match["way"] == "ago" else 1))
        if match["figures"]:
            return nearest_date(match[0], today, self.past)
        number = next(filter(None, match.group("day", "day_last", "of_month", "month_day", "bare"))).removesuffix("th")
        if shift := match["shift"] or match["shift_first"]:
            year, month = divmod(today.year * 12 + today.month - 1 + _SHIFTS[shift.split()[-1]], 12)
            day = on_calendar(number, str(month + 1), str(year), today, self.past)
        elif match["bare"]:
            day = _day_of_month(int(number), today, self.past)
        else:
            year_said = (match["year"] or "").lstrip("'’ ")
            if year_said.endswith("year"):
                year_said = str(today.year + _SHIFTS[year_said.split()[-2]])
            month = months()[match["month"] or match["month_first"]]
            day = on_calendar(number, str(month), year_said, today, self.past)
        if day is None:
            raise InvalidValue(NO_SUCH_DAY)
        if weekday not in (None, day.weekday()):
            raise InvalidValue("{day} is not on that day of the week. Which day do you mean?", day=self.show(day))
        return day

    def _weekday(self, weekday: int, which: str | None, week: str | None, today: date) -> date:
        this_week = today + timedelta(weekday - today.weekday())
        coming = this_week + timedelta(7 * (this_week <= today))
        if week:
            return this_week + timedelta(7 * _SHIFTS[week.split()[-1]])
        if which in ("last", "this past") or (self.past and which in (None, "this")):
            return coming - timedelta(14 if which in ("last", "this past") and this_week == today else 7)
        if which == "next" and coming == this_week and (coming - today).days > 0 and today.weekday() < 6:
            raise ambiguous(coming, coming + timedelta(7))
        return today if which == "this" and this_week == today else coming


def _day_of_month(day: int, start: date, past: bool) -> date:
    step = timedelta(-1 if past else 1)
    for distance in range(62):
        if (start + distance * step).day == day:
            return start + distance * step
    raise InvalidValue(NO_SUCH_DAY)


def _is_date(match: re.Match[str], said: Sentence, first: int, stop: int, asked: bool) -> bool:
    following = said[stop]
    if match["bare"] and not match["weekday"]:
        return (_is_ordinal_day if match["bare"].endswith("th") else _is_plain_day)(said, first, stop, asked)
    if match["name"]:
        return _is_weekday(match, said, first, stop, asked)
    if match["near"] in ("now", "just now"):
        return asked and len(said) <= 3
    if match["figures"] and re.fullmatch(r"\d+[.-]\d+", match["figures"]):
        return asked and len(said) == 1
    if match["figures"] and re.fullmatch(r"\d+/\d+", match["figures"]):
        return asked or not (is_noun(following) or following in ("of", "a"))
    if match["span"]:
        return bool(match["way"] or match["within"])
    if match["month"] == "may" and following in ("be", "i", "we", "not", "have", "come"):
        return False
    return not (match["month_first"] and following in ("pm", "am", "people"))


def _is_plain_day(said: Sentence, first: int, stop: int, asked: bool) -> bool:
    """A plain number is a day as the whole answer, or at one end of "5 to 8 March"."""
    names = months(("en",))
    ends = said[first - 1] in _RANGE and (said[first - 2] in names or said[first - 3] in names)
    begins = said[stop] in _RANGE and said[stop + 2] in names
    counts = is_noun(said[stop]) or said[stop] in ("pm", "am", "oclock")
    return not counts and (ends or begins or (asked and len(said) == stop - first))


def _is_ordinal_day(said: Sentence, first: int, stop: int, asked: bool) -> bool:
    """As in "on the 2nd"; but not in "the second one" or "the 2nd floor"."""
    following, spelt = said[stop], said.typed(stop - 1).isalpha()
    led = said[first] == "the" or said[first - 1] in ("on", "for", "from", *_RANGE) or len(said) == 1
    idiom = following in ("1", "of") or (spelt and is_verb(following) and not asked)
    return (led or (asked and not spelt)) and not idiom and not is_noun(following)


def _is_weekday(match: re.Match[str], said: Sentence, first: int, stop: int, asked: bool) -> bool:
    last, following = said[first - 1], said[stop]
    in_a_month = following in ("of", "in") and said[stop + 1] in months(("en",))
    if in_a_month or _PLACED.match(said.after(stop, 3)) or re.fullmatch(r"\dth", last):
        return False
    in_full = len(match["name"]) > 5 or bool(match["which"] or match["week"])  # "sat" and "sun" are words too
    return in_full or last == "on" or (asked and not is_noun(following) and last not in ("i", "the"))


@cache
def _pattern(year: str) -> re.Pattern[str]:
    month, weekday, day = _either(months(("en",))), _either(weekdays()), r"\d\d?(?:th)?"
    return phrase(
        rf"(?:(?P<weekday>{weekday}) (?:, )?(?=the |\d\d?th|\d\d? (?:of )?(?:{month})|\d+[/-]|(?:{month}) ))?(?:"
        rf"(?:(?:the )?(?P<day>{day}) (?:day )?(?:of |in )?(?P<month>{month})(?! \d\d?th)"
        rf"|(?P<month_first>{month}) (?:[.,] )?(?:the )?(?P<day_last>{day}))"
        rf"(?: (?:, |of )?(?P<year>{year}|{_SHIFT} year))?"
        rf"|(?:the )?(?P<of_month>\d\d?th|\d\d?(?= of))(?: day)? (?:, |of |in )?(?P<shift>{_SHIFT}) month"
        rf"|(?P<shift_first>{_SHIFT}) months? (?:, )?(?:on )?(?:the )?(?P<month_day>\d\d?th)"
        r"|(?P<figures>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?(?:[-/.](?:\d{4}|\d\d))?)"
        rf"|(?P<within>in )?(?P<count>a|\d{{1,4}}) (?P<span>{_either(SPANS)})s?(?: (?P<way>ago|from now|from today))?"
        rf"|(?:the )?(?P<bare>{day})(?: day(?! of))?)"
        rf"|(?:(?P<week_first>{_SHIFT}) weeks? (?:, )?(?:on )?)?"
        r"(?:(?P<which>this coming|this past|this|next|last|coming) )?"
        rf"(?P<name>{weekday})(?: (?:, |of |in )?(?P<week>{_SHIFT}) week)?"
        rf"|(?:the (?=day))?(?P<near>{_either(DAYS_BACK)})s?"
    )


def _either(names: Iterable[str]) -> str:
    return "|".join(sorted(names, key=len, reverse=True))
