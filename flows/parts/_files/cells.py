"""The text of a table's cells, on the way in and on the way out."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]{0,40}m")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\u202a-\u202e\u2066-\u2069]")
# A spreadsheet that expects semicolons or tabs starts a cell after each of them, whatever the quotes say.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=[ "\xa0]*[=+\-@＝＋－＠']|(?<![\s\S])\s)"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(_CELL_START + r"""'(?=[ "\xa0]*[=+\-@＝＋－＠']|(?<![\s\S]')\s)""")


class Number(str):
    """A cell that its file stores as a number, so that its point is a decimal point whatever its column does."""

    __slots__ = ()


def tidy(text: str) -> str:
    """`text` with composed accents and plain spaces, and no control characters but tabs and line feeds."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _COLOUR_CODES.sub("", text))).replace("\xa0", " ").strip()


def guard(text: str) -> str:
    """`text` with an apostrophe wherever a spreadsheet could start a formula. `unguard` undoes it exactly."""
    return _UNGUARDED.sub(r"\1'", text)


def unguard(text: str) -> str:
    return _GUARDED.sub(r"\1", text)


def write_csv(rows: Iterable[Iterable[str]]) -> str:
    """CSV in which no cell is a formula. It starts with a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([guard(cell.replace("\r", "\n")) for cell in row] for row in rows)
    return "\ufeff" + text.getvalue()
