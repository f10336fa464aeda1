"""Numbers and dates whose spelling one cell may leave open, but its column settles."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from turnchart.engine import InputError
from turnchart.flows.parts._dates import AmbiguousDate, read_date
from turnchart.flows.parts._money import Price, read_price
from turnchart.flows.parts.files._cells import Number

_LONGEST = 80
_DIGITS = re.compile(r"[0-9](?:[0-9.,'’ ]*[0-9])?")
_TWO_WAYS = re.compile(r"([1-9][0-9]{0,2})([.,])([0-9]{3})")
_EXPONENT = re.compile(r"[0-9]+(?:[.,][0-9]+)?[eE][+-]?[0-9]{1,2}")
_DAY_AND_MONTH = re.compile(r"(?<![0-9./-])([0-9]{1,2})[./ -]+([0-9]{1,2})[./ -]+[0-9]{2}")
# Spreadsheets count days from here. The range is 1954 to 2064, which no year or compact date falls in.
_DAY_ZERO = date(1899, 12, 30)
_SERIAL = re.compile(r"([2-5][0-9]{4})(?:[.,][0-9]+)?")


def plain_number(cell: str) -> str:
    """The cell with ordinary digits and spaces, and no exponent."""
    text = "".join(str(unicodedata.decimal(char, char)) for char in " ".join(cell.split()))
    text = text.replace("．", ".").replace("，", ",")
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if _EXPONENT.fullmatch(text) else text


class PriceColumn:
    """Reads "1,250" by the decimal mark that the other cells use, or by `usual_mark` if they show none."""

    def __init__(self, cells: Iterable[str], usual_mark: str | None = None) -> None:
        marks = {mark for cell in cells if len(cell) <= _LONGEST and (mark := _decimal_mark(cell))}
        self._mark = usual_mark if not marks else marks.pop() if len(marks) == 1 else None

    def read(self, cell: str) -> Price:
        text = plain_number(cell[: _LONGEST * 2])
        digits = _DIGITS.search(text)
        if not (digits and (parts := _TWO_WAYS.fullmatch(digits[0]))):
            return read_price(text)
        whole, mark, rest = parts.groups()
        currency = read_price(text.replace(digits[0], "1", 1)).currency
        decimal_mark = "." if isinstance(cell, Number) or _EXPONENT.fullmatch(cell) else self._mark
        if decimal_mark is None:
            raise InputError(
                f"Its column does not show whether that is {whole}{rest} or a little over {whole}. "
                f"Write {whole}{rest}, or {whole}.{rest}0."
            )
        return Price(f"{whole}.{rest}" if mark == decimal_mark else whole + rest, currency)


class DateColumn:
    """Reads "03/04/2024" in the order that the other cells use, or by `usually_day_first` if they show none."""

    def __init__(self, cells: Iterable[str], today: date, usually_day_first: bool | None = None) -> None:
        pairs = [map(int, pair.groups()) for cell in cells if (pair := _DAY_AND_MONTH.search(cell[:_LONGEST]))]
        orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
        self._day_first = usually_day_first if not orders else orders.pop() if len(orders) == 1 else None
        self._today = today

    def read(self, cell: str) -> date:
        if serial := _SERIAL.fullmatch(cell):
            return _DAY_ZERO + timedelta(int(serial[1]))
        with suppress(ValueError):
            return date.fromisoformat(cell if cell.count("-") == 2 else "")
        try:
            day = read_date(cell, self._today, self._day_first)
        except AmbiguousDate as error:
            raise AmbiguousDate(f"Its column does not show whether the day or the month is first. {error}") from error
        # "3 March" and "yesterday" meant something on the day they were typed, which a file does not record.
        if day != read_date(cell, self._today + timedelta(366), self._day_first):
            raise InputError("A date in a file needs its year. Write it like 2024-03-03.")
        return day


def _decimal_mark(cell: str) -> str | None:
    digits = None if isinstance(cell, Number) else _DIGITS.search(plain_number(cell))
    marks = re.findall(r"[.,]", digits[0]) if digits and not _TWO_WAYS.fullmatch(digits[0]) else []
    if not marks:
        return None
    # A mark that comes twice groups thousands, which leaves the other for decimals.
    return str(marks[-1] if marks.count(marks[-1]) == 1 else {".": ",", ",": "."}[marks[-1]])
