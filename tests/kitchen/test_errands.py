import pytest

from turnchart.engine import Engine
from turnchart.machines.kitchen import chart

Look, Perform = chart.effects["Look"], chart.effects["Perform"]
RECIPES = "what recipes do I have?"


def amounts(home, table):
    return {row["name"]: (row["quantity"], row["unit"]) for row in home.export()[table]}


def test_the_fridge_filters_and_the_pantry_does_not(home):
    assert "rice" not in home.chat("what's in my fridge?").last.text
    assert "eggs" in home.chat("what's in my pantry?").last.text
    assert home.chat("do I have an egg?").last.text.startswith("Yes")
    assert "no" in home.chat("do I have milk?").last.text.split()


def test_amounts_are_added_used_and_changed_across_units(home):
    home.chat(
        "add 500 g of rice and 2 cans of tomatoes to the pantry", "I used 300g rice", "set the eggs in the fridge to 4"
    )
    assert amounts(home, "inventory") == {"rice": (2.2, "kg"), "eggs": (4, "piece"), "tomatoes": (2, "can")}


def test_what_is_listed_already_is_not_listed_twice(home):
    assert "Already" in home.chat("add Milk to my list").last.text
    assert home.names("shopping_list") == ["milk", "bread", "eggs"]


def test_a_later_step_sees_an_earlier_one(home):
    home.chat("add 2 litres of juice to my list, tick off juice and bread, then move the bought things to the fridge")
    assert home.names("shopping_list") == ["milk", "eggs"]
    assert [(row["name"], row["location"]) for row in home.export()["inventory"][2:]] == [
        ("bread", "fridge"),
        ("juice", "fridge"),
    ]
    assert amounts(home, "inventory")["juice"] == (2, "l")


@pytest.mark.parametrize(
    "text", ["I bought an egg, move it to the fridge", "tick off eggs and move them to the fridge"]
)
def test_what_was_just_bought_is_the_row_that_moves(home, text):
    home.chat(text)
    assert (home.names("shopping_list"), amounts(home, "inventory")["eggs"]) == (["milk", "bread"], (7, "piece"))


def test_one_thing_moves_from_the_list_and_another_comes_with_its_date(home):
    home.chat("move the milk to the fridge", "add 2 yogurts to the fridge, expiring on Friday")
    added = [(row["name"], row["location"], row["expiry_date"]) for row in home.export()["inventory"][2:]]
    assert added == [("milk", "fridge", None), ("yogurts", "fridge", "2026-01-16")]


def test_only_what_a_recipe_lacks_is_listed_and_only_once(home):
    home.chat(*["add the missing ingredients for honey glazed cod to my shopping list"] * 2)
    assert list(amounts(home, "shopping_list").items())[3:] == [("cod fillets", (2, None)), ("rice", (1, "kg"))]


def test_a_deleted_recipe_takes_its_ingredients_and_leaves_its_meals(home):
    home.chat("plan honey glazed cod for lunch on Friday", "I cooked honey glazed cod yesterday, 4 stars")
    assert home.export()["meal_plans"][0]["recipe_id"]
    home.chat("delete Honey Glazed Cod")
    left = home.export()
    assert left["recipe_ingredients"] == []
    assert [(row["date"], row["meal_type"], row["recipe_id"]) for row in left["meal_plans"]] == [
        ("2026-01-16", "lunch", None)
    ]
    assert [(row["cooked_at"], row["rating"], row["recipe_id"]) for row in left["cooking_log"]] == [
        ("2026-01-14", 4, None)
    ]


def test_tasks_and_preferences_are_kept(home):
    chat = home.chat(
        "remind me to soak the beans tomorrow", "tick it off", "I'm allergic to fish and sesame", "start over"
    )
    assert [(row["title"], row["due_date"], row["completed"]) for row in home.export()["tasks"]] == [
        ("soak the beans", "2026-01-16", True)
    ]
    assert "Take care" in chat.say("plan honey glazed cod for Friday").text
    chat.say("remove sesame from my allergies")
    assert home.export()["preferences"][0]["allergies"] == ["fish"]


