"""The `confirming` phase: from a fresh result to the user's choice of what to do with it.

The states that wait for more words are children of this one, but report the phase `awaiting_input`.
"""

from attrs import evolve

from turnchart.engine import Chip, Guard, State, Transition, Turn, say
from turnchart.flows._wine import (
    adding,
    cellar_readers,
    form_readers,
    learning,
    prompts,
    readers,
    requests,
    result,
    searching,
)
from turnchart.flows._wine.effects import Remember
from turnchart.flows._wine.forms import MANUAL
from turnchart.flows._wine.readers import a_name, another_wine, correction, explicit_fields, follow_up, verdict
from turnchart.flows.parts import any_text, has_model
from turnchart.machines.parts import ask_again, detour, form_step, yes_no

_WAITING = "awaiting_input"
_ASIDES = [readers.by_hand, cellar_readers.request]
_BY_HAND = [cellar_readers.question, form_readers.no_answer, form_readers.by_hand]
_OF_THE_RESULT = [follow_up, cellar_readers.request, a_name, correction]


_STATES = [
    State("result_shown", on_enter=result.show),
    yes_no(
        "awaiting_confirmation",
        "is_it_right",
        Chip("Correct", "correct", primary=True),
        Chip("Not Correct", "not_correct"),
        readers=[*_OF_THE_RESULT, verdict("correct", "not_correct"), another_wine],
    ),
    State("missing_fields", phase=_WAITING),
    State(
        "awaiting_field_input",
        phase=_WAITING,
        on_exit=result.end_invitation,
        prompt=result.ask_for_field,
        chips=[
            Chip("Specify Producer", "add_missing_details", result.lacks_only_producer),
            Chip("Specify Vintage", "add_missing_details", result.lacks_only_vintage),
            Chip("Non-Vintage", "nv_vintage", result.lacks_only_vintage),
            Chip("Use Producer Name", "use_producer_name", result.can_use_producer),
            Chip("Use Grape Name", "use_grape_as_name", result.can_use_grape),
            Chip("Add Details", "add_missing_details", result.lacks_name_or_several),
            Chip("Search Again", "provide_more", result.lacks_more_than_vintage),
            Chip("Try Harder", "try_opus", result.could_do_better),
        ],
        readers=[explicit_fields, follow_up, cellar_readers.question, readers.missing_field],
        transitions=ask_again("unsure", saying="need_details"),
    ),
    State(
        "reidentify_choice",
        prompt="search_again_or_not",
        chips=[
            Chip("Re-identify", "reidentify", primary=True),
            Chip("Continue As-Is", "continue_as_is"),
            Chip("Not Correct", "not_correct"),
        ],
        readers=[*_OF_THE_RESULT, verdict("unsure", "not_correct"), another_wine],
        transitions=ask_again("unsure", saying="which_of_the_two"),
    ),
    State("correction_mode", phase=_WAITING, on_enter=result.reject),
    State(
        "awaiting_correction",
        phase=_WAITING,
        on_exit=result.end_invitation,
        prompt=result.ask_for_correction,
        chips=[
            Chip("Try Again", "provide_more", result.found_nothing),
            Chip("Add Details", "provide_more", result.found_something),
            Chip("Try Harder", "try_opus", result.could_do_otherwise),
            Chip("Start Over", "start_over"),
        ],
        readers=[explicit_fields, *_ASIDES, readers.only_an_answer, any_text],
        transitions=ask_again("unsure", saying="need_details"),
    ),
    State(
        "action_selection",
        on_enter=result.confirm,
        prompt=result.ask_what_next,
        chips=[
            Chip("Add to Cellar", "add_to_cellar", primary=True),
            Chip("Learn More", "learn", learning.is_not_enriched),
            Chip("Remember", "remember"),
            Chip("New Search", "start_over", learning.is_enriched),
        ],
        readers=[*_OF_THE_RESULT, readers.what_next, another_wine],
        transitions=ask_again("unsure", saying="which_of_the_two"),
    ),
    yes_no(
        "new_search_confirm",
        prompts.about_new_search,
        Chip("Search New", "confirm_new_search", primary=True),
        Chip("Keep Current", "continue_current"),
        corrections=[explicit_fields, *_ASIDES, readers.not_an_answer],
    ),
    yes_no(
        "cache_confirm",
        learning.ask_about_cache,
        Chip("Yes, use cached data", "confirm_cache_match", primary=True),
        Chip("No, search online", "force_refresh"),
        corrections=[explicit_fields, *_ASIDES, readers.not_an_answer],
    ),
    yes_no(
        "brief_confirm",
        prompts.about_one_word,
        Chip("Search Anyway", "confirm_brief_search", primary=True),
        Chip("I'll Add More", "add_more_detail"),
        corrections=[*_ASIDES, readers.not_an_answer],
        phase=_WAITING,
    ),
    evolve(form_step("manual_entry", MANUAL), phase=_WAITING, readers=_BY_HAND),
    State("remembering", on_enter=requests.begin, effect=Remember),
]


