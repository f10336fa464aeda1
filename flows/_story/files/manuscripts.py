"""Manuscripts in Markdown or plain text, split at their headings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from attrs import frozen
from markdown_it import MarkdownIt

from turnchart.engine import InputError
from turnchart.engine.text import fold, tidy
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.files.ours import checked
from turnchart.flows._story.files.records import NodeRecord
from turnchart.flows._story.formats import CLOSINGS, KINDS, OPENINGS, format_named
from turnchart.flows._story.phrases.numbers import NUMBER
from turnchart.flows._story.values import DEEPEST, LONGEST_NAME, Document

_LONGEST_LINE_HEADING = 80
_RANKS = ("book", "season", "part", "act", "episode", "sequence", "chapter", "section", "segment", "scene")
_NUMBERED = re.compile(rf"(book|{KINDS})\s+(?:{NUMBER})(?:-\w+)?(?:\s*[:.—–-].*|\s+(?-i:[A-Z\"“].*[^.,])|)", re.I)
_NAMED = re.compile(rf"(?:{OPENINGS}|{CLOSINGS})(?:\s*[:—–].*|\.)?", re.I)
_SLUGLINE = re.compile(r"(?:INT|EXT|INT\./EXT|I/E)\. .+")
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n(?:[ -].*\n){0,50}){1,50})(?:---|\.\.\.)\n")
# An export marks where each document starts, and escapes the lines of its text that Markdown would take for structure.
_MARK = re.compile(r"^<!-- turnchart: ([\w-]+) -->\n", re.M)
_STRUCTURE = r"(?=\\*(?:#|```|~~~|<|[=-]+[ \t]*$))"
_TO_ESCAPE = re.compile(rf"^( {{0,3}}){_STRUCTURE}", re.M)
_ESCAPED = re.compile(rf"^( {{0,3}})\\{_STRUCTURE}", re.M)


@frozen
class _Heading:
    start: int
    end: int
    depth: int
    """Negative for a heading such as a prologue's, which is at the top and holds no others."""
    name: str


def read_manuscripts(text: str, stem: str) -> list[NodeRecord]:
    if not text.strip():
        raise InputError("It is empty.")
    before, *marked = _MARK.split(text)
    records = [_read(before, stem, None)] if before.strip() else []
    return records + [_read(body, stem, mark) for mark, body in zip(marked[::2], marked[1::2], strict=True)]


def as_markdown(desk: Desk, documents: list[Document]) -> str:
    blocks = []
    for document in documents:
        blocks.append(f"<!-- turnchart: {document.format or 'node'} -->\n# {_escaped(document.label)}")
        for section in document.sections:
            blocks.append(f"{'#' * (section.level + 1)} {_escaped(section.name)}")
            blocks.append(_TO_ESCAPE.sub(r"\1\\", desk.text(section.passages).strip("\n")))
    return "\n\n".join(filter(None, blocks))


def _escaped(name: str) -> str:
    return re.sub(r"[\\`*_\[\]<&#]", r"\\\g<0>", name)


def _read(text: str, stem: str, mark: str | None) -> NodeRecord:
    front = _FRONT_MATTER.match(text)
    given = {
        key.lower(): value.strip(" \"'") for key, value in re.findall(r"(?m)^(\w+):(.*)", front[1] if front else "")
    }
    lines = text[front.end() if front else 0 :].split("\n")
    # Headings are looked for past no-break spaces and control characters. The text itself stays as it is.
    tidied = [line[: len(line) - len(line.lstrip(" \t"))] + tidy(line) for line in lines]
    headings = list(_markdown_headings(tidied))
    label = given.get("title")
    if headings and not label and (mark or _is_title(headings)):
        title = headings.pop(0)
        label, lines[title.start : title.end] = title.name, [""] * (title.end - title.start)
    if not headings and not mark:
        headings = list(_plain_headings(tidied))
    opening = "\n".join(lines[: headings[0].start if headings else None]).strip("\n")
    if headings and not label and _may_be_heading(opening.strip()) and "\n" not in opening.strip():
        label, opening = opening.strip(), ""
    sections: list[dict[str, Any]] = []
    if opening.strip():
        sections.append({"name": "Front Matter" if headings else "Text", "content": opening.rstrip()})
    depths: list[int] = []
    for heading, end in zip(headings, [*(later.start for later in headings[1:]), len(lines)], strict=False):
        depths = [*(depth for depth in depths if depth < heading.depth), heading.depth]
        content = "\n".join(lines[heading.end : end]).strip("\n").rstrip()
        content = _ESCAPED.sub(r"\1", content) if mark else content
        sections.append({"name": heading.name or "Untitled", "level": min(len(depths), DEEPEST), "content": content})
        depths = depths if heading.depth >= 0 else []
    format = format_named(mark or given.get("format", "")) or _guess_format(headings)
    return checked({"label": label or stem[:LONGEST_NAME], "format": format, "sections": sections}, "The manuscript")


def _markdown_headings(lines: list[str]) -> Iterator[_Heading]:
    parser = MarkdownIt("commonmark")
    blocks = MarkdownIt("commonmark").disable("inline").parse("\n".join(lines))
    for token, inline in pairwise(blocks):
        if token.type != "heading_open" or token.level or not token.map or len(inline.content) > LONGEST_NAME:
            continue
        # A rule straight under a paragraph is a scene break, whatever Markdown makes of it.
        if token.markup.startswith("#") or ("\n" not in inline.content and _may_be_heading(inline.content)):
            spans = parser.parseInline(inline.content)[0].children or []
            name = "".join(span.content for span in spans if span.type != "html_inline")
            yield _Heading(token.map[0], token.map[1], int(token.tag[1]), name.strip())


def _plain_headings(lines: list[str]) -> Iterator[_Heading]:
    """Short lines such as "CHAPTER ONE", "Part II: Winter", "Epilogue" and a screenplay's "INT. KITCHEN"."""
    for at, line in enumerate(lines):
        name = line.strip().strip("*_")
        stands_apart = at == 0 or not lines[at - 1].strip() or lines[at - 1].rstrip()[-1] in '.!?"”'
        if len(name) > _LONGEST_LINE_HEADING or not stands_apart:
            continue
        if (found := _NUMBERED.fullmatch(name)) and name[0].isupper():
            kind = found[1].lower()
            yield _Heading(at, at + 1, _RANKS.index(kind) if kind in _RANKS else len(_RANKS), name)
        elif _SLUGLINE.fullmatch(name):
            yield _Heading(at, at + 1, len(_RANKS), name)
        elif _NAMED.fullmatch(name) and name[0].isupper():
            yield _Heading(at, at + 1, -1, name)


def _may_be_heading(line: str) -> bool:
    return 0 < len(line) <= _LONGEST_LINE_HEADING and line[-1] not in '.,;"”'


def _is_title(headings: list[_Heading]) -> bool:
    """The first heading is the title if it is the only one of its depth, and does not name a section."""
    first = headings[0]
    is_alone = all(later.depth > first.depth for later in headings[1:])
    return is_alone and not _NUMBERED.fullmatch(first.name) and not _NAMED.fullmatch(first.name)


def _guess_format(headings: list[_Heading]) -> str:
    cues = {
        "chapter": "novel",
        "act|int|ext": "screenplay",
        "episode": "podcast",
        "executive summary|findings": "report",
    }
    names = [fold(heading.name) for heading in headings]
    return next(
        (format for cue, format in cues.items() if any(re.match(rf"(?:{cue})\b", name) for name in names)), "novel"
    )
