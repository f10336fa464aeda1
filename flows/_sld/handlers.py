"""Handlers, guards and effect builders of the sld chart."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from turnchart.engine.models import ToolCall
from turnchart.flows._sld import telling
from turnchart.flows._sld.commands.reading import LONGEST, MOST_COMMANDS, read_commands, understand
from turnchart.flows._sld.commands.values import Command, Recent, direct_call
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
    if result.get("remedies") and call.name != "validate_diagram" and not turn.context.remedy:
        turn = turn.set(remedy="fix the overloads")  # They are all that an edit warns of.
    return _mention(turn, made).say(key, "tool_result", **params, data=result)


def show_text(turn: SldTurn, text: str) -> SldTurn:
    return _remember(turn, "assistant", text).say("said", text=text)


LOOP = ToolLoop(on_result=show_result, on_text=show_text, results=lambda turn: turn.event.result.results)


def _question(turn: SldTurn) -> Question:
    doubt = turn.context.doubt
    assert doubt, "only a doubt leads to the question"
    return Question(doubt.question, doubt.options, doubt.echoes, doubt.several)


def _destroys(turn: SldTurn) -> bool:
    return turn.context.commands[0].verb in ("delete", "replace", "disconnect", "unfit", "remove_sheet")


def _is_request(turn: SldTurn, text: str) -> bool:
    return any(command.changes or command.is_plain for command in read_commands(text))


WHICH = Clarification(_question, _is_request, _destroys)


# Effects


def plan_command(turn: SldTurn) -> PlanCommand:
    first, *later = turn.context.commands
    # A model can take over from a command that gets stuck, so it needs no look ahead.
    return PlanCommand(
        first, turn.context.recent, tuple(later) if turn.context.untouched and not turn.has_model else ()
    )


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
    """With a model at hand, a question, or a request to add, that the rules don't wholly know is left to it."""
    commands = read_commands(turn.event.text)
    vague = any((command.verb == "add" or not command.changes) and not command.subject.is_plain for command in commands)
    return bool(commands) and not (vague and turn.has_model)


def names_nothing(turn: SldTurn) -> bool:
    commands = read_commands(turn.event.text)
    return direct_call(commands[0]) is not None and all(command.is_plain for command in commands)


def holds_commands(turn: SldTurn) -> bool:
    return bool(understand(turn.event.text).commands)


def is_planned(turn: SldTurn) -> bool:
    return bool(turn.event.result.calls)


def is_answered(turn: SldTurn) -> bool:
    return bool(turn.event.result.said)


def is_not_the_last(turn: SldTurn) -> bool:
    return len(turn.context.commands) > 1


def is_ambiguous(turn: SldTurn) -> bool:
    return turn.event.result.doubt is not None


def has_more_commands(turn: SldTurn) -> bool:
    return bool(turn.context.commands) and not any("error" in result for result in turn.event.result.results)


def model_chose_what_to_delete(turn: SldTurn) -> bool:
    return turn.inferred and _destroys(turn)


# Handlers


def greet(turn: SldTurn) -> SldTurn:
    return turn.say("greeting", variant="greeting") if turn.event is None else turn


def take_commands(turn: SldTurn) -> SldTurn:
    commands = understand(turn.event.text).commands
    return _take_text(LOOP.forget(turn)).set(commands=commands, untouched=turn.event.text)


def take_question(turn: SldTurn) -> SldTurn:
    commands = (Command(turn.event.topic, turn.event.topic),)
    return forget_remedy(LOOP.forget(turn)).set(commands=commands, group=turn.fresh_id("message"))


def forget_remedy(turn: SldTurn) -> SldTurn:
    return turn.set(remedy="") if turn.context.remedy else turn


def drop_commands(turn: SldTurn) -> SldTurn:
    return turn.set(commands=(), untouched="", doubt=None)


def call_tool(turn: SldTurn) -> SldTurn:
    turn = drop_commands(forget_remedy(turn)).set(group=turn.fresh_id("message"))
    return LOOP.call(turn, [ToolCall("direct", turn.event.tool, turn.event.args or {})], turn.context.group)


def run_command(turn: SldTurn) -> SldTurn:
    call = direct_call(turn.context.commands[0])
    return _run(turn, [call] if call else [])


def run_plan(turn: SldTurn) -> SldTurn:
    plan = turn.event.result
    return _run(_tell(turn), plan.calls)


def tell_answer(turn: SldTurn) -> SldTurn:
    return _tell(turn).set(commands=turn.context.commands[1:])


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
    return forget_remedy(turn).say("not_understood.command", variant="warning", **limits)


def tell_problem(turn: SldTurn) -> SldTurn:
    plan, rest = turn.event.result, list(turn.context.commands)
    failed = rest.pop(plan.failing)
    is_understood = failed.is_plain or failed.subject.kinds or failed.target.kinds
    return turn.set(remedy=plan.remedy).say(
        "problem" if is_understood else "not_understood.name",
        variant="warning",
        command=failed.text,
        problem=plan.problem,
        remedy=plan.remedy,
        left="; ".join(dict.fromkeys(command.text for command in rest if command.text != failed.text)),
        setting="" if failed.is_plain else "--model or TURNCHART_MODEL",
    )


def tell_undone(turn: SldTurn) -> SldTurn:
    if not turn.event.result:
        return turn.say("nothing_to_undo", variant="info")
    return _remember(turn, "user", "undo").say("undone", variant="success")


def tell_redone(turn: SldTurn) -> SldTurn:
    if not turn.event.result:
        return turn.say("nothing_to_redo", variant="info")
    return _remember(turn, "user", "redo").say("redone", variant="success")


def forget_conversation(turn: SldTurn) -> SldTurn:
    return LOOP.forget(turn).set(recent=Recent(), lines=(), remedy="")


def _tell(turn: SldTurn) -> SldTurn:
    plan = turn.event.result
    for said in plan.said:
        turn = turn.say(said.key, **said.params)
    return _mention(turn.set(remedy=plan.remedy), plan.subjects, plan.targets)


def _take_text(turn: SldTurn) -> SldTurn:
    return _remember(forget_remedy(turn), "user", turn.event.text).set(group=turn.fresh_id("message"))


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
