"""Reading a message: by the patterns, and by a model whose answer code then bounds."""

import re

from attrs import evolve

from turnchart.engine import Followed, Intent, Reading
from turnchart.engine.text import fold
from turnchart.flows._story.context import Job, StoryTurn, Writing
from turnchart.flows._story.effects import Analyse, Analysis
from turnchart.flows._story.formats import DEFAULT, FORMAT_NAMES, KINDS, format_named
from turnchart.flows._story.jobs import FORCE, referent, update
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.corrections import corrected
from turnchart.flows._story.phrases.messages import is_negated, read_request
from turnchart.flows._story.phrases.names import is_title
from turnchart.flows._story.phrases.requests import read_removal
from turnchart.flows._story.phrases.structure import spelt_out
from turnchart.flows._story.request import DICTATING, OPERATIONS, REVERTING, Request
from turnchart.flows.parts import read_answer

_MOST_ANALYSED = 4000
_HARMLESS = ("answer_question", "general_chat", "clarify_intent")

INTENTS: list[Intent[Writing]] = [
    Intent(label, {"type": "mean", "operation": operation}, examples.split("|"))
    for operation, label, examples in (
        (
            "list",
            "List my documents",
            "which stories have I got|remind me what I am writing|all my manuscripts",
        ),
        ("outline", "Show the outline", "how is the book organised|remind me of the chapters|the plan of this story"),
        (
            "length",
            "Count the words",
            "how far along is the manuscript|how many pages is my draft|the book's size",
        ),
        ("show", "Read it back", "recite the chapter|play back my dictation|remind me how the text goes"),
        ("where", "Where am I?", "which chapter are we in|I've lost my place in the book|where did I stop writing"),
        (
            "create",
            "Start a new novel",
            "I have an idea for another book|begin a fresh manuscript|a fresh story",
        ),
        ("undo", "Undo", "that edit was a mistake|reverse the last edit|I preferred the text as it was before"),
    )
]


def read_message(turn: StoryTurn, text: str) -> Reading:
    """Several requests are taken in turn. Only what the patterns cannot read is left to the sentence encoder."""
    request = _read(turn, text := spelt_out(text))
    if request.left_over and not request.unread and text.rstrip().endswith(request.left_over):
        first = re.sub(r"(?:,? and(?: then)?|,? then|,| [—–-])?\s*$", "", text.rstrip().removesuffix(request.left_over))
        return Followed({"type": "submit_text", "text": first}, request.left_over)
    is_a_name = is_title(text.strip())  # It may be that of a document or a section.
    is_unread = request.operation == "chat" and not is_a_name and not text.lower().startswith(FORCE)
    return None if is_unread else "submit_text"


def begin_by_meaning(turn: StoryTurn) -> StoryTurn:
    operation = turn.event.operation
    request = Request(operation, kind=DEFAULT if operation == "create" else "", by="meaning", guessed=True)
    return turn.set(job=Job(request=request), unfinished="")


