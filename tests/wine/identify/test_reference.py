import pytest

from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference import Place, grape, names_a_wine, place
from turnchart.flows._wine.reference.lists import variety, wines
from turnchart.flows._wine.values import HIGH_CONFIDENCE, TYPES

ENTRIES = [entry for entries in wines().values() for entry in entries]


def test_a_village_rolls_up_to_its_region():
    assert place("st emilion") == Place("Bordeaux", "Saint-Émilion", "France")
    assert place("Toscana") == Place("Tuscany", None, "Italy")
    assert place("usa") == Place(None, None, "United States")
    assert place("Atlantis") is None


def test_a_grape_keeps_the_synonym_that_was_used():
    assert [grape(name) for name in ("shiraz", "cab sauv", "banana")] == ["Shiraz", "Cabernet Sauvignon", None]
    assert variety("Shiraz") == variety("Syrah/Shiraz") != variety("Merlot")


@pytest.mark.parametrize("text", ["Good Hope Pinotage", "no, it's a Penfolds", "sassicaia", "from the Côtes du Rhône"])
def test_known_names_are_noticed(text):
    assert names_a_wine(text)


@pytest.mark.parametrize(
    "text", ["yes that's right", "no thanks", "sounds good", "call a cab", "pure folly", "", "napalm"]
)
def test_everyday_replies_name_no_wine(text):
    assert not names_a_wine(text)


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
