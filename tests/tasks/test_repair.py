import pytest
from attrs import evolve

from support.post_office import MONDAY, OFFICE, POSTED, READY, Hold, Post, asked_for, services, standing, talk, values
from turnchart.engine import Engine
from turnchart.machines.tasks import Task, assistant

WITH_NOTE = {"recipient": "Lena", "kilos": 3, "speed": "express", "note": "fragile"}


@pytest.mark.parametrize(
    "lines",
    [
        ("post 8 kilos to Lena by express", "no, 3 kilos"),
        ("post 8 kilos to Lena by express", "no", "3 kilos"),
        ("post 8 kilos to Lena by express", "no", "the kilos", "3"),
        ("post 3 kilos to Omar by express", "the recipient is wrong", "Lena"),
        ("post 3 kilos to Omar by express", "wrong person", "Lena"),
        ("post 8 kilos to Lena", "sorry, I meant 3 kilos", "express"),
        ("post 3 kilos to Lena by express on Monday", "change the date", "skip"),
        ("send a parcel", "Omar", "8", "go back", "go back", "Lena", "3", "express"),
        (READY, "no", "nothing, it's fine"),
        (READY, "what do you mean?", "say that again", "hmm, not sure", "hold on", "don't cancel"),
        (READY, "is it busy?"),
        (READY, "hold my mail", "cancel"),
        (READY, "hold my mail", "back to the parcel"),
        ({"type": "start_task", "task": "parcel", "values": WITH_NOTE}, "leave out the note"),
    ],
    ids=lambda lines: " / ".join(map(str, lines)),
)
def test_each_repair_ends_in_the_same_parcel(lines):
    chat = talk(*lines)
    assert not asked_for(chat, Post)
    chat.say("yes")
    assert asked_for(chat, Post) == [POSTED]


@pytest.mark.parametrize(
    "lines", [["cancel"], ["no", "no"], ["no thanks"], ["forget the parcel"], ["I don't want to send a parcel"]]
)
def test_cancelling_ends_the_task_and_leaves_the_menu(lines):
    chat = talk(READY, *lines)
    assert (standing(chat), chat.state, chat.labels[0]) == ([("parcel", "cancelled", None)], "idle", "Post a parcel")


def test_a_required_slot_cannot_be_skipped():
    chat = talk("hold my mail", "skip")
    assert "can't go on without" in chat.last.text
    assert standing(chat) == [("hold", "asking", "days")]


def test_help_gives_the_slots_description():
    assert talk("send a parcel", "what do you mean?").last.text.startswith("The person whose name goes on the label.")


def test_an_interruption_returns_to_the_question():
    chat = talk("send a parcel to Lena", "hang on, how long is the queue?")
    assert chat.last.text == "4 waiting.\nBack to the parcel.\nHow many kilos?"
    assert standing(chat) == [("queue", "done", None), ("parcel", "asking", "kilos")]


def test_an_answer_may_carry_a_request():
    chat = talk("send a parcel", "Lena, and how long is the queue?")
    assert "4 waiting." in chat.last.text
    assert values(chat)["recipient"] == "Lena"


def test_requests_in_one_message_are_done_in_order():
    chat = talk("hold my mail, then post 3 kilos to Lena by express")
    assert standing(chat) == [("hold", "asking", "days")]
    chat.say("5")
    assert "Next: post a parcel." in chat.say("yes").text
    assert (asked_for(chat, Hold), asked_for(chat, Post)) == ([Hold(5)], [])


@pytest.mark.parametrize(
    "lines",
    [
        [f"{READY} and post 5 kilos to Omar by express on Monday"],
        [f"{READY} and 5 kilos to Omar by express on Monday"],
        ["post 5 kilos to Omar by express on Monday", f"also {READY}"],
        ["post 5 kilos to Omar by express on Monday", "3 to Lena by express too"],
    ],
)
def test_one_task_can_be_asked_for_twice(lines):
    chat = talk(*lines, "yes", "yes")
    assert asked_for(chat, Post) == [POSTED, evolve(POSTED, recipient="Omar", kilos=5, day=MONDAY)]


def test_instead_replaces_the_task():
    chat = talk(READY, "no, hold my mail instead", "5", "yes")
    assert (chat.state, asked_for(chat, Hold), asked_for(chat, Post)) == ("idle", [Hold(5)], [])


def test_a_waiting_task_can_be_cancelled_by_name():
    chat = talk(READY, "hold my mail", "cancel the parcel")
    assert standing(chat) == [("parcel", "cancelled", None), ("hold", "asking", "days")]


@pytest.mark.parametrize("text", ["start over", "cancel everything", "forget them both"])
def test_starting_over_cancels_every_task(text):
    chat = talk(READY, "hold my mail", text)
    assert standing(chat) == [("hold", "cancelled", None), ("parcel", "cancelled", None)]


def test_the_stack_is_bounded():
    chat = talk(*({"type": "start_task", "task": "hold", "values": {"days": days}} for days in range(1, 9)))
    assert "a lot at once" in chat.last.text
    assert values(chat) == {"days": 6}


def test_the_stack_survives_a_restart(tmp_path):
    used = services()
    for line in (READY, "hold my mail", "5", "yes", "yes"):
        with Engine(OFFICE, used, store=tmp_path / "office.db") as engine:
            engine.send("c", line)
    assert (used[Hold].requests, len(used[Post].requests)) == ([Hold(5)], 1)


def test_a_close_call_is_asked_about_and_keeps_its_values():
    chat = talk("my mail for 5 days")
    assert sorted(chat.labels) == ["Forward your mail", "Hold your mail", "Something else"]
    chat.say("hold")
    assert values(chat) == {"days": 5}


def test_a_close_call_can_be_ignored():
    assert standing(talk("my mail", "is it busy")) == [("queue", "done", None)]


@pytest.mark.parametrize("text", ["what is the capital of Peru", "don't hold my mail", "cancel the parcel", "yes"])
def test_what_asks_for_no_task_starts_none(text):
    chat = talk(text)
    assert (standing(chat), chat.state, len(chat.labels)) == ([], "idle", 5)


def test_between_tasks_it_repeats_itself_and_is_polite():
    chat = talk("is it busy")
    assert chat.say("pardon?").text.startswith("4 waiting.")
    assert [chat.say(text).text for text in ("thanks", "bye")] == [
        "You're welcome.",
        "All right. I'm here if you need me.",
    ]


@pytest.mark.parametrize(
    ("text", "started"),
    [("scrap my redirection", ["end"]), ("don't cancel my redirection", []), ("cancel the milk", []), ("cancel", [])],
)
def test_a_task_that_ends_something_is_told_from_a_change_of_mind(text, started):
    tasks = [Task("end", "Cancel a redirection"), Task("lost", "Report a lost key", ["cancel my key"])]
    assert [task for task, *_ in standing(talk(text, chart=assistant("office", tasks)))] == started
