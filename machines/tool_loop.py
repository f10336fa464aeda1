"""The tool loop: ask a model, run its calls, give back the results, until it answers or reaches a limit.

Mount it under names of your own, at the top of a chart or as the children of a state:

    LOOP = ToolLoop(max_rounds=8, max_calls=3, needs_consent=deletes_rows, on_result=show_result)
    states, transitions = tool_loop(LOOP, "deciding", "doing", then="reply", consent="confirming")

    Chart("pantry", ["ready", *states, yes_no("confirming", "Delete them?"), "reply"], [
        Transition("submit_text", "ready", "deciding", before=lambda turn: LOOP.begin(turn, turn.event.text)),
        Transition("yes", "confirming", "doing", before=LOOP.approve),
        Transition("no", "confirming", "doing", before=LOOP.refuse),
        *transitions,
    ])

It needs two services. That of `AskModel` loads the current state, and returns
`gateway.reply(Prompt(instructions, data, rounds=effect.rounds), call, tools=TOOLS)`. That of `RunTools` runs
`effect.calls` once under `call.key`, and returns a result for each. A call that the gateway found broken never reaches
it: the model gets `{"error": ...}`, and the loop goes on.

- `LOOP.call(turn, calls)`, on an edge into the running state, runs calls that no model made.
- `LOOP.progress(turn)` has the rounds so far. Its `waiting[0]` is the call that needs consent.
- For a way out of your own, list your row before the loop's:
  `Transition("done", "doing", "blocked", found_nothing, before=[LOOP.keep_results, LOOP.forget])`.
- To give a service more, pass as `ask` or `run` a function that wraps `LOOP.ask_model` or `LOOP.run_tools` in an effect
  of your own.
"""

from collections.abc import Callable, Sequence

from turnchart.engine import Effect, Handler, State, Transition, Turn, report
from turnchart.flows.parts.tool_loop import AskModel, RunTools, ToolLoop

__all__ = ["AskModel", "RunTools", "ToolLoop", "tool_loop"]


def tool_loop(
    loop: ToolLoop,
    asking: str,
    running: str,
    *,
    then: str,
    stopped: str | None = None,
    consent: str | None = None,
    at_limit: Sequence[Handler] | None = None,
    ask: Callable[[Turn], Effect] | None = None,
    run: Callable[[Turn], Effect] | None = None,
) -> tuple[list[State], list[Transition]]:
    """Two leaves, and their transitions.

    An answer or a limit leads to `then`. A failure or `cancel_request` leads to `stopped`, which is `then` by default.
    A call that `loop.needs_consent` for leads to `consent`. `at_limit` replaces the message about the limit.
    """
    stopped = stopped or then
    at_limit = [loop.tell_of_limit] if at_limit is None else at_limit
    states = [State(asking, effect=ask or loop.ask_model), State(running, effect=run or loop.run_tools)]
    held = [
        Transition("done", asking, consent, loop.starts_with_a_held_call, before=loop.keep_calls),
        Transition("done", running, consent, loop.holds_a_call, before=loop.keep_results),
    ]
    return states, [
        *(held if consent else ()),
        Transition("done", asking, running, loop.calls_tools, before=loop.keep_calls),
        Transition("done", asking, then, before=[loop.give_answer, loop.forget]),
        Transition("failed", asking, stopped, before=[report, loop.forget_unless_retryable]),
        Transition("cancel_request", asking, stopped, before=[loop.tell_of_cancel, loop.forget]),
        Transition("done", running, then, loop.no_model_asked, before=[loop.keep_results, loop.forget]),
        Transition("done", running, then, loop.at_limit, before=[loop.keep_results, *at_limit, loop.forget]),
        Transition("done", running, asking, before=loop.keep_results),
        Transition("failed", running, stopped, before=[report, loop.forget]),
    ]
