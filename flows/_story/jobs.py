"""The beginning and end of a request, and the messages that record what it did."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from turnchart.engine import Failed, Guard, Message
from turnchart.flows._story.context import Job, StoryTurn, Writing
from turnchart.flows._story.values import Node
from turnchart.flows._story.wording import WORDING
from turnchart.flows.parts.entities import Entities, Entity

_REMEMBERED = 300
FORCE = "model:"


def begin(turn: StoryTurn) -> StoryTurn:
    text = turn.event.text.strip()
    if text[: len(FORCE)].lower() == FORCE:
        return turn.set(job=Job(text[len(FORCE) :].strip(), forced=True), unfinished="")
    return turn.set(job=Job(text, turn.event.force_model), unfinished="")


def begin_again(turn: StoryTurn) -> StoryTurn:
    return turn.set(job=Job(turn.context.unfinished), unfinished="")


def is_unfinished(turn: StoryTurn) -> bool:
    return bool(turn.context.unfinished)


def update(turn: StoryTurn, **changes: Any) -> StoryTurn:
    return turn.set(job=evolve(turn.context.job, **changes))


def refocus(turn: StoryTurn, **changes: str | None) -> StoryTurn:
    return turn.set(focus=evolve(turn.context.focus, **changes))


def mention(turn: StoryTurn, *nodes: Node) -> StoryTurn:
    return turn.set(seen=Entities().register(Entity("document", node.id, node.label) for node in nodes))


def referent(turn: StoryTurn, phrase: str) -> str | None:
    """The id of the one document, among those last mentioned, that `phrase` means."""
    meant = turn.context.seen.resolve(phrase).entities
    return meant[0].id if len(meant) == 1 else None


def finish(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    if job.request.left_over:
        turn = turn.say("left_over", variant="info", text=job.request.left_over)
    return turn.set(job=Job(), previous=job.text[:_REMEMBERED] or turn.context.previous)


def fail(turn: StoryTurn) -> StoryTurn:
    failure: Failed = turn.event
    if failure.type.startswith("nothing_to_"):
        return tell(turn, failure.type)
    return turn.report(failure).set(
        unfinished=turn.context.job.text if failure.retryable and not turn.context.job.starter else ""
    )


def stop(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    is_created = job.request.operation == "create" and job.starter  # To try again would make a second document.
    return turn.say("stopped", variant="info").set(unfinished="" if is_created else job.text)


def forget(turn: StoryTurn) -> StoryTurn:
    return evolve(turn, context=Writing())


def step_out(turn: StoryTurn) -> StoryTurn:
    """Going back leaves the section, and then the document. It never undoes a change."""
    if turn.context.focus.section:
        return refocus(turn, section=None).say("left_section")
    return close_document(turn)


def close_document(turn: StoryTurn) -> StoryTurn:
    return refocus(turn, document=None, section=None).say("closed" if turn.context.focus.document else "nothing_open")


def greet(turn: StoryTurn) -> StoryTurn:
    return turn.say("greeting", variant="greeting") if turn.event is None else turn


def asked_to(*operations: str) -> Guard:
    def guard(turn: StoryTurn) -> bool:
        return turn.context.job.request.operation in operations

    guard.__name__ = f"asked_to_{'_or_'.join(operations)}"
    return guard


def record(turn: StoryTurn, action: str, payload: dict[str, Any], key: str, /, **params: Any) -> StoryTurn:
    """Say that one of the seven actions was carried out."""
    return turn.say(key, "action", data={"type": action, "payload": payload}, **params)


def tell(turn: StoryTurn, key: str, tone: str = "result", /, **params: Any) -> StoryTurn:
    """The action `message`."""
    content = Message("agent", "action", key, params).in_words(WORDING)
    return record(turn, "message", {"content": content, "type": tone}, key, **params)


def lines(items: Iterable[object]) -> str:
    return "\n".join(map(str, items))
