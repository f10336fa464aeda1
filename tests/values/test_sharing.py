"""One message among several slots. Today is a Wednesday."""

import random
from datetime import date
from decimal import Decimal

import pytest

from turnchart.flows.values import Amount, Choice, Date, Integer, Money, Number, Text, Time, Wanted, YesNo, read_values

TODAY = date(2026, 6, 10)
FERRY = [
    Wanted("origin", Text(), "Which port are you sailing from?"),
    Wanted("destination", Text(), "Where to?"),
    Wanted("departure", Date(), "When do you leave?"),
    Wanted("return_date", Date(), "When do you come back?"),
    Wanted("time", Time()),
    Wanted("passengers", Integer(min=1, max=9)),
    Wanted("bikes", Integer()),
    Wanted("deck", Choice("upper", "lower")),
    Wanted("insurance", YesNo()),
]
BOOKED = {
    "origin": "Oban",
    "destination": "Mull",
    "departure": date(2026, 8, 10),
    "return_date": date(2026, 8, 14),
    "passengers": 2,
    "bikes": 1,
}
PAYMENT = [
    Wanted("payee", Text(), "Who is it for?"),
    Wanted("amount", Money()),
    Wanted("account", Choice("current", "deposit"), "Your account"),
    Wanted("payee_account", Choice("current", "deposit"), "Their account"),
    Wanted("on", Date()),
    Wanted("note", Text()),
]
BOTTLE = [
    Wanted("name"),
    Wanted("producer"),
    Wanted("vintage", Integer()),
    Wanted("location"),
    Wanted("opened", Date()),
]
JUMBLE = """not or and to from at the of it is called by no one 2 twenty 31st 7:30 0.5 1.000 99999999999999999999 pm
    May Monday next $ € - , . ? " ' Oban upper insurance bikes half past point k é ² ٣ 李 \u0301 \u200b { }"""


def shared(text, slots, asked=None, values=None, topic="Book a ferry or pay a bill"):
    heard = read_values(text, slots, today=TODAY, asked=asked, values=values or {}, topic=topic)
    given = [f"{slot.name}={slot.kind.show(heard.values[slot.name])}" for slot in slots if slot.name in heard.values]
    return "; ".join([*given, *(f"{name}?" for name in heard.problems)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("three of us from Oban to Mull at 9 am", "origin=Oban; destination=Mull; time=9:00 AM; passengers=3"),
        ("to port ellen from kennacraig", "origin=kennacraig; destination=port ellen"),
        ("Oban to Mull, 2 bikes and 4 people", "origin=Oban; destination=Mull; passengers=4; bikes=2"),
        ("back on Sunday, leaving Friday", "departure=12 June 2026; return_date=14 June 2026"),
        ("from the 3rd to the 7th of August", "departure=3 August 2026; return_date=7 August 2026"),
        ("August 30-2", "departure=30 August 2026; return_date=2 September 2026"),
        ("upper deck, with no insurance", "deck=upper; insurance=no"),
        ("just me, and I want it insured", "passengers=1; insurance=yes"),
        ("a ferry to 14 Harbour Road", "destination=14 Harbour Road"),
        ("I need to relax, so book a ferry for my 3 dogs", ""),
        ("a ferry for twelve", "passengers?"),
    ],
)
def test_an_opening_fills_what_it_can(text, expected):
    assert shared(text, FERRY) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no, 3 people instead of 2", "passengers=3"),
        ("no, we come back on the 16th", "return_date=16 August 2026"),
        ("change it from 10 August to 11 August", "departure=11 August 2026"),
        ("change the destination to Iona", "destination=Iona"),
        ("no, make it Iona", "origin?"),
        ("no, make it 3", "passengers?"),
        ("yes, and does the 5 pm one stop at Iona?", ""),
        ("yes, thanks Robin", ""),
        ("we don't need 2 bikes", ""),
    ],
)
def test_a_correction_changes_only_what_it_points_to(text, expected):
    assert shared(text, FERRY, values=BOOKED) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pay Rui 50", "payee=Rui; amount=50"),
        ("£20 to rui tomorrow", "payee=rui; amount=£20.00; on=11 June 2026"),
        ("to Rui's deposit account from my current", "payee=Rui; account=current; payee_account=deposit"),
        ("pay £5 to Rui or Eva", "amount=£5.00; payee?"),
        ("don't pay £5 to Rui", ""),
    ],
)
def test_a_payment(text, expected):
    assert shared(text, PAYMENT) == expected


def test_a_corrected_amount_keeps_its_currency():
    slots, paid = [Wanted("amount", Money("GBP"))], {"amount": Amount(Decimal(9), "EUR")}
    assert [shared(text, slots, values=paid) for text in ("make it 7", "no, £7")] == ["amount=€7.00", "amount=£7.00"]


def test_a_note_is_taken_whole():
    assert shared("the £5 from Monday", PAYMENT, "note", {"payee": "Rui"}) == "note=the £5 from Monday"


def test_an_earlier_answer_is_amended_at_a_later_question():
    assert shared("sorry, I meant Eva", PAYMENT, "amount", {"payee": "Rui"}) == "payee=Eva"


