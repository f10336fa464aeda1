import pytest

from support.wine_chat import ACTIONS, GRANGE, confirmed, given, leaf, shown
from turnchart.engine import ReadText, ServiceError
from turnchart.engine.testing import Driver, Fake
from turnchart.machines.wine import Identify, Wine, chart

SURE = Wine("Penfolds", "Grange", "2016", confidence=90)
UNSURE = Wine("Hill", "Top", "2016", confidence=40)


def title(chat):
    return chat.context.wine.title


def test_a_result_is_shown_and_always_confirmed():
    chat = shown()
    assert chat.last.path == ("identifying", "confirming.result_shown", "confirming.awaiting_confirmation")
    assert (chat.data("wine_result")[0]["vintage"], chat.labels) == ("2016", ["Correct", "Not Correct"])
    assert (chat.say("yse").phase, chat.labels) == ("confirming", ACTIONS)


@pytest.mark.parametrize(
    ("fields", "labels"),
    [
        ({"wine_name": "Grange", "vintage": "2016"}, ["Specify Producer", "Search Again"]),
        ({"producer": "Penfolds", "wine_name": "Grange"}, ["Specify Vintage", "Non-Vintage"]),
        ({"producer": "Penfolds"}, ["Use Producer Name", "Add Details", "Search Again"]),
        (
            {"producer": "Penfolds", "grapes": ("Shiraz",)},
            ["Use Producer Name", "Use Grape Name", "Add Details", "Search Again"],
        ),
        ({"wine_name": "Grange"}, ["Add Details", "Search Again"]),
    ],
)
def test_an_incomplete_result_offers_the_chips_for_what_it_lacks(fields, labels):
    for confidence, extra in [(70, []), (69, ["Try Harder"])]:
        chat = given(**fields, confidence=confidence)
        assert (chat.tap("Correct").phase, chat.labels) == ("awaiting_input", labels + extra)


def test_grapes_alone_are_not_put_up_for_confirmation():
    chat = given(grapes=("Malbec",))
    assert chat.labels == ["Use Grape Name", "Add Details", "Search Again", "Try Harder"]
    chat.tap("Use Grape Name")
    chat.say("Catena 2019")
    assert (title(chat), chat.labels) == ("Catena Malbec 2019", ["Re-identify", "Continue As-Is", "Not Correct"])


def test_finding_nothing_asks_for_more_and_searches_with_both():
    chat = shown({Identify: (identify := Fake(Wine(), SURE))}, "the red one")
    assert (chat.last.phase, chat.labels) == ("awaiting_input", ["Try Again", "Start Over"])
    chat.tap("Try Again")
    chat.say("Grange")
    assert [request.text for request in identify.requests] == ["the red one", "the red one\nGrange"]


@pytest.mark.parametrize("text", ["yes", "no", "I don't know", "1700", "3015", "soon"])
def test_an_answer_or_an_implausible_year_is_never_a_vintage(text):
    chat = confirmed(text="Penfolds Grange")
    assert (chat.say(text).outcome, leaf(chat), title(chat)) == ("accepted", "awaiting_field_input", "Penfolds Grange")


@pytest.mark.parametrize("text", ["yes", "no idea", "???", "x" * 256])
def test_an_answer_or_noise_is_never_a_producer(text):
    chat = given(wine_name="Grange", vintage="2016", confidence=80)
    chat.tap("Correct")
    chat.tap("Specify Producer")
    chat.say(text)
    assert chat.context.wine.producer is None


@pytest.mark.parametrize(
    ("text", "vintage"), [("2019", "2019"), ("it's the 2019", "2019"), ("Non-Vintage", "NV"), ("nv", "NV")]
)
def test_a_missing_vintage_is_filled_in(text, vintage):
    chat = confirmed(text="Penfolds Grange")
    chat.say(text)
    assert (chat.context.wine.vintage, chat.labels) == (vintage, ACTIONS)


