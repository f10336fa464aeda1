"""From the words of a request to the sections of one document."""

import re
from collections.abc import Iterable

from attrs import evolve

from turnchart.engine.text import counted, fold
from turnchart.flows._story.effects import Locate, Place
from turnchart.flows._story.finding import WHOLE, reach_of
from turnchart.flows._story.formats import KINDS
from turnchart.flows._story.phrases.documents import find_mention
from turnchart.flows._story.phrases.sections import find_sections, points_at_selection
from turnchart.flows._story.request import DICTATING
from turnchart.flows._story.values import Document

_MOST_LINES = 60
_NEEDS_A_SECTION = ("write", "improve", "move", "remove", *DICTATING)


def outline_of(document: Document, places: Iterable[int] | None = None) -> tuple[str, ...]:
    shown = list(range(len(document.sections)) if places is None else places)
    lines = []
    for at in shown[:_MOST_LINES]:
        heading = document.heading(at)
        lines.append(
            "  " * (document.sections[at].level - 1)
            + heading.name
            + f" ({counted(heading.words, 'word')})" * bool(heading.words)
        )
    return (*lines, *[f"… and {len(shown) - _MOST_LINES:,} more"] * (len(shown) > _MOST_LINES))


def locate(effect: Locate, document: Document) -> Place:
    request, operation = effect.request, effect.request.operation
    said, reach = "" if request.target == WHOLE else request.target, reach_of(operation)
    place = Place(document.node)
    found = find_sections(said, document, effect.selected, reach) if said else None
    if found is None and reach == "whole" and not points_at_selection(said):
        found = []
    if found is not None and len(found) != 1:
        return _missed(place, document, found)
    at = found[0] if found else _selected(effect, document)
    place = evolve(place, named=bool(found), sections=() if at is None else (document.heading(at),))
    if operation in ("rewrite", "fill"):
        return _several(place, effect, document, found[0] if found else None)
    if at is None and operation in _NEEDS_A_SECTION:
        return evolve(place, problem="which_section", outline=outline_of(document))
    if request.anchor:
        return _anchored(place, effect, document)
    if operation == "outline":
        inside = range(len(document.sections)) if at is None else document.span(at)[1:]
        alike = sum(document.sections[inner].kind == request.kind != "" for inner in inside)
        kind = request.kind if alike else "section"
        return evolve(place, outline=outline_of(document, inside), count=alike or len(inside), kind=kind)
    return evolve(place, outline=outline_of(document)) if at is None and operation != "ask" else place


def _selected(effect: Locate, document: Document) -> int | None:
    """The selection, where the request falls back on it. "This act" is the act that the selection is in."""
    said, operation = effect.request.target, effect.request.operation
    at = document.index(effect.selected)
    if kind := re.search(rf"\b(?:this|that|current|selected|^the) ({KINDS})\b|^({KINDS})$", said):
        up, wanted = at, kind[1] or kind[2]
        while up is not None and wanted not in (document.sections[up].kind, "section"):
            up = document.parent(up)
        return at if up is None and reach_of(operation) != "whole" else up
    is_implied = said != WHOLE and operation in (*_NEEDS_A_SECTION, "open_to_write", "rename", "show", "where")
    return at if is_implied else None


def _missed(place: Place, document: Document, found: list[int]) -> Place:
    if not found:
        return evolve(place, problem="no_such_section", outline=outline_of(document))
    parents = {up for at in found if (up := document.parent(at)) is not None}
    return evolve(place, problem="several_sections", outline=outline_of(document, sorted({*found, *parents})))


def _anchored(place: Place, effect: Locate, document: Document) -> Place:
    said = fold(effect.request.anchor)
    found = find_sections(said, document, effect.selected, "whole")
    if not found and (mention := find_mention(said, [document.node], "whole")) and mention.nodes:
        if not mention.rest and effect.request.position in ("first", "last"):
            return place
        found = find_sections(mention.rest, document, effect.selected, "whole")
    if not found or len(found) > 1:
        return _missed(place, document, found or [])
    return evolve(place, anchor=document.sections[found[0]].id)


def _several(place: Place, effect: Locate, document: Document, named: int | None) -> Place:
    """Filling takes the empty sections that hold no others. Rewriting takes those with text, in order."""
    said, sections = effect.request.target, document.sections
    places: Iterable[int] = range(len(sections))
    if effect.request.operation == "fill":
        kind = re.search(rf"\b({KINDS})", said)
        wanted = [at for at in (places if named is None else document.span(named)) if not sections[at].words]
        chosen = [at for at in wanted if kind and sections[at].kind == kind[1] and not document.heading(at).words]
        chosen = chosen or [at for at in wanted if len(document.span(at)) == 1]
    else:
        here = document.index(effect.selected) if named is None else named
        if here is not None and re.search(r"\b(?:earlier|previous|preceding)\b", said):
            places = range(here if named is None else document.span(here).stop)
        elif here is not None and re.search(r"\b(?:later|following|subsequent)\b", said):
            places = range(here + (named is None), len(sections))
        chosen = [at for at in places if sections[at].words or (at == named and len(document.span(at)) == 1)]
    if not chosen:
        return evolve(place, problem="nothing_to_fill" if effect.request.operation == "fill" else "nothing_to_rewrite")
    return evolve(place, named=False, sections=tuple(document.heading(at) for at in chosen))
