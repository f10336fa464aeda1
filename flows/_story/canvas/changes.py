"""Each change to a canvas. All go into the history, so that undo can take them back."""

import re
from collections.abc import Callable
from typing import Any

from attrs import evolve

from turnchart.engine import ServiceError
from turnchart.engine.text import counted, fold, tidy
from turnchart.flows._story import outline
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.effects import (
    Change,
    Changed,
    CreateDocument,
    DeleteDocument,
    Dictate,
    FindDocuments,
    Restructure,
    Revert,
    SaveDrafts,
    SaveOutline,
)
from turnchart.flows._story.finding import find
from turnchart.flows._story.locating import outline_of
from turnchart.flows._story.outline import index_of, refusal
from turnchart.flows._story.request import Request
from turnchart.flows._story.templates import starter_outline
from turnchart.flows._story.values import LONGEST_NAME, Document, Draft, count_words

_MOST_AT_ONCE = 100
_LONGEST_TOPIC = 60


def create(desk: Desk, effect: CreateDocument) -> Changed:
    request = _checked(effect.request)
    topic = re.search(r"(?<!based )\b(?:about|on|set in) .+", request.target)
    label = request.kind.replace("-", " ").capitalize()
    if topic and len(topic[0]) <= _LONGEST_TOPIC:
        label = f"{label} {topic[0]}"
    sections = starter_outline(effect.id, request.kind, request.target, request.count)
    document = Document(
        effect.id, request.value or label, request.kind, summary=topic[0] if topic else "", sections=sections
    )
    return _save(desk, document, f"creating “{document.label}”", outline=True)


def save_outline(desk: Desk, effect: SaveOutline) -> Changed:
    document = desk.require(effect.document)
    if document.node.words or outline_of(document) != effect.replaces:
        raise refusal(f"“{document.label}” has changed since that outline was drafted, so it stays as it is.")
    return _save(desk, evolve(document, sections=effect.sections), f"outlining “{document.label}”", outline=True)


def delete(desk: Desk, effect: DeleteDocument) -> Changed:
    document = desk.require(effect.document)
    what = f"deleting “{document.label}”"
    desk.delete(document.id, what)
    return Changed(document.node, what)


def restructure(desk: Desk, effect: Restructure) -> Changed:
    document, request = desk.require(effect.document), _checked(effect.request)
    at = None if effect.section is None else index_of(document, effect.section)
    if request.operation == "add":
        name = re.sub(rf" to {re.escape(document.label)}$", "", request.value, flags=re.I)
        return _add(desk, document, evolve(request, value=name), at, effect.new_id)
    if at is None:
        return _save(desk, evolve(document, label=_new_name(document.label, request)), f"renaming “{document.label}”")
    section = document.sections[at]
    if request.operation == "rename":
        renamed = outline.change(document, at, evolve(section, name=_new_name(section.name, request)))
        return _save(desk, renamed, f"renaming “{section.name}”", section.id)
    if request.operation == "remove":
        return _save(desk, outline.remove(document, at), f"removing “{section.name}”")
    anchor = None if effect.anchor is None else index_of(document, effect.anchor)
    moved = outline.move(document, at, request.position, anchor)
    return _save(desk, moved, f"moving “{section.name}”", section.id, outline=True)


def dictate(desk: Desk, effect: Dictate) -> Changed:
    document = desk.require(effect.document)
    section = document.sections[index_of(document, effect.section)]
    replaces = section.passages if effect.replace else None
    draft = Draft(section.id, desk.keep_passage(effect.text), count_words(effect.text), replaces)
    return save_drafts(desk, SaveDrafts(document.id, (draft,)), leading=effect.leads)


def save_drafts(desk: Desk, effect: SaveDrafts, *, leading: bool = False) -> Changed:
    document = desk.require(effect.document)
    for draft in effect.drafts:
        at = index_of(document, draft.section)
        section = document.sections[at]
        if draft.replaces is None:
            passages = (draft.passage, *section.passages) if leading else (*section.passages, draft.passage)
            section = evolve(section, passages=passages, words=section.words + draft.words)
        elif draft.replaces == section.passages:
            section = evolve(section, passages=(draft.passage,), words=draft.words)
        else:
            raise ServiceError("conflict", retryable=False)
        document = outline.change(document, at, section)
    where = f"“{section.name}”" if len(effect.drafts) == 1 else counted(len(effect.drafts), "section")
    return _save(desk, document, f"{'writing in' if draft.replaces is None else 'rewriting'} {where}", section.id)


def revert(desk: Desk, effect: Revert) -> Changed:
    among = None
    if effect.operation == "restore":
        deleted = desk.nodes(deleted=True)
        target = re.sub(r"\bdeleted ", "", fold(effect.target))
        among = [node.id for node in find(FindDocuments("list", target), deleted, None).nodes]
    change = desk.latest_change(undone=effect.operation == "redo", among=among)
    if change is None:
        raise ServiceError(f"nothing_to_{effect.operation}")
    desk.revert(change)
    return Changed(desk.require(change.document_id).node, "" if change.other is None else change.what)


CHANGES: dict[type[Change], Callable[[Desk, Any], Changed]] = {
    CreateDocument: create,
    SaveOutline: save_outline,
    DeleteDocument: delete,
    Restructure: restructure,
    Dictate: dictate,
    SaveDrafts: save_drafts,
    Revert: revert,
}


def _add(desk: Desk, document: Document, request: Request, anchor: int | None, new_id: str) -> Changed:
    position, ids = request.position, [f"{new_id}-{number}" for number in range(1, (request.count or 1) + 1)]
    for id in ids:
        document = outline.add(document, id, request.kind, request.value, position, anchor)
        position, anchor = "after", document.index(id)
    first = document.sections[index_of(document, ids[0])]
    what = f"“{first.name}”" if len(ids) == 1 else counted(len(ids), first.kind or "section")
    return _save(desk, document, f"adding {what}", first.id, outline=True)


def _new_name(old: str, request: Request) -> str:
    """The patterns cut "rename Road to Nowhere to Home" at its first "to"."""
    tail = old.partition(" to ")[2]
    return re.sub(rf"^{re.escape(tail)} to ", "", request.value, flags=re.I) if tail else request.value


def _checked(request: Request) -> Request:
    if len(request.value) > LONGEST_NAME:
        raise refusal(f"A name may be at most {LONGEST_NAME} characters.")
    if request.count is not None and not 0 < request.count <= _MOST_AT_ONCE:
        raise refusal(f"I can make from 1 to {_MOST_AT_ONCE} sections at a time.")
    return evolve(request, value=tidy(request.value))


def _save(desk: Desk, document: Document, what: str, section: str | None = None, *, outline: bool = False) -> Changed:
    desk.save(document, what)
    at = document.index(section)
    return Changed(
        document.node, what, None if at is None else document.heading(at), outline_of(document) if outline else ()
    )
