"""The parts of a search that compare: ranges of vintages, prices and dates, and "the oldest"."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal

from attrs import define, field

from turnchart.engine.text import in_digits
from turnchart.flows._wine.cellar.rows import Row, Test
from turnchart.flows.values import Date, Money

_Y = r"(?:the )?((?:18|19|20)\d\d)\b"
_DECADES = {"sixties": "60", "seventies": "70", "eighties": "80", "nineties": "90", "noughties": "00"}
_YEARS: list[tuple[str, Callable[..., tuple[int, int]]]] = [
    (rf"between {_Y} and {_Y}|{_Y} ?(?:to|through|until|-|–) ?{_Y}", lambda now, a, b: (min(a, b), max(a, b))),
    (rf"(?:before|pre|older than|earlier than|prior to)[ -]{_Y}", lambda now, year: (0, year - 1)),
    (rf"(?:after|post|(?:younger|newer|later|more recent) than)[ -]{_Y}", lambda now, year: (year + 1, now + 1)),
    (rf"up to {_Y}|{_Y} (?:or|and) (?:older|earlier|before)", lambda now, year: (0, year)),
    (rf"since {_Y}|{_Y} (?:onwards?|(?:or|and) (?:younger|newer|later|after))", lambda now, year: (year, now + 1)),
    (
        r"(?:older than|over|more than|at least) (\d{1,3}) years(?: old)?|(\d{1,3}) years(?: old)? or (?:older|more)",
        lambda now, age: (0, now - age),
    ),
    (r"(?:younger than|under|less than) (\d{1,3}) years(?: old)?", lambda now, age: (now - age + 1, now + 1)),
    (r"((?:19|20)\d0)['’]?s\b", lambda now, year: (year, year + 9)),
    (r"(?<!\d)(\d0)['’]?s\b", lambda now, short: (now - (now - short) % 100, now - (now - short) % 100 + 9)),
]
_PRICED = re.compile(r"(?i)\b(?:(over|above|more than|at least|dearer than)|under|below|less than|cheaper than) $")
_PERIOD = re.compile(rf"(?i)\b(?:(this|last) (year|month|week)|in {_Y})")
_READY = re.compile(r"(?i)\b(?:ready|mature|drinkable|drinking well|at (?:its|their) (?:peak|best)|drinking window)\b")
_RANKS: list[tuple[str, Callable[[Row], Decimal | int | None], int]] = [
    (r"oldest|older|earliest|earlier", lambda row: row.year, 1),
    (r"youngest|younger|newest|newer|latest|most recent", lambda row: row.year, -1),
    (r"cheapest|cheaper|least expensive", lambda row: (row.price and Decimal(row.price)) or None, 1),
    (r"most (?:expensive|valuable)|dearest|priciest", lambda row: (row.price and Decimal(row.price)) or None, -1),
]


@define
class Comparisons:
    rest: str
    said: list[str] = field(factory=list)
    tests: list[Test] = field(factory=list)
    rank: tuple[Callable[[Row], Decimal | int | None], int] | None = None

    def best(self, rows: list[Row]) -> list[Row]:
        """Prices are ranked within each currency."""
        if not self.rank:
            return rows
        measure, sign = self.rank
        rated = [(row, sign * value) for row in rows if (value := measure(row)) is not None]
        least: dict[object, Decimal | int] = {}
        for row, value in rated:
            unit = row.currency if isinstance(value, Decimal) else None
            least[unit] = min(value, least.get(unit, value))
        return [row for row, value in rated if value == least[row.currency if isinstance(value, Decimal) else None]]

    def take(self, start: int, end: int, test: Test | None = None) -> None:
        self.said.append(self.rest[start:end])
        self.rest = f"{self.rest[:start]} {self.rest[end:]}"
        self.tests += [test] if test else []


def read_comparisons(text: str, today: date, *, consumed: bool) -> Comparisons:
    """`rest` is the text without them. A date is that of drinking if the bottles are `consumed`, else of buying."""
    text = re.sub(rf"(?i)\b(?:{'|'.join(_DECADES)})\b", lambda m: _DECADES[m[0].lower()] + "s", text)
    text = re.sub(r"(?i)\w+(?= years\b)", lambda m: in_digits(m[0]), re.sub(r"(?i)non[- ]?vintage", "NV", text))
    found = Comparisons(
        re.sub(r"(?<!\w)['’](\d\d)\b", lambda m: str(today.year - (today.year - int(m[1])) % 100), text)
    )
    if consumed or re.search(r"(?i)\b(?:bought|buy|purchased?|spen[dt])\b", text):
        for start, end, first, last in _period(found.rest, today):
            found.take(start, end, _dated("consumed_on" if consumed else "purchase_date", first, last))
    for pattern, span in _YEARS:
        if match := re.search(rf"(?i)\b(?:{pattern})", found.rest):
            found.take(*match.span(), _of_years(*span(today.year, *map(int, filter(None, match.groups())))))
    for price in reversed([*Money().find(found.rest, today, False)]):
        if price.value and (match := _PRICED.search(found.rest, 0, price.start)):
            found.take(match.start(), price.end, _priced(price.value.amount, price.value.currency, bool(match[1])))
    if match := _READY.search(found.rest):
        found.take(*match.span(), lambda row: _is_ready(row, today.year))
    for pattern, measure, sign in _RANKS:
        if match := re.search(rf"(?i)\b(?:{pattern})\b", found.rest):
            found.take(*match.span())
            found.rank = measure, sign
    return found


def _period(text: str, today: date) -> Iterator[tuple[int, int, date, date]]:
    if match := _PERIOD.search(text):
        if match[3]:
            first, last = date(int(match[3]), 1, 1), date(int(match[3]), 12, 31)
        else:
            last = today if match[1].lower() == "this" else _start(match[2], today) - timedelta(days=1)
            first = _start(match[2], last)
        yield *match.span(), first, last
    elif (day := next(Date(past=True).find(text, today, False), None)) and day.value:
        yield day.start, day.end, day.value, day.value


def _start(unit: str, day: date) -> date:
    if unit.lower() == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1, month=1 if unit.lower() == "year" else day.month)


def _dated(name: str, first: date, last: date) -> Test:
    return lambda row: first.isoformat() <= (getattr(row, name) or "") <= last.isoformat()


def _of_years(first: int, last: int) -> Test:
    return lambda row: row.year and first <= row.year <= last


def _priced(limit: Decimal, currency: str | None, above: bool) -> Test:
    return lambda row: row.price and currency in (None, row.currency) and (Decimal(row.price) >= limit) == above


def _is_ready(row: Row, year: int) -> bool:
    window = json.loads(row.details_json or "{}").get("drink_window")
    return bool(window) and (window.get("start") or year) <= year
