"""What follows from the documents that a request matches: none, one or several."""

import re

from attrs import evolve

from turnchart.engine import Failed
from turnchart.engine.text import counted, fold
from turnchart.flows._story import jobs
from turnchart.flows._story.context import StoryTurn
from turnchart.flows._story.effects import FindDocuments, Found
from turnchart.flows._story.jobs import lines, tell
from turnchart.flows._story.phrases.documents import options_of
from turnchart.flows._story.phrases.numbers import ORDINAL
from turnchart.flows._story.phrases.vocabulary import DELETE
from turnchart.flows._story.request import COMPOSING, DICTATING, RESTRUCTURING
from turnchart.flows._story.understanding import adopt
from turnchart.flows.parts import Question, read_answer

NEEDS_ONE_DOCUMENT = ("open", "show", "delete", "outline", *COMPOSING, *RESTRUCTURING, *DICTATING)
_LONGEST_QUOTED = 2000
_PLACE_IN_LIST = re.compile(rf"(?:the )?(?:{ORDINAL})(?: one)?|(?:number )?\d+")


def find_documents(turn: StoryTurn) -> FindDocuments:
    request = turn.context.job.request
    target = "" if request.operation in ("create", "how", "where") else request.target
    is_place_in_list = len(turn.context.seen.known) > 1 and _PLACE_IN_LIST.fullmatch(fold(target))
    pointed = _option_meant(turn, target) or (jobs.referent(turn, target) if is_place_in_list else None)
    focus, mentioned = turn.context.focus, jobs.referent(turn, "it")
    # In "add a section called Risks to Harbour Study", only the canvas knows where the name ends.
    anchor = request.value.partition(" to ")[2] if request.operation == "add" else request.anchor
    return FindDocuments(request.operation, target, anchor, focus, mentioned, pointed)


def _option_meant(turn: StoryTurn, target: str) -> str | None:
    """The option that `target` points at, of the question that this request replaced."""
    options, said = options_of(turn.context.job.candidates), fold(target)
    points = _PLACE_IN_LIST.fullmatch(said) or re.match(r"the (?:\w+ )?one\b", said)
    picked = Question("", options).picked(target) if options and points else ()
    return options[picked[0]].id if picked else None


def one_to_delete(turn: StoryTurn) -> bool:
    found: Found = turn.event.result
    return found.operation == "delete" and found.total == 1


def several_match(turn: StoryTurn) -> bool:
    """It is no use asking which document, if the work then needs a model that is not there."""
    found: Found = turn.event.result
    if found.total < 2 or (
        found.operation in (*COMPOSING, "ask") and found.operation != "open_to_write" and not turn.has_model
    ):
        return False
    is_named = found.operation == "ask" and found.part != fold(turn.context.job.request.target)
    return found.operation in NEEDS_ONE_DOCUMENT or is_named or (found.operation == "length" and bool(found.part))


def none_match(turn: StoryTurn) -> bool:
    found: Found = turn.event.result
    return not found.total and found.operation in (*NEEDS_ONE_DOCUMENT, "length")


def keep_matches(turn: StoryTurn) -> StoryTurn:
    found: Found = turn.event.result
    request = turn.context.job.request
    keeps_its_words = found.operation in ("create", "restore", "how")
    request = evolve(request, operation=found.operation, target=request.target if keeps_its_words else found.part)
    request = request.leaving(found.unread)
    turn = jobs.update(adopt(turn, request), candidates=found.nodes, matches=found.total)
    is_about_them = found.operation in (*NEEDS_ONE_DOCUMENT, "length", "list") or (
        found.operation == "ask" and found.total == 1
    )
    # The options of a question are no list to point into: once it has expired, nothing may pick one.
    is_shown = found.total == 1 or not several_match(turn)
    return jobs.mention(turn, *found.nodes * is_shown) if is_about_them else turn


def tell_no_match(turn: StoryTurn) -> StoryTurn:
    found: Found = turn.event.result
    wanted = turn.context.job.request.target
    turn = adopt(turn, evolve(turn.context.job.request, operation=found.operation))
    turn = turn.report(Failed("no_match"))
    if not found.others:
        turn = tell(turn, "empty_canvas", "error")
    else:
        turn = tell(turn, "no_match", "error", wanted=wanted[:100], documents=lines(found.others))
    return tell_needs_model(turn) if found.operation in COMPOSING and not turn.has_model else turn


def has_one_document(turn: StoryTurn) -> bool:
    job = turn.context.job
    return len(job.candidates) == 1 and job.request.operation in (*NEEDS_ONE_DOCUMENT, "length", "ask", "where")


def lacks_a_detail(turn: StoryTurn) -> bool:
    request = turn.context.job.request
    needs_value = request.operation in ("rename", *DICTATING)
    return (needs_value and not request.value.strip()) or (request.operation == "move" and not request.position)


def ask_for_detail(turn: StoryTurn) -> StoryTurn:
    return tell(turn, f"how.{turn.context.job.request.operation}", "info")


def tell_needs_model(turn: StoryTurn) -> StoryTurn:
    return tell(turn, "needs_model", "info")


def reply_by_rule(turn: StoryTurn) -> StoryTurn:
    """For a request that needs neither one document nor a model, or that has no model."""
    job = turn.context.job
    operation = job.request.operation
    if operation in ("list", "length"):
        if not job.candidates:
            return tell(turn, "none_listed")
        shown = "first_listed" if job.matches > len(job.candidates) else "listed"
        words = counted(sum(node.words for node in job.candidates), "word")
        return tell(turn, shown, count=job.matches, found=job.found, words=words, documents=lines(job.candidates))
    if operation in (*COMPOSING, "ask"):
        return tell_needs_model(turn)
    if operation == "chat" and (answer := read_answer(job.text)) and not answer.rest:
        return tell(turn, "no_question", "info")
    if operation == "how":
        return tell(turn, "how_to_delete" if re.search(rf"\b(?:{DELETE})\b", fold(job.text)) else "help", "info")
    if operation in ("chat", "unclear", "unread"):
        return tell(turn, f"not_understood.{operation}", "info", text=job.text[:_LONGEST_QUOTED])
    return tell(turn, "nothing_open" if operation == "where" else operation, "info")
