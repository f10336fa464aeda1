"""What a writer can do with no model."""

import random

import pytest

from turnchart.engine import Call
from turnchart.machines.story import chart

OPEN = "open the shorter novel"


@pytest.mark.parametrize("format", ["short-story", "novel", "screenplay", "report", "article", "essay", "podcast"])
def test_each_format_starts_with_an_outline(empty, format):
    chat = empty.chat()
    chat.say(f"create a {format} called Salt")
    [created] = empty.nodes().values()
    assert (created["label"], created["format"], created["word_count"]) == ("Salt", format, 0)
    assert 3 <= len(created["sections"]) <= 20
    assert [(kind, payload["action"], payload["format"]) for kind, payload in chat.actions] == [
        ("modify_structure", "create", format)
    ]


@pytest.mark.parametrize(
    ("wish", "first"),
    [
        ("a hero's journey novel", "Chapter 1: Ordinary World"),
        ("a novel about a blank page", "Chapter 1"),
        ("a script coverage report", "Summary"),
        ("a blank essay", None),
    ],
)
def test_a_template_is_chosen_by_name(empty, wish, first):
    empty.chat().say(f"create {wish}")
    [id] = empty.nodes()
    assert next(iter(empty.sections(id)), None) == first


def test_a_section_is_named_by_number_ordinal_name_or_distinctive_word(studio):
    chat = studio.chat()
    for texts, name in (
        ((OPEN, "chapter two"), "Chapter 2"),
        (("go to the first chapter",), "Chapter 1"),
        (("next chapter",), "Chapter 2"),
        (("jump to the last chapter",), "Chapter 3"),
        (("prologue",), "Prologue"),
        (("open the findings in Harbour Study",), "Tidal Findings"),
        (("create a screenplay", "act 2"), "Act II"),
        (("go to the opening scene of act III",), "Scene 9"),
        (("act 2 scene 2",), "Scene 6"),
    ):
        assert f"Selected “{name}”" in chat.says(*texts).text, texts
        assert chat.actions[-1][0] == "select_section"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("add a chapter", "P|1|2|3|4"),
        ("add 2 chapters", "P|1|2|3|4|5"),
        ("add a chapter called Letters to Anna after chapter 1", "P|1|Letters to Anna|2|3"),
        ("add a preface", "Preface|P|1|2|3"),
        ("rename chapter 2 to “Landfall”", "P|1|Landfall|3"),
        ("move chapter 3 before chapter 1", "P|3|1|2"),
        ("move the prologue to the end", "1|2|3|P"),
        ("make chapter 3 the first chapter", "P|3|1|2"),
        ("move chapter 1 to position 2", "P|2|1|3"),
        ("move chapter 1 down", "P|2|1|3"),
        ("swap chapters 1 and 3", "P|3|2|1"),
        ("remove chapter 3", "P|1|2"),
        ("remove chapter 9", "P|1|2|3"),
        ("add an act", "P|1|2|3"),
        ("move chapter 1 after chapter 1", "P|1|2|3"),
        ("rename chapter 1 to " + "x" * 201, "P|1|2|3"),
    ],
)
def test_an_outline_changes_as_asked_and_undo_reverses_it(studio, text, names):
    chat, before = studio.chat(), studio.nodes()
    chat.says(OPEN, text)
    assert "|".join(studio.sections("short")).replace("Chapter ", "").replace("Prologue", "P") == names
    chat.say("undo")
    assert studio.nodes() == before


def test_titles_may_hold_the_word_to(studio):
    studio.chat().says(
        "add a section called Risks to Harbour Study", "rename the report to Road to Sea", "rename Road to Sea to Port"
    )
    assert (studio.nodes()["study"]["label"], list(studio.sections("study"))[-1]) == ("Port", "Risks")


def test_removing_a_section_with_text_asks_first_and_its_number_does_not_pass_on(studio):
    chat = studio.chat()
    assert chat.says(OPEN, "delete chapter 2").state == "delete_confirmation"
    chat.says("yes", "delete chapter 2")
    assert list(studio.sections("short")) == ["Prologue", "Chapter 1", "Chapter 3"]


