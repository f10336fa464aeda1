import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.cellar import Cellar
from turnchart.machines.wine import FindMatches, Wine


def likeness(store, kept, typed):
    """Whether the cellar takes a producer for one that it has: "same", "similar" or None."""
    store.add(Wine(kept, "Red"), owner=(owner := uuid.uuid4().hex))
    return next(
        ("same" if found.exact else "similar" for found in store.serve(FindMatches("producer", typed), owner)), None
    )


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Château Léoville", "CHATEAU LEOVILLE"),
        ("Moët & Chandon", "Moet et Chandon"),
        ("Moët&Chandon", "moet and chandon"),
        ("St. Émilion", "Saint-Emilion"),
        ("The Prisoner", "Prisoner"),
        ("L'Évangile", "Evangile"),
        ("La Rioja Alta", "Rioja Alta"),
    ],
)
def test_spellings_of_one_name_are_the_same(store, a, b):
    assert likeness(store, a, b) == "same"


@pytest.mark.parametrize("name", ["The", "La La", "???"])
def test_a_name_of_articles_or_signs_is_still_a_name(store, name):
    assert (likeness(store, name, name), likeness(store, name, "Der")) == ("same", None)


def test_a_last_letter_is_not_an_article(store):
    assert likeness(store, "Cuvée A", "Cuvée O") != "same"


@pytest.fixture(scope="module")
def stocked():
    (store := Cellar()).add(Wine("¡¡¡", "Red"))
    assert store.serve(FindMatches("producer", "¡¡¡"))[0].exact
    return store


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(min_size=1) | st.sampled_from(["The", "La La", "???", " "]))
def test_no_name_comes_to_nothing(stocked, name):
    """All such names would be one."""
    assert not any(found.exact for found in stocked.serve(FindMatches("producer", name)))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Margaux", "Château Margaux", "similar"),
        ("Penfold", "Penfolds", "similar"),
        ("Barosa Valey", "Barossa Valley", "similar"),
        ("Old Barossa Valley", "Valley Barossa", "similar"),
        ("Old Barossa Valley", "New Barossa Valley", None),
        ("Barossa Valley", "Napa Valley", None),
        ("Napa Valley", "Clare Valley", None),
        ("Bin 389", "Bin 387", None),
        ("Toro", "Pastoro Hills", None),
        ("", "Margaux", None),
    ],
)
def test_similar_names_hold_each_other_as_whole_words_or_mostly_overlap(store, a, b, expected):
    assert likeness(store, b, a) == expected
