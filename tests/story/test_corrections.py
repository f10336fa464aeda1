"""Names that are only described, and corrections of the request before."""

import pytest


@pytest.fixture
def chat(studio):
    chat = studio.chat()
    chat.says("open short", "go to chapter 2")
    return chat


@pytest.mark.parametrize(
    "name", ["something better", "anything else", "whatever fits", "a more dramatic title", "your choice"]
)
def test_a_description_is_no_name(studio, chat, name):
    before = studio.nodes()
    assert "Give the new name" in chat.say(f"rename chapter 1 to {name}").text
    chat.say(f"add a chapter called {name}")
    assert (chat.state, studio.nodes()) == ("change_confirmation", before)


@pytest.mark.parametrize("name", ["Something Wicked", '"something blue"', "The Last One"])
def test_a_title_may_look_like_a_description(studio, chat, name):
    chat.say(f"rename chapter 1 to {name}")
    assert name.strip('"') in studio.sections("short")


def test_the_title_may_be_the_documents(chat):
    assert "Rename “Chapter 2” to “Fog”?" in chat.say("change the title to Fog").text


def test_two_sections_are_renamed_at_once(studio, chat):
    chat.say("rename chapter 1 to Dusk and chapter 3 to Dawn")
    assert list(studio.sections("short")) == ["Prologue", "Dusk", "Chapter 2", "Dawn"]


@pytest.mark.parametrize(
    "text", ["no, I meant chapter 3", "chapter 3 actually", "sorry, not that one, the last chapter"]
)
def test_a_removal_is_corrected_and_asked_about_again(studio, chat, text):
    chat.says("delete chapter 1", text)
    assert len(studio.sections("short")) == 4
    chat.say("yes")
    assert list(studio.sections("short")) == ["Prologue", "Chapter 1", "Chapter 2"]


@pytest.mark.parametrize("first", ["rename chapter 1 to Dusk", "add a chapter called Dusk"])
def test_a_new_name_is_corrected(studio, chat, first):
    assert "Rename “Dusk” to “Dawn”?" in chat.says(first, "no, I meant Dawn").text
    chat.say("yes")
    assert studio.sections("short").keys() & {"Dusk", "Dawn"} == {"Dawn"}


def test_a_documents_name_is_corrected_and_not_the_selections(chat):
    assert "Rename “Dusk” to “Dawn”?" in chat.says("rename the novel to Dusk", "no, call it Dawn").text


def test_a_section_to_go_to_is_corrected(chat):
    assert "Selected “Chapter 1”" in chat.say("oops, I meant chapter 1").text


def test_putting_it_back_after_an_undo_redoes(studio, chat):
    chat.says("add to chapter 3: Fog.", "undo", "put it back")
    assert studio.sections("short")["Chapter 3"] == "Fog."
