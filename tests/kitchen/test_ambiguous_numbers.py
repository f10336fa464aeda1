import pytest

from turnchart.engine import InputError


def recipe(**fields):
    return {"@type": "Recipe", "name": "Bread", "recipeInstructions": "Bake.", **fields}


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("add 1.000 g flour to my pantry", "Write 1000 or 1."),
        ("put flour 1.250kg on the shopping list", "Write 1250 or 1.25."),
        ("I bought 1,125 kg of rice", "Write 1125 or 1.1250."),
        ("I used 1.500 g rice", "Write 1500 or 1.5."),
        ("change the rice to 2.000 g", "Write 2000 or 2."),
        ("a sack with 1.000 g of spelt turned up", "Write 1000 or 1."),
    ],
)
def test_chat_guesses_no_number_that_countries_read_differently(home, said, fix):
    before = home.export()
    assert fix in home.chat(said, script=[]).last.text
    assert home.export() == before


@pytest.mark.parametrize(
    ("amount", "quantity"),
    [("1,500 g", 1500), ("1 000 g", 1000), ("1.1250 kg", 1.125), ("0.250 kg", 0.25), ("1,5 kg", 1.5), ("1000 g", 1000)],
)
def test_a_number_with_one_meaning_is_taken(empty, amount, quantity):
    empty.chat(f"add {amount} flour to my pantry")
    assert [(row["name"], row["quantity"]) for row in empty.export()["inventory"]] == [("flour", quantity)]


@pytest.mark.parametrize(
    "content",
    [
        {"inventory": [{"name": "flour", "quantity": "1.000", "unit": "g"}]},
        {"shopping_list": [{"name": "flour", "quantity": "1,000"}]},
        {"recipes": [{"name": "Bread", "instructions": "Bake.", "cook_time_minutes": "1.000"}]},
        {"recipes": [{"name": "Bread", "instructions": "Bake.", "ingredients": ["1.000 g flour"]}]},
        recipe(recipeIngredient=["500-1.000 g flour"]),
        recipe(recipeYield="1.000 biscuits"),
        recipe(cookTime="1.000 min"),
    ],
)
def test_an_import_guesses_none_either(empty, content):
    with pytest.raises(InputError, match=r'"1[.,]000" could mean 1000 or 1. Write 1000 or 1'):
        empty.load(content)


def test_a_json_number_has_one_meaning(empty):
    empty.load({"inventory": [{"name": "flour", "quantity": 1.125, "unit": "kg"}]})
    empty.load(recipe(recipeIngredient=[{"value": 1.125, "unitText": "kg", "name": "flour"}]))
    assert [empty.export()[table][0]["quantity"] for table in ("inventory", "recipe_ingredients")] == [1.125, 1.125]


def test_a_weight_is_no_count_of_servings_and_hours_may_have_a_fraction(empty):
    empty.load(recipe(recipeYield="1.000 g", cookTime="1.5 hours", prepTime="1 1/2 hrs 5 mins"))
    [row] = empty.export()["recipes"]
    assert (row["servings"], row["cook_time_minutes"], row["prep_time_minutes"]) == (None, 90, 95)