@pytest.mark.parametrize(
    "said",
    [
        ["remove milk and bread from my list"],
        ["remove milk, then remove bread"],
        ["clear my shopping list"],
        ["delete teriyaki"],
        [RECIPES, "show my recipes and delete the first one"],
        [RECIPES, "delete the poultry one"],
        [RECIPES, "delete all those recipes"],
        [RECIPES, "delete the fish one", "both"],
    ],
)
def test_deleting_several_rows_or_a_guess_asks_first_and_runs_once(home, said):
    before = home.export()
    assert home.chat(*said).state == "proposal"
    home.chat(*said, "no")
    home.chat(*said, "yes, but keep one of them", "show my tasks", "yes")
    assert home.export() == before
    chat = home.chat(*said, "yes, delete them")
    assert home.export() != before
    assert "Nothing is waiting" in chat.say("yes").text


def test_those_are_the_rows_shown_and_not_the_whole_table(home):
    home.chat("fish recipes", "delete those", "yes")
    assert home.names("recipes") == ["Butter Chicken"]


def test_a_yes_covers_only_the_rows_that_were_named(home):
    chat = home.chat("clear my shopping list")
    home.chat("add tea to my list")
    assert "left one row" in chat.tap("Yes").text
    assert home.names("shopping_list") == ["tea"]


def test_a_name_in_two_tables_is_asked_about(home):
    chat = home.chat("remove eggs")
    assert chat.labels == ["eggs in your shopping list", "eggs (6, fridge) in your pantry"]
    chat.say("the fridge one")
    assert (home.names("inventory"), home.names("shopping_list")) == (["rice"], ["milk", "bread", "eggs"])


def test_two_ambiguities_are_asked_in_turn(home):
    chat = home.chat(RECIPES, "show the fish one and delete eggs", "2", "1")
    assert "Salmon Teriyaki" in chat.last.text
    assert home.names("shopping_list") == ["milk", "bread"]


def test_a_question_is_asked_again_once(home):
    chat = home.chat(RECIPES, "delete the fish one", "the tasty one")
    assert chat.state == "clarification"
    assert chat.say("hmm").state == "ready"
    assert len(home.names("recipes")) == 3


@pytest.mark.parametrize("text", ["delete the fish one", "delete those"])
def test_a_question_expires(home, text):
    chat = home.chat(RECIPES, text)
    chat.wait(601)
    assert chat.data("error")[0]["type"] == "expired"
    chat.say("yes")
    assert len(home.names("recipes")) == 3


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("delete that recipe", "Which do you mean"),
        ("delete recipe_9", "Which do you mean"),
        ("add an item to my list", "What shall I add"),
        ("add -3 eggs to my list", "more than zero"),
        ("add tea to my list, and I used 2 litres of rice", "can't take 2 l from 2 kg"),
        ("plan butter chicken for 03/04/2026", "could be"),
        ("remove % from my shopping list", "find no"),
        ("invent a soup", "TURNCHART_MODEL"),
        ("I need a chicken recipe", "TURNCHART_MODEL"),
        ("no " + "figs or " * 30 + "$", "TURNCHART_MODEL"),
        (", ".join(f"add fruit {letter} to my list" for letter in "bcdefghjk"), "at most 8 steps"),
        ("add " + "tea " * 20_000, "at most 2,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_done_is_said_and_changes_nothing(home, text, answer):
    before = home.export()
    assert answer in home.chat(text).last.text
    assert home.export() == before


def test_an_owner_reaches_only_their_own_rows(home):
    before = home.export()
    chat = home.chat("remove milk", "clear my shopping list", "add tea to my list", "show my list", owner="guest")
    assert chat.last.text == "Your shopping list:\n1. tea"
    assert home.export() == before


def test_the_default_services_run_on_a_real_engine():
    with Engine(chart) as engine:
        assert "Added" in engine.send("one", "add tea to my list").text


def test_a_failed_quick_read_goes_to_think(home):
    chat = home.chat()
    chat.services[Look] = None
    chat.say("show my pantry")
    reply = chat.fail()
    assert "think.rehearsing" in reply.path
    assert "rice" in reply.text


def test_a_write_that_runs_twice_happens_once(home):
    chat = home.chat()
    perform = chat.services[Perform]
    chat.services[Perform] = lambda effect, call: perform(effect, call) and perform(effect, call)
    chat.say("add 1 kg of rice to the pantry")
    assert amounts(home, "inventory")["rice"] == (3, "kg")
