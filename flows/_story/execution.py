"""Carrying a request out: the effects that it starts, and what is said when each ends."""

from attrs import evolve

from turnchart.engine.text import counted
from turnchart.flows._story import effects, jobs
from turnchart.flows._story.context import StoryTurn
from turnchart.flows._story.effects import Changed, Place, Prose
from turnchart.flows._story.jobs import lines, record, refocus, tell
from turnchart.flows._story.planning import tell_needs_model
from turnchart.flows._story.request import COMPOSING, DICTATING
from turnchart.flows._story.values import Focus, Heading, Node

_LONGEST_PROMPT = 500


def locate(turn: StoryTurn) -> effects.Locate:
    job, focus = turn.context.job, turn.context.focus
    selected = focus.section if focus.document == job.node.id else None
    return effects.Locate(job.node.id, evolve(job.request, value=""), selected)


def misses_its_section(turn: StoryTurn) -> bool:
    return bool(turn.event.result.problem)


def only_looks(turn: StoryTurn) -> bool:
    operation = turn.context.job.request.operation
    is_unplaced = operation == "open_to_write" and not turn.event.result.sections
    return is_unplaced or operation in ("open", "show", "length", "outline", "where")


def would_lose_text(turn: StoryTurn) -> bool:
    return turn.context.job.request.operation == "remove" and turn.event.result.sections[0].words > 0


def note_place(turn: StoryTurn) -> StoryTurn:
    place: Place = turn.event.result
    return jobs.update(turn, candidates=(place.node,), sections=place.sections, anchor=place.anchor)


def keep_place(turn: StoryTurn) -> StoryTurn:
    """Work in a document opens it, and writing in a section selects that. A question moves nothing."""
    place: Place = turn.event.result
    request = turn.context.job.request
    turn = note_place(turn)
    if request.intent in ("answer_question", "general_chat"):
        return turn
    selects = place.named and request.intent != "modify_structure" and not place.problem
    section = place.sections[0] if selects else None
    just_opens = request.intent == "open_and_write" and not (place.sections or place.problem or request.kind)
    if just_opens or turn.context.focus.document != place.node.id:
        turn = _open(turn, place.node, section, place.outline if just_opens else ())
    return _select(turn, section) if section else turn


def tell_problem(turn: StoryTurn) -> StoryTurn:
    place: Place = turn.event.result
    key = "no_sections" if place.problem.endswith("section") and not place.outline else place.problem
    turn = tell(turn, key, "info", label=place.node.label, outline=lines(place.outline))
    return tell_needs_model(turn) if turn.context.job.request.operation in COMPOSING and not turn.has_model else turn


def tell_what_is_there(turn: StoryTurn) -> StoryTurn:
    place: Place = turn.event.result
    request, section = turn.context.job.request, next(iter(place.sections), None)
    name, words = (section.name, section.words) if section else (place.node.label, place.node.words)
    if request.operation == "length":
        return tell(turn, "length", name=name, words=counted(words, "word"))
    if request.operation == "outline":
        count = counted(place.count, place.kind)
        return tell(turn, "outline", name=name, sections=count, outline=lines(place.outline))
    if request.operation == "where":
        return tell(turn, "where", document=str(place.node), section=section.name if section else "")
    if request.operation == "show" and (section or request.kind):
        return tell(turn, "text" if place.text else "no_text", name=name, words=counted(words, "word"), text=place.text)
    return turn


def create(turn: StoryTurn) -> effects.CreateDocument:
    return effects.CreateDocument(f"node-{turn.fresh_id('document')[:12]}", turn.context.job.request)


def tell_created(turn: StoryTurn) -> StoryTurn:
    changed: Changed = turn.event.result
    node = changed.node
    turn = _restructured(turn, "created", kind=node.kind)
    return jobs.mention(jobs.update(turn, candidates=(node,), starter=changed.outline), node).set(focus=Focus(node.id))


def tell_outlined(turn: StoryTurn) -> StoryTurn:
    return _restructured(turn, "outlined")


def delete(turn: StoryTurn) -> effects.DeleteDocument:
    return effects.DeleteDocument(turn.context.job.node.id)


def tell_deleted(turn: StoryTurn) -> StoryTurn:
    node: Node = turn.event.result.node
    turn = jobs.mention(turn.set(focus=Focus()) if turn.context.focus.document == node.id else turn)
    return record(turn, "delete_node", {"nodeId": node.id, "nodeName": node.label}, "deleted", label=node.label)


def restructure(turn: StoryTurn) -> effects.Restructure:
    job = turn.context.job
    section = job.sections[0].id if job.sections else None
    return effects.Restructure(
        job.node.id, job.request, section, job.anchor, f"section-{turn.fresh_id('section')[:12]}"
    )


