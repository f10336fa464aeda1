"""Graphviz's HTML-like labels. Every piece of text passes through `_text`, so none of it can act as markup."""

import html
import re
import textwrap
from collections.abc import Iterable, Iterator

from turnchart.diagrams.draw.scene import Caption

INK, FAINT = "#1f2933", "#66717e"
_WIDTH = 26
_LONGEST_WORD = 60
# XML cannot carry some of these, and the rest are invisible or reorder a line.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u2028-\u202e\u2066-\u2069]")


def label(rows: Iterable[str]) -> str:
    """Centred rows. A table spaces them evenly in every version of Graphviz, which line breaks do not."""
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{cells}</table>>' if cells else ""


def title(text: str, colour: str = INK, size: int = 14) -> Iterator[str]:
    return (f'<font color="{colour}" point-size="{size}"><b>{_text(line)}</b></font>' for line in _wrapped(text, 40))


def rows(text: str, colour: str = FAINT, size: int = 11, width: int = _WIDTH) -> Iterator[str]:
    return (f'<font color="{colour}" point-size="{size}">{_text(line)}</font>' for line in _wrapped(text, width))


def captions(stack: Iterable[Caption], colour: str = INK, prefix: str = "") -> Iterator[str]:
    """Each trigger, with its guard in grey below."""
    for caption in stack:
        yield from rows(prefix + caption.trigger, colour, 12)
        yield from rows(caption.guard)


def _wrapped(text: str, width: int) -> Iterator[str]:
    printable = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    for line in textwrap.wrap(printable, width, break_long_words=False, break_on_hyphens=False):
        yield from (line[at : at + _LONGEST_WORD] for at in range(0, len(line), _LONGEST_WORD))


def _text(line: str) -> str:
    # Graphviz reads `\N` and its kin even here, and some versions take a `]` between two tags for no text.
    return html.escape(line).replace("\\", "\\\\").replace("]", "&#93;")
