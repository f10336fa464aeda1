import pytest
from attrs import evolve

from turnchart.flows._wine.catalogue import Entry

MOONBEAM = Entry(
    "Zorblax Hill", "Moonbeam", "Rioja", None, "Spain", "Red", ("Graciano",), 13.5, "Full", "High", ("Lamb",), "a list"
)


def test_adding_the_same_entries_again_adds_nothing(stock):
    assert stock(MOONBEAM, MOONBEAM, evolve(MOONBEAM, type="White")) == 2
    assert stock(MOONBEAM, evolve(MOONBEAM, producer="ZORBLAX HILL")) == 0
    assert stock() == 0


def test_facts_are_those_of_exactly_that_wine(stock, catalogue):
    stock(MOONBEAM, evolve(MOONBEAM, wine_name="Moonbeam Reserva"))
    assert catalogue.facts("local", "zorblax hill", "The Moonbeam") == [MOONBEAM]
    assert catalogue.facts("local", "Zorblax", "Moonbeam") == []


def test_facts_come_from_each_source_and_the_reference_list(stock, catalogue):
    stock(Entry("Penfolds", "Grange", source="your cellar"))
    sources = [entry.source for entry in catalogue.facts("local", "Penfolds", "Grange")]
    assert sources == ["your cellar", "turnchart's model-written reference list"]


def test_one_owner_never_sees_the_wines_of_another(stock, catalogue, identify):
    stock(MOONBEAM, owner="ann")
    assert catalogue.facts("bob", "Zorblax Hill", "Moonbeam") == []
    assert identify("zorblax hill moonbeam 2019", owner="bob").country is None
    assert identify("zorblax hill moonbeam 2019", owner="ann").country == "Spain"


def test_entries_are_rolled_back_with_the_callers_transaction(database, catalogue):
    def fail():
        with database.write() as connection:
            catalogue.add(connection, "local", [MOONBEAM])
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert catalogue.facts("local", "Zorblax Hill", "Moonbeam") == []


def test_one_wine_is_found_among_hundreds_by_its_producer(stock, identify):
    stock(*(Entry("Zorblax Hill", f"Lot {number} Shiraz") for number in range(300)))
    assert identify("zorblax hil lot 217 shiraz").wine_name == "Lot 217 Shiraz"


@pytest.mark.parametrize(
    ("producer", "name"), [("Массандра", "Мускат белый"), ("张裕", "解百纳"), ("100%_'; --", "Odd")]
)
def test_any_script_or_sign_can_be_stored_and_found(stock, catalogue, producer, name):
    stock(Entry(producer, name))
    assert catalogue.facts("local", producer, name) == [Entry(producer, name)]
