"""Handlers, guards and effect builders of the sld chart."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from turnchart.engine.models import ToolCall
from turnchart.flows._sld import telling
from turnchart.flows._sld.commands.grammar import LONGEST, MOST_COMMANDS, read_commands
from turnchart.flows._sld.commands.values import Recent, direct_call
from turnchart.flows._sld.context import Line, SldTurn
from turnchart.flows._sld.effects import AskDrafter, EditDrawing, PlanCommand
from turnchart.flows.parts import Clarification, Question
from turnchart.flows.parts.tool_loop import ToolLoop

_LINES_KEPT = 8
_IDS_KEPT = 100
_LONG_MESSAGE = 150


def show_result(turn: SldTurn, call: ToolCall, result: dict[str, Any]) -> SldTurn:
    key, params = telling.describe(call, result, turn.event.result.titles)
    made = [each["itemId"] for tool, each in telling.operations(call, result) if tool in telling.MAKE_ITEMS]
    return _mention(turn, made).say(key, "tool_result", **params, data=result)


def show_text(turn: SldTurn, text: str) -> SldTurn:
    return _remember(turn, "assistant", text).say("said", text=text)


LOOP = ToolLoop(on_result=show_result, on_text=show_text, results=lambda turn: turn.event.result.results)


def _question(turn: SldTurn) -> Question:
    doubt = turn.context.doubt
    assert doubt, "only a doubt leads to the question"
    return Question(doubt.question, doubt.options, doubt.echoes, doubt.several)


WHICH = Clarification(_question, is_request=lambda turn, text: read_commands(text))


# Effects


def plan_command(turn: SldTurn) -> PlanCommand:
    return PlanCommand(turn.context.commands[0], turn.context.recent)


def ask_drafter(turn: SldTurn) -> AskDrafter:
    asked, lines = LOOP.ask_model(turn), turn.context.lines
    # What was said from the request on is in the prompt already.
    earlier = lines[: max((at for at, line in enumerate(lines) if line.speaker == "user"), default=0)]
    return AskDrafter(asked.request, asked.rounds, earlier, turn.context.recent.together[-10:])


def edit_drawing(turn: SldTurn) -> EditDrawing:
    due = LOOP.run_tools(turn)
    return EditDrawing(due.group, due.calls)


# Guards


def is_plain_command(turn: SldTurn) -> bool:
    """With a model at hand, a request to add what the rules don't wholly know is left to it."""
    commands = read_commands(turn.event.text)
    vague = any(command.verb == "add" and not command.subject.is_plain for command in commands)
    return bool(commands) and not (vague and turn.has_model)


def names_nothing(turn: SldTurn) -> bool:
    return direct_call(read_commands(turn.event.text)[0]) is not None


def is_planned(turn: SldTurn) -> bool:
    return bool(turn.event.result.calls)


def is_ambiguous(turn: SldTurn) -> bool:
    return turn.event.result.doubt is not None


def has_more_commands(turn: SldTurn) -> bool:
    return bool(turn.context.commands) and not any("error" in result for result in turn.event.result.results)


def model_chose_what_to_delete(turn: SldTurn) -> bool:
    return turn.inferred and turn.context.commands[0].verb in ("delete", "disconnect", "remove_sheet")


# Handlers


def greet(turn: SldTurn) -> SldTurn:
    return turn.say("greeting", variant="greeting") if turn.event is None else turn


def take_commands(turn: SldTurn) -> SldTurn:
    return _take_text(LOOP.forget(turn)).set(commands=read_commands(turn.event.text), untouched=turn.event.text)


def drop_commands(turn: SldTurn) -> SldTurn:
    return turn.set(commands=(), untouched="", doubt=None)


def call_tool(turn: SldTurn) -> SldTurn:
    turn = drop_commands(turn).set(group=turn.fresh_id("message"))
    return LOOP.call(turn, [ToolCall("direct", turn.event.tool, turn.event.args or {})], turn.context.group)


def run_command(turn: SldTurn) -> SldTurn:
    call = direct_call(turn.context.commands[0])
    return _run(turn, [call] if call else [])


def run_plan(turn: SldTurn) -> SldTurn:
    plan = turn.event.result
    return _run(_mention(turn, plan.subjects, plan.targets), plan.calls)


def keep_doubt(turn: SldTurn) -> SldTurn:
    return turn.set(doubt=turn.event.result.doubt)


def keep_choice(turn: SldTurn) -> SldTurn:
    """In "add a bulb and a fan to the board", the board is asked about once."""
    ids, (first, *rest) = tuple(option.id for option in WHICH.chosen(turn)), turn.context.commands
    if turn.context.doubt and turn.context.doubt.role == "subject":
        commands = [evolve(first, subject=evolve(first.subject, ids=ids)), *rest]
    else:
        chosen = evolve(first.target, ids=ids)
        commands = [evolve(each, target=chosen) if each.target == first.target else each for each in (first, *rest)]
    return turn.set(commands=tuple(commands), doubt=None)


def ask_model(turn: SldTurn) -> SldTurn:
    turn = _take_text(turn)
    return LOOP.begin(turn, turn.event.text, turn.context.group)


def leave_the_rest_to_the_model(turn: SldTurn) -> SldTurn:
    request = turn.context.untouched or "; ".join(command.text for command in turn.context.commands)
    return LOOP.begin(drop_commands(turn), request, turn.context.group)


def tell_needs_model(turn: SldTurn) -> SldTurn:
    limits = {"characters": LONGEST, "commands": MOST_COMMANDS} if len(turn.event.text) > _LONG_MESSAGE else {}
    return turn.say("needs_model", variant="warning", **limits)


def tell_problem(turn: SldTurn) -> SldTurn:
    first, *rest = turn.context.commands
    return turn.say(
        "problem",
        variant="warning",
        command=first.text,
        problem=turn.event.result.problem,
        left="; ".join(command.text for command in rest),
        setting="" if first.subject.is_plain and not first.target.words else "--model or TURNCHART_MODEL",
    )


def tell_undone(turn: SldTurn) -> SldTurn:
    if not turn.event.result:
        return turn.say("nothing_to_undo", variant="info")
    return _remember(turn, "user", "undo").say("undone", variant="success")


def forget_conversation(turn: SldTurn) -> SldTurn:
    return LOOP.forget(turn).set(recent=Recent(), lines=())


def _take_text(turn: SldTurn) -> SldTurn:
    return _remember(turn, "user", turn.event.text).set(group=turn.fresh_id("message"))


def _run(turn: SldTurn, calls: Sequence[ToolCall]) -> SldTurn:
    return LOOP.call(turn.set(commands=turn.context.commands[1:], untouched=""), calls, turn.context.group)


def _remember(turn: SldTurn, speaker: str, text: str) -> SldTurn:
    return turn.set(lines=(*turn.context.lines, Line(speaker, text[:LONGEST]))[-_LINES_KEPT:])


def _mention(turn: SldTurn, subjects: Sequence[str], targets: Sequence[str] = ()) -> SldTurn:
    def then(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(reversed((*old, *new))))[:_IDS_KEPT][::-1]

    recent, group = turn.context.recent, turn.context.group
    if not (subjects or targets):
        return turn
    together = then(recent.together if recent.message == group else (), subjects)
    return turn.set(recent=Recent(then(recent.mentioned, (*targets, *subjects)), together, group))
