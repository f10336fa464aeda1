"""Answers that hold a value without giving it. Today is a Wednesday."""

from datetime import date, time

import pytest

from turnchart.flows.values import Choice, Date, Integer, Money, Text, Time, Wanted, YesNo, read_values

FRIDAY = date(2026, 6, 12)
FLIGHT = [
    Wanted("origin", Text(), "Where from?"),
    Wanted("day", Date(), "Which day?"),
    Wanted("time", Time(), "What time?"),
    Wanted("passengers", Integer(), "How many passengers?"),
    Wanted("cabin", Choice("economy", "business", "first"), "Which cabin?"),
    Wanted("agent", Choice("Dr Young", "Ms Long"), "Which agent?"),
    Wanted("budget", Money("USD"), "What is your budget?"),
    Wanted("insurance", YesNo(), "Do you want insurance?"),
    Wanted("name", Text(), "What name is it under?"),
    Wanted("gear", Text(), "What gear?"),
]
REMARKS = {
    "origin": [
        "my sister lives in Paris",
        "last time I flew from Bristol",
        "Luton is a nightmare",
        "Rome or maybe Milan",
        "the nearest airport",
        "thanks a lot",
        "I'm torn between Rome and Nice",
        "that depends",
    ],
    "day": [
        "it broke on Monday",
        "my passport expires on July 3",
        "I've got the dentist on Tuesday",
        "I'll tell you tomorrow",
        "Friday is bad",
        "lunch is on Friday",
        "I've a call on Friday",
        "Friday kills me",
        "I teach on Thursdays",
        "Friday clashes with work",
    ],
    "time": ["I have a meeting at 3pm", "6am is a bit early", "I need to land by 4pm", "7pm, no, make it 8"],
    "passengers": ["my son is 5", "my kids are 4 and 7", "2 adults and 1 child", "2 couples", "3 not counting me"],
    "cabin": ["first let me see", "this is my first flight", "my boss flies business", "business is overkill"],
    "agent": ["my young son", "as long as it's quick", "Ms Long is on holiday"],
    "budget": ["it cost me $800 new", "the other shop quoted $200", "half of $200", "a new one is $600"],
    "insurance": ["my wife has insurance", "insurance?", "okay what does it cover", "yes until last year"],
    "name": ["my husband's", "mine"],
    "gear": ["the same thing as last time", "I don't know what it's called"],
}


def read(text, asked, wanted=FLIGHT, **more):
    return read_values(text, wanted, today=date(2026, 6, 10), asked=asked, topic="book a flight", **more).values


@pytest.mark.parametrize(("asked", "text"), [(asked, text) for asked in REMARKS for text in REMARKS[asked]])
def test_a_remark_gives_nothing(asked, text):
    assert read(text, asked) == {}


@pytest.mark.parametrize(
    ("asked", "text", "value"),
    [
        ("origin", "Leeds, no wait, York", "York"),
        ("origin", "Glasgow no sorry Edinburgh", "Edinburgh"),
        ("origin", "Manchester because Leeds is closed", "Manchester"),
        ("origin", "Berlin, I have a conference on Monday", "Berlin"),
        ("origin", "Leeds although York is nearer", "Leeds"),
        ("name", "Ann Lee, I mean Ann Leigh", "Ann Leigh"),
        ("origin", "Rome for my birthday", "Rome"),
        ("day", "Friday, it broke yesterday", FRIDAY),
        ("day", "my flight is on Friday", FRIDAY),
        ("day", "my wife wants Friday", FRIDAY),
        ("time", "9am would be great", time(9)),
        ("passengers", "I got a party of four", 4),
        ("cabin", "I usually fly business but economy this time", "economy"),
        ("cabin", "make it first", "first"),
        ("agent", "young please", "Dr Young"),
    ],
)
def test_an_answer_is_told_from_the_remark_beside_it(asked, text, value):
    assert read(text, asked) == {asked: value}


def test_a_remark_corrects_nothing_at_a_confirmation():
    values = {"time": time(9), "cabin": "economy"}
    assert read("no, I have a meeting at 3pm", None, values=values) == {}
    assert read("yes but let me talk to my wife first", None, values=values) == {}


def test_the_past_and_other_people_answer_a_question_about_them():
    wanted = [Wanted("broke", Date(past=True), "When did it break?"), Wanted("age", Integer(), "How old is the child?")]
    assert read("it stopped on Monday", "broke", wanted) == {"broke": date(2026, 6, 8)}
    assert read("my son is 5", "age", wanted) == {"age": 5}
