import pytest

from turnchart.engine import Engine, Setup
from turnchart.machines.kitchen import chart

Perform = chart.effects["Perform"]


def test_each_kind_of_change_is_undone_and_redone_exactly(home):
    exports, chat = [home.export()], home.chat()
    for said in (
        ["we're out of rice"],
        ["tick off everything"],
        ["put the groceries away"],
        ["I'm allergic to sesame"],
        ["plan honey glazed cod for Friday"],
        ["delete honey glazed cod"],
        ["clear my pantry", "yes"],
    ):
        for text in said:
            chat.say(text)
        assert home.export() not in exports
        exports.append(home.export())
    later = home.chat()
    for text, expected in [*(("undo", one) for one in exports[-2::-1]), *(("redo", one) for one in exports[1:])]:
        later.say(text)
        assert home.export() == expected


def test_a_new_change_leaves_nothing_to_redo(home):
    chat = home.chat("add tea to my list", "undo", "add jam to my list", "redo")
    assert chat.last.text == "There is nothing to redo."


def test_another_owners_change_is_not_undone(empty):
    empty.chat("add tea to my list", owner="guest")
    assert empty.chat("undo").last.text == "There is nothing to undo."


def test_an_imported_recipe_is_undone_and_redone(home):
    before = home.export()
    home.load(
        {"@type": "Recipe", "name": "Toast", "recipeIngredient": ["1 slice bread"], "recipeInstructions": "Grill."}
    )
    after = home.export()
    chat = home.chat("undo")
    assert home.export() == before != after
    chat.say("redo")
    assert home.export() == after


def test_imported_tables_are_undone_only_by_name_and_with_a_yes(home):
    before = home.export()
    home.load({"inventory": [{**before["inventory"][0], "quantity": 9}], "tasks": [{"title": "Descale"}]})
    after = home.export()
    chat = home.chat("undo", "undo the import")
    assert home.export() == after
    chat.say("yes")
    assert home.export() == before
    chat.say("redo")
    assert home.export() == after


def test_undoing_the_import_undoes_nothing_else(home):
    home.chat("add tea to my list", "undo the import", "yes")
    assert home.names("shopping_list")[3:] == ["tea"]


def test_an_undo_does_not_overwrite_what_was_written_with_no_record(home):
    chat = home.chat("set the rice to 5 kg")
    with home.database.write("local") as connection:
        connection.exec_driver_sql("UPDATE kitchen_inventory SET quantity = 9 WHERE name = 'rice'")
    assert "can't undo" in chat.say("undo").text
    assert home.export()["inventory"][0]["quantity"] == 9


@pytest.mark.parametrize(("text", "left"), [("undo", ["tea"]), ("undo the last two changes", [])])
def test_an_undo_that_runs_twice_happens_once(empty, text, left):
    chat = empty.chat("add tea to my list", "add jam to my list")
    perform = chat.services[Perform]
    chat.services[Perform] = lambda effect, call: perform(effect, call) and perform(effect, call)
    chat.say(text)
    assert empty.names("shopping_list") == left


def test_all_that_a_model_did_for_one_request_is_one_change(home):
    step = {"description": "Add", "step_type": "write", "subdomain": "shopping"}
    calls = [[("db_create", {"table": "shopping_list", "data": {"name": name}})] for name in ("figs", "brie")]
    before = home.export()
    script = [{}, {"decision": "plan_direct", "steps": [step]}, *calls, "Done."]
    chat = home.chat("add whatever suits a cheese board to my list", script=script)
    assert home.names("shopping_list")[3:] == ["figs", "brie"]
    chat.say("undo")
    assert home.export() == before


def test_an_import_into_a_real_store_can_be_undone(store_location, tmp_path):
    (file := tmp_path / "toast.txt").write_text("Toast\nIngredients:\n1 slice bread\nSteps:\nGrill it.")
    data = chart.data(Setup(store_location))
    data.load("local", file)
    with Engine(chart, store=store_location) as engine:
        assert "Gone from your recipes: Toast" in engine.send("cook", "undo", owner="local").text
    assert "Toast" not in data.dump("local")
