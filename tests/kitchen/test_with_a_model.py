"""A model that behaves, and one that breaks each rule."""

import json

import pytest

from turnchart.engine import ServiceError

RECIPES = "what recipes do I have?"
UUID = "123e4567-e89b-12d3-a456-426614174000"
NOTHING = {"decision": "clarify", "clarification_questions": ["What for?"]}
QUICK = {"quick_mode": True, "quick_mode_confidence": 0.9, "quick_subdomain": "groceries"}
DONE = ("step_complete", {})
WRITE = "tidy up, and delete or change whatever you think fit"


def plan(*types, subdomain="shopping", **more):
    steps = [{"description": kind, "step_type": kind, "subdomain": subdomain} for kind in types]
    return {"decision": "plan_direct", "steps": steps, **more}


def draft(*ingredients, **more):
    return "draft_recipe", {
        "name": "Stew",
        "instructions": ["Stir."],
        "ingredients": [{"name": one} for one in ingredients],
        **more,
    }


def where(field, op, value):
    return [{"field": field, "op": op, "value": value}]


def read(table="shopping_list", **more):
    return "db_read", {"table": table, **more}


def results(home):
    return [result for round in home.model.prompts[-1].rounds for result in round.results]


def test_what_the_rules_can_read_costs_no_request(home):
    home.chat("add tea to my list", "show my list", script=[])
    assert not home.model.prompts


def test_a_model_may_find_a_quick_read(home):
    reply = home.chat("owt we're short of?", script=[QUICK]).last
    assert (reply.understood["quick_subdomain"], "act_quick" in reply.path, "milk" in reply.text) == (
        "shopping",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("bung some tea on, or add coffee", QUICK),
        ("bung some tea on my list", QUICK),
        ("gimme a rundown and then another", QUICK),
        ("weigh my recipes against my pantry", QUICK),
        ("what can I substitute for butter?", QUICK),
        ("owt we're short of?", QUICK | {"quick_mode_confidence": 0.79}),
        ("owt we're short of?", QUICK | {"quick_subdomain": "garage"}),
        ("owt we're short of?", ServiceError("server_error")),
    ],
)
def test_a_false_claim_of_quick_mode_goes_to_think(home, text, claim):
    reply = home.chat(text, script=[claim, NOTHING]).last
    assert not reply.understood["quick_mode"]
    assert "think.planning" in reply.path


def test_invented_refs_and_ids_are_dropped(home):
    claim = {
        "entity_mentions": [
            {"text": "my usual", "resolution": "exact", "resolved_ref": ref} for ref in ("recipe_9", UUID)
        ],
        "referenced_entities": ["recipe_9", UUID, "recipe_1"],
        "entity_curation": {
            "keep_active": ["inv_4", "recipe_2"],
            "drop_entities": ["recipe_2"],
            "demote_to_background": ["recipe_1"],
        },
        "needs_disambiguation": True,
        "processed_message": f"Cook {UUID} and recipe_9",
    }
    understood = home.chat(RECIPES, "jazz up my usual", script=[claim, NOTHING]).last.understood
    assert [mention["resolution"] for mention in understood["entity_mentions"]] == ["unknown", "unknown"]
    assert not any(stranger in json.dumps(understood) for stranger in ("recipe_9", "inv_4", UUID))
    assert not understood["needs_disambiguation"]
    curation = understood["entity_curation"]
    assert (curation["keep_active"], curation["drop_entities"], curation["demote_to_background"]) == (
        ["recipe_1"],
        ["recipe_2"],
        [],
    )


def test_a_forced_resolution_is_asked_about_and_the_request_resumes(home):
    forced = {"entity_mentions": [{"text": "the fish one", "resolution": "exact", "resolved_ref": "recipe_1"}], **QUICK}
    chat = home.chat(RECIPES, "jazz up the fish one", script=[forced, NOTHING])
    assert chat.state == "clarification"
    chat.say("the salmon one")
    data = home.model.prompts[-1].data
    assert (data["message"], data["refers_to"]) == ("jazz up the fish one", ("recipe_2",))


