"""Other ways to say each kind of request. The sentences are model-written."""

import pytest


def stock(home):
    return [(row["name"], row["quantity"], row["location"]) for row in home.export()["inventory"]]


@pytest.mark.parametrize(
    "text",
    [
        "take the eggs out of the fridge and put them in the freezer",
        "throw those eggs in the freezer",
        "the eggs should be in the freezer",
        "add the eggs to the freezer",
        "I froze the eggs",
    ],
)
def test_a_move_keeps_the_quantity(home, text):
    home.chat(text)
    assert stock(home) == [("rice", 2, "pantry"), ("eggs", 6, "freezer")]


@pytest.mark.parametrize(
    ("text", "proposed"),
    [
        ("relocate the eggs to the freezer", "eggs (6, freezer)"),
        ("scrub bread from the list", "Delete from your shopping list: bread"),
        ("bother, out of rice", "Delete from your pantry: rice"),
        ("book in the salmon teriyaki for Monday", "dinner: Salmon Teriyaki"),
        ("take the eggs out of the fridge", "Delete from your pantry: eggs"),
        ("put the pasta on", "Add to your shopping list: pasta"),
    ],
)
def test_a_guess_is_only_proposed(home, text, proposed):
    before = home.export()
    assert proposed in home.chat(text).last.text
    assert home.export() == before


@pytest.mark.parametrize("text", ["she put the eggs in the freezer", "I can't fit the eggs in the freezer"])
def test_talk_is_not_guessed_at(home, text):
    assert home.chat(text).state == "ready"


@pytest.mark.parametrize(
    "said",
    [
        ["apart from the milk, I got everything"],
        ["got the lot, but the shop had no milk"],
        ["I bought the whole list, just not the milk"],
        ["empty the shopping list. Keep the milk though", "yes"],
        ["keep only milk on my list", "yes"],
    ],
)
def test_an_exception_is_spared(home, said):
    home.chat(*said)
    assert [row["name"] for row in home.export()["shopping_list"] if not row["is_purchased"]] == ["milk"]


@pytest.mark.parametrize("text", ["the rice's all gone", "ran out of rice this morning", "no rice left"])
def test_what_has_run_out_leaves_the_stock(home, text):
    home.chat(text)
    assert (home.names("inventory"), home.names("shopping_list")[3:]) == (["eggs"], ["rice"])


@pytest.mark.parametrize(
    ("amount", "kilos"), [("a kilo and a half", 1.5), ("one point five kg", 1.5), ("three quarters of a kilo", 0.75)]
)
def test_a_spoken_fraction_is_read(empty, amount, kilos):
    empty.chat(f"add {amount} of leeks to my list")
    [row] = empty.export()["shopping_list"]
    assert (row["name"], row["quantity"], row["unit"]) == ("leeks", kilos, "kg")


@pytest.mark.parametrize("text", ["use hake", "hake instead of cod", "I don't have cod, use hake"])
def test_a_substitution_shows_the_recipe_again(home, text):
    assert "- 2 hake" in home.chat("show honey glazed cod", text).last.text


def test_a_recipe_can_be_given_in_one_breath(empty):
    empty.chat("save a recipe for stew: 2 x 400g tins tomatoes, 1 onion. Chop it. Simmer.")
    kitchen = empty.export()
    assert kitchen["recipes"][0]["instructions"] == ["Chop it.", "Simmer."]
    assert [(row["name"], row["quantity"], row["notes"]) for row in kitchen["recipe_ingredients"]] == [
        ("tomatoes", 2, "400g each"),
        ("onion", 1, None),
    ]
