import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnchart.flows._wine.names import key, overlap, similar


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
def test_spellings_of_one_name_share_a_key(a, b):
    assert key(a) == key(b)


def test_a_last_letter_is_not_an_article():
    assert key("Cuvée A") != key("Cuvée O")


@settings(derandomize=True, max_examples=100)
@given(st.text(min_size=1) | st.sampled_from(["The", "La La", "???", " "]))
def test_no_name_has_an_empty_key(name):
    assert key(name)


def test_overlap_is_shared_words_over_combined_words():
    assert overlap("Barossa Valley", "Napa Valley") == pytest.approx(1 / 3)
    assert overlap("Barosa Valey", "Barossa Valley") == 1
    assert overlap("Bin 389", "Bin 387") == pytest.approx(1 / 3)
    assert overlap("", "") == 0


def test_similar_names_hold_each_other_as_whole_words_or_mostly_overlap():
    assert similar("Margaux", "Château Margaux")
    assert similar("Penfold", "Penfolds")
    assert not similar("Toro", "Pastoro Hills")
    assert not similar("Napa Valley", "Clare Valley")
    assert not similar("", "Margaux")
