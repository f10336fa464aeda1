"""Messages that lean on the ones before: dictation, answers and corrections, and the remarks that resemble them."""

import pytest

SOUP = ([("leeks", 3), ("salt", None)], ["Boil the leeks", "Add 2 eggs"])


def rows(home, table):
    return {row["name"]: row["quantity"] for row in home.export()[table]}


@pytest.mark.parametrize(
    "lines",
    [
        "3 leeks | salt | that's all the ingredients | Boil the leeks | Add 2 eggs | that's it | that's it",
        "you need 3 leeks | and salt | boil the leeks | add 2 eggs, and that's all | great, that's everything",
        "2 leeks | no, 3 | rice | scratch that | salt | next, the steps | Boil the leeks | Add 2 eggs | done",
        "3 leeks, rice | remove the rice | what's on my list? | hang on | salt | Boil the leeks | Add 2 eggs | the end",
        "3 leeks | 1.000 g rice | my phone is ringing | salt | done | Boil the leeks | done | no | Add 2 eggs | done",
    ],
)
def test_a_recipe_gathers_over_messages_and_only_a_yes_saves_it(empty, lines):
    chat = empty.chat("add a recipe", "it's called Leek Soup", *lines.split(" | "))
    assert empty.names("recipes") == []
    assert "Saved Leek Soup" in chat.say("yes").text
    assert ([*rows(empty, "recipe_ingredients").items()], empty.export()["recipes"][0]["instructions"]) == SOUP
    assert chat.state == "ready"


def test_servings_and_afterthoughts_go_to_their_own_places(empty):
    lines = "3 leeks | 1 chilli | scratch the chilli | it serves 4 | done | Prep 3 leeks | I forgot, it needs 1 egg"
    empty.chat("add a recipe", "Leek Soup", *lines.split(" | "), "done", "yes")
    [recipe] = empty.export()["recipes"]
    assert (recipe["servings"], recipe["instructions"]) == (4, ["Prep 3 leeks"])
    assert rows(empty, "recipe_ingredients") == {"leeks": 3, "egg": 1}


@pytest.mark.parametrize("last", ["cancel", "never mind", "start over"])
def test_a_dictation_can_be_given_up(empty, last):
    chat = empty.chat("add a recipe for toast", "bread", "grill it", "done", last, "yes")
    assert (chat.state, empty.names("recipes")) == ("ready", [])


@pytest.mark.parametrize(
    ("said", "table", "changed"),
    [
        ("add something to my list | 2 kg of leeks and tea, please", "shopping_list", {"leeks": 2, "tea": None}),
        ("put something in the freezer | 3 lemons", "inventory", {"lemons": 3}),
        ("update my pantry | rice | 3 kg", "inventory", {"rice": 3}),
        ("I got the rice wrong | it should be 5 kg", "inventory", {"rice": 5}),
    ],
)
def test_the_answer_to_a_question_completes_the_request(home, said, table, changed):
    before = rows(home, table)
    home.chat(*said.split(" | "))
    assert rows(home, table) == before | changed


@pytest.mark.parametrize("request_", ["remove the", "remove something from my list", "delete that item"])
def test_the_answer_names_what_to_remove(home, request_):
    home.chat(request_, "the bread")
    assert home.names("shopping_list") == ["milk", "eggs"]


@pytest.mark.parametrize(
    ("first", "correction", "table", "changed"),
    [
        ("add 3 peppers to my list", "no, I meant 5", "shopping_list", {"peppers": 5}),
        ("add 2 limes to my list", "sorry, not limes, oranges", "shopping_list", {"oranges": 2}),
        ("add 2 limes and 3 pears to my list", "5, not 2", "shopping_list", {"limes": 5, "pears": 3}),
        ("add 2 limes to my list", "oops, the fridge", "inventory", {"limes": 2}),
        ("I bought 1 kg of rice", "actually it was 3", "inventory", {"rice": 5}),
        ("I bought 1 kg of rice", "no, I bought 2 kg", "inventory", {"rice": 4}),
        ("I used 2 eggs", "no, make it 5", "inventory", {"eggs": 1}),
    ],
)
def test_a_correction_is_asked_about_replaces_the_change_and_can_be_undone(home, first, correction, table, changed):
    before = rows(home, table)
    chat = home.chat(first)
    mistaken = home.export()
    chat.say(correction)
    assert home.export() == mistaken
    chat.say("yes")
    assert rows(home, table) == before | changed
    chat.say("undo")
    assert home.export() == mistaken


def test_a_correction_does_not_overwrite_what_another_conversation_changed(home):
    chat = home.chat("I used 2 eggs")
    home.chat("set the eggs in the fridge to 20")
    assert "changed since" in chat.say("no, I meant 3").text
    assert rows(home, "inventory")["eggs"] == 20


@pytest.mark.parametrize(
    ("first", "then"),
    [
        *(
            ("add 3 leeks to my list", remark)
            for remark in ("no, thanks", "no onions", "actually it was raining", "5", "use cod instead of leeks")
        ),
        ("add something to my list", "I don't know"),
        ("add something to my list", "cancel | mushrooms"),
        ("add something to my list", "show my recipes | mushrooms"),
    ],
)
def test_what_neither_answers_nor_corrects_changes_nothing(home, first, then):
    chat = home.chat(first)
    before = home.export()
    for text in (*then.split(" | "), "yes"):
        chat.say(text)
    assert home.export() == before


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("I bought a new car", "nothing has changed"),
        ("I finished cooking the rice", "nothing has changed"),
        ("no more rice", "Delete from your pantry: rice"),
        ("no more dairy", "avoid: dairy"),
        ("did I buy the milk?", "Still to buy: milk"),
        ("I have no idea what to cook", "Honey Glazed Cod"),
        ("I've got 1 kg of rice, is that enough for honey glazed cod?", "2 kg rice"),
        ("show honey glazed cod | what's next", "all its steps"),
        ("how do I undo things?", "undo"),
        ("clear my list | hmm, would that delete the milk too?", "milk, bread, eggs.\nShall I go ahead?"),
    ],
)
def test_a_question_or_a_remark_is_answered_and_changes_nothing(home, said, answer):
    before = home.export()
    assert answer in home.chat(*said.split(" | ")).last.text
    assert home.export() == before


def test_what_is_bought_is_offered_for_the_stock(home):
    chat = home.chat("picked up some milk")
    assert "put it away" in chat.say("do we have milk?").text
    chat.say("put it away")
    assert "milk" in home.names("inventory")
