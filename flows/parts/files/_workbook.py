"""The sheets of an xlsx workbook, as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from turnchart.engine import InputError
from turnchart.flows.parts.files._cells import Number
from turnchart.flows.parts.files._merges import Record, merges_in, unmerged

_LARGEST_UNPACKED = 500_000_000
_MOST_ROWS = 1_048_576
_WIDEST = 256
# A number's format may be all that names its currency: [$€-407], "CHF" or a bare sign.
_CURRENCY = re.compile(r'\[\$([^\]-]{1,4})[\]-]|" ?([A-Z]{3}|[A-Z]{0,2}[$£€¥]) ?"|(?<!\[)([$£€¥])')


class Sheet:
    def __init__(self, sheet: Any) -> None:
        self.title: str = sheet.title
        self._sheet = sheet
        sheet.reset_dimensions()  # some writers state a size that is too small
        with _reading(), sheet._get_source() as xml:
            self.merges = merges_in(xml, _WIDEST)

    def records(self) -> Iterator[Record]:
        with _reading():
            rows = self._sheet.iter_rows(max_row=_MOST_ROWS)
            yield from unmerged(([_text(cell) for cell in row[:_WIDEST]] for row in rows), self.merges)


def sheets_in(data: bytes) -> list[Sheet]:
    """The sheets that are not hidden. A formula reads as the value that was last calculated for it."""
    from openpyxl import load_workbook

    stream = io.BytesIO(data)
    with _reading(), warnings.catch_warnings(action="ignore"):
        if sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > _LARGEST_UNPACKED:
            raise InputError(f"It unpacks to more than {_LARGEST_UNPACKED // 1_000_000} MB. Save it as CSV.")
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    return [Sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError("It is not an xlsx workbook, or is damaged or cut short. Save it as xlsx or CSV.") from error


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        currency = _CURRENCY.search(cell.number_format)
        # Excel shows 15 digits; those after them are binary noise.
        return Number(f"{value:.15g} {''.join(currency.groups(''))}" if currency else f"{value:.15g}")
    return "" if value is None else str(value)
