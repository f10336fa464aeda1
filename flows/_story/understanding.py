"""Reading a message: by the patterns, and by a model whose answer code then bounds."""

import re

from attrs import evolve

from turnchart.engine.text import fold
from turnchart.flows._story.context import StoryTurn
from turnchart.flows._story.effects import Analyse, Analysis
from turnchart.flows._story.formats import DEFAULT, FORMAT_NAMES, KINDS, format_named
from turnchart.flows._story.jobs import referent, update
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.requests import is_negated, read_removal, read_request
from turnchart.flows._story.request import DICTATING, OPERATIONS, Request
from turnchart.flows.parts import read_answer

_MOST_ANALYSED = 4000
_HARMLESS = ("answer_question", "general_chat", "clarify_intent")


def match_patterns(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    if job.forced and not turn.has_model:
        turn = turn.say("forced_without_model", variant="info")
    return adopt(turn, read_request(job.text, has_selection=turn.context.focus.section is not None))


def needs_analysis(turn: StoryTurn) -> bool:
    return turn.has_model and (turn.context.job.forced or turn.context.job.request.doubtful)


def analyse(turn: StoryTurn) -> Analyse:
    context = turn.context
    return Analyse(context.job.text[:_MOST_ANALYSED], context.previous, context.focus, referent(turn, "it"))


def take_analysis(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    return adopt(turn, evolve(bounded(turn.event.result, job.request, job.text), by="model"))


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
    if seen.operation in (*DICTATING, "undo", "redo", "restore") or (is_talk and intent not in _HARMLESS):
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
