"""The questions: which document, whether to delete, and whether a message meant a change."""

import re

from attrs import evolve

from turnchart.engine import Followed, Message, Reading, Refusal
from turnchart.engine.text import counted, fold, words
from turnchart.flows._story import jobs
from turnchart.flows._story.context import StoryTurn
from turnchart.flows._story.formats import ANY_DOCUMENT, FORMAT_NAMES
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.corrections import other_section
from turnchart.flows._story.phrases.creation import read_naming
from turnchart.flows._story.phrases.documents import options_of
from turnchart.flows._story.phrases.messages import read_request, without_courtesy
from turnchart.flows._story.request import COMPOSING, Request
from turnchart.flows.parts import Clarification, Question, read_commands, read_consent

_LONGEST_QUOTED = 120
_DELETING = ("delete", "remove", "trash", "erase", "get rid")
_OPENING = ("open", "show", "work on", "in")
_CLOSES = re.compile(rf"(?:please )?close(?: it| (?:the|this|my) (?:{FORMAT_NAMES}|{ANY_DOCUMENT}))?(?: please)?")
# With a document open, these move in it and read it, where elsewhere they start over and repeat.
_OF_THE_DOCUMENT = re.compile(
    r"\bback to the (?:start|beginning)\b|\b(?:hear|read) (?:it|that|this) (?:again|once|one)"
)
_PUZZLED = re.compile(r"(?:which|what do you mean|whats the difference)\b.*|\w+")


def read_command(turn: StoryTurn, text: str) -> Reading:
    """With no question open, "undo" is a request, and only "quit" and "exit" leave."""
    if turn.unprompted and (turn.state != "ready" or any(map(_is_a_setback, turn.messages))):
        return Refusal("left_over", {"text": text[:_LONGEST_QUOTED]})
    if _CLOSES.fullmatch(fold(text[:100])):
        return "close_document" if turn.state == "ready" else "go_back"
    command = read_commands(turn, text)
    if turn.state == "ready" and turn.context.focus.document and _OF_THE_DOCUMENT.search(fold(text[:100])):
        return None
    if turn.state == "ready" and command == "repeat":
        return Refusal("nothing_to_repeat")
    if turn.state != "ready" or command not in ("go_back", "cancel"):
        return command
    if command == "go_back":
        return None if "undo" in words(text) else command
    return command if {"quit", "exit"} & set(words(text)) else Refusal("nothing_to_cancel")


def _is_a_setback(message: Message) -> bool:
    """A later request may count on the one before it, as in "open Salt and add a chapter"."""
    done = message.params.get("data") if message.category == "action" else None
    return message.category == "error" or bool(done and done["payload"].get("type") in ("info", "error"))


def is_request(turn: StoryTurn, text: str) -> bool:
    request = read_request(text)
    is_puzzled = request.operation == "ask" and _PUZZLED.fullmatch(fold(text))
    # "Delete it" says again what was asked, and still does not say which.
    is_echo = (
        turn.state == "clarification"
        and request.operation == turn.context.job.request.operation in ("open", "delete")
        and re.fullmatch(rf"(?:{v.PRONOUN})?", fold(request.target))
    )
    return request.operation not in ("chat", "greet") and not is_puzzled and not is_echo


def which_document(turn: StoryTurn) -> Question:
    job = turn.context.job
    kinds = {node.kind for node in job.candidates}
    verb = {"delete_node": "delete", "open_and_write": "open"}.get(job.request.intent, "use")
    echoes = (*(_DELETING if verb == "delete" else _OPENING), "document", "node", *(kinds if len(kinds) == 1 else ()))
    return Question(f"Which one shall I {verb}?", options_of(job.candidates), echoes)


WHICH_DOCUMENT = Clarification(which_document, is_request, destroys=jobs.asked_to("delete"))


def begin_among_options(turn: StoryTurn) -> StoryTurn:
    """The request that replaces the question may point at its options, as "rename the first one" does."""
    return jobs.update(jobs.begin(turn), candidates=turn.context.job.candidates)


def request_clarification(turn: StoryTurn) -> StoryTurn:
    job, question = turn.context.job, which_document(turn)
    payload = {
        "message": f"I found {job.found}. {question.text}",
        "originalAction": job.request.intent,
        "options": [{"id": one.id, "label": one.label, "description": one.description} for one in question.options],
    }
    key = "found_many" if job.matches > len(job.candidates) else "found"
    return jobs.record(turn, "request_clarification", payload, key, found=job.found, shown=len(job.candidates))


