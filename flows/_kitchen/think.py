"""Handlers and guards of Think: whether to act, to propose, to ask, or just to answer."""

from turnchart.engine import Failed
from turnchart.flows._kitchen import understand
from turnchart.flows._kitchen.commands import MAX_STEPS, READS, Line
from turnchart.flows._kitchen.context import KitchenTurn, Request, add_line, amend, briefing, errand
from turnchart.flows._kitchen.effects import MakePlan, Rehearsal, Rehearse
from turnchart.flows._kitchen.names import is_grocery
from turnchart.flows._kitchen.phrases import LONGEST, asks_to_write
from turnchart.flows._kitchen.phrases.pointers import is_pointer
from turnchart.flows._kitchen.plans import Plan
from turnchart.flows._kitchen.reply import without_claims
from turnchart.flows._kitchen.subdomains import PARTS
from turnchart.flows._kitchen.wording import WORDING

_ECHOED = 80
_ANSWERS = {"confirm": "nothing_pending", "next": "no_next", "courtesy": "courtesy"}


def must_ask(turn: KitchenTurn) -> bool:
    return _question(turn.context.request) is not None


def ask(turn: KitchenTurn) -> KitchenTurn:
    line = _question(turn.context.request)
    assert line
    return amend(turn, lines=(line,), lacking=line.params.get("phrase"))


def drop_question(turn: KitchenTurn) -> KitchenTurn:
    return turn.set(earlier=None)


def _question(request: Request) -> Line | None:
    """What has to be said before anything can be done."""
    if request.problem:
        return Line("problem", {"cause": request.problem, "variant": "warning"})
    unknown = (
        one.text
        for one in request.understanding.entity_mentions
        if one.resolution == "unknown" and is_pointer(one.text)
    )
    if (phrase := next(unknown, None)) and (request.commands or asks_to_write(request.text)):
        return Line("which", {"phrase": phrase})
    for command in request.commands:
        is_dated = command.scope.since or command.scope.meal_type
        if command.verb in ("add", "change", "remove") and not (command.name or is_dated):
            place = PARTS[command.table].title if command.table else "kitchen"
            return Line(f"what_to_{command.verb}", {"place": place, "phrase": ""})
        if command.verb == "change" and not command.values:
            return Line("change_to_what", {"phrase": command.name})
        is_bare = (command.verb == "plan" and not (command.name and command.values["date"])) or (
            command.verb == "write_down" and not command.values
        )
        if is_bare and len(request.commands) > 1:
            return Line(f"{command.verb}_alone")
    return None


def has_commands(turn: KitchenTurn) -> bool:
    return bool(turn.context.request.commands)


def needs_a_plan(turn: KitchenTurn) -> bool:
    """The rules could not read it, or it changes the constraints while a draft is on the table."""
    request = turn.context.request
    change = request.understanding.constraint_snapshot
    has_draft = any(one.draft for one in turn.context.entities.active) or any(
        (one := turn.context.entities.get(ref)) and one.draft
        for ref in request.understanding.entity_curation.demote_to_background
    )
    return turn.has_model and (
        request.unread is not None or (has_draft and bool(change.new_constraints or change.overrides))
    )


def explain(turn: KitchenTurn) -> KitchenTurn:
    """For a message that asks for nothing, or for what only a model can do."""
    request = turn.context.request
    curation, change = request.understanding.entity_curation, request.understanding.constraint_snapshot
    if request.unread is not None:
        if len(request.unread) > LONGEST:
            return add_line(turn, "too_long", limit=f"{LONGEST:,}", variant="warning")
        return add_line(turn, "needs_model", text=request.unread[:_ECHOED] + "…" * (len(request.unread) > _ECHOED))
    if change.reset_all:
        return add_line(turn, "afresh", variant="divider")
    if change.new_constraints or change.overrides or change.reset_subdomain:
        held = [str(one) for one in turn.context.constraints]
        return add_line(turn, "constraints" if held else "no_constraints", constraints="; ".join(held))
    if curation.drop_entities or ("reject" in request.signals and curation.demote_to_background):
        return add_line(turn, "set_aside")
    return add_line(turn, next((_ANSWERS[one] for one in _ANSWERS if one in request.signals), "unchanged"))


# By rules


def rehearse(turn: KitchenTurn) -> Rehearse:
    return Rehearse(errand(turn))


def found_several(turn: KitchenTurn) -> bool:
    return bool(turn.event.result.candidates)


def ask_which(turn: KitchenTurn) -> KitchenTurn:
    return understand.ask_about(turn, turn.event.result.phrase, turn.event.result.candidates)


def cannot_be_done(turn: KitchenTurn) -> bool:
    return turn.event.result.problem is not None


def give_problem(turn: KitchenTurn) -> KitchenTurn:
    return add_line(turn, "problem", cause=turn.event.result.problem, variant="warning")


