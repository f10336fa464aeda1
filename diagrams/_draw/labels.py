"""Graphviz's HTML-like labels. Every piece of text passes through `_text`, so none of it can act as markup."""

import html
import re
import textwrap
from collections.abc import Container, Iterable, Iterator

from turnchart.diagrams._draw.marks import PAINTS, Tone
from turnchart.diagrams._draw.routes import Route
from turnchart.diagrams._draw.scene import Box, Caption

INK, FAINT = "#1f2933", "#5c6773"
_FAR = "#2b5797"
_WIDTH, _WIDE = 27, 70
_LONGEST_WORD = 60
# XML cannot carry some of these, and the rest are invisible or reorder a line.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u2028-\u202e\u2066-\u2069]")


def label(rows: Iterable[str], align: str = "") -> str:
    """A table spaces rows evenly in every version of Graphviz, which line breaks do not."""
    cell = f'<td align="{align}">' if align else "<td>"
    cells = "".join(f"<tr>{cell}{row}</td></tr>" for row in rows)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{cells}</table>>' if cells else ""


def title(text: str, colour: str = INK, size: int = 14) -> Iterator[str]:
    return (f'<font color="{colour}" point-size="{size}"><b>{_text(line)}</b></font>' for line in _wrapped(text, 40))


def rows(text: str, colour: str = FAINT, size: int = 11, width: int = _WIDTH) -> Iterator[str]:
    return (f'<font color="{colour}" point-size="{size}">{_text(line)}</font>' for line in _wrapped(text, width))


def heading(root: Box, tones: Container[Tone | None]) -> Iterator[str]:
    yield from title(root.title, size=18)
    if root.stays:
        yield from rows(f"in every state: {_listed(root.stays)}", size=12, width=_WIDE)
    for tone, paint in PAINTS.items():
        if tone in tones:
            yield from title(paint.meaning, paint.ink, 12)


def state(box: Box) -> Iterator[str]:
    yield from title(box.title, PAINTS[box.tone].ink if box.tone else INK)
    for fact in box.facts:
        yield from rows(fact, INK)
    if box.stays:
        yield from rows(f"stays on: {_listed(box.stays)}", width=_WIDE if box.children else _WIDTH)


def route(route: Route) -> Iterator[str]:
    """Each trigger, with its guard in grey below, and the name of the end that is not drawn."""
    colour = PAINTS[route.tone].ink if route.tone else None
    for source in route.sources if route.course == "in" else ():
        yield from _far_end("from", source, colour)
    for caption in route.captions:
        yield from rows(caption.name, colour or INK, 12)
        yield from (*rows(caption.guard), *title(caption.note, _FAR, 11))
    if route.course == "out":
        yield from _far_end("to", route.dest, colour)


def _far_end(word: str, path: str, colour: str | None) -> Iterator[str]:
    line = f"{word} "
    for part in re.split(r"(?<=\.)", path):
        if line.endswith(".") and len(line + part) > _WIDTH:
            yield from title(line, colour or _FAR, 11)
            line = ""
        line += part
    yield from title(line, colour or _FAR, 11)


def _listed(captions: Iterable[Caption]) -> str:
    return ", ".join(map(str, captions))


def _wrapped(text: str, width: int) -> Iterator[str]:
    printable = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    for line in textwrap.wrap(printable, width, break_long_words=False, break_on_hyphens=False):
        yield from (line[at : at + _LONGEST_WORD] for at in range(0, len(line), _LONGEST_WORD))


def _text(line: str) -> str:
    # Graphviz reads `\N` and its kin even here, and some versions take a `]` between two tags for no text.
    return html.escape(line).replace("\\", "\\\\").replace("]", "&#93;")
