"""From a message to an intent, and from the intent to the one document that it is about."""

from turnchart.engine import Chip, State, Transition, report, say
from turnchart.flows._story import jobs, outlining, planning, questions, understanding
from turnchart.flows._story.jobs import asked_to
from turnchart.flows._story.questions import WHICH_DOCUMENT
from turnchart.machines.clarification import TIMEOUT, clarification
from turnchart.machines.parts import ask_again, global_commands, yes_no
from turnchart.machines.story._execution import CANCELLABLE, EXECUTION

_UNANSWERED = [
    Transition("submit_text", "*", "pattern_matching", WHICH_DOCUMENT.is_new_request, before=jobs.begin),
    *ask_again("unsure", "submit_text", saying="yes_or_no", limit=2, then="ready"),
]

STATES = [
    State(
        "ready", on_enter=[jobs.greet, jobs.finish], readers=[understanding.read_message], intents=understanding.INTENTS
    ),
    State("pattern_matching", on_enter=understanding.match_patterns),
    State("llm_analysis", effect=understanding.analyse),
    State("action_generation", effect=planning.find_documents),
    clarification(
        "clarification",
        WHICH_DOCUMENT,
        home="ready",
        new_request="pattern_matching",
        take_request=[questions.begin_among_options],
        on_enter=[questions.request_clarification],
    ),
    yes_no(
        "delete_confirmation",
        questions.ask_to_delete,
        Chip("Yes", "yes"),
        Chip("No", "no", primary=True),
        timeout=TIMEOUT,
        readers=[questions.read_confirmation],
        otherwise=[
            Transition(
                "submit_text",
                "*",
                "pattern_matching",
                questions.names_another_section,
                before=questions.take_other_section,
            ),
            *_UNANSWERED,
        ],
    ),
    yes_no(
        "change_confirmation",
        questions.ask_to_change,
        timeout=TIMEOUT,
        corrections=[questions.read_new_name, questions.read_new_request],
        otherwise=[
            Transition("submit_text", "*", None, questions.gives_a_new_name, before=questions.take_new_name),
            *_UNANSWERED,
        ],
    ),
    yes_no(
        "outline_approval",
        outlining.ask,
        corrections=[outlining.read_changes, questions.read_new_request],
        otherwise=[
            Transition("submit_text", "*", "execution.outlining", outlining.wants_changes, before=outlining.add_wish),
            *_UNANSWERED,
        ],
    ),
    EXECUTION,
]

_REFUSALS = ("no", "cancel", "go_back")
_WORKING = ["llm_analysis", "action_generation", *CANCELLABLE]

TRANSITIONS = [
    # Understanding
    Transition("submit_text", "ready", "pattern_matching", before=jobs.begin),
    Transition("mean", "ready", "pattern_matching", before=understanding.begin_by_meaning),
    Transition("retry", "ready", "pattern_matching", jobs.is_unfinished, before=jobs.begin_again),
    Transition("retry", "ready", None, before=say("nothing_to_retry")),
    Transition("next", "pattern_matching", "llm_analysis", understanding.needs_analysis),
    Transition("next", "pattern_matching", "action_generation"),
    Transition("done", "llm_analysis", "action_generation", before=understanding.take_analysis),
    Transition("failed", "llm_analysis", "action_generation", before=understanding.fall_back),
    # None, one or several documents
    Transition("done", "action_generation", "ready", planning.none_match, before=planning.tell_no_match),
    Transition("done", "action_generation", "clarification", planning.several_match, before=planning.keep_matches),
    Transition(
        "done", "action_generation", "delete_confirmation", planning.one_to_delete, before=planning.keep_matches
    ),
    Transition("done", "action_generation", "execution", before=planning.keep_matches),
    Transition("failed", ["action_generation", "execution"], "ready", before=jobs.fail),
    # The questions. Only `choose` and `yes` lead to `deleting`, and a model can give neither.
    Transition(
        "choose",
        "clarification",
        "delete_confirmation",
        [asked_to("delete"), questions.chosen_by_model],
        before=questions.keep_choice,
    ),
    Transition("choose", "clarification", "execution.deleting", asked_to("delete"), before=questions.keep_choice),
    Transition("choose", "clarification", "execution", before=questions.keep_choice),
    Transition("yes", "delete_confirmation", "execution.deleting", asked_to("delete"), before=questions.restate),
    Transition("yes", "delete_confirmation", "execution.restructuring", before=questions.restate),
    *(Transition(no, "delete_confirmation", "ready", before=say("kept")) for no in _REFUSALS),
    Transition("timeout", ["delete_confirmation", "change_confirmation"], "ready", before=report),
    Transition("yes", "change_confirmation", "execution", before=questions.agree),
    *(Transition(no, "change_confirmation", "ready", before=say("decline")) for no in _REFUSALS),
    Transition("yes", "outline_approval", "execution.saving_outline", before=questions.restate),
    Transition("retry", "outline_approval", "execution.outlining"),
    *(Transition(no, "outline_approval", "ready", before=say("outline_declined")) for no in _REFUSALS),
    Transition("go_back", "clarification", "ready", before=say("dropped")),
    # Commands
    *(Transition(stop, _WORKING, "ready", before=jobs.stop) for stop in ("cancel_request", "cancel")),
    Transition("go_back", "ready", None, before=jobs.step_out),
    Transition("close_document", "ready", None, before=jobs.close_document),
    *global_commands(help="help", home="ready", forget=[jobs.forget], cancel_keeps=True),
]
