import re

import pytest

from turnchart.engine import InputError

SOUP = {
    "@type": ["Recipe", "NewsArticle"],
    "name": "Leek &amp; Potato Soup",
    "prepTime": "PT15M",
    "totalTime": "PT1H",
    "recipeYield": ["4", "4 bowls"],
    "keywords": "soup, winter",
    "recipeIngredient": ["1½ cups stock", "2-3 leeks, sliced", "chives (optional)"],
    "recipeInstructions": [
        {"@type": "HowToSection", "name": "Base", "itemListElement": [{"@type": "HowToStep", "text": "<b>Sweat</b>."}]},
        "Simmer.<br>Blend.",
    ],
}


def test_an_export_imports_as_it_was_and_only_once(home):
    home.chat("plan butter chicken for Friday", "I'm vegan", "remind me to soak beans", "I cooked butter chicken")
    exported = home.export()
    assert all(exported.values())
    home.load(exported, "guest")
    assert "added" not in home.load(exported, "guest")
    assert home.export("guest") == exported


def test_rows_without_ids_import_once_and_twins_are_both_kept(empty):
    for _ in range(2):
        empty.load({"groceries": [{"name": "milk"}, {"name": "milk"}]})
    assert empty.names("shopping_list") == ["milk", "milk"]


def test_numbers_link_rows_as_ids(empty):
    empty.load(
        {
            "meal_plans": [{"date": "3 March 2026", "meal_type": "Lunch", "recipe_id": 1}],
            "recipes": [{"id": 1, "name": "Soup", "instructions": "Boil."}],
        }
    )
    assert "2026-03-03, lunch: Soup" in empty.chat("show my meal plan").last.text


def test_an_import_never_takes_an_allergy_away(empty):
    empty.load({"preferences": {"allergies": ["fish"], "adults": 2}})
    empty.load({"preferences": [{"allergies": "soy, egg"}]})
    assert [(row["allergies"], row["household_adults"]) for row in empty.export()["preferences"]] == [
        (["fish", "soy", "egg"], 2)
    ]


@pytest.mark.parametrize(
    "file", [SOUP, [SOUP], {"@context": "https://schema.org", "@graph": [{"@type": "WebPage"}, SOUP]}]
)
def test_a_published_recipe_is_imported(empty, file):
    empty.load(file)
    (soup,), ingredients = empty.export()["recipes"], empty.export()["recipe_ingredients"]
    assert (soup["name"], soup["instructions"]) == ("Leek & Potato Soup", ["Sweat.", "Simmer.", "Blend."])
    assert (soup["prep_time_minutes"], soup["cook_time_minutes"], soup["servings"], soup["tags"]) == (
        15,
        45,
        4,
        ["soup", "winter"],
    )
    assert [(row["name"], row["quantity"], row["unit"], row["is_optional"]) for row in ingredients] == [
        ("stock", 1.5, "cup", False),
        ("leeks", 3, None, False),
        ("chives", None, None, True),
    ]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"garage": []}, 'no table "garage"'),
        ({"tasks": {"title": "x"}}, "list of rows"),
        ({"tasks": ["x"]}, "row 1 of tasks"),
        ({"tasks": [{"titel": "x"}]}, 'no column "titel"'),
        ({"inventory": [{"name": "rice", "unit": "kg"}]}, 'value for "quantity"'),
        ({"inventory": [{"name": "rice", "quantity": -1, "unit": "kg"}]}, '"quantity" cannot be "-1"'),
        ({"tasks": [{"title": "x", "due_date": "03/04/2026"}]}, "could be"),
        ({"tasks": [{"title": "x", "recipe_id": "7"}]}, "no id in recipes"),
        ({"tasks": [{"id": 1, "title": "x"}, {"id": "1", "title": "y"}]}, "earlier row has the id"),
        ({"cooking_log": [{"rating": 6}]}, '"rating"'),
    ],
)
def test_a_bad_file_names_its_fault_and_imports_nothing(empty, more, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        empty.load({"shopping_list": [{"name": "milk"}], **more})
    assert not any(empty.export().values())


def test_a_dry_run_saves_nothing(empty):
    assert "1 added" in empty.load({"shopping_list": [{"name": "milk"}]}, dry_run=True)
    assert not any(empty.export().values())
