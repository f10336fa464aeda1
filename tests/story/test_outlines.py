"""A model's outline for a new document."""

import pytest

from turnchart.engine import ServiceError

CREATE = "create a novel called Salt about a diver"


def outline(*names):
    return {"sections": [{"name": name, "summary": f"Of {name}.", "level": 1} for name in names]}


FIRST, SECOND = outline("Shore", "Reef", "Deep"), outline("Dusk", "Wreck", "Grave")


def names(studio):
    [id] = studio.nodes()
    return list(studio.sections(id))


def test_an_outline_is_shown_then_saved_on_a_yes_and_can_be_undone(empty):
    chat = empty.chat(FIRST)
    assert "Reef: Of Reef." in chat.say(CREATE).text
    assert (len(names(empty)), empty.model.prompts[0].data["wish"]) == (10, CREATE)
    chat.say("yes")
    assert names(empty) == ["Shore", "Reef", "Deep"]
    assert "Deep" in chat.say("go to the last chapter").text
    chat.say("undo")
    assert len(names(empty)) == 10


@pytest.mark.parametrize("wish", ["try again", "make it darker"])
def test_the_writer_may_ask_for_another(empty, wish):
    empty.chat(FIRST, SECOND).says(CREATE, wish, "yes")
    assert names(empty) == ["Dusk", "Wreck", "Grave"]


@pytest.mark.parametrize("answer", ["no", "cancel", "go to chapter 2", "whatever floats"])
def test_nothing_but_the_writers_yes_approves(empty, answer):
    empty.chat(FIRST, choice={"type": "yes"}).says(CREATE, answer)
    assert len(names(empty)) == 10


@pytest.mark.parametrize("answer", [ServiceError("server_error", retryable=True), outline("A"), outline("A", "B", " ")])
def test_a_failing_model_leaves_one_usable_story(empty, answer):
    chat = empty.chat(answer)
    assert "no usable outline" in chat.say(CREATE).text
    chat.says("try again", "dictate chapter 1: Cold.")
    assert [node["word_count"] for node in empty.nodes().values()] == [1]


def test_an_outline_never_replaces_what_was_written_meanwhile(empty):
    chat = empty.chat(FIRST)
    chat.say(CREATE)
    empty.chat().says("open Salt", "dictate chapter 1: Mine.")
    chat.say("yes")
    assert (chat.errors, len(names(empty))) == (["impossible"], 10)


def test_a_named_template_asks_no_model(empty):
    assert empty.chat("unused").say("create a hero's journey novel").state == "ready"
    assert not empty.model.prompts
