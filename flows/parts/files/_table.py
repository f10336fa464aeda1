"""A table in a CSV, TSV or xlsx file, found by its header and read a row at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from attrs import frozen

from turnchart.engine import InputError
from turnchart.engine.text import quoted, tidy
from turnchart.flows.parts.files import _delimited as delimited
from turnchart.flows.parts.files import _workbook as workbook
from turnchart.flows.parts.files._cells import Number
from turnchart.flows.parts.files._merges import Record, gathered, headed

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
    merged: frozenset[int] = frozenset()
    """The columns in which it shares a merged cell with the row above."""


@frozen
class Table:
    header: list[str]
    rows: Iterator[Row]
    """Without empty rows and repeats of the header."""
    other_sheets: tuple[str, ...] = ()
    """Later sheets that hold such a table too, and are not read."""


def table_in_workbook(data: bytes, rate: Rating, advice: str) -> Table:
    sheets = workbook.sheets_in(data)
    tops = [[record.cells for record in islice(sheet.records(), _HEADER_WITHIN)] for sheet in sheets]
    rated = [(*_best(top, rate), sheet, top) for sheet, top in zip(sheets, tops, strict=True)]
    found = [(at, sheet, top) for rating, at, sheet, top in rated if rating]
    if not found:
        raise _no_header((row for top in tops for row in top), advice)
    (at, sheet, top), *others = found
    at, header, shared = headed(top, at, sheet.merges, rate)
    rows = _rows(islice(sheet.records(), at + 1, None), header, at + 2, shared)
    return Table(header, rows, tuple(other.title for _, other, _ in others))


def table_in_text(lines: Callable[[], Iterator[str]], rate: Rating, advice: str) -> Table:
    splits = {mark: delimited.loose_records(lines(), mark, _HEADER_WITHIN) for mark in delimited.separators(lines())}
    separator = max(splits, key=lambda mark: _best(splits[mark], rate)[0])
    rating, skip = _best(splits[separator], rate)
    if not rating:
        raise _no_header(splits[separator], advice)
    records = delimited.records(lines(), separator, skip)
    header = [tidy(cell) for cell in next(records)]
    return Table(header, _rows(map(Record, records), header, skip + 2, []))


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


def _rows(records: Iterator[Record], header: list[str], first: int, shared: list[range]) -> Iterator[Row]:
    for number, record in enumerate(records, first):
        if not any(record.cells):
            continue
        given, merged = gathered(record, header, shared, number)
        cells = [cell if isinstance(cell, Number) else tidy(cell) for cell in given]
        if any(cells[len(header) :]):
            raise InputError(
                f"Row {number} has more cells than the header has columns. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        cells = cells[: len(header)] + [""] * (len(header) - len(cells))
        if any(cells) and cells != header:
            yield Row(number, cells, merged)
