import io
import random
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from support.cellar import HIGH_CONFIDENCE
from turnchart.engine import InputError
from turnchart.machines.wine import FindMatches

THIS_YEAR = datetime.now().astimezone().year
CLEAN = """Producer,Wine,Vintage,Quantity,Price,Currency,Purchase date,Size,Location
Château Nulle-Part,Rouge,2015,2,1250,EUR,2021-03-04,Magnum,Rack A
Nowhere,Fizz,NV,1,9.5,EUR,2020-12-25,500 ml,
"""
FIELDS = ("producer", "wine_name", "vintage", "price", "currency", "purchase_date", "size", "location")
BOTTLES = [("Château Nulle-Part", "Rouge", "2015", "1250", "EUR", "2021-03-04", "Magnum", "Rack A")] * 2 + [
    ("Nowhere", "Fizz", "NV", "9.5", "EUR", "2020-12-25", "500 ml", None)
]
EUROPEAN = """sep=;
My cellar, 2025;;

WINERY;Name of wine;Year;No. of bottles;Price per bottle (€);Date bought;Bottle size;Where
Reds;;;;;;;
Château Nulle-Part;Rouge;2015;2 bottles;1.250;04.03.2021;1,5 l;Rack A
;;;;;;;
Nowhere;Fizz;N.V.;;9,5;25.12.2020;50cl;n/a
Nowhere;Finished;2001;0;;;;
Total;;;3;;;;
"""
AMERICAN = """Qty\tProducer\tWine Name\tVintage\tCost\tPurchased\tFormat\tBin
2.0\tChâteau Nulle-Part\tRouge\t2015.0\t€1,250\t3/4/21\t1500ml\tRack A
1\tNowhere\tFizz\tnv\t9.5 EUR\t12/25/20\t0.5L\t
"""


def workbook():
    book = Workbook()
    book.active.append(CLEAN.splitlines()[0].split(","))
    book.active.append(["Château Nulle-Part", "Rouge", 2015, 2, 1250.0, "EUR", date(2021, 3, 4), 1.5, "Rack A"])
    book.active.append(["Nowhere", "Fizz", "NV", 1, 9.5, "€", date(2020, 12, 25), "500ml"])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "content", [CLEAN, EUROPEAN.encode("cp1252"), AMERICAN.encode("utf-16"), workbook()], ids=range(4)
)
def test_a_cellar_reads_the_same_however_it_was_kept(store, content):
    store.load(content)
    assert store.bottles(*FIELDS) == BOTTLES
    assert "Added 0 bottles" in store.load(CLEAN)


def test_a_dry_run_reports_the_same_and_saves_nothing(store):
    counts = []
    rehearsed = store.load(CLEAN, dry_run=True, progress=counts.append)
    assert (store.bottles(), store.identify("nowhere fizz").confidence < HIGH_CONFIDENCE, counts) == ([], True, [2])
    assert rehearsed.startswith("Dry run")
    assert rehearsed.endswith(store.load(CLEAN))
    assert store.identify("nowhere fizz").confidence >= HIGH_CONFIDENCE


def test_the_summary_says_what_was_assumed_and_what_was_not_read(store):
    summary = store.load("Wine,Producer,Total price,Price,Mood\nReds,,,,\nA,B,60,10,good\n")
    for remark in (
        "each row counts as one bottle",
        'not read: "Total price" and "Mood"',
        "No currency",
        "totals: row 2",
    ):
        assert remark in summary
    assert store.bottles("price", "currency", "vintage") == [("10", None, None)]


def test_identical_rows_all_count_and_a_longer_file_adds_only_the_rest(store):
    for rows in (2, 2, 3, 1):
        store.load("Producer,Wine,Vintage\n" + "A,B,2016\n" * rows)
    assert len(store.bottles()) == 3


def test_bottles_kept_elsewhere_are_other_bottles_and_blanks_are_filled(store):
    store.load("Producer,Wine,Location\nA,B,Garage\n")
    store.load("Producer,Wine,Location,Price,Region\nA,B,Kitchen,,\na,b,garage,£5,Kent\n")
    assert store.bottles("location", "price", "currency", "region") == [
        ("Garage", "5", "GBP", "Kent"),
        ("Kitchen", None, None, "Kent"),
    ]


