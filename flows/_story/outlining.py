"""A model's outline for a new document. The document has its starter outline until the writer approves this one."""

from turnchart.flows._story import effects, jobs
from turnchart.flows._story.context import StoryTurn
from turnchart.flows._story.phrases.messages import read_request
from turnchart.flows._story.templates import names_a_template
from turnchart.flows._story.values import OUTLINE_SIZES

_LONGEST_WISH = 4000


def wants_an_outline(turn: StoryTurn) -> bool:
    """Not if the writer chose a template, or a size that a model is not asked for."""
    request = turn.context.job.request
    return (
        turn.has_model and not names_a_template(request) and (request.count is None or request.count in OUTLINE_SIZES)
    )


def draft(turn: StoryTurn) -> effects.DraftOutline:
    job = turn.context.job
    return effects.DraftOutline(job.node.id, job.text[-_LONGEST_WISH:], job.request.count, job.outline)


def keep(turn: StoryTurn) -> StoryTurn:
    return jobs.update(turn, outline=turn.event.result)


def tell_failure(turn: StoryTurn) -> StoryTurn:
    return turn.say("outline_failed", variant="warning", label=turn.context.job.node.label, advice=turn.event.advice)


def ask(turn: StoryTurn) -> StoryTurn:
    job = turn.context.job
    rows = ("  " * (part.level - 1) + part.name + f": {part.summary}" * bool(part.summary) for part in job.outline)
    return turn.say("approve_outline", label=job.node.label, outline=jobs.lines(rows))


def asks_for_changes(turn: StoryTurn, text: str) -> bool:
    """The new document has no text yet, so "make it darker" is about the outline."""
    return not turn.unprompted and read_request(text).operation in ("improve", "rewrite")


def wants_changes(turn: StoryTurn) -> bool:
    return asks_for_changes(turn, turn.event.text)


def read_changes(turn: StoryTurn, text: str) -> str | None:
    return "submit_text" if asks_for_changes(turn, text) else None


def add_wish(turn: StoryTurn) -> StoryTurn:
    return jobs.update(turn, text=f"{turn.context.job.text}\n{turn.event.text}")


def save(turn: StoryTurn) -> effects.SaveOutline:
    job = turn.context.job
    return effects.SaveOutline(job.node.id, job.outline, job.starter)
