import csv
import io

import pytest
from attrs import evolve

from turnchart.engine import InputError
from turnchart.machines.wine import Bottle, CriticScore, DrinkWindow, Enrichment, GrapeShare, Remember, Wine

WINE = Wine('=Château, "X"', "+1; -2", "NV", None, "'t Hof", "France", "Rosé", ("Syrah/Shiraz", "Nero d'Avola"))
DETAILS = Enrichment(
    overview='Two\nlines; =1 "quoted"',
    grape_varieties=(GrapeShare("Syrah", 60), GrapeShare("Other")),
    alcohol_content=14,
    drink_window=DrinkWindow(2020, None, "ready"),
    critic_scores=(CriticScore("A critic", 95, 2021),),
    average_price="30.50",
    confidence=0.75,
    sources=("a model",),
    cached=True,
)


@pytest.fixture
def full(store):
    bottle = Bottle("Magnum", "@rack", "n/a", "1.250", "KWD", "2024-03-04")
    store.add(WINE, bottle, enrichment=DETAILS)
    store.add(Wine("Total", "Total", "2016"), Bottle(location="-", currency="GBP"))
    store.add(WINE, bottle, wine_id=1)
    store.add(evolve(WINE, type="Red"), Bottle(price="0", currency="EUR"))
    store.serve(Remember(Wine("Someone", "Something")))
    return store


@pytest.mark.parametrize("format", ["json", "csv"])
def test_an_export_imports_back_whole(full, new_store, format):
    other = new_store()
    other.load(full.data.dump("ann", format))
    assert other.data.dump("ann") == full.data.dump("ann")
    assert other.bottles("producer", "price")[0] == (WINE.producer, "1.250")


@pytest.mark.parametrize("format", ["json", "csv"])
def test_an_export_changes_nothing_in_the_store_that_it_came_from(full, format):
    before = full.export()
    assert "Already in the cellar: 4 bottles" in full.load(full.data.dump("ann", format))
    assert full.export() == before


def test_no_cell_of_the_csv_is_a_formula(full):
    rows = list(csv.reader(io.StringIO(full.data.dump("ann", "csv"))))
    assert len(rows) == 6
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_an_unknown_format_lists_the_known(store):
    with pytest.raises(InputError, match="json or csv"):
        store.data.dump("ann", "xml")


def test_json_written_by_hand_may_use_numbers_and_leave_things_out(store):
    summary = store.load('{"bottles": [{"producer": "A", "wine_name": "B", "vintage": 2016, "price": 0.10, "x": 1}]}')
    assert store.bottles("vintage", "price", "size") == [("2016", "0.10", "Standard")]
    assert 'Keys not read: "x"' in summary


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("7", "Bottle 2 is not an object"),
        ('{"producer": "A"}', "Bottle 2, wine name"),
        ('{"producer": ["A"], "wine_name": "B"}', "Bottle 2, producer"),
        ('{"producer": "A", "wine_name": "B", "price": -1}', "Bottle 2, price.*negative"),
        ('{"producer": "A", "wine_name": "B", "price": 1e999}', "Bottle 2, price"),
        ('{"producer": "A", "wine_name": "B", "enrichment": {"body": {}}}', "Bottle 2, enrichment.*body"),
        ('{"producer": "A", "wine_name": "B", "enrichment": {"confidence": "nan"}}', "Bottle 2, enrichment"),
    ],
)
def test_one_bad_entry_refuses_the_whole_file(store, entry, cause):
    with pytest.raises(InputError, match=cause):
        store.load(f'{{"bottles": [{{"producer": "A", "wine_name": "B"}}, {entry}]}}')
    assert store.bottles() == []


@pytest.mark.parametrize("text", ["[]", '{"nodes": []}', '{"bottles": {}}'])
def test_other_json_is_refused(store, text):
    with pytest.raises(InputError, match="bottles"):
        store.load(text)
