import pytest

from turnchart.engine import Action, Chart, Chip, ReadText, ServiceError, State, Transition
from turnchart.engine.testing import Driver, Fake


class Book(Action):
    """Books a table."""

    guests: int


CHART = Chart(
    "desk",
    [State("desk", prompt="How can I help?", chips=[Chip("Menu", "show_menu")]), "menu", "booked", "wiped"],
    [
        ["show_menu", "desk", "menu"],
        Transition("book", "desk", "booked", lambda turn: turn.event.guests < 10),
        Transition("secret", "desk", "menu", lambda turn: False),
        ["wipe", "desk", "wiped"],
        ["back", "menu", "desk"],
    ],
    actions=[Book],
    unmistakable=["wipe"],
)


def test_rules_come_first():
    chat = Driver(CHART, {ReadText: (model := Fake())})
    assert (chat.say("menu").understood, model.requests) == ({"intent": "show_menu", "by": "pattern"}, [])


def test_the_model_is_offered_only_what_is_legal_and_may_be_inferred():
    chat = Driver(CHART, {ReadText: (model := Fake({"type": "book", "guests": 4}))})
    reply = chat.say("four of us tonight")
    assert (reply.state, reply.understood) == ("booked", {"intent": "book", "by": "model"})
    [asked] = model.requests
    assert [offer.type for offer in asked.offers] == ["show_menu", "book"]
    assert (asked.offers[1].meaning, asked.offers[1].fields["required"]) == ("Books a table.", ["guests"])
    assert "How can I help?" in asked.question


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "book",
        {"type": "wipe"},
        {"type": "back"},
        {"type": "done"},
        {"type": "book", "guests": "many"},
        {"type": "book", "guests": 50},
        ServiceError("overloaded"),
    ],
)
def test_any_other_answer_means_none_of_them(answer):
    chat = Driver(CHART, {ReadText: Fake(answer)}, raises=False)
    menu = chat.last.chips[0].action
    reply = chat.say("hmm")
    assert (reply.state, chat.data("error")) == ("desk", [])
    assert "didn't follow" in reply.text
    assert chat.send(menu).state == "menu"


def test_a_reading_counts_only_while_its_question_stands():
    chat = Driver(CHART, {ReadText: None})
    chat.say("four of us")
    assert (chat.tap("Menu").state, chat.pending) == ("menu", None)


def test_a_reading_can_be_cancelled():
    chat = Driver(CHART, {ReadText: None})
    chat.say("four of us")
    assert (chat.do("cancel_request").input_enabled, chat.state) == (True, "desk")