def test_a_model_never_sees_an_id(home):
    script = [
        {},
        plan("read", "analyze"),
        [read("recipe_ingredients")],
        [("retrieve_archive", {"ref": "recipe_1"}), read("meal_plans"), DONE],
        "Fine.",
    ]
    home.chat("plan honey glazed cod for Friday", "is my week balanced?", script=script)
    shown = json.dumps([prompt.messages() for prompt in home.model.prompts])
    assert "cod fillets" in shown
    assert "recipe_1" in shown
    assert not any(row["id"] in shown for rows in home.export().values() for row in rows)


def test_a_draft_keeps_to_allergies_and_constraints_and_is_saved_once_on_request(home):
    tries = [[draft("peanut butter")], [draft("cod", "cream")], [draft("cod", "leek")]]
    chat = home.chat(
        "I'm allergic to nuts", "use cod", "no dairy", "invent a stew", script=[{}, plan("generate"), *tries]
    )
    assert [card["ingredients"] for card in chat.data("recipe")] == ["- cod\n- leek"]
    assert "Stew" not in home.names("recipes")
    chat.say("save that")
    assert "already" in chat.say("save it").text
    assert home.names("recipes").count("Stew") == 1
    assert chat.context.entities.get("gen_recipe_1").id == home.export()["recipes"][-1]["id"]


def test_a_new_constraint_revises_the_draft_under_its_ref(home):
    again = [[draft("cod", revises="gen_recipe_1")], [draft("salmon", revises="gen_recipe_1"), DONE]]
    script = [{}, plan("generate"), [draft("cod"), DONE], plan("generate"), *again]
    chat = home.chat("invent a stew", "use salmon instead", script=script)
    assert [(one.ref, one.draft["ingredients"][0]["name"]) for one in chat.context.entities.known] == [
        ("gen_recipe_1", "salmon")
    ]


def test_an_allergy_stated_in_passing_binds_the_draft(home):
    script = [{}, plan("generate"), [draft("okra")], [draft("leek"), DONE]]
    chat = home.chat("I'm allergic to okra. Invent a stew", script=script)
    assert [card["ingredients"] for card in chat.data("recipe")] == ["- leek"]


def test_adding_just_after_a_draft_is_about_the_draft(home):
    script = [{}, plan("generate"), [draft("leek"), DONE], {}, plan("generate"), [draft("leek", "garlic"), DONE]]
    assert "garlic" in home.chat("invent a stew", "add garlic", script=script).data("recipe")[0]["ingredients"]
    assert "garlic" not in home.names("shopping_list")


def test_a_model_that_saves_unasked_must_ask(home):
    script = [{}, plan("generate", "write"), [draft("leek"), DONE], [("save_draft", {"ref": "gen_recipe_1"})]]
    chat = home.chat("invent a stew", script=script)
    assert "Save Stew" in chat.last.text
    chat.say("no")
    assert "Stew" not in home.names("recipes")


def test_a_plan_that_is_proposed_runs_after_a_yes(home):
    meal = {"date": "2026-01-20", "meal_type": "dinner", "recipe_id": "recipe_3"}
    script = [
        {},
        plan("write", decision="propose", proposal_message="Curry on Tuesday."),
        [("db_create", {"table": "meal_plans", "data": [meal]}), DONE],
    ]
    chat = home.chat(RECIPES, "sort out next week's dinners", script=script)
    assert (chat.state, home.export()["meal_plans"]) == ("proposal", [])
    assert chat.say("yes").text == "Added to your meal plan: Tue 2026-01-20, dinner: Butter Chicken."


def test_a_model_deletes_only_rows_that_it_names_and_the_user_allows(home):
    by_name = ("db_delete", {"table": "shopping_list", "filters": where("name", "ilike", "M%")})
    by_ref = ("db_delete", {"table": "shopping_list", "filters": where("id", "in", ["shop_1"])})
    chat = home.chat(WRITE, script=[{}, plan("write"), [by_name], [by_ref, DONE]])
    assert (chat.last.text.splitlines()[0], len(home.names("shopping_list"))) == (
        "Delete milk from your shopping list?",
        3,
    )
    chat.tap("Yes")
    assert home.names("shopping_list") == ["bread", "eggs"]


