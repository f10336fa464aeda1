import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.cellar import HIGH_CONFIDENCE, listed
from support.outside import shared
from turnchart.engine import Call
from turnchart.machines.wine import Identify, Wine


def named(wine):
    return wine.producer, wine.wine_name, wine.vintage


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Penfolds Grange 2016", ("Penfolds", "Grange", "2016")),
        ("Penfolds Grange", ("Penfolds", "Grange", None)),
        ("I had a 2016 penfolds grange last night", ("Penfolds", "Grange", "2016")),
        ("GRANGE, PENFOLDS, '16", ("Penfolds", "Grange", "2016")),
        ("penflods grange2016 at Bob's wedding, £450", ("Penfolds", "Grange", "2016")),
        ("Penfolds Grange 2016 shiraz, bought in 2021", ("Penfolds", "Grange", "2016")),
        ("Penfolds Grange 2099", ("Penfolds", "Grange", None)),
        ("penfolds bin389", ("Penfolds", "Bin 389", None)),
        ("San Pedro 1865 Carmenere", ("Viña San Pedro", "1865 Carménère", None)),
        ("sassicaia 2015", ("Tenuta San Guido", "Sassicaia", "2015")),
        ("Ch. Margaux 1990", ("Château Margaux", "Château Margaux", "1990")),
        ("DRC la tache 1999", ("Domaine de la Romanée-Conti", "La Tâche", "1999")),
        ("krug grande cuvee non-vintage", ("Krug", "Grande Cuvée", "NV")),
        ("cloudy bay sauv blanc 2022", ("Cloudy Bay", "Sauvignon Blanc", "2022")),
        ("No Girls Grenache 2018", ("No Girls", "Grenache", "2018")),
    ],
)
def test_a_known_wine_is_named_with_confidence(identify, text, expected):
    wine = identify(text)
    assert named(wine) == expected
    assert wine.confidence >= 85


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Penfolds Bin 387 2018", ("Penfolds", "Bin 387", "2018")),
        ("Penfolds Bin 2020", ("Penfolds", "Bin 2020", None)),
        ("Penfolds Grange Reserve", ("Penfolds", "Grange Reserve", None)),
        ("a Merlot from Penfolds", ("Penfolds", "Merlot", None)),
        ("Penfolds", ("Penfolds", None, None)),
        ("Château Cancel", ("Château Cancel", None, None)),
        ("Château Larrivet Haut-Brion 2010", ("Château Larrivet Haut-Brion", None, "2010")),
        ("Château Latour-Martillac", ("Château Latour-Martillac", None, None)),
        ("Domaine Dupont Gevrey-Chambertin 2018", ("Domaine Dupont", "Gevrey-Chambertin", "2018")),
        ("Good Hope Pinotage", ("Good Hope", "Pinotage", None)),
        ("Gaia Assyrtiko", ("Gaia", "Assyrtiko", None)),
        ("Gancia Prosecco", ("Gancia", "Prosecco", None)),
        ("Bad Boy 2016", (None, "Bad Boy", "2016")),
        ("Moonbeam by Zorblax 2019", ("Zorblax", "Moonbeam", "2019")),
        ("Zorblax Estate Moonbeam 2019 Rioja Spain Red", ("Zorblax Estate", "Moonbeam", "2019")),
        ("Zorblax Estate Moonbeam Rioja Spain Red", ("Zorblax Estate", "Moonbeam", None)),
        ("Rubicon 2015", (None, "Rubicon", "2015")),
        ("Margaux 2015", (None, None, "2015")),
    ],
)
def test_an_unknown_or_ambiguous_wine_keeps_the_users_words_and_scores_low(identify, text, expected):
    wine = identify(text)
    assert named(wine) == expected
    assert 0 < wine.confidence < HIGH_CONFIDENCE


def test_a_grape_or_a_place_gives_only_that(identify):
    assert identify("pinot nior") == Wine(grapes=("Pinot Noir",), confidence=10)
    assert identify("Margaux") == Wine(region="Bordeaux", appellation="Margaux", country="France", confidence=10)


@pytest.mark.parametrize(
    "text", ["", " \n ", "asdf qwer zxcv", "how are you today?", "I was born in 1985", "?!", "🍷", "call me a cab"]
)
def test_gibberish_and_small_talk_give_nothing(identify, text):
    assert identify(text) == Wine()


