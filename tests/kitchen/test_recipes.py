"""Recipes with no model."""

import pytest

from turnchart.engine import InputError

MARKDOWN = """---
title: Dal
---
Serves 4 | Prep time: 10 min

## Ingredients
- 200 g **red lentils**
- 1 onion, chopped

## Method
1. Boil the
   lentils.
2. Fry the onion.
"""
PLAIN = "Dal\n200 g red lentils\n1 onion, chopped\nBoil the lentils.\nFry the onion."
DAL = ("Dal", ["Boil the lentils.", "Fry the onion."], [("red lentils", 200, "g"), ("onion", 1, None)])


def saved(home):
    data = home.export()
    [recipe] = data["recipes"]
    needed = [(row["name"], row["quantity"], row["unit"]) for row in data["recipe_ingredients"]]
    return recipe["name"], recipe["instructions"], needed


@pytest.mark.parametrize(
    "said",
    [
        [f"please keep this recipe:\n{PLAIN}"],
        [MARKDOWN, "yes"],
        [PLAIN, "yes"],
        ["New recipe: Dal. Ingredients: 200 g red lentils and 1 onion. Steps: boil the lentils. fry the onion."],
        ["add a recipe", "Dal", "200 g red lentils, 1 onion, chopped", "1. Boil the lentils. 2. Fry the onion.", "yes"],
    ],
)
def test_a_recipe_is_pasted_or_dictated(empty, said):
    chat = empty.chat(*said[:-1])
    assert empty.names("recipes") == []
    chat.say(said[-1])
    assert saved(empty) == DAL


def test_dictated_steps_are_no_requests(empty):
    empty.chat("add a recipe for toast", "bread", "Add more butter if it is dry. Plan on ten minutes.", "yes")
    assert saved(empty)[1] == ["Add more butter if it is dry.", "Plan on ten minutes."]


@pytest.mark.parametrize("text", [MARKDOWN, PLAIN.replace("\n", "\r\n")])
def test_a_text_file_is_imported_once(empty, tmp_path, text):
    (file := tmp_path / "dal.md").write_bytes(text.encode("utf-8-sig"))
    for _ in range(2):
        empty.data.load("local", file)
    assert saved(empty) == DAL


def test_a_file_may_hold_several_recipes_but_not_none(empty, tmp_path):
    file, body = tmp_path / "book.md", MARKDOWN.split("---")[2]
    file.write_text(f"# Dal\n{body}\n# Tarka Dal\n{body}")
    empty.data.load("local", file)
    assert empty.names("recipes") == ["Dal", "Tarka Dal"]
    file.write_text("Dear Sam,\nIt rained all week.")
    with pytest.raises(InputError, match="no recipe"):
        empty.data.load("local", file)


def test_json_ld_may_hold_raw_line_breaks(empty):
    empty.load(
        '{"@type": "Recipe", "name": "Dal", "recipeIngredient": ["200 g red lentils", "1 onion"],'
        ' "recipeInstructions": "Boil the lentils.\n\tFry the onion."}'
    )
    assert saved(empty) == DAL


def test_a_meal_is_asked_for_piece_by_piece(home):
    home.chat("plan a meal", "butter chicken", "on Saturday", "make it lunch", "yes")
    [meal] = home.export()["meal_plans"]
    assert (meal["date"], meal["meal_type"], bool(meal["recipe_id"])) == ("2026-01-17", "lunch", True)


@pytest.mark.parametrize("text", ["never mind", "cancel", "what's on my list?"])
def test_a_task_gives_way(home, text):
    assert home.chat("plan butter chicken", text).state == "ready"
    assert home.export()["meal_plans"] == []


@pytest.mark.parametrize(
    ("said", "bought"),
    [
        (["use haddock", "shop for honey glazed cod"], ["haddock", "rice"]),
        (["shop for honey glazed cod with quinoa instead of rice"], ["cod fillets", "quinoa"]),
        (
            ["replace the cod with hake in honey glazed cod", "start over", "shop for honey glazed cod"],
            ["hake", "rice"],
        ),
        (["I'm allergic to shellfish", "use prawns", "shop for honey glazed cod"], ["cod fillets", "rice"]),
    ],
)
def test_a_substitution_is_honoured_unless_it_is_ruled_out(home, said, bought):
    home.chat(*said)
    assert home.names("shopping_list")[3:] == bought
