import pytest

from turnchart.engine import ServiceError
from turnchart.engine.models import Reply
from turnchart.machines.story import chart

OPEN = "open the shorter novel"
BROKEN = ServiceError("server_error", retryable=True)


def force(chat, text):
    return chat.do("submit_text", text=text, force_model=True)


def test_a_clear_request_asks_no_model(studio):
    assert studio.chat("unused").say("open the report").understood == {"intent": "open_and_write", "by": "pattern"}
    assert not studio.model.prompts


def test_a_model_reads_a_pronoun_in_its_context(studio):
    chat = studio.chat({"intent": "open_and_write", "document": "Low Tide"})
    reply = chat.says("list my screenplays", "open that one")
    assert (reply.understood["by"], chat.actions[0][1]["nodeId"]) == ("model", "pilot")
    assert studio.model.prompts[0].data["previous_message"] == "list my screenplays"


def test_the_writer_may_force_the_model_in_either_way(studio):
    chat = studio.chat(*[{"intent": "open_and_write", "document": "Low Tide"}] * 2)
    for reply in (force(chat, "open the report"), chat.say("model: open the report")):
        assert ("llm_analysis" in reply.path, "Harbour Study" in reply.text) == (True, True)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("open the novel", "open_and_write"),
        ("delete that one", "delete_node"),
        ("it would be nice to get rid of the screenplay", "delete_node"),
        ("the middle drags", "clarify_intent"),
    ],
)
def test_opening_and_deleting_never_end_as_clarify_intent(studio, text, intent):
    reply = force(studio.chat({"intent": "clarify_intent"}), text)
    assert (reply.understood["intent"], reply.state == "clarification") == (intent, intent != "clarify_intent")


@pytest.mark.parametrize(
    "text",
    [
        "don't delete the report",
        "how do I delete the report?",
        "remove the second paragraph",
        "that chapter must go",
        "yes",
    ],
)
def test_a_model_cannot_make_a_deletion_of_what_is_none(studio, text):
    chat = studio.chat({"intent": "delete_node", "document": "Harbour Study"}, "Noted.")
    assert force(chat, text).understood["intent"] != "delete_node"
    assert chat.state != "delete_confirmation"


def test_a_model_cannot_make_a_question_write(studio):
    chat, before = studio.chat({"intent": "write_content"}, "A storm."), studio.nodes()
    chat.says(OPEN, "chapter 1")
    assert "A storm." in force(chat, "what should I write next?").text
    assert studio.nodes() == before


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("open the report", "open_and_write"),
        ("the middle drags", "general_chat"),
        ("delete the report", "general_chat"),
    ],
)
def test_a_failed_analysis_falls_back_but_never_to_deleting(studio, text, intent):
    reply = force(studio.chat(BROKEN), text)
    assert (reply.understood, reply.state) == ({"intent": intent, "by": "pattern"}, "ready")


def test_an_option_that_a_model_picks_still_needs_a_yes_which_it_cannot_give(studio):
    chat = studio.chat(choice={"type": "choose", "numbers": [2]})
    assert chat.says("delete the novel", "the epic").state == "delete_confirmation"
    chat = studio.chat(choice={"type": "yes"})
    assert chat.says("delete the report", "off with its head").state == "delete_confirmation"
    assert len(studio.nodes()) == 6


def test_a_model_may_restructure_within_the_same_rules(studio):
    chat = studio.chat({"intent": "modify_structure", "change": "rename", "section": "Chapter 2", "name": "Ashore"})
    assert "Rename “Chapter 2” to “Ashore”?" in chat.says(OPEN, "Ashore suits the landing better").text
    assert "Ashore" not in studio.sections("short")
    chat.say("yes")
    assert "Ashore" in studio.sections("short")


def test_writing_streams_and_adds_to_the_named_section_before_the_selected_one(studio):
    chat = studio.chat("Gulls cry.")
    chat.says(OPEN, "chapter 1", "write about the report of a gun in chapter 2")
    assert (studio.sections("short")["Chapter 2"], chat.streamed) == ("She lands.\n\nGulls cry.", ["Gulls cry."])
    assert [(kind, payload["sectionId"]) for kind, payload in chat.actions] == [
        ("select_section", "chapter_2"),
        ("generate_content", "chapter_2"),
    ]


