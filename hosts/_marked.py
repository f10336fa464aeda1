"""The block between two marker comments in a document. Every byte outside it stays as it is."""

import re

from markdown_it import MarkdownIt

from turnchart.engine import InputError

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")


def with_block(document: str, lines: list[str], name: str, file: str) -> str:
    """`document` with `lines` between its markers, with the indent and the line ending that it has there."""
    begins, ends = _markers(document, f"begin {name}".strip()), _markers(document, r"end", any_name=True)
    begin = f"<!-- turnchart: {f'begin {name}'.strip()} -->"
    if len(begins) > 1:
        raise InputError(
            f"{file} has {begin} twice. Name each, as in <!-- turnchart: begin orders -->, and use --block."
        )
    if not begins:
        raise InputError(f"{file} has no place for the diagram. Add these two lines:\n{begin}\n<!-- turnchart: end -->")
    start = begins[0].end()
    stop = next((end.start() for end in ends if end.start() >= start), None)
    if stop is None or any(start <= other.start() < stop for other in _markers(document, "begin", any_name=True)):
        raise InputError(f"{file} has no <!-- turnchart: end --> after {begin}.")
    ending = re.compile(r"\r\n?|\n")
    newline = found[0] if (found := ending.search(document, start) or ending.search(document)) else "\n"
    indent = re.sub(
        r"[^\s>]", " ", re.findall(r"^(?:[ \t>]|[-*+] |\d+[.)] )*+", _before(document, begins[0].start()))[0]
    )
    block = "".join(newline + indent + line for line in (*lines, ""))
    return document[:start] + block + document[stop:]


def _markers(document: str, words: str, *, any_name: bool = False) -> list[re.Match[str]]:
    """Not those that a document shows as code, to explain them."""
    pattern = r"[ \t]++".join(map(re.escape, words.split())) + (r"(?:[ \t]++[^\s>]+?)?" if any_name else "")
    found = re.finditer(rf"<!--[ \t]*+turnchart:[ \t]*+{pattern}[ \t]*+-->", document)
    offsets = [line.start() for line in _LINE.finditer(document)] + [len(document)]
    tokens = MarkdownIt("commonmark").disable("inline").parse(document.removeprefix("\ufeff"))
    fenced = [range(offsets[each.map[0]], offsets[each.map[1]]) for each in tokens if each.type == "fence" and each.map]
    shown = (marker for marker in found if not any(marker.start() in span for span in fenced))
    return [marker for marker in shown if _before(document, marker.start()).count("`") % 2 == 0]


def _before(document: str, place: int) -> str:
    """The start of the line, up to `place`."""
    return document[max(document.rfind(ending, 0, place) for ending in "\r\n\ufeff") + 1 : place]
