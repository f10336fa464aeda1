"""Opening and deleting: none, one and several matches, and the two questions."""

import pytest


def opened(chat):
    return [payload["nodeId"] for kind, payload in chat.actions if kind == "open_document"]


@pytest.mark.parametrize(
    ("text", "intent", "ids"),
    [
        ("Open the novel", "open_and_write", ["short", "long"]),
        ("show my novel", "open_and_write", ["short", "long"]),
        ("Delete the screenplay", "delete_node", ["pilot", "last"]),
        ("Remove one of the novels", "delete_node", ["short", "long"]),
        ("delete all", "delete_node", ["short", "long", "study", "pilot", "last", "show"]),
        ("delete it", "delete_node", ["short", "long", "study", "pilot", "last", "show"]),
    ],
)
def test_several_matches_ask_which_among_those_of_the_type(studio, text, intent, ids):
    chat = studio.chat()
    assert chat.say(text).state == "clarification"
    [(kind, payload)] = chat.actions
    assert (kind, payload["originalAction"]) == ("request_clarification", intent)
    assert [option["id"] for option in payload["options"]] == ids
    assert len(chat.labels) == len(ids)


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("Let's work on the report", "study"),
        ("get content to my podcast", "show"),
        ("open harbour", "study"),
        ("open harbor study", "study"),
        ("Low Tide", "pilot"),
        ("open the longer novel", "long"),
        ("open the novel with 79,200 words", "long"),
        ("open the screenplay called the last word", "last"),
    ],
)
def test_one_match_opens_at_once(studio, text, id):
    chat = studio.chat()
    chat.say(text)
    assert chat.data("action") == [{"type": "open_document", "payload": {"nodeId": id, "sectionId": None}}]


@pytest.mark.parametrize(
    "text", ["open the essay", "delete the article", "delete Moby Dick", "open the novel called X"]
)
def test_no_match_is_an_error(studio, text):
    chat = studio.chat()
    assert chat.say(text).state == "ready"
    assert (chat.errors, [(kind, payload["type"]) for kind, payload in chat.actions]) == (
        ["no_match"],
        [("message", "error")],
    )


def test_a_node_that_is_no_document_is_found_by_its_type(studio):
    studio.load({"nodes": [{"id": "notes", "label": "Tides", "node_type": "research"}]})
    chat = studio.chat()
    chat.say("open the research node")
    assert opened(chat) == ["notes"]


def test_a_tap_or_a_description_carries_out_the_original_action(studio):
    chat = studio.chat()
    chat.say("open the novel")
    chat.tap("Novel (6 words)")
    assert opened(chat) == ["short"]
    assert chat.says("delete the novel", "the one with 79,200 words").understood["intent"] == "delete_node"
    assert chat.actions == [("delete_node", {"nodeId": "long", "nodeName": "Novel"})]
    assert "long" not in studio.nodes()


@pytest.mark.parametrize(("text", "answer"), [("delete the novel", "1"), ("delete the report", "yes")])
def test_either_question_expires_and_takes_no_later_answer(studio, text, answer):
    chat, before = studio.chat(), studio.nodes()
    chat.say(text)
    assert chat.wait(119).state != "ready"
    assert (chat.wait(1).state, chat.errors, chat.labels) == ("ready", ["expired"], [])
    chat.say(answer)
    assert studio.nodes() == before


@pytest.mark.parametrize("answer", ["yes", "y", "ok", "confirm", "Yes, delete the report", "delete it"])
def test_deleting_asks_first_and_names_the_document(studio, answer):
    chat = studio.chat()
    assert "“Harbour Study”" in chat.say("can you delete the report?").text
    assert "study" in studio.nodes()
    chat.say(answer)
    assert "study" not in studio.nodes()


def test_only_a_plain_yes_deletes(studio):
    chat, before = studio.chat(), studio.nodes()
    for answer in (
        *("no", "n", "cancel", "undo", "maybe", "keep it", "don't delete it", "delete it?", "yes but not now"),
        *("yes, delete the podcast", "ok, open it first", "open the podcast"),
    ):
        chat.says("start over", "delete the report", answer)
        assert studio.nodes() == before, answer


def test_negated_questioning_and_partial_requests_never_delete_a_document(studio):
    chat, ids = studio.chat(), list(studio.nodes())
    for text in (
        *("don't delete the report", "how do I delete a node?", "should I trash the report", "delete the report? no"),
        *("remove the second paragraph", "delete the introduction of the report", "delete the report's ending"),
        *("remove the tides from the report", "delete everything in the report", "delete half of Harbour Study"),
        *("delete the report title", "delete Harbour Study's title", "delete this chapter", "delete that bit"),
        *("delete the report's 2nd page", "remove what I just wrote", "delete the last one", "delete the text"),
    ):
        chat.says("start over", "open the report", text, "yes")
        assert list(studio.nodes()) == ids, text