@pytest.mark.parametrize("text", ["open the list", "I want to go to los angeles", "we discovered many planetz"])
def test_a_word_that_is_like_a_name_is_not_a_wine(store, identify, text):
    store.catalogue(listed("Open", "Merlot"))
    assert identify(text) == Wine()


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("actually the 2015", ("Penfolds", "Grange", "2015")),
        ("not the 2016, the 2014", ("Penfolds", "Grange", "2014")),
        ("it's Bin 707", ("Penfolds", "Bin 707", "2016")),
        ("it's Bin 999, not Grange", ("Penfolds", "Bin 999", "2016")),
        ("no, Henschke Hill of Grace 2012", ("Henschke", "Hill of Grace", "2012")),
        ("the producer is Zorblax", ("Zorblax", "Grange", "2016")),
        ("that is so weird", ("Penfolds", "Grange", "2016")),
    ],
)
def test_a_later_line_corrects_an_earlier_one(identify, correction, expected):
    assert named(identify(f"Penfolds Grange 2016\n{correction}")) == expected


def test_later_lines_fill_gaps(identify):
    assert named(identify("pinot noir\n2019\nit's from Ata Rangi")) == ("Ata Rangi", "Pinot Noir", "2019")


def test_a_new_name_drops_the_facts_and_confidence_of_the_old(identify):
    wine = identify("Penfolds Grange 2016\nit's Bin 999")
    assert (wine.grapes, wine.confidence < HIGH_CONFIDENCE) == ((), True)


@pytest.mark.parametrize(("place", "is_sure"), [("Margaux", False), ("it's from France", False), ("Barossa", True)])
def test_a_place_in_another_country_casts_doubt_on_the_match(identify, place, is_sure):
    assert (identify(f"Penfolds Grange 2016\n{place}").confidence >= HIGH_CONFIDENCE) == is_sure


def test_a_rejected_wine_gives_way_to_a_plausible_alternative(identify):
    first = identify("Roederer Cristal 2012")
    second = identify("Roederer Cristal 2012", rejected=[first])
    assert (first.wine_name, second.wine_name, second.confidence < HIGH_CONFIDENCE) == ("Cristal", "Cristal Rosé", True)


def test_a_rejected_wine_with_no_alternative_or_a_new_vintage_stays(identify):
    first = identify("Penfolds Grange 2016")
    assert identify("Penfolds Grange 2016", rejected=[first]) == first
    assert named(identify("Penfolds Grange 2016\n2015", rejected=[first])) == ("Penfolds", "Grange", "2015")


def test_the_owners_spelling_wins_over_the_reference_list(store, identify):
    store.add(Wine("PENFOLDS", "Grange"))
    assert identify("penfolds grange").producer == "PENFOLDS"


def test_a_chateau_alone_suggests_its_catalogued_wine(store, identify):
    store.catalogue(listed("Château Le Crock", "Saint-Estèphe"))
    wine = identify("chateau le crock 2015")
    assert (wine.wine_name, wine.confidence < HIGH_CONFIDENCE) == ("Saint-Estèphe", True)


def test_a_wine_is_found_in_a_very_long_message(identify):
    text = "we had a lovely time. " * 2300 + "Then we opened Penfolds Grange 2016. " + "It was so good. " * 3000
    assert named(identify(text)) == ("Penfolds", "Grange", "2016")


VOCABULARY = "Penfolds Grange château de l' the by from not Bin 707 2016 NV Estate Merlot Rioja red"
WORDS = [*VOCABULARY.split(), *"&-(\n,²ß红"]


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_is_answered_and_no_vintage_is_invented(identify, text):
    wine = identify(text)
    assert 0 <= wine.confidence <= 100
    assert wine.vintage in (None, "NV") or wine.vintage[-2:] in text


@pytest.fixture
def sample(x_wines):
    entries = list(x_wines.read_entries(shared("data/wine/XWines_Slim_1K_wines.csv")).values())
    random.Random(2).shuffle(entries)
    return entries[:200], entries[200:]


@pytest.mark.slow
def test_catalogue_wines_come_first_as_written_and_with_a_typo(x_wines, sample):
    asked, others = sample
    identifier, chance = x_wines.identifier_of(asked + others), random.Random(3)
    assert len(x_wines.misses(identifier, asked)) <= 0.03 * len(asked)
    assert len(x_wines.misses(identifier, asked, lambda text: x_wines.mistype(text, chance))) <= 0.1 * len(asked)
    wine = identifier(Identify("casa perini ancelotta 2015", 2026), Call("key"))
    assert named(wine) == ("Casa Perini", "Ancellotta", "2015")


def test_withheld_wines_are_seldom_mistaken_for_others(x_wines, sample):
    withheld, kept = sample
    assert len(x_wines.false_matches(kept, withheld)) <= 0.02 * len(withheld)
