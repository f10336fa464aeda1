"""The phases of the wine conversation, and the ways between them."""

from turnchart.engine import Chip, State, Transition, Turn, say
from turnchart.flows._wine import adding, cellar_readers, learning, prompts, readers, requests, result, searching
from turnchart.flows._wine.requests import can_retry, ended_early
from turnchart.machines.parts import global_commands
from turnchart.machines.wine._adding_wine import ADDING_WINE
from turnchart.machines.wine._cellar import AT_REST, CELLAR, WAYS
from turnchart.machines.wine._confirming import CONFIRMING

STATES = [
    State("greeting", prompt=say("greeting", variant="greeting"), readers=AT_REST, intents=cellar_readers.INTENTS),
    State("awaiting_input", prompt=prompts.for_a_wine, readers=AT_REST, intents=cellar_readers.INTENTS),
    State("identifying", on_enter=[requests.begin, say("identifying", variant="info")], effect=searching.identify),
    CONFIRMING,
    ADDING_WINE,
    State("enriching", on_enter=[requests.begin, say("enriching", variant="info")], effect=learning.enrich),
    State(
        "error",
        chips=[
            Chip("Try Again", "retry", requests.can_retry_something_else, primary=True),
            Chip("Try Again", "retry_add", can_retry("add"), primary=True),
            Chip("Start Over", "start_over", requests.something_else_failed),
            Chip("Cancel", "go_back", requests.add_failed),
        ],
        readers=AT_REST,
    ),
    State(
        "complete",
        chips=[Chip("Identify Another", "start_over", primary=True)],
        readers=[readers.follow_up, *AT_REST],
        intents=cellar_readers.INTENTS,
    ),
    CELLAR,
]

_IDLE = ["greeting", "awaiting_input", "error", "complete", "cellar.browsing"]
_REPLIES = {"greet": "hello", "thank": "welcome", "remark": "only_a_remark", "stray_answer": "nothing_asked"}
_REPLIES |= {"decline": "not_settled"}
_ACTIONS = "confirming.action_selection"
_SUBMITTING = "adding_wine.enrichment.submitting"

TRANSITIONS = [
    # Asking
    Transition(
        "submit_text", "awaiting_input", "identifying", searching.has_kept_word, before=searching.join_kept_word
    ),
    Transition(
        "submit_text",
        _IDLE,
        "confirming.brief_confirm",
        searching.is_one_word,
        before=[searching.forget, searching.hold_text],
    ),
    Transition("submit_text", _IDLE, "identifying", before=searching.new_search),
    Transition("submit_image", _IDLE, "identifying", before=searching.join_kept_word),
    Transition("manual_entry", _IDLE, "confirming.manual_entry", before=[searching.forget, result.start_form]),
    *(Transition(action, "*", None, before=[say(key), prompts.again_if_asking]) for action, key in _REPLIES.items()),
    Transition("close", "*", None, before=say("farewell", variant="info", close=True)),
    # Identifying
    Transition("done", "identifying", "confirming", searching.found_a_name, before=searching.keep_result),
    Transition(
        "done", "identifying", "confirming.missing_fields", searching.found_grapes, before=searching.keep_result
    ),
    Transition("done", "identifying", "confirming.awaiting_correction", before=searching.keep_nothing),
    Transition(
        "failed",
        "identifying",
        "confirming",
        [searching.is_trying_harder, result.has_name],
        before=searching.keep_earlier_result,
    ),
    Transition(
        "failed",
        "identifying",
        "confirming.missing_fields",
        [searching.is_trying_harder, result.found_something],
        before=searching.keep_earlier_result,
    ),
    Transition("failed", "identifying", "error", before=ended_early("identify")),
    Transition("cancel_request", "identifying", "awaiting_input", before=ended_early("identify")),
    # Enriching
    Transition("learn", "complete", "enriching", before=learning.choose_cache),
    Transition(
        "done", "enriching", "confirming.cache_confirm", learning.needs_approval, before=learning.keep_near_match
    ),
    Transition("done", "enriching", _ACTIONS, before=learning.keep_details),
    Transition("failed", "enriching", "error", before=ended_early("enrich")),
    Transition("cancel_request", "enriching", _ACTIONS, before=ended_early("enrich")),
    # Recovering
    Transition("retry", ["awaiting_input", "error"], "identifying", can_retry("identify")),
    Transition("retry", "error", "enriching", can_retry("enrich")),
    Transition("retry", "error", "confirming.remembering", can_retry("remember")),
    Transition("retry", "error", _SUBMITTING, can_retry("add")),
    Transition("retry_add", "error", _SUBMITTING, can_retry("add")),
    Transition("retry", "error", "awaiting_input", before=[searching.forget, say("nothing_to_retry", variant="info")]),
    Transition("go_back", "error", _ACTIONS, requests.holds_confirmed_wine, before=adding.drop_draft),
    Transition("reset", "complete", "greeting", before=[searching.forget, Turn.clear_history]),
    *WAYS,
    *global_commands(
        help="help",
        home="awaiting_input",
        cancel_keeps=True,
        forget=[searching.forget],
        back=dict.fromkeys([*_IDLE, "confirming"], "awaiting_input"),
    ),
]
