from collections import Counter
from itertools import permutations

import pytest

from support.outside import shared
from turnchart.engine import InputError

X_WINES = "WineID,WineName,Type,Grapes,Harmonize,ABV,Body,Acidity,Country,RegionName,WineryName\n"
VIEWS = ("list", "inventory", "bottles", "purchase")


def cellartracker(view):
    return shared(f"data/exports/cellartracker_{view}.tsv").read_bytes()


@pytest.mark.parametrize(("first", "second"), list(permutations(VIEWS, 2)))
@pytest.mark.slow
def test_cellartrackers_exports_are_views_of_one_cellar(store, first, second):
    for view in (first, second, "consumed"):
        store.load(cellartracker(view))
        assert Counter(store.bottles("producer", "wine_name", "vintage", "region", "price", "currency", "source")) == {
            ("Château d'Yquem", "Château d'Yquem", "2011", "Bordeaux", "230", "EUR", None): 5,
            ("Domaine de la Romanée-Conti", "La Tâche", "2003", "Burgundy", "3500", "EUR", None): 1,
        }
    assert store.bottles("location", "purchase_date")[0] == ("Cellar", "2020-04-08")


def test_consumed_and_undelivered_bottles_are_reported_and_not_stored(store):
    assert "2 bottles already consumed" in store.load(cellartracker("consumed"))
    assert store.bottles() == []
    assert "3 bottles not yet delivered" in store.load(cellartracker("list"))


def test_a_cellartracker_bottle_that_moved_or_has_an_averaged_price_is_the_same_bottle(store):
    header = "iWine\tProducer\tWine\tVintage\tQuantity\tLocation\tBin\tPrice\tPurchaseDate\n"
    row = "1\tNowhere\tNowhere Fizz\t1001\t{}\t{}\tA1\t{}\t3/4/2020\n"
    store.load(header + row.format(1, "Cellar", 10) + row.format(1, "Cellar", 0))
    store.load(header + row.format(3, "Fridge", 15))
    assert store.bottles("wine_name", "vintage", "purchase_date") == [("Fizz", "NV", "2020-03-04")] * 3
    assert store.bottles("location") == [("Cellar, A1",), ("Cellar, A1",), ("Fridge, A1",)]


def test_vivino_gives_bottles_only_where_it_counts_some(store):
    summary = store.load(
        "Wine name,Winery,Vintage,Wine type,Wishlisted date,Cellar count,Drinking Window\n"
        "Owned,Nowhere,2016,Red Wine,,2,2020 2030\n"
        "Undated,Nowhere,8888,Sparkling,,1,\n"
        "Wanted,Nowhere,9999,White Wine,2024-01-02,0,\n"
        "Scanned,Nowhere,2018,Rosé Wine,,,\n"
    )
    assert store.bottles("wine_name", "vintage", "type") == [("Owned", "2016", "Red")] * 2 + [
        ("Undated", None, "Sparkling")
    ]
    assert store.bottles("enrichment")[0][0]["drink_window"] == {"start": 2020, "end": 2030}
    assert [wine["wine_name"] for wine in store.export()["remembered"]] == ["Wanted"]
    assert store.facts("Nowhere", "Scanned").sources == ("Vivino",)
    assert "1 wine with no bottles" in summary


def test_lwin_gives_live_wines_only(store):
    summary = store.load(
        "LWIN,STATUS,PRODUCER_TITLE,PRODUCER_NAME,WINE,REGION,SUB_REGION,SITE,COLOUR,TYPE,SUB_TYPE\n"
        "1,Live,Chateau,Nulle,NA,Bordeaux,Pauillac,NA,Red,Wine,Still\n"
        "2,Live,NA,Nowhere,Fizz,NA,NA,NA,Rose,Wine,Sparkling\n"
        "3,Live,Domaine,Rien,NA,Burgundy,Volnay,Caillerets,Red,Wine,Still\n"
        "4,Deleted,NA,Nowhere,Gone,NA,NA,NA,Red,Wine,Still\n"
        "5,Live,NA,Nowhere,Malt,NA,NA,NA,NA,Spirit,Whiskies\n"
    )
    names = [("Chateau Nulle", "Chateau Nulle"), ("Nowhere", "Fizz"), ("Domaine Rien", "Volnay Caillerets")]
    assert [store.facts(*name).overview for name in names] == [
        "A red wine from Pauillac, Bordeaux.",
        "A sparkling wine.",
        "A red wine from Volnay, Burgundy.",
    ]
    assert "Added 3 wines" in summary
    assert "Left out: 2 rows" in summary


@pytest.mark.parametrize(
    ("file", "kind"), [("lwin_header.csv", "LWIN"), ("vivino_full_wine_list_header.csv", "Vivino")]
)
def test_the_published_column_names_are_recognised(store, file, kind):
    assert kind in store.data.load("ann", shared(f"data/exports/{file}"))


def test_x_wines_fills_the_catalogue_once_and_leaves_the_cellar_alone(store):
    text = (
        X_WINES
        + '1,Hill,Dessert/Port,"[\'Merlot\', ""Nero d\'Avola""]",[],19.5,Very full-bodied,High,Italy,Etna,Nowhere\n'
    )
    assert ["Added 1 wine" in store.load(text) for _ in range(2)] == [True, False]
    found = store.facts("Nowhere", "Hill")
    assert (found.overview, found.alcohol_content, found.body) == ("A fortified wine from Etna, Italy.", 19.5, "Full")
    assert [share.grape for share in found.grape_varieties] == ["Merlot", "Nero d'Avola"]
    assert store.bottles() == []


def test_a_bad_last_row_undoes_the_rows_already_written(store):
    rows = "".join(f"{number},Wine {number},Red,[],[],13,,,,,Nowhere\n" for number in range(5001))
    counts = []
    with pytest.raises(InputError, match='Row 5003, alcohol "strong"'):
        store.load(X_WINES + rows + "0,Last,Red,[],[],strong,,,,,Nowhere\n", progress=counts.append)
    assert (counts[:2], store.facts("Nowhere", "Wine 1")) == ([1000, 2000], None)


def test_the_real_x_wines_file_is_read_whole(store):
    assert "Added 1,007 wines" in store.data.load("ann", shared("data/wine/XWines_Slim_1K_wines.csv"))
