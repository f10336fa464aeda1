"""The records of a CSV or TSV file."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from turnchart.engine import InputError

_SEPARATORS = ",\t;|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)


def separators(lines: Iterator[str]) -> str:
    """The one that the file's "sep=" line declares, or else all the usual ones."""
    declared = _DECLARED.fullmatch("".join(islice(lines, 1)))
    return declared[1] if declared else _SEPARATORS


def loose_records(lines: Iterator[str], separator: str, count: int) -> list[list[str]]:
    """The first lines, each split by itself, so that a stray quote in a title hides no header below it."""
    return [_alone(line, separator) for line in islice(lines, count)]


def records(lines: Iterator[str], separator: str, skip: int) -> Iterator[list[str]]:
    """The records after the first `skip` lines, starting with the header."""
    lines = islice(lines, skip, None)
    header = _alone(next(lines), separator)
    yield header
    ragged = False
    for number, line in enumerate(lines, skip + 2):
        cells = _record(line, lines, separator, number)
        short = (
            len(cells) < len(header)
            and bool(header[-1].strip() or len(cells) < len(header) - 1)
            and any(map(str.strip, cells))
        )
        # Some writers drop a row's empty last cells. If no row has done so before, the file was cut here.
        if short and not ragged and not line.endswith("\n") and not line.startswith("```"):
            raise InputError(
                f"Row {number} stops after {len(cells)} of {len(header)} columns: the file looks cut short. "
                "If it is whole, end its last line."
            )
        ragged |= short
        yield cells


def _alone(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]


def _record(line: str, more: Iterator[str], separator: str, number: int) -> list[str]:
    if '"' not in line:
        return line.rstrip("\n").split(separator)
    reader = csv.reader(chain([line], more), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader)
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"Row {number} has an unclosed quote, or a cell longer than {csv.field_size_limit():,} characters."
            ) from error
        if reader.line_num > 1 or "end of data" in str(error):
            raise InputError(
                f"Row {number} opens a quote that is not closed: the file is damaged or cut short."
            ) from error
    # Text follows a closing quote, which in tab-separated files is only part of the text.
    return line.rstrip("\n").split("\t") if separator == "\t" else _alone(line, separator)