def test_more_words_where_only_the_vintage_is_missing_search_again():
    chat = confirmed(text="Penfolds Grange")
    assert chat.say("the one from Barossa").path[0] == "identifying"


@pytest.mark.parametrize(
    "text",
    ["No, it's the 2015", "yes but it's 2015", "vintage is 2015", "year: 2015", "it's the 2015", "actually 2015"],
)
def test_a_correction_changes_the_field_and_shows_the_card_again(text):
    chat = shown()
    chat.say(text)
    assert (chat.data("wine_result")[0]["title"], chat.labels) == ("Penfolds Grange 2015", ACTIONS)


def test_several_fields_can_be_corrected_at_once():
    chat = confirmed()
    chat.say("region is Rioja, type is white, grape is Viura")
    wine = chat.context.wine
    assert (wine.region, wine.country, wine.type, wine.grapes) == ("Rioja", "Spain", "White", ("Viura",))


def test_an_implausible_correction_changes_nothing():
    chat = shown()
    for action in ("vintage is 2999", "no, it's the 1066", {"type": "set_fields", "vintage": "0001"}):
        chat.send(action)
        assert (leaf(chat), title(chat)) == ("awaiting_confirmation", GRANGE)


def test_a_refusal_that_names_the_wine_searches_again_at_once():
    chat = shown()
    chat.say("no, it's Bin 707")
    assert (leaf(chat), chat.context.wine.vintage) == ("awaiting_confirmation", "2016")
    assert "707" in title(chat)


def test_after_not_correct_another_wine_takes_nothing_from_the_first():
    chat = shown()
    assert chat.say("worng").phase == "awaiting_input"
    assert chat.labels == ["Add Details", "Try Harder", "Start Over"]
    chat.say("Cloudy Bay Sauvignon Blanc")
    assert (chat.context.wine.producer, chat.context.wine.vintage) == ("Cloudy Bay", None)


def test_reidentifying_sends_the_fields_and_keeps_what_was_typed():
    first = Wine("Good Hope", "Pinotage", None, "Stellenbosch", None, "South Africa", "Red", confidence=40)
    chat = confirmed({Identify: (identify := Fake(first, Wine("Good Hope", "Pinotage", "2001", confidence=90)))})
    chat.say("2019")
    assert chat.context.wine.confidence == 40
    chat.tap("Re-identify")
    assert identify.requests[1].text == "Good Hope Pinotage 2019 Stellenbosch South Africa Red"
    assert (leaf(chat), title(chat)) == ("awaiting_confirmation", "Good Hope Pinotage 2019")


def test_a_typed_field_gives_way_to_what_the_user_types_later():
    chat = confirmed(text="Penfolds Grange")
    for text in ("2019", "no", "Penfolds Grange 2012"):
        chat.say(text)
    assert title(chat) == "Penfolds Grange 2012"


def test_one_word_is_asked_about_and_can_be_added_to():
    for more, query in [("Palmer", "Margaux Palmer"), ("Chateau Margaux 2015", "Chateau Margaux 2015")]:
        chat = shown({Identify: (identify := Fake(SURE))}, "Margaux")
        assert (chat.last.phase, chat.labels) == ("awaiting_input", ["Search Anyway", "I'll Add More"])
        chat.tap("I'll Add More")
        chat.say(more)
        assert [request.text for request in identify.requests] == [query]


def test_new_text_waits_for_a_yes_and_a_no_returns_to_the_same_chips():
    chat = confirmed()
    chat.say("Good Hope Pinotage")
    search_first = chat.last.chips[0].action
    chat.say("Cloudy Bay Sauvignon Blanc 2020")
    assert chat.send(search_first).outcome == "stale"
    assert (chat.say("no").state, title(chat)) == ("confirming.action_selection", GRANGE)
    chat.say("Cloudy Bay Sauvignon Blanc 2020")
    chat.say("yes")
    assert chat.context.wine.producer == "Cloudy Bay"


