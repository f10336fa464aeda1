"""The `cellar` phase: a detour to the bottles that are already owned, which returns to the question that was left."""

from turnchart.engine import Chip, Options, State, Transition, Turn, report, say
from turnchart.flows._wine import adding, by_id, cellar_readers, changing, errands, readers, showing
from turnchart.machines.parts import detour, yes_no

_HUB = "cellar.routing"
_IDLE = ["greeting", "awaiting_input", "complete", "confirming.brief_confirm", "cellar.browsing"]
_ASKING = [
    "error",
    "confirming.awaiting_confirmation",
    "confirming.awaiting_field_input",
    "confirming.reidentify_choice",
    "confirming.awaiting_correction",
    "confirming.manual_entry",
    "confirming.action_selection",
    "confirming.new_search_confirm",
    "confirming.cache_confirm",
    "adding_wine.confirm",
    "adding_wine.entity_matching.match_region",
    "adding_wine.entity_matching.match_producer",
    "adding_wine.bottle_details.step1",
    "adding_wine.bottle_details.step2",
    "adding_wine.enrichment.enrich_choice",
]

AT_REST = [readers.by_hand, cellar_readers.request, readers.no_question, readers.a_search]
"""The readers of a state that asks nothing."""

_CANCEL = Chip("Cancel", "cancel")
_OPEN = ["choosing", "asking", "checking"]
_AMENDING = [cellar_readers.amendment, cellar_readers.request]

_STATES = [
    State("routing"),
    State("finding", effect=errands.find),
    State("deciding"),
    State(
        "choosing",
        prompt=showing.ask_which,
        chips=[
            Options("pick_bottles", errands.options),
            Chip("All of Them", "pick_all", errands.can_take_all),
            _CANCEL,
        ],
        readers=[cellar_readers.choice, *_AMENDING],
    ),
    State("asking", prompt=changing.ask_for_value, readers=[cellar_readers.question, *_AMENDING]),
    yes_no("checking", changing.read_back, corrections=[cellar_readers.amendment, cellar_readers.aside]),
    State("saving", effect=changing.change),
    State("forgetting", effect=changing.forget),
    State(
        "browsing",
        chips=[Chip("Show More", "show_more", errands.has_more)],
        readers=[cellar_readers.after_a_list, *AT_REST],
        intents=cellar_readers.INTENTS,
    ),
]

_TRANSITIONS = [
    # Finding
    Transition("show_more", "browsing", "finding", errands.has_more, before=errands.turn_page),
    Transition("done", "finding", "routing", errands.only_asked, before=[showing.say_found, errands.finish]),
    Transition("done", "finding", "deciding", unless=errands.found_none, before=errands.keep_found),
    Transition("done", "finding", "choosing", errands.was_narrowing, before=errands.widen),
    Transition("done", "finding", "/identifying", errands.may_be_new, before=errands.identify_instead),
    Transition("done", "finding", "routing", before=[showing.say_none, errands.finish]),
    Transition("failed", "finding", "routing", before=[report, errands.finish]),
    Transition("cancel_request", "finding", "routing", before=errands.give_up),
    # Settling a change
    Transition("next", "deciding", "choosing", errands.needs_choice),
    Transition(
        "next",
        "deciding",
        "/adding_wine",
        [errands.is_to_be_added, errands.is_whole_wine],
        before=[errands.take_up_wine, adding.start_draft],
    ),
    Transition("next", "deciding", "/confirming.missing_fields", errands.is_to_be_added, before=errands.take_up_wine),
    Transition("next", "deciding", "asking", changing.needs_value),
    Transition("next", "deciding", "checking"),
    Transition("pick_bottles", "choosing", "deciding", errands.is_offered, before=errands.take_batch),
    Transition("pick_bottles", "choosing", None, before=[say("not_offered", variant="warning"), Turn.ask_again]),
    Transition("pick_all", "choosing", "deciding", errands.can_take_all, before=errands.take_all),
    Transition("amend_change", _OPEN, "finding", changing.needs_new_search, before=changing.look_again),
    Transition("amend_change", _OPEN, "deciding", before=changing.amend),
    *(Transition(action, _OPEN, "routing", before=errands.give_up) for action in ("cancel", "go_back")),
    Transition("no", "checking", "routing", before=errands.give_up),
    # Making it
    Transition("yes", "checking", "forgetting", changing.is_forgetting),
    Transition("yes", "checking", "saving"),
    Transition("done", "saving", "routing", before=[changing.say_changed, errands.finish]),
    Transition("done", "forgetting", "routing", before=[changing.say_forgotten, errands.finish]),
    Transition("failed", "saving", "routing", changing.is_settled, before=[report, errands.finish]),
    Transition("failed", ["saving", "forgetting"], "checking", before=report),
]

CELLAR = State("cellar", children=_STATES, transitions=_TRANSITIONS)

_BEGIN = {
    "search_cellar": errands.begin_search,
    "change_cellar": errands.begin_change,
    **dict.fromkeys(by_id.ACTIONS, by_id.begin),
}


def _begin(turn: Turn) -> Turn:
    return _BEGIN[turn.event.type](turn)


WAYS = [
    # A new request takes the place of one that is not yet confirmed, and keeps its way back.
    *(
        Transition(action, [f"cellar.{name}" for name in _OPEN], _HUB, before=[say("dropped", variant="info"), _begin])
        for action in _BEGIN
    ),
    *(Transition(action, _IDLE, _HUB, before=_begin) for action in _BEGIN),
    Transition("next", _HUB, "cellar.saving", changing.is_settled),
    Transition("next", _HUB, "cellar.finding", errands.has_errand),
    Transition("next", _HUB, "cellar.browsing", errands.came_idle),
    *detour([*_BEGIN], _ASKING, _HUB, back="next", before=[_begin]),
]
