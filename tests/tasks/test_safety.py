import pytest
from attrs import evolve

from support.post_office import (
    OFFICE,
    POST,
    POSTED,
    READY,
    Carries,
    Hold,
    Post,
    Stamps,
    asked_for,
    services,
    standing,
    talk,
    values,
)
from turnchart.engine import Engine, ReadText, ServiceError
from turnchart.engine.stores import MemoryStore
from turnchart.engine.testing import Driver, Fake
from turnchart.flows.values import Integer
from turnchart.machines.tasks import Slot, Task, assistant

BUSY = ServiceError("overloaded", retryable=True)


@pytest.mark.parametrize(
    "text",
    [
        "yes, but 4 kilos",
        "yes, on Monday",
        "yes, but to my sister",
        "yes?",
        "ok, bye",
        "yes, but first, is it busy?",
        "yes if it arrives in time",
        "is it busy? yes",
        "ok, is it busy?",
        "yes, hold my mail, and make it 4 kilos",
    ],
)
def test_only_consent_to_the_values_read_back_runs_a_write(text):
    assert not asked_for(talk(READY, text), Post)


def test_consent_may_carry_a_request():
    chat = talk(READY, "yes, and hold my mail for 5 days")
    assert (asked_for(chat, Post), asked_for(chat, Hold)) == ([POSTED], [])
    assert standing(chat)[-1] == ("hold", "confirming", None)


@pytest.mark.parametrize("text", ["yes yes", "yes, and yes to the other one"])
def test_one_message_confirms_one_task(text):
    assert not asked_for(talk(READY, "hold my mail for 5 days", text), Post)


def test_a_double_tap_does_not_confirm_the_task_behind():
    chat = talk(READY, "hold my mail for 5 days")
    yes = chat.last.chips[0].action
    assert [chat.send(yes).outcome for _ in range(2)] == ["accepted", "stale"]
    assert (asked_for(chat, Hold), asked_for(chat, Post)) == ([Hold(5)], [])


def test_a_resumed_task_is_checked_again():
    chat = talk(READY, "is it busy", using=services(Carries=Fake(None, "The van is full.")))
    assert "The van is full." in chat.last.text


def test_a_value_that_the_sentence_leaves_out_is_read_back_too():
    chat = talk(READY, {"type": "set_slots", "values": {"note": "fragile"}})
    assert chat.last.text.startswith("Note: fragile\nPost 3 kg")


def test_with_no_sentence_the_values_are_listed():
    assert talk("hold my mail for 5 days").last.text.startswith("Hold your mail.\nDays: 5\nShall I go ahead?")


@pytest.mark.parametrize("text", ["order 4 stamps", "could you order 4 stamps for me?", "I bought four stamps"])
def test_a_write_without_confirmation_runs_when_read_in_full(text):
    assert asked_for(talk(text), Stamps) == [Stamps(4)]


@pytest.mark.parametrize(
    "text",
    [
        *("I almost bought 4 stamps", "should I order 4 stamps?", "I will buy 4 stamps", "she bought 4 stamps"),
        *("I ordered 4 stamps", "I have 4 stamps", "someone bought 4 stamps"),
    ],
)
def test_it_asks_first_when_words_are_left_over(text):
    chat = talk(text)
    assert (asked_for(chat, Stamps), standing(chat)) == ([], [("stamps", "confirming", None)])


def test_cancel_is_asked_about_where_the_task_itself_cancels():
    chart = assistant("office", [Task("release", "Cancel a hold", effect=Stamps, slots=[Slot("stamps", "Which?")])])
    chat = talk({"type": "start_task", "task": "release", "values": {"stamps": "A"}}, "cancel", chart=chart)
    assert standing(chat) == [("release", "confirming", None)]
    assert chat.say("no, keep it").text.startswith("I've stopped there.")
    assert not asked_for(chat, Stamps)


def test_a_retried_write_keeps_its_key_and_its_values():
    keys = []

    def post(effect, call):
        keys.append((call.key, effect.kilos))
        if len(keys) < 3:
            raise BUSY
        return "P-7"

    with Engine(OFFICE, services(Post=post)) as engine:
        for line in (READY, "yes", "make it 4 kilos", "try again", "is it busy", "yes", READY, "yes"):
            engine.send("c", line)
    assert keys[:3] == [(keys[0][0], 3)] * 3
    assert keys[3][0] != keys[0][0]


def test_a_failure_for_good_is_reported_and_offers_no_retry():
    chat = talk(READY, "yes", using=services(Post=Fake(ServiceError("timeout", advice="It may have gone."))))
    assert "It may have gone." in chat.last.text
    assert (standing(chat), chat.state) == ([("parcel", "cancelled", None)], "idle")
    chat.say("try again")
    assert len(asked_for(chat, Post)) == 1


def test_a_failed_check_is_no_pass():
    chat = talk(READY, using=services(Carries=Fake(BUSY, None)))
    assert chat.labels == ["Try again", "Cancel"]
    chat.say("yes")
    assert (standing(chat), len(asked_for(chat, Carries))) == ([("parcel", "confirming", None)], 2)
    assert not asked_for(chat, Post)


def test_a_yes_after_an_upgrade_does_not_cover_a_new_value():
    store, used = MemoryStore(), services()
    Driver(OFFICE, used, store=store).say(READY)
    newer = evolve(POST, slots=[*POST.slots, Slot("boxes", "How many boxes?", Integer(), default=1)])
    chat = Driver(assistant("office", [newer]), used, store=store)
    assert "Boxes: 1" in chat.say("yes").text
    assert not used[Post].requests


def with_model(*lines, answer):
    return talk(*lines, using={**services(), ReadText: Fake(answer)})


def test_a_model_is_asked_only_for_what_is_left_unread():
    chat = with_model(READY, "make it 4 kilos", "is it busy", "yes", answer=None)
    assert not asked_for(chat, ReadText)


def test_a_model_is_offered_the_commands_and_never_consent():
    chat = with_model(READY, "splendiferous", answer={"type": "yes"})
    offers = {offer.type: offer.fields for offer in asked_for(chat, ReadText)[0].offers}
    assert offers.keys() >= {"start_task", "set_slots", "cancel", "clarify_task"}
    assert "yes" not in offers
    assert "parcel" in offers["start_task"]["properties"]["task"]["enum"]
    assert "express" in offers["set_slots"]["properties"]["values"]["properties"]["speed"]["description"]
    assert not asked_for(chat, Post)


def test_a_models_values_are_read_and_checked_like_any_other():
    given = {"recipient": "Gran", "kilos": 99, "day": "next Monday", "note": None}
    chat = with_model("something for Gran", answer={"type": "start_task", "task": "parcel", "values": given})
    assert values(chat) == {"recipient": "Gran", "day": "2019-03-04"}


def test_a_write_that_a_model_started_is_always_confirmed():
    chat = with_model("philately time", answer={"type": "start_task", "task": "stamps", "values": {"stamps": 4}})
    assert (asked_for(chat, Stamps), standing(chat)) == ([], [("stamps", "confirming", None)])


def test_a_model_can_ask_which():
    chat = with_model("I am moving house", answer={"type": "clarify_task", "tasks": ["hold", "forward"]})
    assert chat.labels[:2] == ["Hold your mail", "Forward your mail"]
