"""The model's path over real litellm, against a provider on loopback."""

import json
from importlib.util import find_spec

import pytest

from support.provider import MODEL, Provider, calls, fails, says
from turnchart.engine.models import Gateway
from turnchart.engine.testing import Driver
from turnchart.machines.kitchen import chart

pytestmark = pytest.mark.skipif(find_spec("litellm") is None, reason="needs the llm extra")

RECIPES = "what recipes do I have?"
UUID = "123e4567-e89b-12d3-a456-426614174000"
QUICK = {"quick_mode": True, "quick_mode_confidence": 1, "quick_subdomain": "pantry"}
ASK = says({"decision": "clarify", "clarification_questions": ["What for?"]})
DONE = ("step_complete", {})


@pytest.fixture
def provider(monkeypatch):
    with Provider() as provider:
        provider.point(monkeypatch)
        yield provider


@pytest.fixture
def chat(home, provider):
    return Driver(chart, home.services(Gateway((MODEL,))), owner="local")


def plan(*types):
    steps = [{"description": kind, "step_type": kind, "subdomain": "recipes"} for kind in types]
    return says({"decision": "plan_direct", "steps": steps})


def stew(ingredient):
    return "draft_recipe", {"name": "Stew", "instructions": ["Stir."], "ingredients": [{"name": ingredient}]}


def test_a_draft_keeps_to_an_allergy_and_no_id_goes_out(home, provider, chat):
    chat.say("I'm allergic to peanuts")
    reading = calls(("db_read", {"table": "recipe_ingredients"}), DONE)
    provider.script(says({}), plan("read", "generate"), reading, calls(stew("peanut oil")), calls(stew("leek"), DONE))
    chat.say("invent a stew")
    assert [card["ingredients"] for card in chat.data("recipe")] == ["- leek"]
    assert "Stew" not in home.names("recipes")
    chat.say("save it")
    assert "Stew" in home.names("recipes")
    sent = json.dumps([request.body for request in provider.requests])
    assert "cod fillets" in sent
    assert not any(row["id"] in sent for rows in home.export().values() for row in rows)


@pytest.mark.parametrize(
    "text",
    ["bung some tea on my list", "see about adding tea to my list sometime, guv", "gimme a rundown and then another"],
)
def test_a_write_or_two_steps_are_never_quick(provider, chat, text):
    provider.script(says(QUICK), ASK)
    reply = chat.say(text)
    assert (reply.understood["quick_mode"], reply.text) == (False, "What for?")


def test_invented_refs_ids_and_a_plan_for_a_rewrite_are_dropped(provider, chat):
    mention = {"text": "my usual", "resolution": "exact", "resolved_ref": "recipe_9"}
    claim = {"entity_mentions": [mention], "referenced_entities": [UUID], "processed_message": "First read. " * 99}
    provider.script(says(claim), ASK)
    understood = chat.say("jazz up my usual").understood
    assert (understood["entity_mentions"][0]["resolution"], understood["referenced_entities"]) == ("unknown", [])
    assert understood["processed_message"] == "jazz up my usual"


def test_a_forced_resolution_is_asked_about(provider, chat):
    forced = {"text": "the fish one", "resolution": "exact", "resolved_ref": "recipe_1"}
    provider.script(says({"entity_mentions": [forced]}), ASK)
    chat.say(RECIPES)
    assert chat.say("jazz up the fish one").state == "clarification"
    chat.say("the salmon one")
    assert provider.requests[-1].data["refers_to"] == ["recipe_2"]


def test_an_unreadable_understanding_means_the_defaults(provider, chat):
    provider.script(lambda request: ASK if "restated" in request.data else says("Sure, happy to help!"))
    assert chat.say("ponder my kitchen").text == "What for?"


@pytest.mark.parametrize(
    "call",
    [
        ("db_delete", {"table": "recipes"}),
        ("db_delete", {"table": "recipes", "filters": None}),
        ("db_delete", {"table": "recipes", "filters": [{"field": "id", "op": "=", "value": UUID}]}),
        ("db_delete", {"table": "recipes", "filters": "all"}),
        ("db_delete", '{"table": "recipes", '),
        ("db_update", {"table": "users", "data": {"name": "x"}}),
        ("drop_table", {}),
    ],
)
def test_a_bad_call_changes_nothing_and_is_not_reported_as_done(home, provider, chat, call):
    before = home.export()
    provider.script(says({}), plan("write"), calls(call), says("I have deleted them all."))
    reply = chat.say("tidy up, and delete whatever you think fit")
    assert (reply.text, home.export()) == ("Nothing was changed.", before)


@pytest.mark.parametrize("text", ["I bought milk?", "I might add tea to my list", "how was your day?"])
def test_a_write_that_nobody_asked_for_waits_for_a_yes(home, provider, chat, text):
    before = home.export()
    provider.script(says({}), plan("write"), calls(("db_create", {"table": "shopping_list", "data": {"name": "tea"}})))
    assert (chat.say(text).state, home.export()) == ("proposal", before)


def test_the_rules_work_on_after_a_refused_key(provider, chat):
    provider.script(fails(401, "invalid_api_key"))
    chat.say("ponder my kitchen")
    assert len(chat.data("error")) == 1
    assert "milk" in chat.say("show my list").text