@pytest.mark.parametrize("text", ["yes", "ok thanks", "hello", "I want to order a cake"])
def test_small_talk_is_no_name(text):
    assert shared(text, PAYMENT, "payee") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the vintage is 2019", "vintage=2019"),
        ("Mas La Plana by Torres, vintage 2015", "name=Mas La Plana; producer=Torres; vintage=2015"),
        ("it's called Celeste and the producer is Torres", "name=Celeste; producer=Torres"),
        ("celeste, location is the shed", "name=celeste; location=shed"),
        ("Bin 28", "name=Bin 28"),
        ("Sunday Morning Blend", "name=Sunday Morning Blend"),
    ],
)
def test_an_answer_may_name_other_slots(text, expected):
    assert shared(text, BOTTLE, "name") == expected


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("email", "eva at example dot com"),
        ("address", "5 May Road"),
        ("city", "Newcastle upon Tyne"),
        ("company", "3M"),
        ("company", "Save the Children"),
        ("job_title", "Head of Sales at Acme"),
        ("story", "My laptop was stolen in Paris on Monday. Please help."),
        ("story", "The parcel came broken, not as I expected"),
        ("problem", "it is slow"),
    ],
)
def test_an_answer_is_not_taken_apart_for_other_slots(asked, text):
    names = ("name", "email", "address", "city", "company", "job_title", "story", "problem")
    assert shared(text, [*map(Wanted, names), Wanted("day", Date())], asked) == f"{asked}={text}"


def test_what_was_not_read_is_reported():
    def unread(text):
        return read_values(text, FERRY, today=TODAY, asked="passengers").unread

    assert unread("I'd like 3 people, not 4, please") == ()
    assert unread("3, if the tide allows") == ("if", "tide", "allows")


def test_a_very_long_message_is_not_searched():
    text = "on Monday " * 501
    assert [shared(text, BOTTLE, asked) for asked in ("opened", "name")] == ["", f"name={text.strip()}"]


def test_any_jumble_gives_only_values_that_their_kinds_accept():
    chance = random.Random(1)
    parts = JUMBLE.split()
    slots = [*FERRY, Wanted("fare", Money()), Wanted("weight", Number())]
    for _ in range(400):
        text = chance.choice(["", " ", " ", " "]).join(chance.choices(parts, k=chance.randint(0, 8)))
        asked = chance.choice([None, *(slot.name for slot in slots)])
        heard = read_values(text, slots, today=TODAY, asked=asked, values=chance.choice([{}, BOOKED]))
        for slot in slots:
            if slot.name in heard.values:
                assert slot.kind.from_json(slot.kind.to_json(heard.values[slot.name])) == heard.values[slot.name], text


PARCEL = [
    Wanted("recipient", Text(), "Who is it for?"),
    Wanted("city", Text(), "Which city is it going to?"),
    Wanted("weight", Number(), "How many kilos?"),
    Wanted("labels", Integer(), "How many labels?"),
    Wanted("value", Money(), "What is it worth?"),
    Wanted("day", Date()),
    Wanted("time", Time()),
    Wanted("insurance", YesNo()),
]


@pytest.mark.parametrize(
    ("asked", "text", "expected"),
    [
        (None, "send it to Maria in Lisbon", "recipient=Maria; city=Lisbon"),
        (None, "send it from Leeds to Bristol", "city=Bristol"),
        (None, "send it to Florence", ""),
        ("day", "I have been waiting since Monday", ""),
        ("recipient", "that's a good question", ""),
        ("recipient", "nobody", ""),
        ("day", 'the city is "st ives"', "city=st ives"),
        ("labels", "not 2 but 3", "labels=3"),
        ("weight", "2.5 kg", "weight=2.5"),
        ("weight", "12 oz", ""),
        ("weight", "three quarters of a kilo", ""),
        ("day", "my last parcel was on 2 May", ""),
        ("weight", "about 4 pounds", ""),
        ("weight", "1 kilo 200", "weight?"),
        ("weight", "it's 30 by 20 cm", ""),
        ("labels", "just the one", "labels=1"),
        ("labels", "enough for 3 months", ""),
        ("labels", "I use 2 a day", ""),
        ("labels", "I already have 4", ""),
        ("value", "a few hundred", ""),
        ("value", "my account number is 1234", ""),
        ("day", "a week on Tuesday", ""),
        ("day", "I'm on holiday until the 20th", ""),
        ("day", "tomorrow is a holiday, so the day after", ""),
        ("time", "from 2pm onwards", ""),
        ("insurance", "leave out the insurance", "insurance=no"),
        ("insurance", "insurance is a rip-off", ""),
        ("insurance", "yes if it is cheap", ""),
        ("city", "Look in Newcastle upon Tyne", "city=Newcastle upon Tyne"),
        ("city", "they moved from Hull to Derby", "city=Derby"),
        ("city", "somewhere warm", ""),
    ],
)
def test_a_value_for_something_else_is_not_taken(asked, text, expected):
    assert shared(text, PARCEL, asked, topic="Send a parcel") == expected


@pytest.mark.parametrize("title", ["Love, Actually", "Dead or Alive", "Anything Else"])
def test_a_title_is_kept_whole(title):
    assert shared(title, [Wanted("film", Text(), "Which film?")], "film") == f"film={title}"


@pytest.mark.parametrize("text", ["12 March 85", "March 12th, '85", "the 12th of March, 85"])
def test_a_year_may_have_two_figures(text):
    assert shared(text, [Wanted("born", Date(past=True))], "born") == "born=12 March 1985"


@pytest.mark.parametrize(
    ("text", "changes"),
    [("in France", False), ("on holiday in Italy", False), ("the location is Shed", True)],
)
def test_an_answer_changes_other_text_only_as_a_correction(text, changes):
    slots = [Wanted("location", Text(), "Where is it kept?"), Wanted("source", Text(), "Where did it come from?")]
    assert shared(text, slots, "source", {"location": "basement"}).startswith("location=") == changes
