"""A message changes data unasked only if all of it was read as that request."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "we've nearly used up the rice",
        "I don't want eggs on it",
        "may I take bread off the list?",
        "I've got 2 eggs, what could I cook?",
        "I got hives from the milk",
        "I got the wrong bread",
        "I'm nearly vegetarian",
        "there are no eggs in this cake",
        "maybe remove the milk",
        "my sister says put tea on the list",
        "I bought bread. Not really",
        "remove milk, unless Jo wants it",
        "toss the rice",
        "I'm allergic to Mondays",
        "remind me to renew my passport",
        "add something nice to my list",
        "go back",
    ],
)
def test_what_was_not_read_in_full_changes_nothing(home, text):
    chat = home.chat("add figs to my list")
    before = home.export()
    chat.say(text)
    assert home.export() == before


def test_what_was_understood_is_said_and_a_yes_does_it(home):
    chat = home.chat("could I put the rice in the freezer?")
    assert "rice (2 kg, freezer)" in chat.last.text
    chat.say("yes")
    assert home.export()["inventory"][0]["location"] == "freezer"


@pytest.mark.parametrize("text", ["I want figs on my list", "I'd like figs added to the list", "be sure to add figs"])
def test_a_request_that_was_read_in_full_needs_no_yes(home, text):
    home.chat(text)
    assert home.names("shopping_list")[3:] == ["figs"]


def test_a_clause_that_was_not_read_is_named(home):
    chat = home.chat("add tea to my list and book a table")
    assert (chat.state, "book a table" in chat.last.text) == ("proposal", True)


def test_foods_in_a_question_are_counted_as_at_hand(home):
    assert "(needs rice)" in home.chat("I have some cod, what can I make?").last.text


@pytest.mark.parametrize(
    ("held", "wanted", "expected"),
    [
        ("basmati rice", "rice", True),
        ("cheddar cheese", "cheddar", True),
        ("olive oil", "oil", True),
        ("chicken thighs", "chicken", True),
        ("chicken thighs", "chicken breast", False),
        ("chicken stock", "chicken", False),
        ("peanut butter", "butter", False),
        ("coconut milk", "milk", False),
        ("cream cheese", "cream", False),
        ("ice cream", "cream", False),
        ("sweet potatoes", "potato", False),
        ("milk", "oat milk", False),
    ],
)
def test_a_food_is_matched_whole(empty, held, wanted, expected):
    stew = {"name": "Stew", "instructions": ["Stir."], "ingredients": [{"name": wanted}]}
    empty.load({"inventory": [{"name": held, "quantity": 1, "unit": "piece"}], "recipes": [stew]})
    empty.chat("add the missing ingredients for stew to my shopping list")
    assert empty.names("shopping_list") == ([] if expected else [wanted])


def test_another_food_with_the_same_word_is_left_alone(empty):
    empty.load({"shopping_list": [{"name": "almond butter"}, {"name": "mayonnaise"}, {"name": "milk"}]})
    empty.chat("I bought butter, eggs and skimmed milk")
    assert [row["is_purchased"] for row in empty.export()["shopping_list"]] == [False, False, True]
    assert empty.names("inventory") == ["butter", "eggs"]


@pytest.mark.parametrize(
    ("said", "stock"),
    [
        (["pop the eggs in the freezer"], [("rice", 2, "pantry"), ("eggs", 6, "freezer")]),
        (["put 3 eggs in the fridge"], [("rice", 2, "pantry"), ("eggs", 9, "fridge")]),
        (["move half the rice to the freezer"], [("rice", 1, "pantry"), ("eggs", 6, "fridge"), ("rice", 1, "freezer")]),
        (["I used two hundred and fifty grams of rice"], [("rice", 1.75, "pantry"), ("eggs", 6, "fridge")]),
        (["we've run out of rice"], [("eggs", 6, "fridge")]),
        (["we're low on rice"], [("rice", 2, "pantry"), ("eggs", 6, "fridge")]),
        (["empty the pantry, but keep the rice", "yes"], [("rice", 2, "pantry")]),
    ],
)
def test_stock_is_moved_used_and_run_out_of(home, said, stock):
    home.chat(*said)
    assert [(row["name"], row["quantity"], row["location"]) for row in home.export()["inventory"]] == stock


@pytest.mark.parametrize(
    ("said", "left"),
    [
        (["I bought 400 g of oats"], [("milk", None), ("oats", 0.6)]),
        (["I bought 2 kg of oats"], [("milk", None)]),
        (["got everything but the milk"], [("milk", None)]),
        (["remove everything apart from the oats from my list", "yes"], [("oats", 1)]),
        (["I got everything except the mlik"], [("milk", None), ("oats", 1)]),
    ],
)
def test_part_of_the_list_stays(empty, said, left):
    empty.load({"shopping_list": [{"name": "milk"}, {"name": "oats", "quantity": 1, "unit": "kg"}]})
    empty.chat(*said)
    assert [
        (row["name"], row["quantity"]) for row in empty.export()["shopping_list"] if not row["is_purchased"]
    ] == left


@pytest.mark.parametrize("change", [{}, {"done": True}, {"quantity": 1, "remove": True}, {"quantity": -1}])
def test_a_page_cannot_make_a_senseless_edit(home, change):
    row = home.export()["inventory"][0]["id"]
    assert home.chat().send({"type": "edit_row", "table": "inventory", "row": row, **change}).outcome == "invalid"


def test_a_page_edits_only_its_owners_rows(home):
    before = home.export()
    edit = {"type": "edit_row", "table": "inventory", "row": before["inventory"][0]["id"], "remove": True}
    home.chat(owner="guest").send(edit)
    assert home.export() == before
    home.chat("clear my list").send(edit)
    assert (home.names("inventory"), len(home.names("shopping_list"))) == (["eggs"], 3)