def test_a_red_and_a_white_of_one_name_are_two_wines(store):
    store.load("Producer,Wine,Colour\nA,B,red\n")
    for _ in range(2):
        store.load("Producer,Wine,Colour\nA,B,white\nA,B,\n")
        assert store.bottles("type") == [("Red",), ("White",)]


def test_a_vague_row_does_not_take_the_only_bottle_that_another_row_can_be(store):
    store.load("Producer,Wine,Location,Price\nA,B,Garage,10\nA,B,Garage,20\n")
    assert "Added 0 bottles" in store.load("Producer,Wine,Location,Price\nA,B,Garage,\nA,B,,10\n")


def test_importing_a_file_again_never_adds_a_bottle(store):
    chance = random.Random(1)
    for wine in range(15):
        for _ in range(3):
            rows = (",".join(chance.choice(["", "1", "2"]) for _ in range(3)) for _ in range(chance.randint(1, 5)))
            text = "Producer,Wine,Location,Shop,Price\n" + "".join(f"A,{wine},{row}\n" for row in rows)
            store.load(text)
            assert "Added 0 bottles" in store.load(text)


def test_a_title_is_split_at_a_known_producer_or_left_whole_until_one_is_known(store):
    assert 'both producer and name: "Nowhere Hilltop".' in store.load(
        "Wine\nPenfolds Bin 389 2016\n2019 Nowhere Hilltop\n"
    )
    assert store.bottles("producer", "wine_name", "vintage") == [
        ("Penfolds", "Bin 389", "2016"),
        ("Nowhere Hilltop", "Nowhere Hilltop", "2019"),
    ]
    store.load("Producer,Wine,Vintage\nNowhere,Hilltop,2019\n")
    assert store.bottles("producer", "wine_name")[1:] == [("Nowhere", "Hilltop")]
    assert [match.name for match in store.serve(FindMatches("producer", "Nowhere"))] == ["Nowhere"]


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("Quantity", "1000000000", "from 0 to 10,000"),
        ("Quantity", "-1", "whole number"),
        ("Quantity", "1.5", "whole number"),
        ("Quantity", "2 cases", "whole number"),
        ("Vintage", str(THIS_YEAR + 3), f"1800 to {THIS_YEAR + 1}"),
        ("Price", "1.250", "Write 1250"),
        ("Price", "free", "not a price"),
        ("Bought", "03/04/2021", "day or the month"),
        ("Size", "huge", "bottle size"),
        ("Currency", "shells", "currency"),
        ("Location", "x" * 100_000, "longer than 255"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_cell_refuses_the_file_by_row_and_cause(store, column, cell, cause):
    with pytest.raises(InputError, match=f"Nothing was imported .* Row 3, .*{cause}.* row 4 too") as refusal:
        store.load(f"Producer,Wine,{column}\nA,B,\nC,D,{cell}\nE,F,{cell}\n")
    assert len(str(refusal.value)) < 600
    assert store.bottles() == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Quantity,Price\nFlour,2,1.50\n", "Name its columns"),
        ("Wine,Price,price\nA,1,2\n", "Two columns"),
        ("Wine,Quantity\n" + "A,10000\n" * 11, "100,000 bottles"),
        ("Wine,Price,Currency\nA,£5,EUR\n", "in GBP, but"),
        ("Wine,Price,Currency\nA,US$5,AUD\n", "in USD, but"),
        ("Wine,Quantity (cases)\nA,2\n", "bottles, not cases"),
    ],
    ids=lambda value: value[:20],
)
def test_a_table_that_makes_no_sense_as_a_cellar_is_refused(store, text, cause):
    with pytest.raises(InputError, match=cause):
        store.load(text)


def test_a_dollar_sign_is_the_dollar_of_the_currency_column_or_the_header(store):
    store.load("Wine,Price (NZD),Currency\nA,$5,AUD\nB,$5,\nC,£5,\n")
    assert store.bottles("currency") == [("AUD",), ("NZD",), ("GBP",)]
