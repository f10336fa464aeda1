import pytest

from turnchart.engine.testing import explore
from turnchart.flows._wine.effects import (
    AddBottle,
    ChangeBottles,
    Enrich,
    FindDuplicate,
    FindMatches,
    Identify,
    Remember,
)
from turnchart.flows._wine.values import Changed, Duplicate, Enrichment, Match, NearMatch, Wine
from turnchart.machines.wine import chart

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
    {"type": "edit_bottle", "bottle_id": 1, "location": "Rack B"},
    {"type": "edit_bottle", "bottle_id": 1, "vintage": "old"},
    {"type": "drink_bottle", "bottle_id": 1},
    {"type": "drink_bottle", "bottle_id": 1, "consumed_on": "some day"},
    {"type": "remove_bottle", "bottle_id": 1},
]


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


@pytest.mark.slow
def test_every_transition_is_reached_and_no_rule_is_broken():
    found = explore(
        chart,
        texts=["Margaux", "Cloudy Bay", "not sure"],
        actions=ACTIONS,
        results={
            Identify: WINES,
            Enrich: [Enrichment(body="Full"), NearMatch("Grange", "La Grange")],
            FindDuplicate: [None, Duplicate(1, 2)],
            FindMatches: [(), (Match(1, "Barossa"), Match(2, "Barossa Valley"))],
            AddBottle: [1],
            Remember: [None],
            ChangeBottles: [Changed(1, "Grange")],
        },
        rules=[only_a_confirmed_complete_wine_is_saved, a_saved_bottle_has_a_place, a_model_never_throws_the_wine_away],
        has_model=(False, True),
        limit=3000,
    )
    assert not found.violations, str(found)
    assert {(edge.source, edge.trigger) for edge in found.missed} <= {("cellar.routing", "next")}, str(found)
