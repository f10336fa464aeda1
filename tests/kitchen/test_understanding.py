import json
from functools import cache
from pathlib import Path

import pytest

from support.assistants import heard
from support.outside import shared
from turnchart.engine.testing import Driver
from turnchart.machines.kitchen import chart

READS = {"show", "find", "search", "explain", "missing", "cookable"}
RECIPES = "what recipes do I have?"


@cache
def ready():
    return Driver(chart)


def commands(text):
    """Those that the text was read as, in full."""
    request = heard(ready(), text).snapshot.context.request
    return [(one.verb, one.table, one.name) for one in request.commands if not request.unread]


def test_a_lone_recipe_in_context_is_meant_exactly(home):
    understood = home.chat("show the recipe for butter chicken", "delete that recipe").last.understood
    assert understood["entity_mentions"][0] == {
        "text": "that recipe",
        "entity_type": "recipe",
        "resolution": "exact",
        "resolved_ref": "recipe_1",
        "confidence": 1.0,
        "candidates": [],
        "disambiguation_reason": None,
    }
    assert understood["processed_message"] == "Delete Butter Chicken (recipe_1)"
    assert "Butter Chicken" not in home.names("recipes")


def test_two_fish_recipes_are_asked_about(home):
    reply = home.chat(RECIPES, "save the fish one").last
    assert reply.state == "clarification"
    assert reply.understood["entity_mentions"][0]["candidates"] == ["recipe_1", "recipe_2"]
    assert reply.understood["disambiguation_question"] == "Which one — Honey Glazed Cod or Salmon Teriyaki?"


def test_a_plural_is_exact_with_no_single_ref(home):
    understood = home.chat(RECIPES, "delete all those recipes").last.understood
    mention = understood["entity_mentions"][0]
    assert (mention["resolution"], mention["resolved_ref"]) == ("exact", None)
    assert understood["referenced_entities"] == ["recipe_1", "recipe_2", "recipe_3"]


def test_a_change_of_topic_demotes_the_old_one(home):
    understood = home.chat(RECIPES, "actually, what's in my shopping list?").last.understood
    assert understood["entity_curation"]["demote_to_background"] == ["recipe_1", "recipe_2", "recipe_3"]
    assert (understood["quick_mode"], understood["quick_subdomain"]) == (True, "shopping")


def test_a_reference_promotes_what_was_in_the_background(home):
    understood = home.chat(RECIPES, "show my pantry", "show the chicken one").last.understood
    assert understood["entity_curation"]["promote_to_active"] == ["recipe_3"]


@pytest.mark.parametrize(
    ("text", "subdomain"),
    [
        ("show my inventory", "inventory"),
        (RECIPES, "recipes"),
        ("list my shopping list", "shopping"),
        ("do I have mac and cheese?", "inventory"),
        ("what's for dinner tomorrow?", "meal_plans"),
        ("show my tasks", "tasks"),
        ("what's my diet?", "preferences"),
        ("what did I cook last week?", "history"),
        ("add milk to inventory", None),
        ("add eggs to my shopping list", None),
        ("delete that recipe", None),
        ("save this", None),
        ("update my preferences", None),
        ("check off milk", None),
        ("show my pantry and then show my tasks", None),
        ("delete that recipe and show my pantry", None),
        ("show recipes and inventory", None),
        ("fish recipes", None),
        ("what can I substitute for the rice in my pantry?", None),
    ],
)
def test_only_one_read_of_one_subdomain_is_quick(home, text, subdomain):
    reply = home.chat(text).last
    assert (reply.understood["quick_mode"], reply.understood["quick_subdomain"]) == (bool(subdomain), subdomain)
    assert ("act_quick" in reply.path, "think.weighing" in reply.path) == (bool(subdomain), not subdomain)


@pytest.mark.parametrize(
    "text",
    [
        "give my shopping list a wipe",
        "see that tea gets on my shopping list",
        "is it possible to have tea on my shopping list",
        "check the bread on my shopping list as bought",
        "go ahead and double the eggs on my list",
        "read my list then wipe it",
        "have the shopping list cleared",
        "make my shopping list",
    ],
)
def test_a_write_in_unusual_words_is_not_taken_for_a_read(home, text):
    assert not home.chat(text).last.understood["quick_mode"]


