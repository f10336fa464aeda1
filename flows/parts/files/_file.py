"""A file to import, read as text, as JSON or as a table."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.text import decode
from turnchart.flows.parts.files._json import parse_json
from turnchart.flows.parts.files._table import Rating, Table, table_in_text, table_in_workbook

_LARGEST = 500_000_000
_LARGEST_JSON = 200_000_000
_LONGEST_LINE = 1_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BINARY = (_ZIP, _OLD_EXCEL, b"%PDF-", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")


class DataFile:
    def __init__(
        self, path: Path, encoding: str | None = None, progress: Callable[[int], None] = lambda rows: None
    ) -> None:
        self.path = path
        self.progress = progress
        """To be told how many rows have been read."""
        self.encoding: str | None = None
        """The one that it was read in. None until it has been read as text, as a workbook never is."""
        self._named = encoding
        self._text: str | None = None
        self._start = self._read(8, _LARGEST)
        if not self._start:
            raise InputError("It is empty.")

    def text(self, largest: int = _LARGEST) -> str:
        """All of it, with plain line feeds. A file of more than `largest` bytes is refused."""
        self._read(0, largest)
        if self._start.startswith(_BINARY):
            raise InputError("It is a binary file, not text.")
        if self._text is None:
            text, self.encoding = decode(self._read(-1, largest), self._named)
            self._text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
        return self._text

    def opens_with(self, *starts: str) -> bool:
        """Whether it is text that starts with one of these, white space aside."""
        return not self._start.startswith(_BINARY) and self.text()[: 1 << 16].lstrip().startswith(starts)

    def json(self, *, raw_breaks: bool = False) -> Any:
        """Its value, as `parse_json` gives it."""
        return parse_json(self.text(_LARGEST_JSON), raw_breaks=raw_breaks)

    def table(self, rate: Rating, advice: str = "") -> Table:
        """The table in a CSV, TSV or xlsx file, under the row near the top that `rate` puts highest.

        `rate` counts the column names that it knows in a row. `advice` ends the refusal of a file that has none.
        """
        if self._start.startswith(_OLD_EXCEL):
            raise InputError(
                "It is an old Excel file, or one with a password. Save it as xlsx or CSV, with no password."
            )
        if self._start.startswith(_ZIP):
            return table_in_workbook(self._read(-1, _LARGEST), rate, advice)
        return table_in_text(self._lines, rate, advice)

    def _lines(self) -> Iterator[str]:
        for number, line in enumerate(re.finditer(r".+\n?|\n", self.text()), 1):
            if len(line[0]) > _LONGEST_LINE:
                raise InputError(f"Line {number} is longer than {_LONGEST_LINE:,} characters.")
            yield line[0].lstrip("\ufeff")  # Files that were joined keep their marks.

    def _read(self, size: int, largest: int) -> bytes:
        try:
            if self.path.exists() and not self.path.is_file():
                raise InputError("It is a folder, not a file." if self.path.is_dir() else "It is not a regular file.")
            if self.path.stat().st_size > largest:
                raise InputError(f"It is larger than {largest / 1_000_000:g} MB.")
            with self.path.open("rb") as stream:
                return stream.read(size)
        except FileNotFoundError as error:
            raise InputError("There is no such file.") from error
        except OSError as error:
            raise InputError(f"It cannot be read: {error.strerror}.") from error
