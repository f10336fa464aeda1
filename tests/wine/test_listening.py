"""What only looks like an answer or a request stores nothing, and what is close to it still does."""

import pytest

from turnchart.engine.testing import Driver
from turnchart.machines.wine import chart

STEPS = {"size": [], "location": ["standard"], "source": ["standard", "loft"], "price": ["standard", "loft", "skip"]}


def tell(chat, *lines):
    return [chat.say(line) for line in lines][-1]


def form(reply):
    return next(message.data for message in reversed(reply.messages) if message.category == "form")


def said(reply):
    return " ".join(message.text for message in reply.messages)


def answering(field, text):
    """The values that `text` changes, the field that is asked for next, and the reply."""
    chat = Driver(chart)
    before = form(tell(chat, "Penfolds Grange 2016", "add it", *STEPS[field]))["form_data"]
    reply = chat.say(text)
    return dict(form(reply)["form_data"].items() - before.items()), form(reply)["field"], said(reply)


def owning(producer, name):
    chat = Driver(chart)
    chat.do("manual_entry")
    chat.do("manual_submit", producer=producer, wine_name=name, vintage="2011", wine_type="Red")
    chat.tap("Add to Cellar")
    chat.do("bottle_next", size="Standard", location="Loft")
    chat.do("bottle_submit", price="70", currency="EUR")
    chat.tap("No, Add Quickly")
    return chat


@pytest.mark.parametrize("text", ["I paid €64 yesterday", "we only spent €64 on it yesterday", "yesterday it cost €64"])
def test_what_is_left_of_a_sentence_about_the_price_is_no_source(text):
    changed, asking, _ = answering("source", text)
    assert (changed.keys(), changed["price"], asking) == ({"price", "currency", "purchase_date"}, "64", "source")


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("size", "should I get a magnum?"),
        ("size", "I doubt it's a magnum"),
        ("location", "if I put it in the shed, will it spoil"),
        ("location", "never in the shed"),
        ("location", "shed?"),
        ("location", "same place as the Rioja"),
        ("location", "No, Add Quickly"),
        ("location", "enrich it now"),
        ("location", "no room in the shed"),
        ("source", "is €64 a lot?"),
        ("source", "it retails at €64"),
        ("source", "I didn't pay €64"),
        ("source", "I wish it was a gift"),
        ("source", "it wasn't a gift"),
        ("source", "no, just add it"),
        ("source", "we did"),
        ("price", "it might have been 64"),
        ("price", "suppose it was 64"),
    ],
)
def test_a_question_a_doubt_or_a_refusal_fills_no_field(field, text):
    assert answering(field, text)[:2] == ({}, field)


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("size", "can you make it a magnum?", "Magnum"),
        ("location", "no, the shed", "shed"),
        ("location", '"Learn More"', "Learn More"),
        ("source", "If Only Wines", "If Only Wines"),
        ("source", "a gift from Hope", "gift from Hope"),
        ("source", "my aunt bought it at Tanners", "Tanners"),
        ("price", "64 if I remember rightly", "64"),
    ],
)
def test_an_answer_that_looks_like_one_of_those_is_taken(field, text, value):
    assert answering(field, text)[0] == {field: value}


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("actually it's in the shed", "location", "shed"),
        ("sorry, it came from Tanners", "source", "Tanners"),
        ("it's a magnum", "size", "Magnum"),
    ],
)
def test_the_first_step_is_corrected_from_the_second_and_says_so(text, field, value):
    changed, asking, reply = answering("price", text)
    assert (changed, asking) == ({field: value}, "price")
    assert f"Noted: {value}." in reply


@pytest.mark.parametrize(
    ("producer", "name", "text"),
    [
        ("Giacomo Conterno", "Barolo Monfortino", "Monfortino 2011"),
        ("Muga", "Prado Enea Gran Reserva", "Muga Prado Enea 2011"),
    ],
)
def test_an_owned_wine_outranks_its_shorter_name_in_the_reference_list(producer, name, text):
    assert f"already lists {producer} {name} 2011" in said(tell(owning(producer, name), text, "add it"))


def test_a_lesser_bottling_is_not_taken_for_the_owned_one():
    assert "already lists" not in said(tell(owning("Muga", "Gran Reserva"), "Muga Reserva 2011", "add it"))


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("what if I sold the Rancia?", "can't settle"),
        ("is the loft too hot for the Rancia?", "can't settle"),
        ("my boss has a case of Petrus", "left your cellar as it is"),
        ("if only I could afford Petrus", "left your cellar as it is"),
        ("I had a long chat", "none of your wines"),
        ("undo it", "can't undo"),
        ("is it possible to move a bottle?", "Keep it up to date"),
        ("delete", "Remove this bottle"),
        ("the Rancia is a 2012, could you correct that?", "Vintage: 2012"),
        ("we paid €65 for the Rancia, not 70", "Price: €65.00"),
    ],
)
def test_talk_about_the_cellar_is_not_searched_for_as_a_wine(text, reply):
    assert reply in said(owning("Fèlsina", "Rancia").say(text))


def test_a_missing_producer_is_taken_before_the_result_is_confirmed():
    assert "Marlow Quorn Ridgeway" in said(tell(Driver(chart), "Quorn Ridgeway", "it's made by Marlow"))


@pytest.mark.parametrize(
    ("text", "producer"),
    [
        ("typo, it's Hollow Oak", "Hollow Oak"),
        ("sorry, Hollow Oak", "Hollow Oak"),
        ("no, it's Red Barn", "Holow Oak"),
        ("the label is torn", "Holow Oak"),
    ],
)
def test_a_correction_or_a_remark_is_not_the_next_answer(text, producer):
    shown = form(tell(Driver(chart), "enter a wine manually", "Holow Oak", text))
    assert (shown["form_data"], shown["field"]) == ({"producer": producer}, "wine_name")


def test_grapes_are_kept_without_their_shares():
    chat = Driver(chart)
    tell(chat, "enter a wine manually", "Hollow Oak", "Old Block", "2020", "Kent", "red")
    assert form(chat.say("a blend of whatever he had"))["field"] == "grapes"
    assert "Grapes: Syrah, Viognier" in said(chat.say("mostly Syrah with a little Viognier"))