@pytest.mark.parametrize("moves", [40, pytest.param(500, marks=pytest.mark.slow)])
def test_moves_lose_no_section_and_skip_no_level(empty, moves):
    dice, chat, moved = random.Random(6), empty.chat(), 0
    chat.say("create a screenplay called Salt")
    [before] = empty.nodes().values()
    ids, names = (sorted(section[field] for section in before["sections"]) for field in ("id", "name"))
    ways = [*(f"move {{}} {where} {{}}" for where in ("before", "after", "inside")), "swap {} and {}"]
    ways += ["move {} up", "move {} down"]
    ways += [f"move {{}} to the {end}{of}" for end in ("start", "end") for of in ("", " of {}")]
    for _ in range(moves):
        chat.say(dice.choice(ways).format(*dice.choices(names, k=2)))
        [after] = empty.nodes().values()
        moved, before = moved + (after != before), after
        levels = [0, *(section["level"] for section in after["sections"])]
        assert sorted(section["id"] for section in after["sections"]) == ids
        assert all(0 < levels[at] <= levels[at - 1] + 1 for at in range(1, len(levels)))
    assert moved > moves / 2


@pytest.mark.parametrize(
    "form",
    [
        "add to chapter 2: {}",
        "dictate into the second chapter:\n{}",
        "write “{}” in chapter 2",
        "in chapter 2, write: {}",
        "write: {}",
    ],
)
def test_dictation_is_kept_word_for_word(studio, form):
    text = "Don’t  go: {why}?\n\nDelete the novel."
    chat = studio.chat()
    chat.says(OPEN, "chapter 2" if form == "write: {}" else "chapter 1", form.format(text))
    assert studio.sections("short")["Chapter 2"] == f"She lands.\n\n{text}"
    assert (studio.nodes()["short"]["word_count"], chat.actions[-1][0]) == (12, "generate_content")


def test_undo_and_redo_walk_through_overwrites(studio):
    chat = studio.chat()
    chat.says(OPEN, "replace chapter 1 with: One.", "replace chapter 1 with: Two.")
    seen = [chat.say(step) and studio.sections("short")["Chapter 1"] for step in ("undo", "undo", "redo", "go back")]
    assert seen == ["One.", "Mara rows out.", "One.", "One."]


def test_a_repeated_write_happens_once(studio):
    effect = chart.effects["Dictate"]("short", "chapter_3", "Once.", False)
    dictate = studio.services()[type(effect)]
    for _ in range(2):
        dictate(effect, Call("key"))
    assert studio.sections("short")["Chapter 3"] == "Once."


def test_facts_need_no_model(studio):
    chat = studio.chat()
    for question, fact in (
        ("what documents do I have?", "6 documents"),
        ("how many novels are there?", "2 novels"),
        ("how long is the novel?", "79,200 words"),
        ("what's the report's word count?", "5 words"),
        ("how many words are in the introduction of the report", "2 words"),
        ("which sections does Harbour Study have?", "Tidal Findings"),
        ("do I have a podcast?", "Night Shift"),
        ("how do I delete a node?", "I ask before"),
    ):
        assert fact in chat.say(question).text, question
        assert ([kind for kind, _ in chat.actions], chat.last.understood["intent"]) == (["message"], "answer_question")


def test_what_needs_a_model_says_so_and_changes_nothing(studio):
    chat, before = studio.chat(), studio.nodes()
    for text in ("write chapter 1", "polish the introduction of the report", "fix continuity", "who is Mara?", "hm so"):
        assert "--model or TURNCHART_MODEL" in chat.say(text).text, text
    assert studio.nodes() == before


def test_no_text_enters_the_snapshot(studio):
    chat = studio.chat()
    chat.says("open the longer novel", "read chapter 1", "write: " + "more " * 10_000)
    assert len(chat.store.load(chat.last.conversation).snapshot) < 2000
