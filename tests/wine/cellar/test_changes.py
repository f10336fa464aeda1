import json

import pytest

from support.wine_chat import at_form, fill_in
from turnchart.engine import InputError, Setup
from turnchart.engine.testing import Driver
from turnchart.flows.parts.database import Database
from turnchart.machines.wine import Bottle, Wine, chart

HILL = Wine("Château Nulle-Part", "Le Coteau", "2016", country="France", type="Red", grapes=("Merlot",))


def listed(store, search="", name="bottles", **options):
    return store.data.page("ann", name, search=search, **options)


def ids(store, search="", **options):
    return [bottle["id"] for bottle in listed(store, search, **options)["rows"]]


@pytest.fixture
def chat(store):
    store.add(HILL, Bottle(location="Rack A", price="9.50", currency="EUR"), quantity=2)
    store.add(Wine("Aale", "Ufer", "2020", type="White"), Bottle(location="Attic", price="100", currency="EUR"))
    return Driver(chart, store.services(), owner="ann")


def test_the_list_is_searched_sorted_and_paged(store, chat):
    assert ids(store) == [3, 1, 2]
    assert ids(store, "CHATEAU merl") == ids(store, "rack a") == [1, 2]
    assert ids(store, sort="price") == [1, 2, 3]
    assert ids(store, sort="-price", offset=1, limit=1) == [1]
    assert listed(store, "red", limit=1) == {"rows": [{"id": 1} | store.export()["bottles"][0]], "total": 2}
    with pytest.raises(InputError, match="no order"):
        listed(store, sort="taste")


def test_a_drunk_bottle_is_kept_once_with_its_date(store, chat):
    chat.do("drink_bottle", bottle_id=1, consumed_on="2020-05-01")
    assert "no longer" in chat.do("drink_bottle", bottle_id=1).text
    assert (ids(store), ids(store, name="consumed")) == ([3, 2], [1])
    assert [(one["consumed_on"], one["consumed_as"]) for one in store.export()["consumed"]] == [("2020-05-01", "drunk")]


def test_a_removed_bottles_id_is_not_used_again(store, chat):
    chat.do("remove_bottle", bottle_id=3)
    store.add(HILL)
    assert (ids(store, sort="added"), store.export()["consumed"]) == ([1, 2, 4], [])


def test_another_vintage_moves_one_bottle_and_a_fact_of_the_wine_holds_for_all(store, chat):
    chat.do("edit_bottle", bottle_id=1, region="Fronsac", price="£12", location="")
    chat.do("edit_bottle", bottle_id=2, vintage="2017")
    assert store.bottles("vintage", "region", "location", "price", "currency")[:2] == [
        ("2016", "Fronsac", None, "12", "GBP"),
        ("2017", "Fronsac", "Rack A", "9.50", "EUR"),
    ]
    assert ids(store, "fronsac 2017") == [2]


def test_a_bad_value_or_another_owner_changes_nothing(store, chat):
    before = store.export()
    assert chat.do("edit_bottle", bottle_id=1, location="Loft", price="dear").text.startswith("Price: ")
    Driver(chart, store.services(), owner="bob").do("remove_bottle", bottle_id=1)
    assert store.export() == before


def test_a_change_from_the_page_leaves_a_form_as_it_was(store, chat):
    chat = at_form(store.services(), owner="ann")
    chat.say("magnum")
    assert "Where will you keep it?" in chat.do("drink_bottle", bottle_id=1).text


def test_two_conversations_adding_one_new_wine_make_one_wine(store):
    chats = [fill_in(at_form(store.services())) for _ in range(2)]
    assert "2 bottles" in [chat.tap("No, Add Quickly") for chat in chats][1].text


@pytest.mark.parametrize("format", ["json", "csv"])
def test_consumed_bottles_survive_an_export_and_an_old_file_does_not_bring_them_back(store, new_store, chat, format):
    old = store.data.dump("ann", format)
    chat.do("drink_bottle", bottle_id=1, consumed_on="2020-05-01", given=True)
    new, other, before = store.data.dump("ann", format), new_store(), store.export()
    for target, file in ((other, new), (other, new), (store, old), (store, new)):
        target.load(file)
        assert target.export() == before


def test_a_cellar_of_format_1_is_searchable(store_location):
    chat = at_form(chart.services(Setup(store_location)))
    fill_in(chat).tap("No, Add Quickly")
    database, before = Database(store_location), chart.data(Setup(store_location)).dump("local")
    with database.write() as connection:
        for column in ("wines DROP terms", "bottles DROP terms", "bottles DROP gone", "bottles DROP consumed_on"):
            connection.exec_driver_sql(f"ALTER TABLE wine_{column}")
        connection.exec_driver_sql("UPDATE data_formats SET version = 1")
    assert chart.data(Setup(store_location)).dump("local") == before
    found = chart.data(Setup(store_location)).page("local", "bottles", search="grange rack", sort="price")
    assert found["rows"] == [{"id": 1} | json.loads(before)["bottles"][0]]
    database.close()