def test_constraints_accumulate_override_and_reset(home):
    chat = home.chat("use cod", "no dairy", "no salads", "make it spicy", "keep it simple")
    assert chat.say("use salmon instead").understood["constraint_snapshot"]["overrides"] == {"protein": "salmon"}
    held = ["avoid: dairy", "avoid: salads", "flavor: spicy", "keep it simple", "protein: salmon"]
    assert list(map(str, chat.context.constraints)) == held
    chat.say("reset the recipe constraints")
    assert not chat.context.constraints


@pytest.mark.parametrize("text", ["never mind", "start fresh", "start over", "never mind, show my tasks"])
def test_each_reset_clears_both_and_drops_the_question(home, text):
    chat = home.chat("use cod", RECIPES, "delete the fish one", text)
    assert chat.last.understood["entity_curation"]["clear_all"]
    assert chat.last.understood["constraint_snapshot"]["reset_all"]
    assert (chat.state, chat.context.constraints, chat.context.entities.known) == ("ready", (), ())
    assert len(home.names("recipes")) == 3


@pytest.mark.parametrize(
    ("text", "field", "refs"),
    [
        ("no fish", "demote_to_background", ["recipe_1", "recipe_2"]),
        ("not the second one", "demote_to_background", ["recipe_2"]),
        ("forget the chicken one", "drop_entities", ["recipe_3"]),
        ("forget that", "drop_entities", ["recipe_1", "recipe_2", "recipe_3"]),
        ("yes", "drop_entities", []),
    ],
)
def test_a_signal_curates_and_deletes_nothing(home, text, field, refs):
    before = home.export()
    assert home.chat(RECIPES, text).last.understood["entity_curation"][field] == refs
    assert home.export() == before


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("add figs and mac and cheese", [("add", "shopping_list", "figs"), ("add", "shopping_list", "mac and cheese")]),
        ("we've run out of Marmite, so put it on the list", [("add", "shopping_list", "Marmite")]),
        ("guests are coming", []),
        ("is tea on the grocery list? if not, add it", [("add", "shopping_list", "tea")]),
        ("add oats to the pantry and tea to my list", [("add", "inventory", "oats"), ("add", "shopping_list", "tea")]),
        (
            "put clean the fridge and check the oven on my to-do list",
            [("add", "tasks", "clean the fridge and check the oven")],
        ),
        ("list the things I added to my shopping list", [("show", "shopping_list", "")]),
        ("let's run through the list of jobs on my to-do list", [("show", "tasks", "")]),
        ("don't add tea to my list", []),
        ("how do I remove tea from my list?", []),
        ("add Sam to the guest list", []),
        ("add 5 and 7", []),
        ("add tea to my list and book a table", []),
    ],
)
def test_a_sentence_is_read_whole_or_not_at_all(text, expected):
    assert commands(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I bought milk?",
        "delete butter chicken, actually forget it",
        "tea included on my list?",
        "anything added to my shopping list today",
        "I think I put tea on my list",
        "I need a list of the things on my shopping list",
        "have eggs been added to my list",
        "I used 2 eggs, didn't I",
        "anyone put tea on the list?",
        "tomatoes should go in the fridge?",
        "I might add tea to my list later",
        "my husband will add tea to the list",
        "no need to add tea to my list",
        "teach me to add tea to my list",
        "I put tea on the list yesterday",
        "remove milk from my list. no wait, don't",
        "add tea to my list, actually never mind",
        "add tea to my list, scratch that",
        "get me what's on my list",
        "I'd like an update on my shopping list",
        "can I get a rundown on my shopping list",
        "write out my shopping list",
        "there are 200 calories in rice",
        "I am free",
        "I got this",
        "drop it",
        "I need to clean the fridge",
    ],
)
def test_talk_about_a_change_is_not_a_request_for_one(text):
    assert [command for command in commands(text) if command[0] not in READS] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("add tea to my list?", ("add", "shopping_list", "tea")),
        ("I'm out of tea, can you add it?", ("add", "shopping_list", "tea")),
        ("add jam to my list, scratch that, add tea to my list", ("add", "shopping_list", "tea")),
        ("how about putting tea on the list", ("add", "shopping_list", "tea")),
        ("do you mind adding tea to my list?", ("add", "shopping_list", "tea")),
        ("pull bread off my list", ("remove", "shopping_list", "bread")),
        ("have milk taken off my list", ("remove", "shopping_list", "milk")),
        ("get rid of what's in my freezer", ("clear", "inventory", "")),
        ("find milk on my list and cross it off", ("tick", None, "milk")),
        ("I no longer need jam, so forget it", ("remove", "shopping_list", "jam")),
        ("bought milk", ("buy", "shopping_list", "milk")),
        ("used 200g of rice", ("use", "inventory", "rice")),
        ("I'm gluten-free", ("prefer", "preferences", "gluten-free")),
    ],
)
def test_a_request_may_be_terse_asked_or_corrected(text, expected):
    assert [command for command in commands(text) if command[0] not in READS] == [expected]


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("1 1/2 cups of sugar", ("sugar", 1.5, "cup")),
        ("half a dozen eggs", ("eggs", 6, None)),
        ("1,500g flour", ("flour", 1500, "g")),
        ("1,5 Litres milk", ("milk", 1.5, "l")),
        ("a loaf of bread", ("bread", 1, "loaf")),
        ("lemons x3", ("lemons", 3, None)),
        ("2 limes", ("limes", 2, None)),
        ("2% milk", ("2% milk", None, None)),
        ("half and half", ("half and half", None, None)),
    ],
)
def test_amounts_are_read(empty, text, item):
    empty.chat(f"add {text} to my shopping list")
    assert [(row["name"], row["quantity"], row["unit"]) for row in empty.export()["shopping_list"]] == [item]


