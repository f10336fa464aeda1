"""Merged cells. A workbook keeps the value in a merge's first cell, and lists the merges after the rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

from turnchart.engine import InputError
from turnchart.engine.text import quoted, tidy

_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z$]{1,4}[0-9$]{1,8}:[A-Z$]{1,4}[0-9$]{1,8})["']""")


class Record(NamedTuple):
    cells: list[str]
    merged: frozenset[int] = frozenset()
    """The columns whose value is that of a merged cell which starts in a row above."""


class Merge(NamedTuple):
    rows: range
    columns: range


def merges_in(xml: IO[bytes], widest: int) -> list[Merge]:
    """openpyxl gives them only if it holds every cell of the sheet in memory."""
    from openpyxl.utils import range_boundaries

    areas, block = set(), b""
    while more := xml.read(1 << 20):
        block = block[-100:] + more
        areas.update(_MERGE.findall(block))
    corners = ([edge or 1 for edge in range_boundaries(area.decode())] for area in areas)
    merges = (
        Merge(range(top - 1, bottom), range(left - 1, min(right, widest))) for left, top, right, bottom in corners
    )
    return [merge for merge in merges if merge.rows and merge.columns]


def unmerged(rows: Iterable[list[str]], merges: list[Merge]) -> Iterator[Record]:
    """Each merge's value in its first column, in every one of its rows. A row with nothing of its own is empty."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.rows.start].append(merge)
    current: dict[int, tuple[Merge, str]] = {}
    for index, cells in enumerate(rows):
        current = {column: held for column, held in current.items() if index in held[0].rows}
        merged = frozenset(column for column, (_, value) in current.items() if value)
        for merge in starting.get(index, ()):
            first = merge.columns.start
            current[first] = merge, cells[first] if first < len(cells) else ""
        for first, (merge, value) in current.items():
            cells += [""] * (first - len(cells))
            # LibreOffice keeps what a merge hides.
            cells[first : merge.columns.stop] = [value] + [""] * (len(merge.columns) - 1)
        has_own = any(cell.strip() for column, cell in enumerate(cells) if column not in merged)
        yield Record(cells, merged) if has_own else Record([])


def headed(
    top: list[list[str]], at: int, merges: list[Merge], rate: Callable[[list[str]], int]
) -> tuple[int, list[str], list[range]]:
    """The header that row `at` is part of: its last row, its names, and the columns that share one name.

    Under "Drink", "from" becomes "Drink from", unless `rate` knows it better by itself.
    """
    if at + 1 < len(top) and _subdivides(top[at + 1], top[at], [one for one in merges if at in one.rows], at):
        at += 1
    names = [tidy(cell) for cell in top[at]]
    above = [tidy(cell) for cell in top[at - 1]] if at else []
    groups = [one.columns for one in merges if one.rows.stop == at and len(one.columns) > 1]
    if groups and sum(map(bool, above)) > 1:  # One cell alone is a title.
        names += [""] * (len(above) - len(names))
        grouped = {column: above[group.start] for group in groups for column in group}
        bare = names = [name or "".join(above[n : n + 1]) * (n not in grouped) for n, name in enumerate(names)]
        for column in sorted(column for column in grouped if column < len(names) and names[column]):
            joined = [*names[:column], f"{grouped[column]} {bare[column]}".strip(), *names[column + 1 :]]
            if bare.count(bare[column]) > 1 or rate(joined) >= rate(names):
                names = joined
    return at, names, [one.columns for one in merges if at in one.rows and len(one.columns) > 1]


def gathered(record: Record, header: list[str], shared: list[range], number: int) -> Record:
    """With the value of each name that spans several columns in the first of them."""
    cells, merged = record
    for columns in shared:
        filled = [column for column in columns if column < len(cells) and cells[column].strip()]
        if len({cells[column] for column in filled}) > 1:
            name = quoted(header[columns.start])
            raise InputError(f"Row {number} has several values under the merged heading {name}. Name each column.")
        if filled:
            cells[columns.start : columns.stop] = [cells[filled[0]]] + [""] * (len(columns) - 1)
            merged |= {columns.start} if filled[0] in merged else set()
    return Record(cells, merged)


def _subdivides(row: list[str], header: list[str], merges: list[Merge], at: int) -> bool:
    """Whether `row` names the parts of the header's wide cells, and leaves its other columns alone."""
    wide = {column for one in merges if len(one.columns) > 1 and at + 1 not in one.rows for column in one.columns}
    tall = {one.columns.start for one in merges if at + 1 in one.rows}
    own = {column for column, cell in enumerate(row) if cell.strip()} - tall
    named = {column for column, cell in enumerate(header) if cell.strip()}
    return bool(own and (tall & named or (len(own) > 1 and own <= wide and named - wide)))
