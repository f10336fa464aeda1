import pytest
from attrs import evolve

from support.post_office import MONDAY, POSTED, READY, Carries, Post, asked_for, services, standing, talk, values
from turnchart.engine.testing import Fake


def test_only_what_is_missing_is_asked():
    chat = talk("I'd like to post a parcel to Lena")
    assert chat.data("task") == [
        {"task": "parcel", "values": {"recipient": "Lena", "day": "2019-03-01"}, "asking": "kilos", "status": "asking"}
    ]
    assert chat.say("three").text.startswith("Standard or express for Lena?")
    assert chat.tap("express").text.startswith("Post 3 kg to Lena by express on 1 March 2019?")
    assert chat.tap("Yes").text.startswith("Posted as P-7.")
    assert (asked_for(chat, Post), standing(chat)) == ([POSTED], [("parcel", "done", None)])


def test_an_answer_fills_other_slots_too():
    chat = talk("ship a box", "Lena", "3, express, on Monday", "yes")
    assert asked_for(chat, Post) == [evolve(POSTED, day=MONDAY)]


def test_a_name_does_not_swallow_a_value_for_a_slot_with_a_default():
    assert values(talk("ship a box", "Lena tomorrow")) == {"recipient": "Lena", "day": "2019-03-02"}


def test_a_long_request_is_known_by_its_opening():
    chat = talk("could you ship 3 kilos to Lena Marie Vogel next Monday by express")
    assert values(chat)["recipient"] == "Lena Marie Vogel"


def test_a_conditional_slot_is_asked_only_while_it_applies():
    chat = talk("post 12 kilos to Lena by express")
    assert (standing(chat), chat.labels) == ([("parcel", "asking", "insured")], ["Yes", "No"])
    assert "Insured: " in chat.say("yes").text
    assert not asked_for(chat, Post)
    assert "Insured" not in chat.say("make it 3 kilos").text
    chat.say("yes")
    assert asked_for(chat, Post) == [POSTED]


def test_a_value_out_of_range_is_explained_and_asked_for():
    chat = talk("post 45 kilos to Lena by express")
    assert "30" in chat.last.text
    assert standing(chat) == [("parcel", "asking", "kilos")]


def test_a_check_waits_for_its_values_and_runs_again_when_one_changes():
    chat = talk("post 3 kilos to Lena", using=services(Carries=(check := Fake(None))))
    assert not check.requests
    for line in ("standard", "on Monday", "make it express"):
        chat.say(line)
    assert check.requests == [Carries(3, "standard"), Carries(3, "express")]


def test_a_check_refuses_in_its_own_words():
    chat = talk("post 25 kilos to Lena by express")
    assert chat.last.text == "Express takes {20} kg at most.\nHow many kilos?"
    assert "kilos" not in values(chat)
    chat.say("standard, then")
    assert values(chat)["kilos"] == 25


def test_braces_in_a_value_stay_text():
    chat = talk({"type": "start_task", "task": "parcel", "values": {"recipient": "{kilos} {0.x}", "kilos": 2}})
    assert chat.last.text.startswith("Standard or express for {kilos} {0.x}?")


@pytest.mark.parametrize(("slot", "bad"), [("kilos", 99), ("kilos", [3]), ("day", "2019-02-30"), ("speed", "warp")])
def test_a_bad_value_to_start_with_is_asked_for_and_never_defaulted(slot, bad):
    good = {"recipient": "Lena", "kilos": 3, "speed": "express"}
    chat = talk({"type": "start_task", "task": "parcel", "values": {**good, slot: bad}})
    assert standing(chat) == [("parcel", "asking", slot)]
    assert slot not in values(chat)


@pytest.mark.parametrize("fields", [{"task": "fly"}, {"task": "hold", "values": {"kilos": 3}}, {"task": 3}, {}])
def test_an_unknown_task_or_slot_changes_nothing(fields):
    chat = talk(READY)
    assert chat.do("start_task", **fields).outcome == "invalid"
    chat.say("yes")
    assert asked_for(chat, Post) == [POSTED]


@pytest.mark.parametrize(
    "text",
    ["how long is the queue?", "hold my mail", "queue", "what do you mean?", "why?", "go back", "skip", "cancel"],
)
def test_a_text_slot_does_not_swallow_what_is_no_answer(text):
    chat = talk("send a parcel", text)
    assert all("recipient" not in data["values"] for data in chat.data("task"))


@pytest.mark.parametrize("name", ["Maria", "Mr Box", "Bill Long"])
def test_a_name_is_no_request(name):
    assert values(talk("send a parcel", name))["recipient"] == name