@pytest.mark.parametrize("text", ["Château Cancel", "Saddleback Cellars", "Stag's Leap", "Domaine Start Over"])
def test_a_name_that_holds_a_command_is_searched_for(text):
    assert shown(text=text).last.path[0] == "identifying"


def test_commands_keep_or_clear_the_result_as_they_should():
    chat = confirmed()
    for text in ("help", "cancel", "don't start over"):
        chat.say(text)
        assert (chat.labels, title(chat)) == (ACTIONS, GRANGE)
    assert (chat.say("go back").state, title(chat)) == ("awaiting_input", "")
    chat.say("start over")
    assert "divider" in [data.get("variant") for data in chat.data("text")]


def test_with_no_model_try_harder_names_the_setting():
    chat = shown()
    chat.tap("Not Correct")
    assert "TURNCHART_MODEL" in chat.tap("Try Harder").text
    assert leaf(chat) == "awaiting_correction"


def test_try_harder_resends_the_users_words_once():
    chat = shown({Identify: (identify := Fake(UNSURE, SURE)), ReadText: Fake()}, "my own words")
    for label in ("Not Correct", "Try Harder", "Not Correct"):
        chat.tap(label)
    assert identify.requests[1] == Identify("my own words", 2026, None, True, (UNSURE,))
    assert (chat.labels, chat.do("try_opus").outcome) == (["Add Details", "Start Over"], "rejected")


def test_if_trying_harder_fails_the_earlier_result_stands():
    chat = shown({Identify: Fake(UNSURE, ServiceError("overloaded")), ReadText: Fake()})
    chat.tap("Not Correct")
    chat.tap("Try Harder")
    assert (leaf(chat), title(chat)) == ("awaiting_confirmation", "Hill Top 2016")


@pytest.mark.parametrize(
    ("kind", "retryable"),
    [
        *((kind, True) for kind in ("timeout", "rate_limit", "server_error", "overloaded")),
        *(
            (kind, False)
            for kind in ("limit_exceeded", "quality_check_failed", "identification_error", "enrichment_error")
        ),
    ],
)
def test_each_error_has_its_own_words_a_reference_and_the_right_way_on(kind, retryable):
    chat = shown({Identify: Fake(ServiceError(kind, retryable=retryable), SURE)})
    [error] = chat.data("error")
    assert (error["type"], error["retryable"]) == (kind, retryable)
    assert f"{chart.wording[f'error.{kind}']} (Reference {error['reference']})" in chat.last.text
    assert chat.labels == ["Try Again"] * retryable + ["Start Over"]
    assert chat.do("try_again").phase == ("confirming" if retryable else "awaiting_input")


def test_a_cancelled_search_can_be_tried_again_but_a_forgotten_one_cannot():
    chat = shown({Identify: None})
    assert (chat.say("cancel").outcome, chat.do("cancel_request").state) == ("rejected", "awaiting_input")
    assert (chat.say("try again").state, chat.pending.text) == ("identifying", GRANGE)
    chat.do("start_over")
    assert chat.say("try again").outcome == "rejected"


def test_reset_clears_the_history():
    chat = confirmed()
    chat.tap("Remember")
    chat.do("reset")
    assert [said.data.get("variant") for said in Driver(chart, store=chat.store).last.messages] == ["greeting"]


def test_a_missing_name_is_taken_out_of_its_sentence():
    chat = given(grapes=("Malbec",))
    for text in ("skip", "what do you mean?", "it's made by Low Farm", "it's called Top Field"):
        chat.say(text)
    assert title(chat) == "Low Farm Top Field"


@pytest.mark.parametrize(
    ("text", "state"), [("tell me more", "enriching"), ("yes, and remember it", "confirming.remembering")]
)
def test_a_result_is_followed_up_in_words(text, state):
    assert shown().say(text).path[0] == state
