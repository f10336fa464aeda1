"""Whole messages: titles, several sentences, places, and asking before a change that is in doubt."""

import pytest

OPEN = "open the shorter novel"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("I want to begin a new novel. Name it Day Boat.", "Day Boat"),
        ("new essay, and call it A Word About Father", "A Word About Father"),
        ("start a novel called the trouble about salt", "the trouble about salt"),
        ("start a novel called Who Rang the Bell?", "Who Rang the Bell?"),
        ("make a podcast called Ask Dr. Moss", "Ask Dr. Moss"),
        ("New novel. The title is Salt, Smoke and Silver. It's about a diver.", "Salt, Smoke and Silver"),
        ("write a mystery called Never Go Back", "Never Go Back"),
        ('could you create a screenplay titled "Stop. Or else"?', "Stop. Or else"),
    ],
)
def test_a_title_is_kept_whole_and_names_a_new_document(studio, text, title):
    chat, before = studio.chat(), studio.nodes()
    chat.says(OPEN, "chapter 1", text)
    after = studio.nodes()
    assert [after.pop(id)["label"] for id in list(after) if id not in before] == [title]
    assert after == before


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("rename chapter 2 to Storm if Anna agrees", "Rename “Chapter 2” to “Storm”?"),
        ("can I move chapter 2 up?", "Move “Chapter 2” (up)?"),
        ("I should add an epilogue", "Add “Epilogue”"),
        ("add a chapter next week", "Add a new chapter"),
        ("Add a chapter. No wait, add an epilogue.", "Add a new chapter"),
        ("My editor has a plan. Remove chapter 3.", "Remove “Chapter 3”"),
        ("let's call it a day", "to “a day”?"),
        ("create a credit report", "Create a new report?"),
        ("rename my tax report to Old", "Rename “Harbour Study”"),
        ("Chapter 3: Gulls.", "Add “Gulls.” to the text of “Chapter 3”?"),
    ],
)
def test_a_message_that_is_read_in_part_changes_nothing_until_a_yes(studio, text, question):
    chat, before = studio.chat(), studio.nodes()
    assert question in chat.says(OPEN, text).text
    chat.says("no", text)
    assert studio.nodes() == before
    chat.say("yes")
    assert studio.nodes() != before


def test_a_new_name_corrects_the_proposal_and_not_the_open_document(studio):
    studio.chat().says(OPEN, "maybe start a novel called Fog", "no, call it Mist", "yes")
    labels = [node["label"] for node in studio.nodes().values()]
    assert (labels[0], labels[-1]) == ("Novel", "Mist")


def test_requests_are_carried_out_in_order(studio):
    reply = studio.chat().say("Open Harbour Study. Add a section called Costs, then write: High. Add a section.")
    assert (list(studio.sections("study").items())[-1], reply.state) == (("Costs", "High. Add a section."), "ready")


@pytest.mark.parametrize("first", ["Open Moby Dick", "Go to chapter 9", "Open the screenplay"])
def test_a_request_waits_for_no_earlier_one_that_failed_or_asked(studio, first):
    chat, before = studio.chat(), studio.nodes()
    assert "haven't done “Add a chapter.”" in chat.says(OPEN, f"{first}. Add a chapter.").text
    assert studio.nodes() == before


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ("chapter three", "Chapter 3"),
        ("the last chapter", "Chapter 3"),
        ("the first chapter", "Chapter 1"),
        ("the next chapter", "Chapter 3"),
        ("the prologue", "Prologue"),
        ("into the chapter after the prologue", "Chapter 1"),
    ],
)
def test_dictation_goes_to_the_named_section_and_is_read_back(studio, place, name):
    chat, text = studio.chat(), "“Stay,” she said.  It was 3:15."
    chat.says(OPEN, "chapter 2", f"dictate {place}: {text}")
    assert [found for found, content in studio.sections("short").items() if content.endswith(text)] == [name]
    assert text in chat.say("read that back to me").text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("add a chapter at the end", "P|1|2|3|4|E"),
        ("slot a chapter in between the prologue and chapter 1", "P|4|1|2|3|E"),
        ("we need two more chapters", "P|1|2|3|4|5|E"),
        ("swap chapter 1 and chapter 3", "P|3|2|1|E"),
        ("swap the first and last chapters", "P|3|2|1|E"),
        ("move the last chapter to right after the first one", "P|1|3|2|E"),
        ("call the next to last chapter Dawn", "P|1|Dawn|3|E"),
    ],
)
def test_an_outline_is_changed_by_place_and_kind(studio, text, names):
    studio.chat().says(OPEN, "add an epilogue", text)
    short = {"Prologue": "P", "Epilogue": "E"}
    assert "|".join(short.get(name, name.removeprefix("Chapter ")) for name in studio.sections("short")) == names


def test_a_whole_document_is_read_with_its_headings(studio):
    assert "Prologue\nBefore.\n\nChapter 1\nMara rows out." in studio.chat().says(OPEN, "read the whole story").text


def test_what_the_encoder_recognises_is_shown_at_once_or_asked_about(studio):
    chat = studio.chat()
    assert "6 documents" in chat.do("mean", operation="list").text
    assert (chat.do("mean", operation="create").state, len(studio.nodes())) == ("change_confirmation", 6)