def a_model_may_know(turn: KitchenTurn) -> bool:
    """A question about a recipe that the owner does not have."""
    only_reads = all(command.verb in READS for command in turn.context.request.commands)
    return turn.has_model and only_reads and turn.event.result.lacks_a_recipe


def changes_nothing(turn: KitchenTurn) -> bool:
    """There is nothing to agree to in a doubtful request that would change nothing, and no reason to run it."""
    return _is_doubtful(turn) and not (turn.event.result.changes or turn.event.result.deletes)


def give_reply(turn: KitchenTurn) -> KitchenTurn:
    """ "I bought a new car" fits no row and names no food, so it was only a remark."""
    request, lines = turn.context.request, turn.event.result.lines
    is_idle = all(one.scope.told and not is_grocery(one.name) for one in request.commands)
    is_a_remark = is_idle and all(line.key == "not_found" for line in lines)
    return amend(turn, lines=(*request.lines, *([Line("remark")] if is_a_remark else lines)))


def needs_a_yes(turn: KitchenTurn) -> bool:
    return len(turn.event.result.deletes) > 1 or _is_doubtful(turn)


def _is_doubtful(turn: KitchenTurn) -> bool:
    writes = [one for one in turn.context.request.commands if one.verb not in READS]
    return (
        bool(writes)
        and not turn.context.request.agreed
        and (turn.event.result.inferred or any(one.doubtful for one in writes))
    )


def keep_rehearsal(turn: KitchenTurn) -> KitchenTurn:
    rehearsal: Rehearsal = turn.event.result
    changes = rehearsal.changes or (Line("would.summary", {"summary": rehearsal.summary}),) * bool(rehearsal.summary)
    return amend(turn, may_delete=rehearsal.deletes, changes=changes)


# With a model


def make_plan(turn: KitchenTurn) -> MakePlan:
    return MakePlan(briefing(turn))


def is_too_long(turn: KitchenTurn) -> bool:
    return len(turn.event.result.steps) > MAX_STEPS


def refuse_plan(turn: KitchenTurn) -> KitchenTurn:
    return add_line(turn, "plan_too_long", limit=MAX_STEPS, variant="warning")


def is_proposal(turn: KitchenTurn) -> bool:
    plan: Plan = turn.event.result
    proposes = plan.decision == "propose" or (
        plan.decision == "plan_direct" and not plan.steps and plan.proposal_message
    )
    return bool(proposes and (plan.steps or plan.proposal_message))


def has_steps(turn: KitchenTurn) -> bool:
    return bool(turn.event.result.decision == "plan_direct" and turn.event.result.steps)


def keep_plan(turn: KitchenTurn) -> KitchenTurn:
    plan: Plan = turn.event.result
    steps = tuple(sorted(plan.steps, key=lambda step: step.group))
    listed = (f"{number}. {step.description}" for number, step in enumerate(steps, 1))
    proposal = "\n".join(filter(None, [without_claims(plan.proposal_message), *listed, "Shall I go ahead?"]))
    return amend(turn, commands=(), steps=steps, proposal=proposal)


def pass_on_questions(turn: KitchenTurn) -> KitchenTurn:
    questions = without_claims("\n".join(turn.event.result.clarification_questions[:3]))
    return add_line(turn, "said", text=questions) if questions else add_line(turn, "no_plan")


# The proposal


def propose(turn: KitchenTurn) -> KitchenTurn:
    request = turn.context.request
    if not request.changes:
        return turn.say("said", text=request.proposal)
    for line in (*request.lines, Line("would"), *request.changes, Line("go_ahead")):
        turn = turn.say(line.key, **line.params)
    return turn


def proposed(turn: KitchenTurn) -> str:
    """The proposal in words, which an answer may say back."""
    request = turn.context.request
    said = propose(turn).messages[len(turn.messages) :]
    changes = (one.in_words(WORDING) for one in said if one.key.startswith("would."))
    return " ".join(changes) if request.changes else request.proposal


def has_no_steps_yet(turn: KitchenTurn) -> bool:
    return not (turn.context.request.commands or turn.context.request.steps)


def agree(turn: KitchenTurn) -> KitchenTurn:
    untold = () if turn.context.request.changes else turn.context.request.lines
    return understand.restate(amend(turn, agreed=True, lines=untold))


def ask_for_the_steps(turn: KitchenTurn) -> KitchenTurn:
    request = turn.context.request
    text = f"{request.text}\nYou proposed: {request.proposal}\nThe user agreed. Give its steps as a direct plan."
    return amend(turn, text=text, unread=request.text[:LONGEST])


def note_failure(turn: KitchenTurn) -> KitchenTurn:
    failure: Failed = turn.event
    request = turn.context.request
    turn = turn.set(failed=request.text) if failure.retryable and not request.changed else turn
    return turn.understand(turn.understood or request.understanding)


def can_retry(turn: KitchenTurn) -> bool:
    return turn.context.failed is not None
