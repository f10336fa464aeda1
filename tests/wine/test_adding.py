import json

import pytest

from support.wine_chat import ACTIONS, GRANGE, at_form, confirmed, fill_in, given, leaf
from turnchart.engine import ServiceError, Setup
from turnchart.engine.stores import SQLiteStore
from turnchart.engine.testing import Fake
from turnchart.machines.wine import (
    AddBottle,
    Bottle,
    Enrich,
    Enrichment,
    FindDuplicate,
    FindMatches,
    Match,
    NearMatch,
    Remember,
    chart,
)

DOWN = ServiceError("server_error", retryable=True)


@pytest.fixture
def store(tmp_path):
    return SQLiteStore(tmp_path / "store.db")


def exported(store):
    return json.loads(chart.data(Setup(store.location)).dump("local"))


def again(chat, text=GRANGE):
    for step in ("start over", text, "yes", "add to cellar"):
        chat.say(step)


def test_a_bottle_is_added_by_typing_alone(store):
    chat = at_form(store=store)
    for text in ("1.5l", "Rack A", "Berry Bros", "€420.50", "3 March 2024", "add quickly"):
        assert chat.say(text).outcome == "accepted"
    assert (chat.last.path[-2:], chat.labels) == (("adding_wine.complete", "complete"), ["Identify Another"])
    [bottle] = exported(store)["bottles"]
    fields = ("producer", "size", "location", "source", "price", "currency", "purchase_date")
    assert [bottle[name] for name in fields] == [
        "Penfolds",
        "Magnum",
        "Rack A",
        "Berry Bros",
        "420.50",
        "EUR",
        "2024-03-03",
    ]
    assert chat.say("try again").outcome == "rejected"


@pytest.mark.parametrize(
    ("text", "location", "source"),
    [
        ("I paid 300 dollars at Costco", "basement", "Costco"),
        ("they were 20 euros each in Lidl", "basement", "Lidl"),
        ("£80 in the garage", "garage", None),
        ("I paid £80 for it", "basement", None),
    ],
)
def test_where_a_price_was_paid_is_the_source_and_no_place(text, location, source):
    chat = at_form()
    chat.say("a magnum in the basement")
    assert "didn't follow" not in chat.say(text).text
    values = chat.data("form")[-1]["form_data"]
    assert (values["location"], values.get("source"), "price" in values) == (location, source, True)


@pytest.mark.parametrize(
    ("texts", "location", "source", "is_dated"),
    [
        (["at the winery last week"], "basement", "winery", False),
        (["Costco yesterday"], "basement", "Costco", True),
        (["in France"], "basement", "France", False),
        (["Costco, no wait, Lidl"], "basement", "Lidl", False),
        (["same as last time", "skip"], "basement", None, False),
        (["Costco", "actually it's in the garage"], "garage", "Costco", False),
    ],
)
def test_a_source_holds_no_date_and_a_place_can_be_corrected_at_the_price(texts, location, source, is_dated):
    chat = at_form()
    for text in ["a magnum in the basement", *texts]:
        reply = chat.say(text)
    values = chat.data("form")[-1]["form_data"]
    assert "What did it cost?" in reply.text
    assert (values["size"], values["location"], values.get("source") or None) == ("Magnum", location, source)
    assert bool(values.get("purchase_date")) == is_dated


def test_a_location_is_kept_as_an_import_would_read_it():
    chat = at_form()
    chat.do("bottle_next", size="Standard", location="\u200b")
    assert leaf(chat) == "step1"
    chat.do("bottle_next", size="Standard", location="Rack \x1b[31mA")
    assert chat.data("form")[-1]["form_data"]["location"] == "Rack A"


@pytest.mark.parametrize(
    ("choice", "next_state"), [("Add Another Bottle", "complete"), ("Create New Wine", "enrich_choice")]
)
def test_a_duplicate_is_asked_about(choice, next_state):
    chat = fill_in(at_form())
    chat.tap("No, Add Quickly")
    again(chat)
    assert "with 1 bottle." in chat.last.text
    chat.tap(choice)
    assert leaf(fill_in(chat)) == next_state


def test_another_vintage_is_no_duplicate_and_its_producer_needs_no_question():
    chat = fill_in(at_form())
    chat.tap("No, Add Quickly")
    again(chat, "Penfolds Grange 2010")
    assert leaf(chat) == "step1"


@pytest.mark.parametrize(("text", "chosen"), [("2", 8), ("the second one", 8), ("Eden Valley", 7), ("add new", None)])
def test_a_near_match_is_chosen_by_the_user(text, chosen):
    matches = Fake((Match(7, "Eden Valley"), Match(8, "Clare Valley")), ())
    chat = at_form({FindMatches: matches, AddBottle: (add := Fake(1))})
    assert (chat.data("form")[0]["form_type"], chat.labels) == (
        "match_selection",
        ["Eden Valley", "Clare Valley", "Add New"],
    )
    chat.do("select_match", match_id=99)
    assert (chat.say("Cloudy Bay 2020").outcome, leaf(chat)) == ("rejected", "match_region")
    chat.say(text)
    fill_in(chat).tap("No, Add Quickly")
    assert add.requests[0].region_id == chosen


@pytest.mark.parametrize(("country", "region"), [("Chile", "Chile"), (None, "Unknown Region")])
def test_a_missing_region_falls_back(country, region):
    chat = given(
        {FindMatches: (find := Fake(()))}, producer="A", wine_name="B", vintage="NV", country=country, confidence=90
    )
    chat.tap("Correct")
    chat.tap("Add to Cellar")
    assert find.requests == [FindMatches("region", region), FindMatches("producer", "A")]


