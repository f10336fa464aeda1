import pytest

from support.assistants import heard
from turnchart.engine.testing import Driver
from turnchart.machines.story import chart


@pytest.fixture(scope="module")
def ready():
    return Driver(chart)


INTENTS = {
    "write_content": "write chapter 2|expand it|continue|add more|flesh out the ending|fill in scene 3|develop this"
    "|please extend the intro|add some dialogue|write a new report in chapter 2|dictate: delete the novel?",
    "answer_question": "what should I write next?|why did she leave|how do I delete a node?|explain the ending"
    "|describe Mara|is the novel finished|should I delete the report?|can I delete the report?|write more?"
    "|what happens if I remove the novel|list my documents|if I delete it, is it gone?",
    "create_structure": "create a novel|make a podcast|start a screenplay|new essay|write a short story about rain"
    "|I want a new article|can you create a report from the novel?|let's start writing a novel",
    "improve_content": "improve it|polish chapter 1|make it better|rewrite the opening|remove the second paragraph"
    "|cut the adverbs|delete the last sentence of the novel|make the novel darker|move the last line up"
    "|remove the word novel|delete the line about the report|cut chapter 2 down|delete half of chapter 2",
    "modify_structure": "add a new chapter|create a scene|delete chapter 2 of the novel|remove the epilogue"
    "|rename act 1 to Dawn|move scene 2 up|swap chapters 1 and 2|reorder the chapters|undo that|new chapter",
    "rewrite_with_coherence": "rewrite chapter 2 and keep it consistent|fix continuity|update earlier chapters"
    "|write all scenes|keep the names consistent|rewrite with coherence",
    "open_and_write": "open the novel|let's open the screenplay|work on the report|craft in that node|show the novel"
    "|get content to my podcast|display my screenplay|can you open the novel?|scene 2|jump to Act II|OPEN THE ESSAY"
    "|I’d like to work on the essay, please|write in the report|open the novel and write chapter 1",
    "delete_node": "remove the novel|delete the screenplay|get rid of that node|trash it|can you delete the novel?"
    "|remove one of the novels|throw the essay away|I'm done with it, delete the report|delete The Last Word"
    "|delete the one that has 300 words",
    "general_chat": "hello|I knew it|the rewrite went well|my editor wants to delete the novel|don't delete the novel"
    "|please do not open the report|I don't want to remove it|never trash my essay|delete nothing"
    "|delete the report? no, never mind|I deleted the novel yesterday|somehow it works",
}


@pytest.mark.parametrize(("text", "intent"), [(text, i) for i, texts in INTENTS.items() for text in texts.split("|")])
def test_the_verb_and_its_object_decide_the_intent(ready, text, intent):
    assert heard(ready, text).understood["intent"] == intent


def test_with_a_section_selected_writing_comes_first_but_never_for_a_question(studio):
    chat = studio.chat()
    chat.says("open the shorter novel", "go to chapter 2")
    assert heard(chat, "write a story about rain").understood["intent"] == "write_content"
    assert heard(chat, "what should I write next?").understood["intent"] == "answer_question"


@pytest.mark.parametrize(
    ("text", "doubtful"),
    [
        ("the middle drags", True),
        ("delete it", True),
        ("open that one", True),
        ("open the novel and delete the report, the weather is foul", True),
        ("open the novel and delete the report", False),
        ("craft in that node", False),
        ("delete the report", False),
    ],
)
def test_a_model_is_asked_about_no_match_a_bare_pronoun_or_requests_that_cannot_be_taken_in_turn(ready, text, doubtful):
    assert (heard(ready, text, model=True).started.name == "Analyse") == doubtful


@pytest.mark.parametrize(
    ("text", "format", "title"),
    [
        ("make a podcast from the novel", "podcast", ""),
        ("create a report on my screenplay", "report", ""),
        ("create a new story", "novel", ""),
        ("start a short story called The End of It about rain", "short-story", "The End of It"),
        ("create an essay “On Novels”", "essay", "On Novels"),
        ("create a how-to article", "article", ""),
    ],
)
def test_the_format_to_create_is_the_object_of_the_verb(ready, text, format, title):
    request = heard(ready, text).snapshot.context.job.request
    assert (request.kind, request.value) == (format, title)


@pytest.mark.parametrize(("name", "number"), [("Act IV", 4), ("Act Twenty-One: Home", 21), ("Act in Haste", None)])
def test_a_name_gives_its_number(empty, name, number):
    sections = [{"id": "a", "name": "Act 2"}, {"id": "b", "name": name}]
    empty.load({"nodes": [{"id": "play", "label": "Salt", "format": "screenplay", "sections": sections}]})
    empty.chat().says("open Salt", f"rename act {number or 1} to Found")
    assert [*empty.sections("play")] == ["Act 2", "Found" if number else name]


@pytest.mark.parametrize("piece", ["please ", "add ", "a", " ", "'", "delete the ", ", ", "rename x to ", "move in "])
def test_the_longest_message_is_read(ready, piece):
    assert heard(ready, (piece * 100_000)[:99_999] + "x").understood["by"] == "pattern"