def keep_choice(turn: StoryTurn) -> StoryTurn:
    [option], job = WHICH_DOCUMENT.chosen(turn), turn.context.job
    chosen = tuple(node for node in job.candidates if node.id == option.id)
    return restate(jobs.mention(jobs.update(turn, candidates=chosen, matches=1), *chosen))


def restate(turn: StoryTurn) -> StoryTurn:
    """A typed answer is understood as the request that it completes."""
    return turn.understand({**turn.understood, "intent": turn.context.job.request.intent}) if turn.understood else turn


def chosen_by_model(turn: StoryTurn) -> bool:
    return turn.inferred


def is_in_doubt(turn: StoryTurn) -> bool:
    request = turn.context.job.request
    changes = request.intent not in ("answer_question", "general_chat", "clarify_intent")
    can_be_done = turn.has_model or request.operation not in COMPOSING
    return changes and can_be_done and bool(request.unread or request.guessed)


def ask_to_change(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    request, names = job.request, [section.name for section in job.sections]
    label = job.node.label if job.candidates else ""
    key = "compose" if request.operation in COMPOSING else request.operation
    if request.operation in ("create", "add") and not request.value:
        key += "_unnamed"
    turn = turn.say("partly_read", variant="info", words=request.unread) if request.unread else turn
    return turn.say(
        f"confirm.{key}",
        label=label,
        name=names[0] if len(names) == 1 else label,
        value=request.value[:_LONGEST_QUOTED] + "…" * (len(request.value) > _LONGEST_QUOTED),
        kind=request.kind.replace("-", " ") or "section",
        place=" ".join(filter(None, (request.position, request.anchor))),
    )


def agree(turn: StoryTurn) -> StoryTurn:
    request = evolve(turn.context.job.request, unread="", guessed=False)
    return restate(jobs.update(turn, request=request, sections=()))


def _new_name(turn: StoryTurn, text: str) -> str:
    """ "No, call it Salt" is about what was proposed, and not about what is open."""
    name = turn.context.job.request.operation in ("create", "add", "rename") and read_naming(without_courtesy(text))
    return name.value if name else ""


def read_new_name(turn: StoryTurn, text: str) -> Reading:
    return "submit_text" if _new_name(turn, text) else None


def gives_a_new_name(turn: StoryTurn) -> bool:
    return bool(_new_name(turn, turn.event.text))


def take_new_name(turn: StoryTurn) -> StoryTurn:
    request = evolve(turn.context.job.request, value=_new_name(turn, turn.event.text), unread="", guessed=True)
    return jobs.update(turn, request=request).ask_again()


def read_new_request(turn: StoryTurn, text: str) -> Reading:
    """A request that is no answer replaces the question."""
    return "submit_text" if read_consent(text) is None and is_request(turn, text) else None


def ask_to_delete(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    turn = turn.say("partly_read", variant="info", words=job.request.unread) if job.request.unread else turn
    if job.sections:
        [section] = job.sections
        return turn.say(
            "confirm_removal", section=section.name, words=counted(section.words, "word"), label=job.node.label
        )
    return turn.say("confirm_deletion", label=job.node.label, kind=job.node.kind, words=counted(job.node.words, "word"))


def names_another_section(turn: StoryTurn) -> bool:
    return bool(turn.context.job.sections and other_section(turn.event.text))


def take_other_section(turn: StoryTurn) -> StoryTurn:
    """It is asked about in turn, even if it is empty."""
    return jobs.update(jobs.begin(turn), request=Request("remove", other_section(turn.event.text) or "", guessed=True))


def read_confirmation(turn: StoryTurn, text: str) -> Reading:
    """A yes may repeat the request, as "yes, delete the report" does."""
    job = turn.context.job
    named = job.sections[0].name if job.sections else f"{job.node.label} {job.node.kind} document node"
    if job.sections and other_section(text):
        return "submit_text"
    answer = read_consent(text, f"delete {named}")
    if answer is None:
        return "no" if re.match(r"(?:keep|leave) ", fold(text)) else "submit_text" if is_request(turn, text) else None
    if answer.kind == "no" and answer.rest and is_request(turn, answer.rest):
        return "submit_text"
    return Followed("yes", answer.rest) if answer.kind == "yes" and answer.rest else answer.kind