def tell_restructured(turn: StoryTurn) -> StoryTurn:
    job, section = turn.context.job, turn.event.result.section
    operation, old = job.request.operation, job.sections[0].name if job.sections else job.node.label
    new = section.name if section else turn.event.result.node.label
    turn = _restructured(turn, f"done.{operation}", old=old, new=new, count=job.request.count or 1)
    if operation == "remove" and turn.context.focus.section == job.sections[0].id:
        return refocus(turn, section=None)
    return _select(turn, section) if operation == "add" else turn


def dictate(turn: StoryTurn) -> effects.Dictate:
    job, request = turn.context.job, turn.context.job.request
    replaces, leads = request.operation == "replace", request.position == "first"
    return effects.Dictate(job.node.id, job.sections[0].id, request.value, replaces, leads)


def compose(turn: StoryTurn) -> effects.Compose:
    job = turn.context.job
    return effects.Compose(job.node.id, job.sections[len(job.drafts)].id, job.request.operation, job.text, job.drafts)


def announce_section(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    done = len(job.drafts)
    return turn.say("composing", variant="info", name=job.sections[done].name, number=done + 1, count=len(job.sections))


def more_to_compose(turn: StoryTurn) -> bool:
    return len(turn.context.job.drafts) + 1 < len(turn.context.job.sections)


def keep_draft(turn: StoryTurn) -> StoryTurn:
    prose: Prose = turn.event.result
    job = turn.context.job
    turn = turn.say("draft", "draft", name=job.sections[len(job.drafts)].name, text=prose.text)
    turn = turn.say("cut_short", variant="warning") if prose.cut_short else turn
    return jobs.update(turn, drafts=(*job.drafts, prose.draft))


def save_drafts(turn: StoryTurn) -> effects.SaveDrafts:
    return effects.SaveDrafts(turn.context.job.node.id, turn.context.job.drafts)


def tell_written(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    operation = job.request.operation
    sizes = [len(job.request.value.split())] if operation in DICTATING else [draft.words for draft in job.drafts]
    key = "rewritten" if operation in ("replace", "improve", "rewrite") else "written"
    for section, size in zip(job.sections, sizes, strict=True):
        payload = {"sectionId": section.id, "prompt": job.text[:_LONGEST_PROMPT]}
        turn = record(
            turn,
            "generate_content",
            payload,
            key,
            name=section.name,
            words=counted(size, "word"),
            was=counted(section.words, "word"),
        )
    return turn


def answer(turn: StoryTurn) -> effects.Answer:
    job = turn.context.job
    document = job.node.id if len(job.candidates) == 1 else None
    return effects.Answer(job.text, turn.context.previous, document, job.sections[0].id if job.sections else None)


def tell_answer(turn: StoryTurn) -> StoryTurn:
    return record(turn, "message", {"content": turn.event.result, "type": "result"}, "answer")


def revert(turn: StoryTurn) -> effects.Revert:
    return effects.Revert(turn.context.job.request.operation, turn.context.job.request.target)


def tell_reverted(turn: StoryTurn) -> StoryTurn:
    changed: Changed = turn.event.result
    turn = jobs.mention(turn, changed.node)
    if not changed.what:
        return tell(turn, "creation_stands", "info", label=changed.node.label)
    key = "redone" if turn.context.job.request.operation == "redo" else "undone"
    return _restructured(turn, key, what=changed.what, words=counted(changed.node.words, "word"))


def _open(turn: StoryTurn, node: Node, section: Heading | None, outline: tuple[str, ...]) -> StoryTurn:
    payload = {"nodeId": node.id, "sectionId": section.id if section else None}
    turn = turn.set(focus=Focus(node.id))
    return record(turn, "open_document", payload, "opened", document=str(node), outline=lines(outline))


def _select(turn: StoryTurn, section: Heading) -> StoryTurn:
    turn = refocus(turn, section=section.id)
    params = {"name": section.name, "words": counted(section.words, "word")}
    return record(turn, "select_section", {"sectionId": section.id}, "selected", **params)


def _restructured(turn: StoryTurn, key: str, /, **params: object) -> StoryTurn:
    changed: Changed = turn.event.result
    job, node = turn.context.job, changed.node
    payload = {
        "action": job.request.operation,
        "format": node.format,
        "prompt": job.text[:_LONGEST_PROMPT],
        "nodeId": node.id,
    }
    return record(turn, "modify_structure", payload, key, label=node.label, outline=lines(changed.outline), **params)
