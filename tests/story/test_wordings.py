"""Other ways to say each kind of request. The sentences are model-written."""

import pytest


@pytest.fixture
def chat(studio):
    chat = studio.chat()
    chat.says("open short", "go to chapter 3")
    return chat


@pytest.mark.parametrize(
    "text",
    [
        "let's do a new screenplay, and call it Moths",
        "I have an idea for a screenplay. It's called Moths.",
        "I'm dreaming of another screenplay, call it Moths",
        "new project: a screenplay called Moths",
        "New screenplay. Moths.",
    ],
)
def test_the_name_of_something_new_renames_nothing(studio, chat, text):
    before = studio.nodes()
    chat.says(text, "yes")
    after = studio.nodes()
    assert [(after[id]["label"], after[id]["format"]) for id in after.keys() - before] == [("Moths", "screenplay")]
    assert before.items() <= after.items()


@pytest.mark.parametrize(
    "text", ["drop it", "Call it Monday then", "maybe remove it", "remove it?", "write a paragraph: something on rain"]
)
def test_what_may_mean_something_else_is_asked_about(studio, chat, text):
    before = studio.nodes()
    chat.say(text)
    assert (chat.state, studio.nodes()) == ("change_confirmation", before)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("record this in chapter 2: Fog.", "She lands.\n\nFog."),
        ("start chapter 2 with: Fog.", "Fog.\n\nShe lands."),
        ("set the text of chapter 2 to: Fog.", "Fog."),
    ],
)
def test_dictation_goes_where_it_is_sent(studio, chat, text, expected):
    chat.say(text)
    assert [studio.sections("short")[name] for name in ("Chapter 2", "Chapter 3")] == [expected, ""]


@pytest.mark.parametrize("text", ["play it back", "can I hear that again?", "remind me what it says"])
def test_the_selection_is_read_back(chat, text):
    assert "She lands." in chat.says("the one before", text).text


@pytest.mark.parametrize("text", ["back to the beginning", "scroll to the prolog", "the prologue please"])
def test_the_prologue_is_reached(chat, text):
    assert "Selected “Prologue”" in chat.say(text).text


def test_reading_back_asks_no_model(studio):
    assert "She lands." in studio.chat("unused").says("open short", "go to chapter 2", "read it back").text
    assert not studio.model.prompts


def test_repeat_is_answered_with_no_question_open(chat):
    assert "read it back" in chat.say("repeat").text
