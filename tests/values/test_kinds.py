"""Each kind, asked for alone. Today is a Wednesday."""

import re
from datetime import date, time
from decimal import Decimal

import pytest

from turnchart.engine import ChartError, InputError
from turnchart.flows.values import (
    Amount,
    Choice,
    Date,
    Found,
    Integer,
    Money,
    Number,
    Text,
    Time,
    Wanted,
    YesNo,
    read_values,
)

TODAY = date(2026, 6, 10)
SEATS = Choice("aisle", "window", "Extra Legroom", synonyms={"aisle": ["gangway"]})


def hear(kind, text, name="it"):
    return read_values(text, [Wanted(name, kind)], today=TODAY, asked=name)


def table(text):
    """Rows of "what is typed => its JSON form, as text". A dash is no value."""
    return [tuple(map(str.strip, row.split("=>"))) for row in text.strip().splitlines()]


def read(kind, text, name="it"):
    values = hear(kind, text, name).values
    return str(kind.to_json(values[name])) if values else "-"


def problem(kind, text):
    refusal = hear(kind, text).problems["it"]
    return refusal.key.format_map(refusal.params)


DATES = """
    shall we do the 9th of next month => 2026-07-09
    Friday would be lovely => 2026-06-12
    wednesday => 2026-06-17
    this Wednesday => 2026-06-10
    Thursday next week => 2026-06-18
    next Monday => 2026-06-15
    next Friday => -
    the twenty-third of August => 2026-08-23
    Jan 4 => 2027-01-04
    2 de mayo => 2027-05-02
    on the 3rd => 2026-07-03
    25/12/2026 => 2026-12-25
    in three weeks => 2026-07-01
    I may come on the 15th => 2026-06-15
    Saturday rather than Sunday => 2026-06-13
    not Sunday but Saturday => 2026-06-13
    Sunday, no wait, Saturday => 2026-06-13
    I can't do Sunday, so Saturday => 2026-06-13
    Sunday doesn't suit => -
    any day but Sunday => -
    Saturday or Sunday => -
    is Sunday a holiday? => -
    before Sunday => -
    a week from Sunday => -
    the first Sunday of August => -
    the Sunday after next => -
    31 September => -
    Sunday 12 June => -
    05/06 => -
    the second one => -
"""
TIMES = """
    twenty past nine in the morning => 09:20
    a quarter to midnight => 23:45
    ten to six in the evening => 17:50
    say 7.45pm => 19:45
    eight oh five a.m. => 08:05
    12 am => 00:00
    9 tonight => 21:00
    1 at night => 01:00
    07:30 => 07:30
    19 => 19:00
    2130 => 21:30
    not 7 pm, 8 pm => 20:00
    7 => -
    7:30 => -
    24:30 => -
    7 or 8 pm => -
    7-8pm => -
    after 5 pm => -
    two people => -
"""
INTEGERS = """
    we'll be forty-two in all => 42
    a hundred and six => 106
    nineteen eighty-four => 1984
    just one => 1
    a dozen => 12
    1,200 => 1200
    minus 3 => -3
    make it 8 instead of 6 => 8
    4, no, 5 => 5
    5 or 6 => -
    5-6 => -
    me and my three sons => -
    2 adults and 2 kids => -
    that one => -
    one moment => -
    half a dozen => -
    more than 3 => -
    does it seat 4? => -
    on the 5th => -
    at 7 pm => -
    12 Mill Street => -
    1.000 => -
    2.5 => -
    1e5 => -
    10² => -
"""
TEXTS = """
    it is called Red Kite => Red Kite
    call it plan b => plan b
    made by Torres => Torres
    in the shed => shed
    to ana => ana
    Ana, please => Ana
    Ana, not Bob => Ana
    I'd like to try Casa Lola => Casa Lola
    All About Eve => All About Eve
    Call Me Ishmael => Call Me Ishmael
    It's a Long Story => It's a Long Story
    Never Say Never => Never Say Never
    What Maisie Knew => What Maisie Knew
    Will Turner => Will Turner
    "skip" => skip
    C++ => C++
    李雷 => 李雷
    ana@example.com => ana@example.com
    I found it too dear => I found it too dear
    not Ana => -
    Ana or Bob => -
    hold on => -
"""
CHOICES = """
    a window seat, thanks => window
    by the gangway => aisle
    with more legroom => Extra Legroom
    widow => -
    winodw => window
    window, not aisle => window
    anything but window => -
    no window => -
    window or aisle => -
    what does a window cost? => -
"""


@pytest.mark.parametrize(
    ("kind", "rows"), [(Date(), DATES), (Time(), TIMES), (Integer(), INTEGERS), (Text(), TEXTS), (SEATS, CHOICES)]
)
def test_a_value_is_read_or_missed_but_not_misread(kind, rows):
    assert [(text, read(kind, text)) for text, _ in table(rows)] == table(rows)


