"""Handlers and guards of Act: the rules' commands in one transaction, or a model's plan a step at a time."""

import json

from attrs import evolve

from turnchart.engine.models import ToolCall
from turnchart.flows._kitchen.commands import Outcome
from turnchart.flows._kitchen.consent import question_for
from turnchart.flows._kitchen.context import KitchenTurn, add_line, amend, briefing, errand
from turnchart.flows._kitchen.effects import ChooseTools, Look, Perform, Used, UseTools
from turnchart.flows._kitchen.plans import Step, Tally
from turnchart.flows._kitchen.reply import without_claims
from turnchart.flows.parts.tool_loop import ToolLoop

_FINDING = 8000


def look(turn: KitchenTurn) -> Look:
    return Look(errand(turn))


def settled_it(turn: KitchenTurn) -> bool:
    return turn.event.result is not None


def has_steps(turn: KitchenTurn) -> bool:
    return bool(turn.context.request.steps)


def perform(turn: KitchenTurn) -> Perform:
    return Perform(errand(turn), turn.context.request.may_delete)


def keep_outcome(turn: KitchenTurn) -> KitchenTurn:
    outcome: Outcome = turn.event.result
    entities = turn.context.entities.register(outcome.touched)
    gone = {(one.kind, one.id or one.ref) for one in outcome.gone}
    entities = entities.curate(drop={one.ref for one in entities.known if (one.kind, one.id or one.ref) in gone})
    if any(line.key == "saved" for line in outcome.lines):
        turn = turn.set(dictation=None)
    return amend(turn.set(entities=entities), lines=(*turn.context.request.lines, *outcome.lines))


# A model's plan


def _step(turn: KitchenTurn) -> Step:
    request = turn.context.request
    return request.steps[len(request.findings)]


def _hear(turn: KitchenTurn, text: str) -> KitchenTurn:
    """A model's own words are shown only as an analysis. What was done is told from the tools' results."""
    kept = without_claims(text) if _step(turn).step_type == "analyze" else ""
    return add_line(turn, "said", text=kept) if kept else turn


def _hear_result(turn: KitchenTurn, call: ToolCall, result: object) -> KitchenTurn:
    is_answer = call.name == "step_complete" and result == {"ok": True}
    return _hear(turn, call.arguments.get("summary", "")) if is_answer else turn


LOOP = ToolLoop(
    max_rounds=6,
    max_calls=12,
    on_text=_hear,
    on_result=_hear_result,
    needs_consent=lambda turn, call: _step(turn).step_type == "write" and question_for(call, turn.context),
    results=lambda turn: turn.event.result.results,
)


def has_steps_left(turn: KitchenTurn) -> bool:
    return len(turn.context.request.findings) < len(turn.context.request.steps)


def begin_step(turn: KitchenTurn) -> KitchenTurn:
    request = turn.context.request
    return LOOP.begin(amend(turn, tally=Tally()), request.steps[len(request.findings)].description)


def choose_tools(turn: KitchenTurn) -> ChooseTools:
    return ChooseTools(briefing(turn), _step(turn), turn.context.request.findings, LOOP.ask_model(turn).rounds)


def use_tools(turn: KitchenTurn) -> UseTools:
    kitchen, request = turn.context, turn.context.request
    return UseTools(
        LOOP.run_tools(turn).calls,
        _step(turn),
        request.tally,
        kitchen.entities,
        kitchen.constraints,
        request.findings,
        request.seed,
    )


def keep_used(turn: KitchenTurn) -> KitchenTurn:
    """On leaving the state that runs tools, however it is left."""
    used = getattr(turn.event, "result", None)
    if not isinstance(used, Used):
        return turn
    request = turn.context.request
    turn = turn.set(entities=used.entities)
    return amend(turn, tally=used.tally, lines=(*request.lines, *used.lines), changed=request.changed or used.changed)


def step_is_over(turn: KitchenTurn) -> bool:
    tally: Tally = turn.event.result.tally
    return tally.ending == "complete" or tally.is_spent or LOOP.at_limit(turn)


def plan_is_stopped(turn: KitchenTurn) -> bool:
    return bool(turn.event.result.tally.ending == "stopped")


def close_step(turn: KitchenTurn) -> KitchenTurn:
    """Keep what it found for the steps to come."""
    rounds = LOOP.progress(turn).rounds
    said = [
        call.arguments.get("summary") for round in rounds for call in round.reply.calls if call.name == "step_complete"
    ]
    said.append(getattr(turn.event.result, "text", None))
    found = {"summary": " ".join(filter(None, said)), "results": [one for round in rounds for one in round.results]}
    finding = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
    return LOOP.forget(amend(turn, findings=(*turn.context.request.findings, finding[:_FINDING])))


def ask_consent(turn: KitchenTurn) -> KitchenTurn:
    """On entering the proposal, which may be about one held call."""
    waiting = LOOP.progress(turn).waiting
    return amend(turn, proposal=question_for(waiting[0], turn.context)) if waiting else turn


def holds_a_call(turn: KitchenTurn) -> bool:
    return bool(LOOP.progress(turn).waiting)


def sum_up(turn: KitchenTurn) -> KitchenTurn:
    """Rows read on the way to something else are left out. A plan that came to nothing says so."""
    request = turn.context.request
    if not request.steps:
        return turn
    lines = tuple(line for line in request.lines if line.category != "rows") or request.lines
    turn = turn.set(request=evolve(request, lines=lines))
    meant_to_write = any(step.step_type == "write" for step in request.steps)
    return add_line(turn, "unchanged_by_plan") if not request.changed and (meant_to_write or not lines) else turn
