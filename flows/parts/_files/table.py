"""A table in a CSV, TSV or xlsx file, found by its header and read a row at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from attrs import frozen

from turnchart.engine import InputError
from turnchart.flows.parts._files import delimited, workbook
from turnchart.flows.parts._files.cells import Number, tidy
from turnchart.flows.parts._files.text import head, quoted

_HEADER_WITHIN = 50
_WIDEST = 1000

Rating = Callable[[list[str]], int]
"""How many of a row's cells the caller knows as column names, or 0 if the row cannot be its header."""


class NoHeaderError(InputError):
    """No row near the top could be the header."""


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
    other_sheets: tuple[str, ...] = ()
    """Later sheets that hold such a table too, and are not read."""


@contextmanager
def open_table(file: Path, rate: Rating) -> Iterator[Table]:
    """The table under the best-rated row near the top. Empty rows and repeats of the header are left out."""
    if workbook.is_workbook(head(file)):
        with workbook.open_sheets(file) as sheets:
            tops = [list(islice(sheet.records(), _HEADER_WITHIN)) for sheet in sheets]
            rated = [(*_best(top, rate), sheet) for sheet, top in zip(sheets, tops, strict=True)]
            found = [(skip, sheet) for rating, skip, sheet in rated if rating]
            if not found:
                raise _no_header(row for top in tops for row in top)
            (skip, sheet), *others = found
            yield _table(islice(sheet.records(), skip, None), skip, tuple(other.title for _, other in others))
    else:
        splits = {mark: delimited.loose_records(file, mark, _HEADER_WITHIN) for mark in delimited.separators(file)}
        separator = max(splits, key=lambda mark: _best(splits[mark], rate)[0])
        rating, skip = _best(splits[separator], rate)
        if not rating:
            raise _no_header(splits[separator])
        with closing(delimited.records(file, separator, skip)) as records:
            yield _table(records, skip)


def _best(top: list[list[str]], rate: Rating) -> tuple[int, int]:
    """The best rating, and the index of the first row that has it."""
    ratings = [rate([tidy(cell) for cell in row]) if len(row) <= _WIDEST else 0 for row in top] or [0]
    return max(ratings), ratings.index(max(ratings))


def _no_header(rows: Iterable[list[str]]) -> InputError:
    first = next((row for row in rows if any(map(str.strip, row))), None)
    if first is None:
        return InputError("It is empty.")
    return NoHeaderError(
        f"None of its first {_HEADER_WITHIN} rows is a known header; it starts {quoted(','.join(first))}."
    )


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
