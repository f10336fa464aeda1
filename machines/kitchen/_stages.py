"""The stages that a message passes through, and the ways between them."""

from turnchart.engine import Chip, Handler, Options, State, Transition, Turn, report, say
from turnchart.flows._kitchen import act, dictating, gathering, readers, reply, think, understand
from turnchart.flows._kitchen.act import LOOP
from turnchart.flows._kitchen.actions import INTENTS
from turnchart.machines.clarification import clarification
from turnchart.machines.kitchen._acting import ACT, FAIL
from turnchart.machines.kitchen._tasks import ask_for_the_meal
from turnchart.machines.parts import yes_no

PROPOSAL_TIMEOUT = 600.0

UNDERSTAND = State(
    "understand",
    children=[
        State("by_rules", on_enter=understand.read_by_rules),
        State("by_model", effect=understand.ask_model),
        State("curating", on_enter=understand.apply),
    ],
    transitions=[
        Transition("next", "by_rules", "by_model", understand.needs_a_model),
        Transition("next", "by_rules", "curating"),
        Transition("done", "by_model", "curating", before=understand.vet_reading),
        Transition("failed", "by_model", "curating", understand.gave_no_usable_answer),
        Transition("failed", "by_model", "reply", before=FAIL),
        Transition("next", "curating", "clarification", understand.is_ambiguous),
        Transition("next", "curating", "act_quick", understand.is_quick),
        Transition("next", "curating", "think"),
    ],
)

THINK = State(
    "think",
    children=["weighing", State("rehearsing", effect=think.rehearse), State("planning", effect=think.make_plan)],
    transitions=[
        Transition("next", "weighing", "clarification", understand.is_ambiguous),
        Transition("next", "weighing", "reply", think.must_ask, before=think.ask),
        Transition("next", "weighing", "reply", dictating.lacks_a_recipe, before=dictating.begin),
        Transition("next", "weighing", "tasks", gathering.lacks_a_meal, before=ask_for_the_meal),
        Transition("next", "weighing", "rehearsing", think.has_commands),
        Transition("next", "weighing", "planning", think.needs_a_plan),
        Transition("next", "weighing", "reply", before=think.explain),
        Transition("done", "rehearsing", "clarification", think.found_several, before=think.ask_which),
        Transition("done", "rehearsing", "reply", think.cannot_be_done, before=think.give_problem),
        Transition("done", "rehearsing", "planning", think.a_model_may_know),
        Transition("done", "rehearsing", "reply", think.changes_nothing, before=think.give_reply),
        Transition("done", "rehearsing", "proposal", think.needs_a_yes, before=think.keep_rehearsal),
        Transition("done", "rehearsing", "act", before=think.keep_rehearsal),
        Transition("done", "planning", "reply", think.is_too_long, before=think.refuse_plan),
        Transition("done", "planning", "proposal", think.is_proposal, before=think.keep_plan),
        Transition("done", "planning", "act", think.has_steps, before=think.keep_plan),
        Transition("done", "planning", "reply", before=think.pass_on_questions),
        Transition("failed", "*", "reply", before=FAIL),
    ],
)

STATES = [
    State(
        "ready",
        on_enter=[reply.greet, reply.finish, LOOP.forget, understand.restate],
        chips=[Chip("Try Again", "retry", think.can_retry, primary=True)],
        readers=[readers.request],
        intents=INTENTS,
    ),
    UNDERSTAND,
    State("act_quick", effect=act.look),
    clarification(
        "clarification",
        understand.WHICH,
        home="ready",
        new_request="understand",
        take_request=[understand.take_text],
        repeats=1,
    ),
    THINK,
    yes_no(
        "proposal",
        think.propose,
        timeout=PROPOSAL_TIMEOUT,
        readers=[readers.answer],
        otherwise=[Transition("unsure", "*", None, before=[say("yes_or_no"), understand.restate, Turn.ask_again])],
    ),
    State(
        "dictating",
        prompt=dictating.ask,
        chips=[
            Options("submit_text", dictating.done_chip),
            Chip("Yes", "yes", dictating.is_read_back, primary=True),
            Chip("Cancel", "cancel"),
        ],
    ),
    ACT,
    State("reply", on_enter=[act.sum_up, reply.tell]),
]

_DECLINE = say("declined")
_IN_PLACE: list[Handler] = [understand.restate, Turn.ask_again]

TRANSITIONS = [
    Transition("submit_text", "ready", "understand", before=understand.take_text),
    Transition("retry", "ready", "understand", think.can_retry, before=understand.take_failed_text),
    Transition("done", "act_quick", "reply", act.settled_it, before=act.keep_outcome),
    Transition("done", "act_quick", "think"),
    Transition("failed", "act_quick", "think"),
    Transition("choose", "clarification", "think", before=understand.keep_choice),
    Transition("go_back", "clarification", "ready", before=_DECLINE),
    Transition("yes", "proposal", "act.using_tools", act.holds_a_call, before=[understand.restate, LOOP.approve]),
    Transition("yes", "proposal", "think", think.has_no_steps_yet, before=[think.agree, think.ask_for_the_steps]),
    Transition("yes", "proposal", "act", before=think.agree),
    *(Transition(refusal, "proposal", "ready", before=_DECLINE) for refusal in ("no", "cancel", "go_back")),
    Transition("timeout", "proposal", "ready", before=report),
    Transition("submit_text", "proposal", "understand", before=[_DECLINE, LOOP.forget, understand.take_text]),
    Transition(
        "cancel_request", ["understand.by_model", "think.planning"], "reply", before=say("stopped", variant="info")
    ),
    Transition("next", "reply", "ready"),
    Transition("ask", "ready", "understand", before=understand.take_meant),
    *(
        row
        for trigger, take in {
            "edit_row": understand.take_edit,
            "undo": understand.take_step,
            "redo": understand.take_step,
        }.items()
        for row in (
            Transition(trigger, "ready", "understand", before=take),
            Transition(trigger, ["clarification", "proposal"], "understand", before=[_DECLINE, LOOP.forget, take]),
        )
    ),
    # Tasks
    Transition("next", "ready", "understand", gathering.has_gathered, before=understand.take_gathered),
    Transition("submit_text", "tasks", "understand", understand.is_another_request, before=understand.take_text),
    # A dictated recipe
    Transition("next", "ready", "dictating", dictating.is_under_way),
    Transition("submit_text", "dictating", "understand", dictating.is_another_request, before=understand.take_text),
    Transition("submit_text", "dictating", None, before=[dictating.take, Turn.ask_again]),
    Transition("go_back", "dictating", None, before=[dictating.go_back, *_IN_PLACE]),
    Transition("no", "dictating", None, before=[say("dictate.how"), *_IN_PLACE]),
    Transition("yes", "dictating", "ready", dictating.is_read_back, before=dictating.hand_over),
    Transition("cancel", "dictating", "ready", before=[dictating.drop, _DECLINE]),
    # Commands
    Transition(
        "start_over",
        ["ready", "clarification", "proposal", "dictating"],
        "understand",
        before=[LOOP.forget, dictating.drop, understand.take_reset],
    ),
    Transition("help", "*", None, before=[say("help", variant="info"), *_IN_PLACE]),
    Transition("repeat", "ready", None, before=[reply.say_again, understand.restate]),
    Transition("repeat", "*", None, before=_IN_PLACE),
    Transition("retry", "ready", None, before=[say("nothing_to_retry"), *_IN_PLACE]),
    Transition("cancel", "ready", None, before=[think.drop_question, say("nothing_pending"), *_IN_PLACE]),
    Transition("go_back", "ready", "understand", before=understand.take_step),
]
