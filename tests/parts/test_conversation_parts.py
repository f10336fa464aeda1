import pytest

from turnchart.engine import Action, Chart, ChartError, InputError, State, Transition, say
from turnchart.engine.testing import Driver
from turnchart.machines.parts import (
    Field,
    FillField,
    Form,
    ask_again,
    detour,
    form_step,
    global_commands,
    read_commands,
    yes_no,
)


def question(**options):
    return Driver(
        Chart("c", [yes_no("ask", "Really?", **options), "did", "left"], [["yes", "ask", "did"], ["no", "ask", "left"]])
    )


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("yep", "did"),
        ("no thanks", "left"),
        ("not sure", "ask"),
        ("Yes?", "ask"),
        ("yes, but only the first one", "ask"),
        ("teapot", "ask"),
    ],
)
def test_only_a_plain_yes_is_a_yes(text, state):
    assert question().say(text).state == state


@pytest.mark.parametrize(("text", "state"), [("no, later", "ask"), ("no thanks", "left"), ("yes please", "did")])
def test_a_correction_is_heard_before_a_yes_or_no(text, state):
    reply = question(corrections=[lambda turn, text: "unsure" if "later" in text else None]).say(text)
    assert (reply.outcome, reply.state) == ("accepted", state)


def test_asking_again_has_a_limit_that_each_question_starts_afresh():
    ask = yes_no("ask", "Really?", otherwise=ask_again("unsure", "submit_text", limit=2, then="idle"))
    chat = Driver(Chart("c", [ask, "idle"], [["yes", "ask", "idle"], ["no", "ask", "idle"], ["again", "idle", "ask"]]))
    for _ in range(2):
        assert [chat.say(text).state for text in ("maybe", "teapot", "kettle")] == ["ask", "ask", "idle"]
        chat.do("again")


@pytest.mark.parametrize("origin", ["one", "two"])
def test_a_detour_returns_to_where_it_left_and_asks_again(origin):
    states = [State("one", prompt="First?"), State("two", prompt="Second?"), "aside"]
    chat = Driver(Chart("c", states, detour("digress", ["one", "two"], "aside", back="resume"), initial=origin))
    asked = chat.last.text
    chat.do("digress")
    assert (chat.do("resume").state, chat.last.text) == (origin, asked)


def test_the_global_commands_work_when_typed():
    commands = global_commands(help="Try harder.", home="home", back={"two": "one"})
    states = ["home", State("one", prompt="First?"), State("two", prompt="Second?")]
    chat = Driver(Chart("c", states, commands, initial="two", commands=read_commands))
    assert [chat.say("help").text, chat.say("repeat that").text] == ["Try harder.\nSecond?", "Second?"]
    assert chat.say("don't go back").state == "two"
    assert [chat.say("go back").state, chat.say("start over please").state] == ["one", "home"]


def commanded(**options):
    commands = global_commands(help="Try harder.", home="home", forget=[say("All forgotten.")], **options)
    states = ["home", yes_no("ask", "Really?"), "did"]
    edges = [["yes", "ask", "did"], ["no", "ask", "home"], *commands]
    return Driver(Chart("c", states, edges, initial="ask", commands=read_commands))


@pytest.mark.parametrize("text", ["go back", "undo", "try again"])
def test_a_command_that_the_chart_lacks_is_refused_and_the_question_stands(text):
    reply = commanded().say(text)
    assert (reply.outcome, reply.state, "Really?" in reply.text) == ("rejected", "ask", True)


def test_a_cancelled_question_cannot_be_answered():
    chat = commanded()
    assert chat.say("cancel").text == "All forgotten.\nAll right, I've cancelled that."
    assert chat.say("yes").state == "home"
    assert "forgotten" not in chat.say("quit").text
    assert chat.last.messages[-1].data["close"]


def test_a_chart_may_keep_its_question_over_a_cancel():
    chat = commanded(cancel_keeps=True)
    assert (chat.say("cancel").messages[-1].data["close"], chat.say("yes").state) == (True, "did")


class Book(Action):
    guests: str | int | None = None
    name: str | None = None
    note: str | None = None


def number(text, values, turn):
    if not text.isdigit():
        raise InputError("Give a number.")
    return text


FORM = Form(
    "booking",
    (
        Field("guests", "Guests", number, default="2"),
        Field("name", "Name", required=True),
        Field("note", "Note"),
    ),
    submit="book",
)
ASKING = {f"booking.{field.name}": f"{field.label}?" for field in FORM.fields}


def booking():
    def read_back(turn):
        return turn.say("Booked {values}", values=FORM.values(turn))

    edges = [Transition("book", "details", "done", before=[FORM.save, read_back]), ["edit", "done", "details"]]
    return Driver(Chart("c", [form_step("details", FORM), "done"], edges, actions=[Book, FillField], wording=ASKING))


def test_a_form_is_filled_by_typing_one_field_at_a_time():
    chat = booking()
    assert (chat.say("lots").outcome, chat.last.text) == ("rejected", "Guests: Give a number.\nGuests?")
    assert [chat.say("skip").text, chat.say("skip").outcome, chat.say("Ann").text] == ["Name?", "rejected", "Note?"]
    chat.say("skip")
    assert chat.data("text")[-1]["values"] == {"guests": "2", "name": "Ann"}


def test_a_bad_value_in_a_whole_form_is_asked_for_again_and_the_rest_is_kept():
    chat = booking()
    reply = chat.do("book", guests="lots", name="Ann", note="window")
    assert (reply.outcome, reply.state, chat.data("form")[0]["field"]) == ("accepted", "details", "guests")
    chat.do("book", guests=4)
    assert chat.data("text")[-1]["values"] == {"guests": "4", "name": "Ann", "note": "window"}


def test_a_form_whose_actions_are_not_listed_says_how_to_list_them():
    chat = Driver(Chart("c", [form_step("details", FORM)], actions=[Book], wording=ASKING))
    with pytest.raises(ChartError, match=r"'details'.*fill_field.*Chart\(actions="):
        chat.say("2")


def choosing():
    form = Form("booking", (Field("note", "Cake", required=True, choices=("No", "Plum tart")),), submit="book")
    edges = [Transition("book", "details", "done", before=[form.save, lambda t: t.say("{note}", **form.values(t))])]
    states = [form_step("details", form), "done"]
    return Driver(Chart("c", states, edges, actions=[Book, FillField], wording={"booking.note": "Cake?"}))


@pytest.mark.parametrize(("text", "stored"), [(" plum  TART", "Plum tart"), ("no", "No")])
def test_a_choice_is_stored_as_it_is_listed(text, stored):
    assert choosing().say(text).text == stored


@pytest.mark.parametrize("action", ["teapot", {"type": "book", "note": "teapot"}])
def test_a_field_with_choices_takes_nothing_else(action):
    assert choosing().send(action).text == "Cake: Choose one of No, Plum tart.\nCake?"


def test_coming_back_to_a_form_a_value_can_be_kept_or_emptied():
    chat = booking()
    chat.do("book", guests=4, name="Ann", note="window")
    chat.do("edit")
    assert chat.data("form")[0]["default"] == "4"
    for text in ("skip", "Bo", "none"):
        chat.say(text)
    assert chat.data("text")[-1]["values"] == {"guests": "4", "name": "Bo"}
