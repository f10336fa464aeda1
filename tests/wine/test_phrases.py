import csv
from functools import cache

import pytest

from support.assistants import heard, triggers
from support.outside import shared
from support.wine_chat import given, leaf, shown
from turnchart.engine.testing import Driver
from turnchart.machines.wine import chart

ON_SCREEN = {"producer": "Nowhere", "wine_name": "Hilltop", "vintage": "2001", "confidence": 95}


@cache
def showing(*lacking):
    """A conversation in 2026 whose result lacks these fields, and is asking for them; or else awaits a yes."""
    chat = given(**{name: value for name, value in ON_SCREEN.items() if name not in lacking})
    if lacking and "Correct" in chat.labels:
        chat.tap("Correct")
    return chat


def typed(text, *lacking):
    """The fields that the text sets."""
    return heard(showing(*lacking), text).snapshot.context.typed


def answer(text):
    return given(**ON_SCREEN).say(text).text


@pytest.mark.parametrize("text", ["new wine", "a different wine please", "newwine", "let's try another wine"])
def test_asking_for_a_new_wine_starts_over(text):
    assert triggers(heard(showing(), text)) == ["start_over"]


@pytest.mark.parametrize(
    "text", ["Château Cancel", "Fresh Start Estate", "Stag's Leap", "ok so can we please just start over now"]
)
def test_a_wine_or_a_long_message_is_not_a_command(text):
    assert triggers(heard(showing(), text)) == ["submit_text"]


def test_a_negated_wine_command_is_noticed():
    assert answer("I don't want a new wine").startswith("All right, nothing has changed.")
    assert triggers(heard(showing(), "Don't Stop Vineyard")) == ["submit_text"]


@pytest.mark.parametrize(
    ("vintage", "texts"),
    [
        ("2019", ["2019", "it's the 2019", "'19", "’19 vintage", "I think it's a 2019."]),
        ("1998", ["'98"]),
        ("2027", ["2027"]),
        ("NV", ["NV", "n/v", "N.V.", "non-vintage", "nonvintage", "there's no vintage"]),
        (None, ["", "19", "Grange 2016", "Bin 389", "2015 or 2016", "£2000", "no"]),
    ],
)
def test_a_vintage_is_the_whole_text(vintage, texts):
    assert {text: typed(text, "vintage") for text in texts} == dict.fromkeys(
        texts, {"vintage": vintage} if vintage else {}
    )


@pytest.mark.parametrize("text", ["1799", "2028", "it's the 20155"])
def test_an_implausible_year_is_refused(text):
    assert "1800 to 2027" in answer(f"no, {text}")


@pytest.mark.parametrize(
    ("text", "name", "vintage"),
    [
        ("Grange 2016", "Grange", "2016"),
        ("2016 Grange", "Grange", "2016"),
        ("Grange, (2016)", "Grange", "2016"),
        ("Grange '16", "Grange", "2016"),
        ("Brut Réserve N.V.", "Brut Réserve", "NV"),
        ("Bin 389 2018", "Bin 389", "2018"),
        *((name, name, None) for name in ("Bin 389", "Bin 2000", "Cuvée 1522", "Envy")),
    ],
)
def test_a_vintage_is_split_off_a_name(text, name, vintage):
    assert typed(text, "wine_name", "vintage") == {"wine_name": name} | ({"vintage": vintage} if vintage else {})


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "region is Barossa, producer: Penfolds and year = 2015",
            {"region": "Barossa", "producer": "Penfolds", "vintage": "2015"},
        ),
        ("no, the winery is Moët and Chandon.", {"producer": "Moët and Chandon"}),
        ("Wine name: Forget Me Not Red\ntype: rose", {"wine_name": "Forget Me Not Red", "type": "Rosé"}),
        ("grapes are Syrah, Grenache and Mourvèdre", {"grapes": "Syrah, Grenache, Mourvèdre"}),
        ("the vintage is 2015, not 2016", {"vintage": "2015"}),
        ("the year is not 2016, it's 2015", {"vintage": "2015"}),
        ("the vintage's NV", {"vintage": "NV"}),
        ("the producer is wrong, the country is US", {"country": "US"}),
        ("change the region to Côte-Rôtie please", {"region": "Côte-Rôtie"}),
        ('name is "Bad Boy", price is 30', {"wine_name": "Bad Boy"}),
        *((text, {}) for text in ("the vintage is wrong", "the region is not Barossa", "producer is unknown")),
        *((text, {}) for text in ("what region is it from?", "producer:", "Penfolds Grange, vintage: 2016")),
        *((text, {}) for text in ("Silver Oak Winery: Cabernet", "Winemaker's Reserve", "the year")),
    ],
)
def test_stated_fields_are_read_as_spelt(text, fields):
    assert typed(text) == fields


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("year is 3015", "plausible"),
        ("vintage: 201", "plausible"),
        ("type is blue", "Red, White"),
        pytest.param("region is " + "x" * 151, "150 characters", id="long"),
        pytest.param("producer is " + "x " * 49_990, "255 characters", id="enormous"),
    ],
)
def test_a_bad_field_is_refused_with_its_cause(text, cause):
    assert cause in answer(text)