def test_a_pronoun_means_what_is_open_and_then_what_was_last_mentioned(studio):
    chat = studio.chat()
    assert "Night Shift" in chat.says("how long is the podcast?", "delete it").text
    assert "Harbour Study" in chat.says("open the report", "how long is the podcast?", "delete it").text
    chat.says("list my screenplays", "open the second one")
    assert opened(chat) == ["last"]


def test_a_new_request_replaces_the_question_and_anything_else_asks_again(studio):
    chat = studio.chat()
    assert chat.says("delete the novel", "the novel").state == "clarification"
    chat.say("open the report")
    assert (opened(chat), len(studio.nodes())) == (["study"], 6)


def test_a_document_that_vanishes_during_the_question_is_reported(studio):
    chat = studio.chat()
    chat.say("open the screenplay")
    studio.chat().says("delete Low Tide", "yes")
    chat.say("Low Tide")
    assert (chat.errors, chat.actions) == (["not_found"], [])


def test_deleting_the_open_document_clears_the_selection(studio):
    chat = studio.chat()
    chat.says("open the introduction of the report", "delete the report", "yes")
    assert "No document is open" in chat.say("where am I?").text


def test_closing_keeps_the_document(studio):
    assert "No document is open" in studio.chat().says("open the report", "close it", "where am I?").text
    assert "study" in studio.nodes()


def test_undo_brings_a_deletion_back_in_its_place_from_any_conversation(studio):
    before = studio.data.dump("local")
    studio.chat().says("delete the report", "yes")
    studio.chat().says("undo", "undo", "redo")
    assert studio.data.dump("local") == before


def test_a_deleted_document_is_restored_by_name_past_later_changes(studio):
    studio.chat().says("delete the report", "yes", "delete the podcast", "yes", "bring the report back")
    assert ("study" in studio.nodes(), "show" in studio.nodes()) == (True, False)


def test_undo_never_deletes_a_document(empty):
    assert "never deletes" in empty.chat().says("create an essay", "undo").text
    assert len(empty.nodes()) == 1


def test_owners_share_nothing(studio):
    studio.chat().says("delete the report", "yes")
    other = studio.chat(owner="other")
    assert "empty" in other.say("open the podcast").text
    assert "nothing to undo" in other.say("undo").text
    assert studio.nodes("other") == {}


@pytest.mark.parametrize(
    "answer", ["the first one?", "1?", "Low Tide?", "delete it", "yes, delete it", "the other one"]
)
def test_an_answer_that_is_unsure_or_says_nothing_new_keeps_the_question(studio, answer):
    chat, before = studio.chat(), studio.nodes()
    chat.say("delete the screenplay")
    options = chat.labels
    assert (chat.say(answer).state, chat.labels, studio.nodes()) == ("clarification", options, before)


def test_an_unsure_answer_is_enough_to_open_a_document(studio):
    chat = studio.chat()
    chat.says("open the screenplay", "the first one?")
    assert opened(chat) == ["pilot"]


def test_a_request_that_replaces_the_question_points_at_its_options(studio):
    chat = studio.chat()
    chat.says("delete the screenplay", "open the second one")
    assert opened(chat) == ["last"]
    assert "“Low Tide”" in chat.says("open the screenplay", "delete the longer one").text
    chat.says("no", "delete the screenplay", "rename the first one to Ebb")
    assert [id for id, found in studio.nodes().items() if found["label"] == "Ebb"] == ["pilot"]


@pytest.mark.parametrize("text", ["remove the word novel", "cut the back story", "remove Mara's story", "cut it down"])
def test_a_word_or_a_strand_of_the_text_is_not_a_document(studio, text):
    chat, before = studio.chat(), studio.nodes()
    chat.says("open the shorter novel", text, "1")
    assert studio.nodes() == before


def test_with_a_section_selected_deleting_it_spares_the_document(studio):
    chat = studio.chat()
    assert "Remove “Introduction”" in chat.says("open the report", "introduction", "delete it").text
    chat.say("yes")
    assert list(studio.sections("study")) == ["Tidal Findings"]


def test_replacing_a_whole_document_does_not_overwrite_the_selection(studio):
    chat, before = studio.chat(), studio.nodes()
    assert "Which section" in chat.says("open the report", "introduction", "replace the report with: Gone.").text
    assert studio.nodes() == before


def test_a_second_document_to_delete_is_named_as_left_undone(studio):
    assert "delete the podcast" in studio.chat().says("delete the report and the podcast", "yes").text
    assert {"study", "show"} & set(studio.nodes()) == {"show"}