def test_writing_with_no_section_lists_them(studio):
    assert "Tidal Findings" in studio.chat("unused").says("open the report", "continue").text


def test_improving_overwrites_and_undo_brings_the_text_back(studio):
    chat = studio.chat("Mara pulls away.")
    chat.says(OPEN, "polish chapter 1")
    assert studio.sections("short")["Chapter 1"] == "Mara pulls away."
    chat.say("undo")
    assert studio.sections("short")["Chapter 1"] == "Mara rows out."


def test_a_coherent_rewrite_goes_in_order_and_is_one_change(studio):
    chat, before = studio.chat("A.", "B.", "C."), studio.nodes()
    chat.says(OPEN, "fix the continuity")
    assert list(studio.sections("short").values()) == ["A.", "B.", "C.", ""]
    assert [prompt.data["text_before"] for prompt in studio.model.prompts] == ["", "A.", "B."]
    assert [payload["sectionId"] for _, payload in chat.actions] == ["prologue", "chapter_1", "chapter_2"]
    chat.say("undo")
    assert studio.nodes() == before


def test_writing_all_fills_only_the_empty_sections(studio):
    studio.chat("New.").says(OPEN, "write all chapters")
    assert list(studio.sections("short").values()) == ["Before.", "Mara rows out.", "She lands.", "New."]


@pytest.mark.parametrize("second", [BROKEN, Reply("Mara ro", truncated=True), " "])
def test_a_rewrite_that_breaks_off_keeps_all_the_text(studio, second):
    chat, before = studio.chat("A.", second), studio.nodes()
    chat.says(OPEN, "fix the continuity")
    assert (len(chat.errors), studio.nodes()) == (1, before)


def test_cancelling_keeps_the_text_and_trying_again_resumes(studio):
    chat, before = studio.chat("unused", services={chart.effects["Compose"]: None}), studio.nodes()
    chat.says(OPEN, "polish chapter 1")
    assert (chat.do("cancel_request").state, studio.nodes()) == ("ready", before)
    assert chat.say("try again").state == "execution.composing"


def test_a_draft_does_not_overwrite_what_was_written_meanwhile(studio):
    other = studio.chat()
    chat = studio.chat(lambda: other.says(OPEN, "add to chapter 1: Mine.") and "The model's.")
    chat.says(OPEN, "polish chapter 1")
    assert (chat.errors, studio.sections("short")["Chapter 1"]) == (["conflict"], "Mara rows out.\n\nMine.")


def test_a_section_too_long_to_send_whole_is_not_rewritten(studio):
    chat = studio.chat("unused")
    chat.says("open the longer novel", "improve chapter 1")
    assert (chat.errors, studio.model.prompts) == (["too_long"], [])


def test_an_answer_draws_on_the_passages_that_bear_on_it(studio):
    text = "the sea " * 20_000 + "Ilse keeps the lighthouse. " + "the sky " * 20_000
    studio.load({"nodes": [{"label": "Light", "format": "essay", "sections": [{"name": "One", "content": text}]}]})
    chat = studio.chat("Ilse {does}.")
    assert chat.say("who keeps the lighthouse in the essay?").text == "Ilse {does}."
    sent = str(studio.model.prompts[0].data)
    assert ("Ilse keeps the lighthouse" in sent, len(sent) < 20_000) == (True, True)


def test_a_model_cannot_make_a_deletion_of_taking_something_out(studio):
    chat = studio.chat({"intent": "delete_node", "document": "the report"}, "Which passage?")
    assert chat.say("take Mara out of the report").state == "ready"


def test_any_verb_of_opening_keeps_a_request_from_ending_unclear(studio):
    chat = studio.chat({"intent": "clarify_intent"})
    assert "Opened Harbour Study" in chat.say("I'd love it if we could pull up the report").text


def test_a_code_fence_round_a_whole_draft_stays_out_of_the_text(studio):
    studio.chat("```markdown\nTides surge.\n```").says("open the report", "polish the introduction")
    assert studio.sections("study")["Introduction"] == "Tides surge."
