import sqlite3
import sys
from contextlib import closing
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

from turnchart.engine.testing import Driver, explore

spec = spec_from_file_location("booking", Path(__file__).parents[2] / "examples" / "booking.py")
booking = sys.modules["booking"] = module_from_spec(spec)
spec.loader.exec_module(booking)


@pytest.fixture(autouse=True)
def empty_diary(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def rows():
    with closing(sqlite3.connect("bookings.db")) as diary:
        return diary.execute("SELECT day, time, guests, name FROM bookings").fetchall()


def confirming(name="Ann", services=None):
    chat = Driver(booking.chart, services, conversation=name)
    for text in ("I'd like to book a table", "friday", "7 pm", "2", name):
        chat.say(text)
    return chat


def test_a_corrected_booking_is_written_once():
    chat = confirming()
    for text in ("make it 6 people", "no, 8pm"):
        chat.say(text)
    yes = chat.last.chips[0].action
    assert "Your number is 1." in chat.say("yes please").text
    assert (chat.send(yes).outcome, chat.say("yes").outcome) == ("stale", "rejected")
    assert rows() == [("Friday", "8pm", 6, "Ann")]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("yes, but at 9pm", "Friday at 9pm for 2"),
        ("saturday, not Friday", "Saturday at 7pm for 2"),
        ("4 guests on Sunday at 6 PM", "Sunday at 6pm for 4"),
    ],
)
def test_a_correction_is_confirmed_afresh(text, question):
    chat = confirming()
    earlier_yes = chat.last.chips[0].action
    assert question in chat.say(text).text
    assert (chat.send(earlier_yes).outcome, rows()) == ("stale", [])


@pytest.mark.parametrize("text", ["I can't do Saturday", "any day but Monday", "8pm is too late", "is Sunday free?"])
def test_a_value_that_is_only_mentioned_corrects_nothing(text):
    chat = confirming()
    chat.say(text)
    assert (chat.context, rows()) == (booking.Table("Friday", "7pm", 2, "Ann"), [])


@pytest.mark.parametrize(("text", "field"), [("make it 60 people", "guests"), ("no, 7:30pm", "time")])
def test_an_impossible_correction_asks_for_that_field(text, field):
    chat = confirming()
    assert "Choose one of" in chat.say(text).text
    assert (chat.state, chat.data("form")[0]["field"]) == ("details", field)


def test_the_menu_returns_to_the_question_that_it_left():
    chat = Driver(booking.chart)
    for text in ("Book a table", "Friday", "7pm", "2", "Ann"):
        asked = chat.say(text).text
        assert "hake" in chat.say("what's on the menu?").text
        assert chat.tap("Carry on").text == asked


def test_the_confirmation_expires():
    chat = confirming()
    assert [chat.wait(299).state, chat.wait(1).state] == ["confirming", "idle"]
    assert (chat.say("yes").outcome, rows()) == ("rejected", [])


def test_the_last_table_goes_to_one_party():
    *early, late = [confirming(name) for name in ("Ann", "Bo", "Cy", "Di")]
    for chat in early:
        chat.tap("Yes")
    assert "taken the last table" in late.tap("Yes").text
    assert "We are full on Friday at 7pm." in confirming("Ed").last.text
    assert [name for *_, name in rows()] == ["Ann", "Bo", "Cy"]


def test_a_write_that_runs_again_finds_its_booking():
    numbers = []

    def twice(table, call):
        numbers.extend(booking.book_table(table, call) for _ in range(2))
        return numbers[-1]

    confirming(services={booking.BookTable: twice}).tap("Yes")
    assert (numbers, len(rows())) == ([1, 1], 1)


def only_a_yes_books(trail):
    return "booking" not in trail.step.path or trail.step.edges[0].trigger == "yes"


def only_a_checked_table_is_offered(trail):
    checked = next((past.step.snapshot.context for past in trail if "checking" in past.step.path), None)
    return "confirming" not in trail.step.path or trail.step.snapshot.context == checked


def test_every_conversation():
    found = explore(
        booking.chart,
        texts=["Friday", "not sure"],
        actions=[
            {"type": "send_details", "day": "Friday", "time": "7pm", "guests": 2, "name": "Ann"},
            {"type": "send_details", "guests": 60},
        ],
        results={booking.CheckTable: [True, False], booking.BookTable: [1]},
        rules=[only_a_yes_books, only_a_checked_table_is_offered],
        variety=None,
    )
    assert (found.ok, found.exhaustive, found.coverage) == (True, True, 1), found
