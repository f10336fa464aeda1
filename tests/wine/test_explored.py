import pytest

from support.assistants import results_of
from support.wine_chat import cellar_samples
from turnchart.engine import to_json
from turnchart.engine.interpreter import step
from turnchart.engine.testing import explore
from turnchart.machines.wine import (
    AddBottle,
    Duplicate,
    Enrich,
    Enrichment,
    FindDuplicate,
    FindMatches,
    Identify,
    Match,
    NearMatch,
    Remember,
    Wine,
    chart,
)

WINES = [
    Wine("Penfolds", "Grange", "2016", confidence=95),
    Wine("Penfolds", "Grange", "2016", confidence=40),
    Wine("Penfolds", "Grange", confidence=95),
    Wine("Penfolds", "Grange", confidence=40),
    Wine("Penfolds", vintage="2016", grapes=("Shiraz",), confidence=95),
    Wine("Penfolds", vintage="2016", grapes=("Shiraz",), confidence=40),
    Wine("Penfolds", confidence=40),
    Wine(grapes=("Shiraz",)),
    Wine(),
]
ACTIONS = [
    {"type": "submit_image", "picture": "0" * 64},
    {"type": "set_fields", "vintage": "2015"},
    {"type": "set_fields", "vintage": "2999"},
    {"type": "refine", "text": "Bin 707"},
    {"type": "select_match", "match_id": 99},
    {"type": "fill_field", "text": "skip"},
    {"type": "bottle_next", "location": "Rack A"},
    {"type": "bottle_next"},
    {"type": "bottle_submit", "price": "30"},
    {"type": "bottle_submit", "price": "dear"},
    {"type": "add_bottles", "text": "six bottles"},
    {"type": "manual_submit"},
    {"type": "manual_submit", "producer": "Hill", "wine_name": "Top", "vintage": "NV"},
]
ERRANDS = [
    {"type": "search_cellar", "text": "reds"},
    *({"type": "change_cellar", "kind": kind, "text": "Grange"} for kind in ("drink", "move", "add", "forget")),
    {"type": "pick_bottles", "option": 99},
    *({"type": "amend_change", "text": text} for text in ("the 2016", "to the loft", "?")),
    {"type": "edit_bottle", "bottle_id": 1, "vintage": "old"},
    {"type": "drink_bottle", "bottle_id": 1},
    {"type": "remove_bottle", "bottle_id": 1},
]
RESULTS = {
    Identify: WINES,
    Enrich: [Enrichment(body="Full"), NearMatch("Grange", "La Grange")],
    FindDuplicate: [None, Duplicate(1, 2)],
    FindMatches: [(), (Match(1, "Barossa"), Match(2, "Barossa Valley"))],
    AddBottle: [1],
    Remember: [None],
    **cellar_samples(WINES[0], WINES[2]),
}


def only_a_confirmed_complete_wine_is_saved(trail):
    started, context = trail.step.started, trail.step.snapshot.context
    saves = started and started.name in ("AddBottle", "Remember")
    return not saves or (context.confirmed and not context.wine.missing)


def a_saved_bottle_has_a_place(trail):
    started = trail.step.started
    return not (started and started.name == "AddBottle") or started.args["bottle"]["location"]


def a_model_never_throws_the_wine_away(trail):
    by_model = trail.move.words.startswith("ReadText") and trail.step.understood
    return not by_model or trail.step.snapshot.state not in ("awaiting_input", "greeting")


def the_cellar_is_changed_only_by_a_yes_or_by_an_id(trail):
    started = trail.step.started
    triggers = {edge.trigger for edge in trail.step.edges}
    is_asked_for = (
        triggers & {"yes", "edit_bottle", "drink_bottle", "remove_bottle"} and trail.move.input["kind"] == "action"
    )
    return not (started and started.name in ("ChangeBottles", "Forget")) or is_asked_for


RULES = [
    only_a_confirmed_complete_wine_is_saved,
    a_saved_bottle_has_a_place,
    a_model_never_throws_the_wine_away,
    the_cellar_is_changed_only_by_a_yes_or_by_an_id,
]


@pytest.mark.slow
def test_every_transition_is_reached_and_no_rule_is_broken():
    """The search does not tell the cellar's many ways back apart, so each is tried from a state that it reached."""
    waiting = {}

    def note_where_it_waits(trail):
        here = trail.step.snapshot
        is_a_question = not here.effect and (here.context.wine.title or here.state != "confirming.awaiting_correction")
        return not is_a_question or waiting.setdefault(here.state, here)

    find = chart.effects["FindBottles"]
    one_batch = results_of(chart, "FindBottles", {"total": 1, "batches": [{"wine": to_json(WINES[2]), "ids": [2]}]})
    searches = [
        (ACTIONS, {}, 450),
        ([{"type": "add_bottles"}], {Identify: WINES[6:7]}, 40),
        ([], {Identify: WINES[4:6]}, 100),
        ([ACTIONS[0], *ERRANDS], {Identify: [Wine()]}, 200),
        *(([one], {Identify: [Wine()], find: one_batch}, 40) for one in ERRANDS[3:5]),
    ]
    missed = set(chart.hierarchy.edges)
    for actions, results, limit in searches:
        found = explore(
            chart,
            texts=["Margaux", "Cloudy Bay", "not sure"],
            actions=actions,
            results=RESULTS | results,
            rules=[*RULES, note_where_it_waits],
            has_model=(False, True) if actions is ACTIONS else (False,),
            limit=limit,
        )
        assert not found.violations, str(found)
        missed &= set(found.missed)
    for state, snapshot in waiting.items():
        for action in ERRANDS:
            taken = step(chart, snapshot, {"kind": "action", "action": action}, 0.0)
            missed -= set(taken.edges)
            if action["type"] == "edit_bottle" and not state.startswith("cellar"):
                assert taken.snapshot.state in (state, "cellar.browsing")
    assert not missed, "\n".join(map(str, missed))