def test_a_past_date_is_the_last_one():
    assert [read(Date(past=True), text) for text in ("on Friday", "4 July", "the 20th", "3 days ago")] == [
        "2026-06-05",
        "2025-07-04",
        "2026-05-20",
        "2026-06-07",
    ]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("let's say £7.20", Amount(Decimal("7.20"), "GBP")),
        ("12,50 €", Amount(Decimal("12.50"), "EUR")),
        ("nine dollars and five cents", Amount(Decimal("9.05"), "USD")),
        ("about $30 CAD", Amount(Decimal(30), "CAD")),
        ("120 huf", Amount(Decimal(120), "HUF")),
        ("$2.5k", Amount(Decimal(2500), "USD")),
        ("15 for all of it", Amount(Decimal(15))),
        ("50 pesos", None),
        ("-5", None),
        ("20%", None),
    ],
)
def test_money(text, amount):
    assert hear(Money(), text).values.get("it") == amount


def test_money_may_assume_a_currency():
    assert hear(Money("euros"), "15").values == {"it": Amount(Decimal(15), "EUR")}


def test_a_decimal_keeps_its_places():
    assert [read(Number(), text) for text in ("it weighs 2.50", "two point five", "3 and a half")] == [
        "2.50",
        "2.5",
        "3.5",
    ]


def test_yes_or_no():
    answers = ("sure", "no thanks", "maybe", "yes?", "go without a receipt", "with a receipt")
    assert [read(YesNo(), text, "receipt") for text in answers] == ["True", "False", "-", "-", "False", "True"]


def test_a_problem_says_what_to_do():
    assert problem(Integer(min=1, max=6), "nine of us") == "It must be from 1 to 6."
    assert problem(Number(min="0.5"), "0.2") == "It must be at least 0.5."
    assert problem(Money(max=100), "$101") == "It must be at most 100."
    assert problem(Time(), "half past 7") == "Is that 7:30 am or 7:30 pm?"
    assert problem(Date(), "07/08").startswith("That could be 7 August 2026 or 8 July 2026.")


@pytest.mark.parametrize(
    ("text", "aside"),
    [
        ("can we skip this one?", "skip"),
        ("no idea", "skip"),
        ("sorry, I don't understand", "help"),
        ("why do you need that?", "help"),
        ("how long will this take?", "question"),
    ],
)
def test_what_is_no_answer_is_not_taken_for_text(text, aside):
    heard = hear(Text(), text)
    assert (heard.values, heard.aside) == ({}, aside)


@pytest.mark.parametrize(
    ("kind", "value", "english", "german"),
    [
        (Money(), Amount(Decimal(1250), "USD"), "$1,250.00", "1.250,00\xa0$"),
        (Date(), date(2026, 3, 1), "1 March 2026", "1. März 2026"),
        (Time(), time(18, 30), "6:30 PM", "18:30"),
        (Number(), Decimal("19.50"), "19.50", "19,50"),
        (Integer(), 2021, "2021", "2021"),
    ],
)
def test_a_value_is_shown_in_a_locale_and_survives_json(kind, value, english, german):
    assert (kind.show(value), kind.show(value, "de-DE")) == (english, german)
    assert kind.from_json(kind.to_json(value)) == value


@pytest.mark.parametrize(
    ("kind", "bad"),
    [
        (Integer(max=5), [6, 1.5, True, "NaN", "1e3", 10**5000]),
        (Number(), ["Infinity", float("nan"), "1,5"]),
        (Money(), [{"amount": "-1"}, {"amount": "1", "currency": "beans"}]),
        (Date(), ["2026-02-30", "20260203", 5]),
        (Time(), ["25:00", "7pm"]),
        (YesNo(), ["no", 0]),
        (Text(), [" ", 5]),
        (SEATS, ["roof"]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_json_from_outside_is_checked(kind, bad):
    for data in [*bad, None, [], {}]:
        with pytest.raises(InputError):
            kind.from_json(data)


def test_a_badly_declared_choice_is_refused():
    with pytest.raises(ChartError, match="as strings"):
        Choice(["a", "b"])
    with pytest.raises(ChartError, match="'c'"):
        Choice("a", "b", synonyms={"c": ["see"]})


def test_a_kind_of_ones_own_gains_negation_and_alternatives():
    class Order:
        def find(self, text, today, asked):
            return [Found(*match.span(), match[0].upper()) for match in re.finditer(r"(?i)\bZX\d{3}\b", text)]

        def to_json(self, value):
            return value

    assert [read(Order(), text) for text in ("it's zx123, not zx124", "ZX123 or ZX124")] == ["ZX123", "-"]