@pytest.mark.parametrize(
    ("correction", "texts"),
    [
        (({}, ""), ["that's the right bottle", "Yes Please", "yes, I love Shiraz", "not sure about the vintage"]),
        (({}, ""), ["no, wrong vintage", "right producer, wrong year", "no, make it 7 pm", "no, it's Monday"]),
        (({}, ""), ["no, it's not the 2015", "no, I don't want the 2016", "no it isn't a Shiraz"]),
        (({"vintage": "2015"}, ""), ["No, it's the 2015", "no 2015", "not 2016, 2015", "No. 2015."]),
        (({"vintage": "2015"}, ""), ["no, the vintage is wrong, it's 2015", "close, but mine's a 2015"]),
        (({"vintage": "2016"}, ""), ["yes but it's 2016", "yes, the year is 2016"]),
        (({}, "Bin 707"), ["no, it's Bin 707", "no its Bin 707", "Nope - Bin 707"]),
        (({}, "Shiraz"), ["no, it's a Shiraz", "no, it's a Shiraz not a Merlot"]),
        (({}, "Bin 707 2015"), ["no, it's Bin 707 and the year is 2015"]),
    ],
)
def test_an_answer_may_carry_a_correction(correction, texts):
    def corrected(text):
        taken = heard(showing(), text)
        assert "submit_text" not in triggers(taken), text
        return taken.snapshot.context.typed, taken.started.args["text"].partition("\n")[2] if "refine" in triggers(
            taken
        ) else ""

    assert {text: corrected(text) for text in texts} == dict.fromkeys(texts, correction)


def test_a_request_that_follows_a_yes_is_taken_up():
    chat = shown()
    assert chat.say("yes, and how many reds do I have?").text.count("no bottle that matches") == 1
    assert leaf(chat) == "action_selection"


def misread(names):
    """Those that are taken for anything but a search, at the start or under a result."""
    chats, texts = (Driver(chart), showing()), (text for name in names for text in (name, name.lower()))
    return [text for text in texts if any(triggers(heard(chat, text))[:1] != ["submit_text"] for chat in chats)]


def test_a_wine_name_is_not_an_answer():
    names = ["Good Hope Pinotage", "Right Bank Merlot", "No Girls Grenache 2018", "Bad Boy 2016", "Bad Boy", "Tokaji"]
    names += ["Yes Dear Chardonnay", "Perfect Pairing Red", "Ken Wright", "No. 1 Family Estate", "Yes Way Rosé"]
    names += ["Wrong Turn Shiraz", "Not Your Grandma's Riesling", "Y Series Viognier", "ok, Penfolds Grange 2016"]
    assert misread(names) == []


@pytest.mark.slow
def test_no_catalogue_wine_is_an_answer_a_command_a_field_or_a_request():
    with shared("data/wine/XWines_Slim_1K_wines.csv").open(encoding="utf-8") as file:
        wines = [(row["WineryName"], row["WineName"]) for row in csv.DictReader(file)]
    assert len(wines) > 1000
    assert misread({name for winery, wine in wines for name in (winery, wine, f"{winery} {wine}")}) == []