@pytest.mark.parametrize(
    ("text", "food", "expected"),
    [
        ("grated Parmesan", "dairy", True),
        ("peanut butter", "dairy", False),
        ("peanut butter", "nuts", True),
        ("almond milk", "tree nuts", True),
        ("nutmeg", "nuts", False),
        ("eggplant", "eggs", False),
        ("gluten-free pasta", "gluten", False),
        ("soy sauce", "gluten", True),
        ("egg-free noodles and an egg", "eggs", True),
        ("king prawns", "shellfish", True),
        ("king prawns", "shrimp", True),
        ("strawberries", "strawberry", True),
    ],
)
def test_a_food_is_known_by_its_kind(empty, text, food, expected):
    stew = {"name": "Stew", "instructions": ["Stir."], "ingredients": [{"name": text}]}
    empty.load({"recipes": [stew], "preferences": [{"allergies": [food]}]})
    assert ("Take care" in empty.chat("plan stew for dinner on Friday").last.text) == expected
    assert len(empty.export()["meal_plans"]) == 1


def test_an_imported_unit_converts_however_it_was_typed(empty):
    empty.load({"inventory": [{"name": "rice", "quantity": 2, "unit": "KG."}]})
    empty.chat("I used 500 grams of rice")
    assert empty.export()["inventory"][0]["quantity"] == 1.5


@pytest.mark.slow
def test_no_real_question_or_small_talk_is_read_as_a_write():
    harmless = {"shopping_list", "todo_list", "oos", "order"}
    rows = map(json.loads, shared("data/utterances/clinc150.jsonl").read_text().splitlines())
    texts = [row["text"] for row in rows if row["label"] in harmless]
    assert len(texts) > 500
    assert [text for text in texts if any(verb not in READS for verb, *_ in commands(text))] == []


def test_most_real_requests_name_the_right_items():
    sentences = shared("data/utterances/clinc150.jsonl").read_text().splitlines()
    lines = (Path(__file__).parent / "shopping_items.tsv").read_text().splitlines()
    labelled = [line.split("\t") for line in lines if line[0] != "#"]
    signs = {"add": "+", "remove": "-", "tick": "-", "find": "?"}
    right = [
        [
            signs.get(verb, "") + name.removeprefix("the ")
            for verb, _, name in commands(json.loads(sentences[int(number) - 1])["text"])
        ]
        == items
        for number, *items in labelled
    ]
    assert sum(right) / len(right) >= 0.85
