"""The services that need a model. They load what it must see, within fixed limits, and check what it says."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from attrs import frozen
from pydantic import BaseModel, Field

from turnchart.engine import Call, ServiceError
from turnchart.engine.models import Gateway, Prompt
from turnchart.engine.text import counted, tidy, words
from turnchart.flows._story.canvas import Canvas
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.effects import Analyse, Analysis, Answer, Compose, DraftOutline, Prose
from turnchart.flows._story.finding import MOST_LISTED
from turnchart.flows._story.formats import DEFAULT, FORMATS
from turnchart.flows._story.locating import outline_of
from turnchart.flows._story.outline import index_of
from turnchart.flows._story.request import Intent
from turnchart.flows._story.templates import sections_of
from turnchart.flows._story.values import LONGEST_NAME, OUTLINE_SIZES, Document, Draft, Section, count_words

MOST_REWRITTEN = 6000
"""Words. A model must see and return the whole of a section that it rewrites."""
_NEARBY = 4000
_LONGEST_SUMMARY = 400
_EXCERPT, _EXCERPTS = 1500, 8
_FENCED = re.compile(r"```(?:markdown|md|text|plaintext)?\n(.*)```", re.S)

_ANALYSE = """You route the messages of a writer who has a canvas of documents. Give the intent of `message`:
- write_content: write or continue a section.
- improve_content: edit a section's text, which includes cutting words or paragraphs from it.
- rewrite_with_coherence: rewrite several sections so that they agree.
- answer_question: any question.
- create_structure: start a new document.
- modify_structure: add, rename, move or remove a section, or rename a document. Give `change`.
- open_and_write: open a document or go to a section.
- delete_node: delete a whole document.
- clarify_intent: you cannot tell. Never use it for opening or deleting: the program asks which document is meant.
- general_chat: anything else, and a request not to do something.
Where you can tell what a pronoun means, give the title or format in `document` and the name in `section`.
`name` is a new name. `position` and `anchor` say where a section goes, and next to which. Leave the rest null."""
_ONLY_TEXT = "Reply with the text alone, in the language and conventions of the document, with no heading or comment."
_WRITE = f"Write what comes next in `section`, after `text_so_far`, as `instruction` asks. {_ONLY_TEXT}"
_IMPROVE = f"Revise `text` as `instruction` asks. Return all of it, and keep what needs no change. {_ONLY_TEXT}"
_REWRITE = (
    "You are revising a document section by section, as `instruction` asks. Revise `text` so that it agrees with that "
    f"and with `text_before`. Return all of it, and keep what needs no change. {_ONLY_TEXT}"
)
_ANSWER = (
    "You assist a writer. Reply briefly to `message`. For facts about their work, use only `canvas`, `outline` and "
    "`excerpts`, and say so if they do not tell. This reply changes no document, so never say that it does."
)
_OUTLINE = (
    "Plan the outline of a writer's new document, as `wish` asks and in its language. Give from 3 to 20 sections in "
    "order, or exactly `count` if that is given. Each has a short name, a summary of one sentence, and a level: 1 at "
    "the top, 2 inside the section before, and so on. `kinds` are the format's kinds of section, outermost first. "
    "If there is an `earlier_outline`, the writer wants it changed."
)


class _Entry(BaseModel):
    name: str
    summary: str
    level: int


class _Outline(BaseModel):
    sections: list[_Entry] = Field(min_length=OUTLINE_SIZES[0], max_length=OUTLINE_SIZES[-1])


class _Reading(BaseModel):
    intent: Intent
    document: str | None = None
    section: str | None = None
    name: str | None = None
    change: Literal["add", "rename", "move", "remove"] | None = None
    position: Literal["before", "after", "inside", "first", "last"] | None = None
    anchor: str | None = None


@frozen
class Models:
    gateway: Gateway
    canvas: Canvas

    def analyse(self, effect: Analyse, call: Call) -> Analysis:
        with self.canvas.reading(call.owner) as desk:
            data: dict[str, Any] = {
                "message": effect.text,
                "previous_message": effect.previous,
                "canvas": _canvas(desk),
            }
            if mentioned := desk.get(effect.mentioned):
                data["last_mentioned"] = mentioned.label
            if opened := desk.get(effect.focus.document):
                at = opened.index(effect.focus.section)
                data |= {**_about(opened), "selected": None if at is None else opened.sections[at].name}
        read = self.gateway.ask(Prompt(_ANALYSE, data, max_tokens=1024), _Reading, call)
        document, section, name, anchor = (
            " ".join((text or "").split())[:LONGEST_NAME]
            for text in (read.document, read.section, read.name, read.anchor)
        )
        return Analysis(read.intent, document, section, name, read.change or "", read.position or "", anchor)

    def outline(self, effect: DraftOutline, call: Call) -> tuple[Section, ...]:
        with self.canvas.reading(call.owner) as desk:
            document = desk.require(effect.document)
        format = document.format or DEFAULT
        data = {
            "title": document.label,
            "format": format,
            "kinds": FORMATS[format].levels,
            "wish": effect.wish,
            "count": effect.count,
            "earlier_outline": [f"{part.name}: {part.summary}" for part in effect.earlier],
        }
        entries = self.gateway.ask(Prompt(_OUTLINE, data, max_tokens=4096), _Outline, call).sections
        rows = [
            (tidy(_storable(one.name))[:LONGEST_NAME], one.level, tidy(_storable(one.summary))[:_LONGEST_SUMMARY])
            for one in entries
        ]
        if not all(name for name, _, _ in rows):
            raise ServiceError("unfinished", "A section of the model's outline had no name.")
        return sections_of(f"{document.id}-outline", format, rows)

    def compose(self, effect: Compose, call: Call) -> Prose:
        replaces = effect.operation in ("improve", "rewrite")
        with self.canvas.reading(call.owner) as desk:
            document = desk.require(effect.document)
            at = index_of(document, effect.section)
            section = document.sections[at]
            if replaces and section.words > MOST_REWRITTEN:
                advice = f"“{section.name}” has {counted(section.words, 'word')}, and the limit is {MOST_REWRITTEN:,}."
                raise ServiceError("too_long", advice=advice)
            if effect.operation == "improve" and not section.words:
                raise ServiceError("impossible", advice=f"“{section.name}” has no text of its own to improve.")
            text = desk.text(section.passages)
            data = {
                **_about(document),
                "section": {"name": section.name, "summary": section.summary, "target_words": section.target_words},
                "text_before": _text_before(desk, document, at, effect.earlier),
                **({"text": text} if replaces else {"text_so_far": text[-2 * _NEARBY :]}),
                "instruction": effect.instruction,
            }
        instructions = {"improve": _IMPROVE, "rewrite": _REWRITE}.get(effect.operation, _WRITE)
        room = max(4096, 2 * section.words if replaces else 0)
        if effect.earlier:
            call.stream("\n\n")
        reply = self.gateway.reply(Prompt(instructions, data, max_tokens=room), call, on_text=call.stream)
        written = _storable(reply.text)
        if (fenced := _FENCED.fullmatch(written)) and "```" not in fenced[1] + text:
            written = fenced[1].strip()
        if not written or (replaces and reply.truncated):
            raise ServiceError("unfinished", "The model's text was empty or cut short.")
        with self.canvas.database.write(call.owner) as connection:
            passage = Desk(connection, call.owner).keep_passage(written)
        draft = Draft(section.id, passage, count_words(written), section.passages if replaces else None)
        return Prose(written, draft, reply.truncated)

    def answer(self, effect: Answer, call: Call) -> str:
        with self.canvas.reading(call.owner) as desk:
            data: dict[str, Any] = {"previous_message": effect.previous, "canvas": _canvas(desk)}
            if document := desk.get(effect.document):
                data |= {**_about(document), "excerpts": _excerpts(desk, document, effect)}
        reply = self.gateway.reply(Prompt(_ANSWER, {**data, "message": effect.text}), call, on_text=call.stream)
        if not (said := _storable(reply.text)):
            raise ServiceError("server_error", "The model's answer held no text.", retryable=True)
        return said


def _storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode().strip()


def _canvas(desk: Desk) -> list[str]:
    return [str(node) for node in desk.nodes()[:MOST_LISTED]]


def _about(document: Document) -> dict[str, Any]:
    return {"document": f"{document.node} {document.summary}".strip(), "outline": outline_of(document)}


def _text_before(desk: Desk, document: Document, at: int, drafts: Sequence[Draft]) -> str:
    """The end of the nearest earlier text, as this request has redrafted it."""
    drafted = {draft.section: (draft.passage,) for draft in drafts}
    earlier = (drafted.get(section.id, section.passages) for section in reversed(document.sections[:at]))
    return desk.text(next(filter(None, earlier), ()))[-_NEARBY:]


def _excerpts(desk: Desk, document: Document, effect: Answer) -> list[dict[str, str]]:
    """The pieces that share the rarest words with the question, in the document's order."""
    at = document.index(effect.section)
    pieces = []
    for section in document.sections if at is None else (document.sections[inner] for inner in document.span(at)):
        text = desk.text(section.passages)
        pieces += [(section.name, text[start : start + _EXCERPT + 100]) for start in range(0, len(text), _EXCERPT)]
    asked = set(words(effect.text))
    shared = [asked.intersection(words(text)) for _, text in pieces]
    rarity = {word: 1 / sum(word in found for found in shared) for word in set().union(*shared)}
    best = sorted(range(len(pieces)), key=lambda piece: -sum(rarity[word] for word in shared[piece]))[:_EXCERPTS]
    return [{"section": pieces[piece][0], "text": pieces[piece][1]} for piece in sorted(best)]
