"""The `adding_wine` phase: from the duplicate check to the stored bottle."""

from attrs import evolve

from turnchart.engine import Chip, Options, Reader, State, Transition, Turn, say
from turnchart.flows._wine import adding, cellar_readers, form_readers, learning, readers, requests, result
from turnchart.flows._wine.forms import STEP1, STEP2
from turnchart.machines.parts import Form, form_step, yes_no

_lookup_failed = say("lookup_failed", variant="warning")


def _match(name: str, then: str) -> State:
    """Look for the name in the cellar, and ask only if the answer is not plain."""
    return State(
        name,
        effect=adding.find_matches,
        prompt=adding.ask_which_match,
        chips=[Options("select_match", adding.match_options), Chip("Add New", "add_new")],
        transitions=[
            Transition("done", name, None, adding.needs_choice, before=adding.keep_matches),
            Transition("done", name, then, before=adding.resolve_match),
            Transition("failed", name, then, before=_lookup_failed),
            Transition("select_match", name, then, adding.is_offered, before=adding.resolve_match),
            Transition("select_match", name, None, before=[say("not_offered", variant="warning"), Turn.ask_again]),
            Transition("add_new", name, then, before=adding.resolve_match),
        ],
    )


def _step(name: str, form: Form, *own: Reader) -> State:
    """What is said of the wine, or asked of the cellar, is never a bottle's place."""
    asides = [readers.explicit_fields, form_readers.vintage, form_readers.another_bottle]
    return evolve(form_step(name, form), readers=[cellar_readers.question, form_readers.no_answer, *asides, *own])


_WAITING = ["confirm", "entity_matching", "bottle_details", "enrichment.enrich_choice"]

_STATES = [
    State(
        "confirm",
        effect=adding.find_duplicate,
        prompt=adding.ask_about_duplicate,
        chips=[
            Chip("Add Another Bottle", "add_bottle_existing", primary=True),
            Chip("Create New Wine", "create_new_wine"),
        ],
    ),
    State(
        "entity_matching",
        children=[_match("match_region", "match_producer"), _match("match_producer", "match_wine"), "match_wine"],
    ),
    State(
        "bottle_details",
        children=[
            _step("step1", STEP1, form_readers.ahead, form_readers.bottle),
            _step("step2", STEP2, form_readers.earlier, STEP2.read),
        ],
    ),
    State(
        "enrichment",
        children=[
            yes_no(
                "enrich_choice",
                "enrich_first",
                Chip("Yes, Enrich Now", "enrich_now", primary=True),
                Chip("No, Add Quickly", "add_quickly"),
                corrections=[readers.enrich_choice],
            ),
            State("enriching", on_enter=say("enriching", variant="info"), effect=learning.enrich),
            State("submitting", on_enter=requests.begin, effect=adding.add_bottle),
        ],
        transitions=[
            Transition("enrich_now", "enrich_choice", "enriching", before=learning.choose_cache),
            Transition("add_quickly", "enrich_choice", "submitting"),
            Transition("go_back", "enrich_choice", "bottle_details.step2"),
            Transition("done", "enriching", "submitting", before=learning.keep_details),
            Transition("failed", "enriching", "submitting", before=say("adding_without_details", variant="warning")),
            Transition("cancel_request", "enriching", "enrich_choice"),
            Transition("done", "submitting", "complete", before=adding.say_added),
            Transition("failed", "submitting", "/error", before=requests.ended_early("add")),
        ],
    ),
    State("complete", final=True),
]

_TRANSITIONS = [
    Transition("done", "confirm", None, adding.found_duplicate, before=adding.keep_duplicate),
    Transition("done", "confirm", "entity_matching"),
    Transition("failed", "confirm", "entity_matching", before=_lookup_failed),
    Transition("create_new_wine", "confirm", "entity_matching", adding.has_duplicate),
    Transition("add_bottle_existing", "confirm", "bottle_details", adding.has_duplicate, before=adding.join_duplicate),
    # The duplicate check has settled the wine itself, so there is nothing to ask.
    Transition("next", "entity_matching.match_wine", "bottle_details"),
    Transition("bottle_next", "bottle_details.step1", "bottle_details.step2", before=STEP1.save),
    Transition(
        "bottle_submit", "bottle_details.step2", "enrichment.submitting", adding.needs_no_details, before=STEP2.save
    ),
    Transition("bottle_submit", "bottle_details.step2", "enrichment", before=STEP2.save),
    Transition("go_back", "bottle_details.step2", "bottle_details.step1"),
    Transition(
        "go_back",
        ["confirm", "entity_matching", "bottle_details.step1"],
        "/confirming.action_selection",
        before=adding.drop_draft,
    ),
    Transition(
        "cancel",
        _WAITING,
        "/confirming.action_selection",
        before=[adding.drop_draft, say("form_cancelled", variant="info")],
    ),
    Transition("add_bottles", "bottle_details.step1", None, before=adding.preset_purchase),
    Transition("add_bottles", "bottle_details.step2", None, before=adding.correct_first_step),
    # The corrected wine may be one that the cellar has, so the checks start again. The form keeps its values.
    Transition("set_fields", "bottle_details", None, result.has_bad_vintage, before=result.explain_bad_value),
    Transition("set_fields", "bottle_details", "confirm", before=[result.amend, adding.renew_draft]),
    Transition("next", "complete", "/complete", before=adding.drop_draft),
]

ADDING_WINE = State("adding_wine", children=_STATES, transitions=_TRANSITIONS, readers=[cellar_readers.question])
