"""Changes to an outline. Each gives a new document, or raises the reason why it cannot."""

import re
from collections.abc import Sequence

from attrs import evolve

from turnchart.engine import ServiceError
from turnchart.flows._story.formats import CLOSINGS, FORMATS, kind_of
from turnchart.flows._story.phrases.numbers import number_in
from turnchart.flows._story.request import Position
from turnchart.flows._story.values import DEEPEST, Document, Section


def refusal(reason: str) -> ServiceError:
    return ServiceError("impossible", advice=reason)


def index_of(document: Document, section: str) -> int:
    if (at := document.index(section)) is None:
        raise ServiceError("not_found", advice="That section is no longer there.")
    return at


def add(document: Document, id: str, kind: str, name: str, position: Position, anchor: int | None) -> Document:
    """With no position, a section follows the last of its kind."""
    if kind in ("act", "sequence") and document.format != "screenplay":
        raise refusal("Only a screenplay has acts and sequences.")
    if kind == "section" and name:
        kind = "" if anchor is None or position == "inside" else document.sections[anchor].kind
    kind = kind or kind_of(name, document.format)
    if position == "inside" and anchor is not None and document.sections[anchor].kind == kind == "section":
        kind = "subsection"
    if position == "last" and anchor is None and kind == "chapter":
        # The last chapter still comes before an epilogue.
        closes = (at for at, part in enumerate(document.sections) if re.match(CLOSINGS, part.name, re.I))
        position = "" if any(not document.sections[at].kind for at in closes) else position
    if position and (anchor is not None or position in ("first", "last")):
        at, level = _place(document, position, anchor, kind)
    elif alike := [at for at, part in enumerate(document.sections) if part.kind == kind != ""]:
        at, level = _place(document, "after", alike[-1], kind)
    else:
        above = [at for at, part in enumerate(document.sections) if _outranks(document, part.kind, kind)]
        at, level = _place(document, "inside" if above else "last", above[-1] if above else None, kind)
    return _insert(document, at, [Section(id, name or _next_name(document, kind), kind, level)])


def change(document: Document, at: int, section: Section) -> Document:
    return evolve(document, sections=(*document.sections[:at], section, *document.sections[at + 1 :]))


def remove(document: Document, at: int) -> Document:
    """The sections inside it go too."""
    return evolve(document, sections=document.sections[:at] + document.sections[document.span(at).stop :])


def move(document: Document, at: int, position: Position, anchor: int | None) -> Document:
    """The sections inside it move too."""
    span, moved = document.span(at), document.sections[at]
    if position == "at" and anchor is not None:
        position = "before" if anchor < at else "after"
    if position in ("up", "down"):
        anchor, position = _neighbour(document, at, position), "before" if position == "up" else "after"
    if anchor is not None and (anchor in span or (position == "swap" and at in document.span(anchor))):
        raise refusal("A section cannot be placed by itself, or by one that is inside it.")
    if anchor is not None and position == "swap":
        first, second = sorted((at, anchor))
        ahead = _shifted(document, second, document.sections[first].level)
        behind = _shifted(document, first, document.sections[second].level)
        between = document.sections[document.span(first).stop : second]
        return _insert(
            evolve(document, sections=document.sections[:first] + document.sections[document.span(second).stop :]),
            first,
            [*ahead, *between, *behind],
        )
    rest = remove(document, at)
    place, level = _place(
        rest, position, None if anchor is None else rest.index(document.sections[anchor].id), moved.kind
    )
    return _insert(rest, place, _shifted(document, at, level))


def _place(document: Document, position: Position, anchor: int | None, kind: str) -> tuple[int, int]:
    """The index and level at which a section of this kind goes."""
    sections = document.sections
    if anchor is not None and position in ("before", "after"):
        return anchor if position == "before" else document.span(anchor).stop, sections[anchor].level
    within = range(len(sections)) if anchor is None else document.span(anchor)[1:]
    top = 0 if anchor is None else sections[anchor].level
    # The first or last scene of a screenplay is still inside an act.
    if position == "first":
        at = next((at for at in within if not _outranks(document, sections[at].kind, kind)), within.stop)
        return at, (sections[at - 1].level if at > within.start else top) + 1
    up = within[-1] if within else None
    while up is not None and up in within and not _outranks(document, sections[up].kind, kind):
        up = document.parent(up)
    return within.stop, (sections[up].level if up is not None and up in within else top) + 1


def _outranks(document: Document, upper: str, lower: str) -> bool:
    levels = FORMATS[document.format].levels if document.format else ()
    return upper in levels and lower in levels[levels.index(upper) + 1 :]


def _neighbour(document: Document, at: int, way: Position) -> int:
    others = reversed(range(at)) if way == "up" else range(document.span(at).stop, len(document.sections))
    level = document.sections[at].level
    found = next((other for other in others if document.sections[other].level == level), None)
    if found is None:
        raise refusal(f"It cannot go any further {way}.")
    return found


def _shifted(document: Document, at: int, level: int) -> list[Section]:
    shift = level - document.sections[at].level
    return [evolve(part, level=part.level + shift) for part in (document.sections[i] for i in document.span(at))]


def _insert(document: Document, at: int, sections: Sequence[Section]) -> Document:
    if any(part.level > DEEPEST for part in sections):
        raise refusal(f"An outline is at most {DEEPEST} levels deep.")
    return evolve(document, sections=(*document.sections[:at], *sections, *document.sections[at:]))


def _next_name(document: Document, kind: str) -> str:
    alike = [part for part in document.sections if part.kind == kind]
    return f"{kind.title()} {max([len(alike), *(number_in(part.name, kind) or 0 for part in alike)]) + 1}"
