import pytest

from support.assistants import heard, triggers
from support.wine_chat import shown
from turnchart.engine.testing import Driver
from turnchart.machines.wine import Wine, chart


def test_a_village_rolls_up_to_its_region(identify):
    def place(text):
        wine = identify(text)
        return wine.region, wine.appellation, wine.country

    assert place("st emilion") == ("Bordeaux", "Saint-Émilion", "France")
    assert place("Toscana") == ("Tuscany", None, "Italy")
    assert place("usa") == (None, None, "United States")
    assert place("Atlantis") == (None, None, None)


def test_a_grape_keeps_the_synonym_that_was_used(identify):
    assert [identify(name).grapes for name in ("shiraz", "cab sauv", "banana")] == [
        ("Shiraz",),
        ("Cabernet Sauvignon",),
        (),
    ]


def test_a_grape_is_found_under_its_other_names(store):
    for name, grape in (("One", "Syrah/Shiraz"), ("Two", "Merlot"), ("Three", "Syrah")):
        store.add(Wine("Nowhere", name, "2016", grapes=(grape,)))
    chat = Driver(chart, store.services(), owner="ann")
    chat.say("do I have any Shiraz?")
    assert {bottle["wine_name"] for bottle in chat.data("cellar")[0]["bottles"]} == {"One", "Three"}


@pytest.fixture(scope="module")
def names_a_wine():
    """At a yes or no question, only such a text is offered as a search."""
    (chat := shown()).say("Opus One 2017")
    assert chat.labels == ["Search New", "Keep Current"]
    return lambda text: "submit_text" in triggers(heard(chat, text, model=True))


@pytest.mark.parametrize("text", ["Good Hope Pinotage", "no, it's a Penfolds", "sassicaia", "from the Côtes du Rhône"])
def test_known_names_are_noticed(names_a_wine, text):
    assert names_a_wine(text)


@pytest.mark.parametrize(
    "text", ["yes that's right", "no thanks", "sounds good", "call a cab", "pure folly", "", "napalm"]
)
def test_everyday_replies_name_no_wine(names_a_wine, text):
    assert not names_a_wine(text)
