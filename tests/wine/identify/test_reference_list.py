"""Every row of the reference list. No public name lists them."""

import pytest

from support.cellar import HIGH_CONFIDENCE
from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference import grape
from turnchart.flows._wine.reference.lists import wines
from turnchart.flows._wine.values import TYPES

ENTRIES = [entry for entries in wines().values() for entry in entries]


def test_every_listed_wine_has_a_known_type_and_known_grapes():
    assert [entry for entry in ENTRIES if entry.type not in TYPES or not all(map(grape, entry.grapes))] == []


@pytest.mark.slow
def test_every_listed_wine_is_found_by_its_reidentify_query(identify):
    lost = []
    for entry in ENTRIES:
        parts = (entry.producer, entry.wine_name, "2015", entry.region, entry.country, entry.type)
        wine = identify(" ".join(filter(None, parts)))
        found = (wine.producer, key(wine.wine_name or ""), wine.vintage, wine.confidence >= HIGH_CONFIDENCE)
        if found != (entry.producer, key(entry.wine_name), "2015", True):
            lost.append(f"{entry.producer} {entry.wine_name}: {wine.title} {wine.confidence}")
    assert lost == []