def test_a_failed_lookup_says_so_and_goes_on():
    chat = at_form({FindDuplicate: Fake(DOWN), FindMatches: Fake(DOWN)})
    assert (leaf(chat), "new entry" in chat.last.text) == ("step1", True)


@pytest.mark.parametrize("fields", [{}, {"location": " "}, {"location": "x" * 51}, {"size": "bucket", "location": "A"}])
def test_a_bad_first_step_is_asked_again(fields):
    chat = at_form()
    assert (chat.do("bottle_next", **fields).outcome, leaf(chat)) == ("accepted", "step1")


@pytest.mark.parametrize(
    ("fields", "asked"),
    [
        ({"price": -1}, "price"),
        ({"price": "cheap"}, "price"),
        ({"price": "£5", "currency": "USD"}, "price"),
        ({"price": 5, "currency": "doubloons"}, "currency"),
        ({"purchase_date": "03/04/2024"}, "purchase_date"),
        ({"purchase_date": "2999-01-01"}, "purchase_date"),
    ],
)
def test_a_bad_second_step_is_asked_again(fields, asked):
    chat = at_form()
    chat.do("bottle_next", location="Rack A")
    assert (chat.do("bottle_submit", **fields).outcome, chat.data("form")[0]["field"]) == ("accepted", asked)


@pytest.mark.parametrize(
    ("fields", "price", "currency"),
    [
        ({}, None, None),
        ({"price": 19.99}, "19.99", "GBP"),
        ({"price": 0}, "0", "GBP"),
        ({"price": "€40", "currency": "GBP"}, "40", "EUR"),
        ({"currency": "EUR"}, None, None),
    ],
)
def test_a_currency_goes_with_a_price(fields, price, currency):
    chat = at_form({AddBottle: (add := Fake(1))})
    chat.do("bottle_next", location="A")
    chat.do("submit_bottle", **fields)
    chat.tap("No, Add Quickly")
    assert add.requests[0].bottle == Bottle("Standard", "A", None, price, currency)


def test_going_back_keeps_the_values_until_the_draft_is_left():
    chat = fill_in(at_form())
    assert [chat.say("back").state.rpartition(".")[2] for _ in range(2)] == ["step2", "step1"]
    assert chat.data("form")[0]["form_data"]["price"] == "420.50"
    chat.say("back")
    assert chat.labels == ACTIONS
    chat.tap("Add to Cellar")
    assert chat.data("form")[0]["form_data"] == {}


def test_a_save_that_failed_after_writing_is_not_written_again(store):
    chat = fill_in(at_form(store=store))
    real = chat.services[AddBottle]

    def lose_the_answer(effect, call):
        real(effect, call)
        raise DOWN

    chat.services[AddBottle] = lose_the_answer
    assert (chat.tap("No, Add Quickly").phase, chat.labels) == ("error", ["Try Again", "Cancel"])
    chat.services[AddBottle] = real
    assert (chat.tap("Try Again").phase, len(exported(store)["bottles"])) == ("complete", 1)


def test_cancelling_a_failed_save_keeps_the_wine():
    chat = fill_in(at_form({AddBottle: Fake(DOWN)}))
    chat.tap("No, Add Quickly")
    chat.tap("Cancel")
    assert chat.labels == ACTIONS


def test_enriching_while_adding_searches_fresh_and_adds_even_if_it_fails():
    chat = fill_in(at_form({Enrich: (enrich := Fake(DOWN))}))
    assert (chat.say("yes").phase, enrich.requests[0].cache) == ("complete", "skip")


def test_details_already_learnt_are_saved_without_asking():
    chat = confirmed({AddBottle: (add := Fake(1))})
    chat.tap("Learn More")
    assert chat.data("enrichment")[0]["sources"]
    assert chat.labels == ["Add to Cellar", "Remember", "New Search"]
    chat.tap("Add to Cellar")
    assert (leaf(fill_in(chat)), add.requests[0].enrichment is None) == ("complete", False)


def test_details_do_not_outlive_their_wine():
    chat = confirmed()
    chat.tap("Learn More")
    chat.say("vintage is 2010")
    assert chat.labels == ACTIONS


@pytest.mark.parametrize(("text", "cache"), [("yes", "accept"), ("no", "skip")])
def test_the_cache_question_names_both_wines_and_is_asked_once(text, cache):
    chat = confirmed({Enrich: (enrich := Fake(NearMatch("Grange", "La Grange")))})
    assert "for Grange, but I do for La Grange" in chat.tap("Learn More").text
    assert (chat.say(text).state, enrich.requests[1].cache) == ("confirming.action_selection", cache)


@pytest.mark.parametrize(
    ("effect", "label", "after"), [(Enrich, "Learn More", "confirming"), (Remember, "Remember", "complete")]
)
def test_a_failure_is_retried_where_it_happened_or_left_with_the_wine_kept(effect, label, after):
    chat = confirmed({effect: None})
    chat.tap(label)
    chat.fail()
    chat.say("go back")
    chat.tap(label)
    chat.fail()
    chat.tap("Try Again")
    assert chat.resolve(Enrichment(body="Full") if effect is Enrich else None).phase == after


def test_a_remembered_wine_is_exported_but_is_no_bottle(store):
    confirmed(store=store).tap("Remember")
    assert ([wine["wine_name"] for wine in exported(store)["remembered"]], exported(store)["bottles"]) == (
        ["Grange"],
        [],
    )


def test_a_region_typed_exactly_is_not_asked_about():
    matches = Fake((Match(7, "South Australia", exact=True), Match(8, "Australia")), ())
    chat = fill_in(at_form({FindMatches: matches, AddBottle: (add := Fake(1))}))
    chat.tap("No, Add Quickly")
    assert add.requests[0].region_id == 7