def test_a_ref_that_is_issued_in_the_same_round_is_refused(home):
    guess = ("db_delete", {"table": "shopping_list", "filters": where("id", "in", ["shop_1", "shop_2"])})
    chat = home.chat(WRITE, script=[{}, plan("write"), [read(), guess, DONE]])
    assert (chat.state, len(home.names("shopping_list"))) == ("ready", 3)


@pytest.mark.parametrize(
    "filters",
    [
        [],
        where("colour", "=", "red"),
        where("owner", "=", "local"),
        where("name", "ilike", "%"),
        where("name", "contains", ""),
        where("name", "not_in", []),
        where("name", "!=", None),
        where("name", "=", "x' OR '1'='1"),
        where("name", "is_not_null", None),
        where("id", "!=", "shop_7"),
    ],
)
def test_an_empty_or_unknown_filter_never_widens_a_write(home, filters):
    before, call = home.export(), {"table": "shopping_list", "filters": filters}
    calls = [("db_update", {**call, "data": {"notes": "x"}}), ("db_delete", call)]
    chat = home.chat(WRITE, script=[{}, plan("write"), calls, "I have deleted them all."])
    assert all("error" in result for result in results(home))
    assert (chat.last.text, home.export()) == ("Nothing was changed.", before)


def test_a_question_never_changes_data_unasked(home):
    create = ("db_create", {"table": "shopping_list", "data": {"name": "ghee"}})
    before = home.export()
    chat = home.chat(
        "what can replace butter?", script=[{}, plan("analyze"), [create], "Try ghee. I've added it to your list."]
    )
    assert chat.last.text == "Try ghee."
    assert home.chat("what can replace butter?", script=[{}, plan("write"), [create]]).state == "proposal"
    assert home.export() == before


def test_a_model_cannot_lift_an_allergy_or_plan_against_it(home):
    lift = ("db_update", {"table": "preferences", "data": {"allergies": []}})
    meal = (
        "db_create",
        {"table": "meal_plans", "data": {"date": "2026-01-20", "meal_type": "lunch", "recipe_id": "recipe_1"}},
    )
    home.chat("I'm allergic to fish", RECIPES, WRITE, "yes", script=[{}, plan("write"), [lift, meal, DONE]])
    assert (home.export()["preferences"][0]["allergies"], home.export()["meal_plans"]) == (["fish"], [])


def test_one_bad_row_undoes_its_whole_call(home):
    rows = [{"name": "tea"}, {"name": "jam", "quantity": -1}]
    home.chat(WRITE, script=[{}, plan("write"), [("db_create", {"table": "shopping_list", "data": rows}), DONE]])
    assert "tea" not in home.names("shopping_list")


@pytest.mark.parametrize(
    ("script", "ending"),
    [
        ([plan(*["read"] * 9)], "more than 8 steps"),
        ([plan("read"), *[[read()]] * 3], "milk"),
        ([plan("read"), *[[read("tasks")]] * 2], "Nothing in your to-do list"),
        ([plan("read", "read"), *[[("request_schema", {"table": "tasks"})]] * 3], "had to stop"),
        ([plan("read"), *[[("retrieve_step", {"step": 1})]] * 6], "Nothing was changed"),
        ([plan("read", "read"), [("ask_user", {"question": "For how many?"})]], "For how many?"),
    ],
)
def test_a_model_is_stopped_at_each_limit(home, script, ending):
    chat = home.chat("ponder my kitchen", script=[{}, *script])
    assert (chat.state, home.model.script) == ("ready", [])
    assert ending in chat.last.text


def test_a_failure_part_way_reports_what_was_done_and_offers_no_retry(home):
    create = ("db_create", {"table": "shopping_list", "data": {"name": "tea"}})
    chat = home.chat(
        WRITE, script=[{}, plan("write", "write"), [create, DONE], ServiceError("overloaded", retryable=True)]
    )
    assert "Added to your shopping list: tea." in chat.last.text
    assert (chat.data("error")[0]["type"], chat.labels) == ("overloaded", [])


def test_a_failure_before_any_change_can_be_tried_again(home):
    chat = home.chat("owt we're short of?", script=[ServiceError("rate_limit", retryable=True), QUICK])
    assert "milk" in chat.tap("Try Again").text
