"""A table in a CSV, TSV or xlsx file, found by its header and read a row at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from attrs import frozen

from turnchart.engine import InputError
from turnchart.engine.text import quoted, tidy
from turnchart.flows.parts.files import _delimited as delimited
from turnchart.flows.parts.files import _workbook as workbook
from turnchart.flows.parts.files._cells import Number

_HEADER_WITHIN = 50
_WIDEST = 1000

Rating = Callable[[list[str]], int]
"""How many of a row's cells the caller knows as column names, or 0 if the row cannot be its header."""


@frozen
class Row:
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]
    """One for each column of the header."""


@frozen
class Table:
    header: list[str]
    rows: Iterator[Row]
    """Without empty rows and repeats of the header."""
    other_sheets: tuple[str, ...] = ()
    """Later sheets that hold such a table too, and are not read."""


def table_in_workbook(data: bytes, rate: Rating, advice: str) -> Table:
    sheets = workbook.sheets_in(data)
    tops = [list(islice(sheet.records(), _HEADER_WITHIN)) for sheet in sheets]
    rated = [(*_best(top, rate), sheet) for sheet, top in zip(sheets, tops, strict=True)]
    found = [(skip, sheet) for rating, skip, sheet in rated if rating]
    if not found:
        raise _no_header((row for top in tops for row in top), advice)
    (skip, sheet), *others = found
    return _table(islice(sheet.records(), skip, None), skip, tuple(other.title for _, other in others))


def table_in_text(lines: Callable[[], Iterator[str]], rate: Rating, advice: str) -> Table:
    splits = {mark: delimited.loose_records(lines(), mark, _HEADER_WITHIN) for mark in delimited.separators(lines())}
    separator = max(splits, key=lambda mark: _best(splits[mark], rate)[0])
    rating, skip = _best(splits[separator], rate)
    if not rating:
        raise _no_header(splits[separator], advice)
    return _table(delimited.records(lines(), separator, skip), skip)


def _best(top: list[list[str]], rate: Rating) -> tuple[int, int]:
    """The best rating, and the index of the first row that has it."""
    ratings = [rate([tidy(cell) for cell in row]) if len(row) <= _WIDEST else 0 for row in top] or [0]
    return max(ratings), ratings.index(max(ratings))


def _no_header(rows: Iterable[list[str]], advice: str) -> InputError:
    first = next((row for row in rows if any(map(str.strip, row))), None)
    if first is None:
        return InputError("It is empty.")
    start = quoted(",".join(first))
    return InputError(f"None of its first {_HEADER_WITHIN} rows is a known header; it starts {start}. {advice}".strip())


def _table(records: Iterator[list[str]], skip: int, other_sheets: tuple[str, ...] = ()) -> Table:
    header = [tidy(cell) for cell in next(records)]
    return Table(header, _rows(records, header, skip + 2), other_sheets)


def _rows(records: Iterator[list[str]], header: list[str], first: int) -> Iterator[Row]:
    for number, record in enumerate(records, first):
        if not any(record):
            continue
        cells = [cell if isinstance(cell, Number) else tidy(cell) for cell in record]
        if any(cells[len(header) :]):
            raise InputError(
                f"Row {number} has more cells than the header has columns. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        cells = cells[: len(header)] + [""] * (len(header) - len(cells))
        if any(cells) and cells != header:
            yield Row(number, cells)