def _judge(trigger: str, source: str, *when: Guard) -> list[Transition]:
    """Apply the action to the result, and go on by the result's quality."""
    return [
        Transition(
            trigger, source, "action_selection", [*when, result.is_complete, result.is_confident], before=result.amend
        ),
        Transition(trigger, source, "reidentify_choice", [*when, result.is_complete], before=result.amend),
        Transition(trigger, source, "missing_fields", when, before=result.amend),
    ]


_SHOWING = ["awaiting_confirmation", "reidentify_choice", "action_selection"]
_UNSETTLED = ["awaiting_field_input", "awaiting_correction"]

_TRANSITIONS = [
    # Confirming
    Transition("next", "result_shown", "awaiting_confirmation"),
    *_judge("correct", "awaiting_confirmation"),
    Transition("set_fields", "*", None, result.has_bad_vintage, before=result.explain_bad_value),
    *_judge("set_fields", "*"),
    Transition("continue_as_is", "reidentify_choice", "action_selection"),
    Transition("reidentify", "reidentify_choice", "identifying", before=searching.search_by_fields),
    # Completing
    Transition("next", "missing_fields", "awaiting_field_input"),
    *_judge("nv_vintage", "awaiting_field_input", result.lacks_vintage),
    *_judge("use_producer_name", "awaiting_field_input", result.can_use_producer),
    *_judge("use_grape_as_name", "awaiting_field_input", result.can_use_grape),
    Transition("add_missing_details", "awaiting_field_input", None, before=result.invite),
    Transition("provide_more", "awaiting_field_input", "awaiting_correction", after=result.invite),
    Transition(
        "submit_text", "awaiting_field_input", "identifying", result.is_more_detail, before=searching.add_to_search
    ),
    Transition("submit_text", "awaiting_field_input", None, before=result.explain_bad_value),
    # Correcting
    Transition("not_correct", _SHOWING, "correction_mode"),
    Transition("refine", _SHOWING, "identifying", before=[result.reject, searching.add_to_search]),
    Transition("next", "correction_mode", "awaiting_correction"),
    Transition("provide_more", "awaiting_correction", None, before=result.invite),
    Transition("submit_text", "awaiting_correction", "identifying", before=searching.add_to_search),
    Transition("retry", "awaiting_correction", "identifying", requests.can_retry("identify")),
    Transition(
        "try_opus", _UNSETTLED, None, unless=has_model, before=[say("needs_model", variant="info"), Turn.ask_again]
    ),
    Transition("try_opus", _UNSETTLED, "identifying", searching.can_try_harder, before=searching.try_harder),
    # By hand
    Transition("manual_entry", "*", "manual_entry", before=result.start_form),
    Transition("manual_submit", "manual_entry", "action_selection", before=[MANUAL.save, result.take_form]),
    Transition(
        "cancel", "manual_entry", "awaiting_input", before=[searching.forget, say("form_cancelled", variant="info")]
    ),
    # Another wine
    *detour(
        "submit_text",
        [*_SHOWING, "cache_confirm"],
        "new_search_confirm",
        back="continue_current",
        before=[searching.hold_text],
    ),
    Transition("submit_text", "new_search_confirm", None, before=searching.hold_text),
    Transition("confirm_new_search", "new_search_confirm", "identifying", before=searching.search_held_text),
    Transition("submit_text", "brief_confirm", None, searching.is_one_word, before=searching.hold_text),
    Transition("submit_text", "brief_confirm", "identifying", before=searching.new_search),
    Transition("confirm_brief_search", "brief_confirm", "identifying", before=searching.search_held_text),
    Transition("add_more_detail", "brief_confirm", "awaiting_input", before=searching.keep_word),
    Transition("submit_image", "*", "identifying", before=searching.new_search),
    # Acting
    Transition("add_to_cellar", "action_selection", "adding_wine", before=adding.start_draft),
    Transition(
        "add_bottles",
        _SHOWING,
        "adding_wine",
        result.is_complete,
        before=[result.confirm, adding.note_wish, adding.start_draft],
    ),
    Transition("add_bottles", "awaiting_confirmation", "missing_fields", before=adding.note_wish),
    Transition("learn", _SHOWING, "enriching", result.is_complete, before=[result.confirm, learning.choose_cache]),
    Transition("retry", "action_selection", "enriching", requests.can_retry("enrich")),
    Transition("confirm_cache_match", "cache_confirm", "enriching", before=learning.choose_cache),
    Transition("force_refresh", "cache_confirm", "enriching", before=learning.choose_cache),
    Transition("go_back", "cache_confirm", "action_selection"),
    Transition("remember", _SHOWING, "remembering", result.is_complete, before=result.confirm),
    Transition("done", "remembering", "complete", before=learning.say_remembered),
    Transition("failed", "remembering", "error", before=requests.ended_early("remember")),
]

CONFIRMING = State("confirming", children=_STATES, transitions=_TRANSITIONS)
