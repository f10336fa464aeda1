"""Act: the rules' commands at once, or a model's plan a step at a time, each step a tool loop."""

from attrs import evolve

from turnchart.engine import State, Transition, report
from turnchart.flows._kitchen import act, reply, think
from turnchart.flows._kitchen.act import LOOP
from turnchart.machines.tool_loop import tool_loop

FAIL = [think.note_failure, report]

(_CHOOSING, _USING), _LOOP_ROWS = tool_loop(
    LOOP,
    "choosing_tools",
    "using_tools",
    then="next_step",
    stopped="reply",
    consent="proposal",
    ask=act.choose_tools,
    run=act.use_tools,
)


def _adapted(row: Transition) -> Transition:
    if row.dest == "proposal":
        return evolve(row, after=(act.ask_consent, reply.tell_of_changes))
    if row.trigger == "failed" and row.source == (_CHOOSING.name,):
        return evolve(row, before=FAIL)
    return row


ACT = State(
    "act",
    children=[
        "starting",
        State("performing", effect=act.perform),
        "next_step",
        _CHOOSING,
        evolve(_USING, on_exit=act.keep_used),
    ],
    transitions=[
        Transition("next", "starting", "next_step", act.has_steps),
        Transition("next", "starting", "performing"),
        Transition("done", "performing", "reply", before=act.keep_outcome),
        Transition("failed", "performing", "reply", before=report),
        Transition("next", "next_step", "choosing_tools", act.has_steps_left, before=act.begin_step),
        Transition("next", "next_step", "reply"),
        # A step ends by this chart's own rules, in place of the loop's.
        Transition(
            "done", "choosing_tools", "next_step", unless=LOOP.calls_tools, before=[LOOP.give_answer, act.close_step]
        ),
        Transition("done", "using_tools", "reply", act.plan_is_stopped),
        Transition("done", "using_tools", "next_step", act.step_is_over, before=[LOOP.keep_results, act.close_step]),
        *(_adapted(row) for row in _LOOP_ROWS if row.dest != "next_step"),
    ],
)
