"""Which sections of a document some words name."""

import re
from collections.abc import Sequence
from typing import Literal

from turnchart.engine.text import fold
from turnchart.flows._story.formats import FORMATS, KINDS
from turnchart.flows._story.phrases.numbers import NUMBER, ORDINAL, number_in, value_of
from turnchart.flows._story.values import Document

Reach = Literal["whole", "object", "anywhere"]
"""How much of the words must be the name: all, the object of the verb or of a preposition, or any part."""

NUMBERED = re.compile(
    rf"\b(?:({KINDS}|ch) ?(?:number |no )?({NUMBER})|({ORDINAL}|next|previous|following|preceding) ({KINDS}))\b"
)
LEAD = r"(?:^|\b(?:in|into|inside|of|for|to|on|from|at|under) )(?:(?:the|my|our|this|that) )?"

_FILLER = (
    r"\b(?:the|my|our|this|that|it|here|one|current|selected|whole|entire|very|called|named|titled"
    rf"|in|of|at|to|on|from|{KINDS})\b"
)
_SHORT = {"intro": "introduction", "ending": "end", "prolog": "prologue", "epilog": "epilogue"}
_DISTINCTIVE = 5


def points_at_selection(said: str) -> bool:
    """Whether folded words such as "this chapter", or none at all, name no section of their own."""
    return not re.sub(_FILLER, "", said).strip()


def find_sections(said: str, document: Document, selected: str | None, reach: Reach) -> list[int] | None:
    """The places of the sections that folded words name. None means that they name none, and [] a missing one."""
    names = [_bare(fold(section.name)) for section in document.sections]
    if exact := [at for at, name in enumerate(names) if name == _bare(said) != ""]:
        return _nearest(exact, document, selected)
    if beside := re.fullmatch(rf"(?:the )?({KINDS}|one) (after|before) (.+)", said):
        here = [] if (at := document.index(selected)) is None else [at]
        others = here if points_at_selection(beside[3]) else find_sections(beside[3], document, selected, "whole")
        way = f"{'next' if beside[2] == 'after' else 'previous'} {beside[1]}"
        return (
            find_sections(way, document, document.sections[others[0]].id, "whole") if others and not others[1:] else []
        )
    lead = r"\b" if reach == "anywhere" else LEAD
    numbered = list(NUMBERED.finditer(said))
    while numbered and reach != "whole" and not re.search(f"{lead}$", said[: numbered[0].start()]):
        numbered.pop(0)
    if numbered:
        # "Scene 2 of act 1" is one name. In "chapter 2 to match chapter 1" the second is something else.
        chain = [numbered[0]]
        for later in numbered[1:]:
            if re.fullmatch(r" (?:(?:of|in|from) )?(?:the )?", said[chain[-1].end() : later.start()]):
                chain.append(later)
        found = _by_numbers(chain, document, selected)
        rest = re.sub(_FILLER, "", f"{said[: chain[0].start()]} {said[chain[-1].end() :]}").split()
        if reach != "whole" or not rest:
            return found
        inner = [at for top in found for at in document.span(top) if set(rest) <= set(names[at].split())]
        return inner[:1] if inner and inner[0] in found else inner
    found = _by_name(said, names, lead, reach)
    if not found and (alone := re.fullmatch(rf"(?:the )?({NUMBER})|(?:the )?({ORDINAL}|next|previous)(?: one)?", said)):
        usual = FORMATS[document.format].usual if document.format else "section"
        return _of_kind(document, range(len(names)), usual, alone[1], alone[2], selected)
    if not found and names and (end := re.fullmatch(r"(?:the )?(?:very )?(?:(beginning|start)|end)", said)):
        return [0 if end[1] else len(names) - 1]
    return _nearest(found, document, selected) or None


def _bare(name: str) -> str:
    return name.removeprefix("the ")


def _by_name(said: str, names: Sequence[str], lead: str, reach: Reach) -> list[int]:
    if reach == "whole":
        core = set(re.sub(_FILLER, "", said).split())
        if whole := [at for at, name in enumerate(names) if core and core == set(re.sub(_FILLER, "", name).split())]:
            return whole
        wanted = {_SHORT.get(word, word) for word in core}
        telling = any(len(word) >= _DISTINCTIVE for word in core | wanted)
        return [
            at for at, name in enumerate(names) if telling and (core <= (own := set(name.split())) or wanted <= own)
        ]
    whole = [at for at, name in enumerate(names) if name and name in said and re.search(rf"{lead}{name}\b", said)]
    if whole:
        longest = max(len(names[at]) for at in whole)
        return [at for at in whole if len(names[at]) == longest]
    objects = (word for word in re.findall(rf"{lead}(?=(\w+))", re.sub(rf"\b(?:{KINDS})s?\b", "", said)))
    for word in (word for word in objects if len(word) >= _DISTINCTIVE):
        if found := [at for at, name in enumerate(names) if {word, _SHORT.get(word)} & set(name.split())]:
            return found
    return []


def _by_numbers(chain: list[re.Match[str]], document: Document, selected: str | None) -> list[int]:
    """Each link narrows the search to the inside of the one before, from the outermost kind inwards."""
    links = [("chapter" if link[1] == "ch" else link[1] or link[4], link[2], link[3]) for link in chain]

    def depth(link: tuple[str, str, str]) -> int:
        return min((part.level for part in document.sections if part.kind == link[0]), default=0)

    among: Sequence[int] = range(len(document.sections))
    found: list[int] = []
    for kind, number, ordinal in sorted(links, key=depth):
        found = _of_kind(document, among, kind, number, ordinal, selected)
        among = [inner for at in found for inner in document.span(at)[1:]]
    return _nearest(found, document, selected)


def _of_kind(
    document: Document, among: Sequence[int], kind: str, number: str | None, ordinal: str | None, selected: str | None
) -> list[int]:
    alike = [at for at in among if document.sections[at].kind == kind]
    if kind in ("section", "chapter") and not alike:
        alike = list(among)
    if ordinal in ("next", "previous", "following", "preceding"):
        here = document.index(selected)
        if ordinal in ("next", "following"):
            return [at for at in alike if here is None or at > here][:1]
        return [at for at in alike if here is not None and at < here][-1:]
    wanted = value_of(number or ordinal or "0")
    numbers = {at: number_in(document.sections[at].name, kind) for at in alike}
    if number and (named := [at for at in alike if numbers[at] == wanted]):
        return named
    counted = alike[wanted - 1 : wanted] if wanted > 0 else alike[wanted:][:1] if -len(alike) <= wanted < 0 else []
    # Once Chapter 2 is gone, "chapter 2" must not come to mean Chapter 3. Inside an act, scenes count from 1.
    is_inner = len(among) < len(document.sections)
    return [at for at in counted if ordinal or is_inner or numbers[at] is None]


def _nearest(found: list[int], document: Document, selected: str | None) -> list[int]:
    """Of several namesakes, the one that shares the closest ancestor with the selection, if only one does."""
    up = document.index(selected)
    while up is not None and len(found) > 1:
        if near := [at for at in found if at in document.span(up)]:
            return near
        up = document.parent(up)
    return found
