import pytest

from support.cellar import listed
from turnchart.engine import InputError
from turnchart.machines.wine import Enrichment, GrapeShare, Wine

FACTS = {"RegionName": "Rioja", "Country": "Spain", "Type": "Red", "Grapes": "['Graciano']", "ABV": "13.5"}
MOONBEAM = listed("Zorblax Hill", "Moonbeam", **FACTS, Body="Full-bodied", Acidity="High", Harmonize="['Lamb']")


def test_adding_the_same_entries_again_adds_nothing(store):
    assert "Added 2 " in store.catalogue(MOONBEAM, MOONBEAM, MOONBEAM | {"Type": "White"})
    assert "Added 0 " in store.catalogue(MOONBEAM, MOONBEAM | {"WineryName": "ZORBLAX HILL"})


def test_facts_are_those_of_exactly_that_wine(store):
    store.catalogue(listed("Zorblax Hill", "Moonbeam Reserva", ABV="15", Grapes="['Merlot']"), MOONBEAM)
    found = store.facts("zorblax hill", "The Moonbeam")
    assert (found.grape_varieties, found.alcohol_content) == ((GrapeShare("Graciano"),), 13.5)
    assert (found.body, found.acidity, found.sources) == ("Full", "High", ("X-Wines catalogue",))
    assert (found.overview, "lamb" in found.pairing_notes.lower()) == ("A red wine from Rioja, Spain.", True)
    assert store.facts("Zorblax", "Moonbeam") is None


def test_facts_come_from_each_source_and_the_reference_list(store):
    store.catalogue(listed("Penfolds", "Grange", ABV="14.5"))
    store.add(Wine("Penfolds", "Grange"), enrichment=Enrichment(body="Full"))
    sources = ("X-Wines catalogue", "turnchart's model-written reference list", "your cellar")
    assert store.facts("Penfolds", "Grange").sources == sources


def test_one_owner_never_sees_the_wines_of_another(store):
    store.catalogue(MOONBEAM)
    assert store.facts("Zorblax Hill", "Moonbeam", "bob") is None
    assert store.identify("zorblax hill moonbeam 2019", owner="bob").country is None
    assert store.identify("zorblax hill moonbeam 2019", owner="ann").country == "Spain"


def test_entries_are_rolled_back_with_their_import(store):
    store.catalogue(MOONBEAM, dry_run=True)
    with pytest.raises(InputError, match="percentage"):
        store.catalogue(MOONBEAM, listed("Zorblax Hill", "Sunbeam", ABV="strong"))
    assert store.facts("Zorblax Hill", "Moonbeam") is None


def test_one_wine_is_found_among_hundreds_by_its_producer(store):
    store.catalogue(*(listed("Zorblax Hill", f"Lot {number} Shiraz") for number in range(300)))
    assert store.identify("zorblax hil lot 217 shiraz").wine_name == "Lot 217 Shiraz"


@pytest.mark.parametrize(
    ("producer", "name"), [("Массандра", "Мускат белый"), ("张裕", "解百纳"), ("100%_'; --", "Odd")]
)
def test_any_script_or_sign_can_be_stored_and_found(store, producer, name):
    store.catalogue(listed(producer, name, ABV="12"))
    assert store.facts(producer, name).alcohol_content == 12
