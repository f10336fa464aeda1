"""The text of a table's cells, on the way in and on the way out."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet that expects semicolons or tabs starts a cell after each of them, whatever the quotes say.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=[ "\xa0]*[=+\-@＝＋－＠']|(?<![\s\S])\s)"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(_CELL_START + r"""'(?=[ "\xa0]*[=+\-@＝＋－＠']|(?<![\s\S]')\s)""")


class Number(str):
    """A cell that its file stores as a number, so that its point is a decimal point whatever its column does."""

    __slots__ = ()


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