def match_patterns(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    if job.request.guessed:  # by its meaning, or as a correction
        return adopt(turn, job.request)
    if job.forced and not turn.has_model:
        turn = turn.say("forced_without_model", variant="info")
    return adopt(turn, _read(turn, job.text))


def _read(turn: StoryTurn, text: str) -> Request:
    request, previous = read_request(text, has_selection=turn.context.focus.section is not None), turn.context.previous
    if request.operation == "undo" and re.search(r"(?i)\bput (?:it|that) back", text):
        return evolve(request, operation="redo") if re.search(r"(?i)\bundo\b", previous) else request
    names_it = request.operation == "rename" and fold(request.target) == "it"
    return ((request.operation == "chat" or names_it) and corrected(previous, text)) or request


def needs_analysis(turn: StoryTurn) -> bool:
    return turn.has_model and (turn.context.job.forced or turn.context.job.request.doubtful)


def analyse(turn: StoryTurn) -> Analyse:
    context = turn.context
    return Analyse(context.job.text[:_MOST_ANALYSED], context.previous, context.focus, referent(turn, "it"))


def take_analysis(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    request = bounded(turn.event.result, job.request, job.text)
    return adopt(turn, evolve(request, by="model", guessed=request.guessed or request.intent != job.request.intent))


def fall_back(turn: StoryTurn) -> StoryTurn:
    """To the patterns' reading, unless that would delete, or ask the same model again."""
    request = turn.context.job.request
    turn = turn.say("analysis_failed", variant="warning", advice=turn.event.advice)
    instead = {"delete": "hold_back", "remove": "hold_back", "chat": "unread"}.get(request.operation)
    return adopt(turn, Request(instead) if instead else request)


def adopt(turn: StoryTurn, request: Request) -> StoryTurn:
    return update(turn, request=request).understand({"intent": request.intent, "by": request.by})


def bounded(analysis: Analysis, seen: Request, text: str) -> Request:
    """The request that a model's analysis may become, given what the patterns saw in the same text."""
    intent, said = analysis.intent, fold(text[:_MOST_ANALYSED])
    is_talk = seen.operation == "decline" or (seen.intent == "answer_question" and not seen.doubtful)
    if seen.operation in (*DICTATING, *REVERTING) or (is_talk and intent not in _HARMLESS):
        return seen
    removal = re.search(rf"\b(?:{v.DELETE})\b(.*)", said)
    if intent == "clarify_intent" and not is_talk:
        if seen.intent in ("open_and_write", "delete_node") or seen.operation == "remove":
            return seen
        if seen.operation == "chat" and not is_negated(text):
            opens = re.search(
                r"\b(?:open|work on|(?:pull|bring) up|(?:show|display)(?: me)?(?= the| my| that))\b(.*)", said
            )
            if verb := removal or opens:
                return Request(read_removal(verb[1]) if removal else "open", verb[1].strip())
    if intent == "delete_node" and seen.operation != "delete":
        is_partial = re.search(
            rf"\b(?:{v.TEXT}|{v.SECTION}s?|(?:out of|from|in)(?! (?:the|my) (?:canvas|bin|trash)))\b", said
        )
        is_stray_answer = (answer := read_answer(text)) and not answer.rest
        if is_partial or is_stray_answer or is_negated(text) or seen.operation != "chat":
            return seen
    if seen.intent == "answer_question" and intent not in (*_HARMLESS, "open_and_write"):
        return seen
    return _filled(analysis, seen, said)


def _filled(analysis: Analysis, seen: Request, said: str) -> Request:
    """The writer's own words for a document or a name come before the model's."""
    named = " in ".join(filter(None, (analysis.section, analysis.document)))
    is_vague = seen.operation == "chat" or not seen.target or re.match(rf"{v.PRONOUN}(?: |$)", fold(seen.target))
    if analysis.intent == seen.intent:
        return (
            evolve(seen, target=named)
            if named and is_vague and seen.operation not in ("create", "add", "chat")
            else seen
        )
    operation = next(operations[0] for intent, operations in OPERATIONS.items() if intent == analysis.intent)
    if operation == "create":
        format = re.search(rf"\b(?:{FORMAT_NAMES})\b", f"{said} {fold(analysis.document)}")
        return Request(operation, value=analysis.name, kind=(format and format_named(format[0])) or DEFAULT)
    if analysis.intent == "modify_structure":
        if analysis.change == "add":
            kind = re.search(rf"\b({KINDS})", said)
            where = " in ".join(filter(None, (analysis.anchor, analysis.document)))
            return Request("add", where, analysis.name, kind[1] if kind else "section", position=analysis.position)
        return Request(
            analysis.change or "unclear", named, analysis.name, position=analysis.position, anchor=analysis.anchor
        )
    if not is_vague:
        return Request(operation, seen.target)
    # Of a sentence that no pattern read, only the name of a format can be trusted to mean a document.
    format = re.search(rf"\b(?:the|my|that|this) (?:{FORMAT_NAMES})s?\b", said)
    return Request(operation, named or (said if operation == "ask" else format[0] if format else ""))
