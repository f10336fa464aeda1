"""The single-line-diagram assistant: plain commands, a model's calls and a UI's edits, all through one tool loop."""

from turnchart.engine import Chart, Chip, State, Transition, Turn, report, say
from turnchart.flows._sld import handlers as do
from turnchart.flows._sld import readers
from turnchart.flows._sld.actions import Ask, CallTool, CarryOut
from turnchart.flows._sld.context import Drafting
from turnchart.flows._sld.effects import Redo, Undo
from turnchart.flows._sld.handlers import LOOP, WHICH
from turnchart.flows._sld.setup import wiring
from turnchart.flows._sld.wording import WORDING
from turnchart.flows.parts import has_model
from turnchart.machines.clarification import Choose, clarification
from turnchart.machines.parts import ReadBack, ask_first, global_commands
from turnchart.machines.tool_loop import tool_loop

__all__ = ["chart"]

_LOOP_STATES, _LOOP_TRANSITIONS = tool_loop(
    LOOP, "asking_model", "running_tools", then="ready", ask=do.ask_drafter, run=do.edit_drawing
)
_ASK_FIRST, _CONFIRMING, _CONFIRMING_TRANSITIONS = ask_first(
    "confirming", readers.doubtful, {"carry_out": "shall_i"}, home="ready"
)
_WAITING = ["ready", "clarification", "confirming"]

STATES = [
    State(
        "ready",
        on_enter=[do.greet, do.drop_commands],
        chips=[Chip("Try Again", "retry", LOOP.can_resume, primary=True)],
        readers=[readers.request(_ASK_FIRST)],
        intents=readers.INTENTS,
    ),
    *_LOOP_STATES,
    State("resolving", effect=do.plan_command),
    clarification(
        "clarification",
        WHICH,
        home="ready",
        new_request="resolving",
        forget=[do.drop_commands],
        take_request=[do.take_commands],
    ),
    _CONFIRMING,
    State("undoing", on_enter=[LOOP.forget, do.forget_remedy], effect=Undo),
    State("redoing", on_enter=[LOOP.forget, do.forget_remedy], effect=Redo),
]

TRANSITIONS = [
    # Requests
    Transition(
        "submit_text",
        "ready",
        "running_tools",
        [do.is_plain_command, do.names_nothing],
        before=[do.take_commands, do.run_command],
    ),
    Transition("submit_text", "ready", "resolving", do.is_plain_command, before=do.take_commands),
    Transition("submit_text", "ready", "asking_model", has_model, before=do.ask_model),
    Transition("submit_text", "ready", None, before=do.tell_needs_model),
    Transition("call_tool", _WAITING, "running_tools", before=do.call_tool),
    Transition("retry", "ready", "asking_model", [has_model, LOOP.can_resume]),
    Transition("retry", "ready", None, before=say("nothing_to_retry", variant="info")),
    Transition("ask", "ready", "resolving", before=do.take_question),
    # A message that was not read in full
    *_CONFIRMING_TRANSITIONS,
    Transition("carry_out", ["ready", "confirming"], "resolving", do.holds_commands, before=do.take_commands),
    Transition("go_back", "confirming", "ready", before=say("question_dropped", variant="info")),
    Transition("cancel", "confirming", "ready", before=say("question_dropped", variant="info")),
    # Plain commands, one at a time
    Transition("done", "resolving", "running_tools", do.is_planned, before=do.run_plan),
    Transition("done", "resolving", "resolving", [do.is_answered, do.is_not_the_last], before=do.tell_answer),
    Transition("done", "resolving", "ready", do.is_answered, before=do.tell_answer),
    Transition("done", "resolving", "clarification", do.is_ambiguous, before=do.keep_doubt),
    Transition("done", "resolving", "asking_model", has_model, before=do.leave_the_rest_to_the_model),
    Transition("done", "resolving", "ready", before=do.tell_problem),
    Transition("failed", "resolving", "ready", before=report),
    Transition("cancel_request", "resolving", "ready", before=say("stopped", variant="info")),
    Transition(
        "choose", "clarification", None, do.model_chose_what_to_delete, before=[say("pick_it_yourself"), Turn.ask_again]
    ),
    Transition("choose", "clarification", "resolving", before=do.keep_choice),
    Transition("go_back", "clarification", "ready", before=say("question_dropped", variant="info")),
    Transition("done", "running_tools", "resolving", do.has_more_commands, before=[LOOP.keep_results, LOOP.forget]),
    # The tool loop
    *_LOOP_TRANSITIONS,
    Transition("cancel", "asking_model", "ready", before=[LOOP.tell_of_cancel, LOOP.forget]),
    # Undo and redo
    Transition("undo", _WAITING, "undoing"),
    Transition("done", "undoing", "ready", before=do.tell_undone),
    Transition("redo", _WAITING, "redoing"),
    Transition("done", "redoing", "ready", before=do.tell_redone),
    Transition("failed", ["undoing", "redoing"], "ready", before=report),
    Transition("go_back", "ready", None, before=say("nowhere_back", variant="info")),
    Transition("repeat", "ready", None, before=[say("what_next"), Turn.ask_again]),
    *global_commands(
        help="help",
        home="ready",
        forget=[do.forget_conversation, say("drawing_kept", variant="info")],
        cancel_keeps=True,
    ),
]

chart = Chart(
    "sld",
    STATES,
    TRANSITIONS,
    context=Drafting,
    actions=[Ask, CallTool, CarryOut, Choose, ReadBack],
    # At a question, a model may only read the user's answer.
    unmistakable=["call_tool", "carry_out", "undo", "redo", "start_over"],
    commands=readers.command,
    wording=WORDING,
    fallback="ready",
    services=wiring.services,
    data=wiring.data,
)
