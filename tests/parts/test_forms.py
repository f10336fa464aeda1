"""Forms whose fields have kinds. Today is a Wednesday."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from turnchart.engine import Action, Chart, ChartError, Followed, InputError, State, Transition
from turnchart.engine.testing import Driver, VirtualClock
from turnchart.flows.values import Amount, Date, Integer, Money, Text, YesNo
from turnchart.machines.parts import Field, FillField, Form, form_step


class Send(Action):
    name: str | None = None
    day: date | str | None = None
    guests: int | str | None = None
    budget: str | None = None
    cake: bool | str | None = None


PARTY = (
    Field("name", "Name", required=True, help="It goes on the door."),
    Field("day", "Day", required=True, kind=Date()),
    Field("guests", "Guests", required=True, kind=Integer(min=1, max=8)),
    Field("budget", "Budget", kind=Money()),
    Field("cake", "Cake", default="yes", kind=YesNo()),
)


def talk(*lines, fields=PARTY, start=None, wording=None):
    """The chat, and the values that the form handed over, in a list that is empty until it has."""
    form, sent = Form("party", fields, submit="send"), []

    def keep(turn):
        sent[:] = [form.parsed(form.save(turn))]
        return form.save(turn)

    idle = State("idle", readers=[lambda turn, text: Followed("begin", text)])
    edges = [
        Transition("begin", "idle", "asking"),
        Transition("send", "idle", "asking", before=form.save),
        Transition("send", "asking", "idle", form.is_valid, before=keep),
    ]
    questions = {f"party.{field.name}": f"{field.label}?" for field in fields}
    chart = Chart(
        "c", [idle, form_step("asking", form)], edges, actions=[Send, FillField], wording=questions | (wording or {})
    )
    chat = Driver(chart, clock=VirtualClock(datetime(2026, 6, 10, 9, tzinfo=UTC)))
    if isinstance(start, str):
        chat.say(start)
    else:
        chat.do("send" if start else "begin", **start or {})
    for line in lines:
        chat.say(line)
    return chat, sent


FRIDAY = {"name": "Eva", "day": date(2026, 6, 12), "guests": 4, "cake": False}


@pytest.mark.parametrize(
    "lines",
    [
        ("Eva", "Friday", "four", "skip", "no"),
        ("my name is Eva", "4 people on Friday, no cake", "I'd rather not say"),
        ("Eva", "for 4 people", "Friday", "none", "nope"),
        ("Rui", "go back", "Eva", "Friday", "4", "skip", "no"),
        ("Eva", "Monday", "4", "sorry, I meant Friday", "skip", "no"),
        ("why do you ask?", "skip", "Eva", "31 June", "Friday", "20", "4", "skip", "maybe", "no"),
        ("cancel", "Eva", "Friday", "4", "go back", "same", "skip", "no"),
    ],
    ids=" / ".join,
)
def test_every_way_of_answering_gives_the_same_values(lines):
    assert talk(*lines)[1] == [FRIDAY]


def test_a_value_for_another_field_is_acknowledged():
    assert talk("Eva, for 4 people on Friday")[0].last.text == "Noted: 12 June 2026, 4.\nBudget?"


def test_the_good_part_of_an_answer_is_kept_and_the_bad_part_is_explained():
    chat, _ = talk("Eva", "Friday, for 20 people")
    assert chat.last.text == "Guests: It must be from 1 to 8.\nGuests?"
    assert chat.data("form")[-1]["form_data"] == {"name": "Eva", "day": "2026-06-12"}


def test_help_explains_and_asks_again():
    assert talk("what does that mean?")[0].last.text == "Name: It goes on the door.\nName?"
    assert talk("Eva", "Friday", "huh?")[0].last.text == "Guests: Give a whole number from 1 to 8.\nGuests?"


def test_there_is_no_going_back_from_the_first_field():
    assert talk("go back")[0].last.text == "This is the first question.\nName?"


@pytest.mark.parametrize("start", [{"name": "Eva", "guests": 4}, "it's for 4 people, under Eva"])
def test_what_was_given_at_the_start_is_not_asked_for(start):
    assert talk("Friday", "skip", "no", start=start)[1] == [FRIDAY]


def test_a_form_that_was_complete_asks_for_everything_again():
    chat, _ = talk("Eva", "Friday", "4", "skip", "no")
    assert (chat.do("begin").text, chat.say("same").text) == ("Name?", "Day?")


def test_a_page_sends_typed_values_and_text_that_is_kept_as_it_is():
    chat, sent = talk()
    chat.do("send", name="in the shed", day="2026-06-12", guests=4, budget="£30", cake=False)
    assert sent == [FRIDAY | {"name": "in the shed", "budget": Amount(Decimal(30), "GBP")}]


@pytest.mark.parametrize(("answer", "kept"), [("no", "No"), ("no thanks", "No"), ("skip", "Yes"), ("lemon", "lemon")])
def test_no_is_an_answer_where_the_default_is_yes(answer, kept):
    assert talk(answer, fields=(Field("cake", "Cake", default="Yes"),))[1] == [{"cake": kept}]


def test_a_plain_field_with_choices_finds_one_in_a_sentence():
    fields = (Field("cake", "Cake", choices=("Plum", "Lemon")),)
    assert talk("not plum", "the lemon one, please", fields=fields)[1] == [{"cake": "Lemon"}]


def shout(text, values, turn):
    if len(text) > 9:
        raise InputError("That is too {long}.")
    return text.upper()


@pytest.mark.parametrize(
    ("kind", "answer", "kept"), [(None, "to Eva", "TO EVA"), (None, "make it Eva", "EVA"), (Text(), "to Eva", "EVA")]
)
def test_a_fields_own_reader_sees_what_was_typed_or_what_its_kind_found(kind, answer, kept):
    assert talk(answer, fields=(Field("budget", "It", shout, kind=kind),))[1] == [{"budget": kept}]


def test_an_error_with_braces_stays_text():
    assert talk("Wolfeschlegel", fields=(Field("name", "Name", shout),))[0].last.text.startswith("Name: That is too {l")


def test_complaints_can_be_translated():
    german = {
        "Guests": "Gäste",
        "This one is needed.": "Pflichtfeld.",
        "It must be from {min} to {max}.": "{min}–{max}!",
    }
    chat, _ = talk("Eva", "Friday", wording=german)
    assert [chat.say(text).text for text in ("skip", "9")] == ["Gäste: Pflichtfeld.\nGuests?", "Gäste: 1–8!\nGuests?"]


def test_a_question_that_the_wording_lacks_fails_when_the_chart_is_built():
    with pytest.raises(ChartError, match=r"party\.day"):
        Chart("c", [form_step("asking", Form("party", PARTY[:2], "send"))], wording={"party.name": "Name?"})
