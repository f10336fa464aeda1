"""The `cellar` phase: a detour to the bottles that are already owned, which returns to the question that was left."""

from turnchart.engine import State, Transition, report
from turnchart.flows._wine import by_id, keeping
from turnchart.flows.parts import any_text
from turnchart.machines.parts import detour

_HUB = "cellar.routing"
IDLE = ["greeting", "awaiting_input", "complete", "cellar.browsing"]
_ASKING = [
    "error",
    "confirming.awaiting_confirmation",
    "confirming.awaiting_field_input",
    "confirming.reidentify_choice",
    "confirming.awaiting_correction",
    "confirming.action_selection",
    "confirming.new_search_confirm",
    "confirming.cache_confirm",
    "confirming.brief_confirm",
    "adding_wine.confirm",
    "adding_wine.entity_matching.match_region",
    "adding_wine.entity_matching.match_producer",
    "adding_wine.bottle_details.step1",
    "adding_wine.bottle_details.step2",
    "adding_wine.enrichment.enrich_choice",
]

CELLAR = State(
    "cellar",
    children=["routing", State("saving", effect=keeping.change), State("browsing", readers=[any_text])],
    transitions=[
        Transition("done", "saving", "routing", before=[keeping.say_changed, keeping.finish]),
        Transition("failed", "saving", "routing", before=[report, keeping.finish]),
    ],
)

_DETOUR = detour(by_id.ACTIONS, [*IDLE, *_ASKING], _HUB, back="next", before=[by_id.begin])
WAYS = [
    Transition("next", _HUB, "cellar.saving", keeping.has_change),
    *(row for row in _DETOUR if row.dest not in IDLE),
    Transition("next", _HUB, "cellar.browsing"),
]
