"""What the API pages: conversations, their earlier messages, and an owner's data."""

import json
from contextlib import closing

import pytest

from support.internals import tune
from support.web import Events
from support.web_shop import Shop
from turnchart.engine import Setup
from turnchart.engine.stores import MemoryStore, Store, open_store
from turnchart.hosts.web import create_app
from turnchart.machines import wine


class OwnStore(MemoryStore):
    """As a user writes one: it has only the methods that every store must."""

    steps = Store.steps


@pytest.fixture(params=["own", "sqlite", "postgres"])
def served(request, tmp_path):
    """An engine on each kind of store, and a client for Ann."""
    from starlette.testclient import TestClient

    location = request.getfixturevalue("postgres_location") if request.param == "postgres" else tmp_path / "store.db"
    with (
        closing(OwnStore() if request.param == "own" else open_store(location)) as store,
        Shop(store).engine as engine,
        TestClient(create_app(engine, owner=lambda request: "ann")) as client,
    ):
        yield engine, client


def test_conversations_have_titles_and_are_searched_and_paged(served):
    engine, client = served
    engine.send("bob's", "a crème pot", owner="bob")
    for conversation, said in {"a": ["Crème   brûlée\ndish", "no", "ladle"], "b": ["pot " * 50], "c": ["100%"]}.items():
        for text in said:
            engine.send(conversation, text, owner="ann")
    engine.open("d", owner="ann")

    def listed(**params):
        page = client.get("/api/shop/conversations", params=params).json()
        return {row["conversation"]: row["title"] for row in page["conversations"]}, page.get("more", False)

    assert listed(limit=2) == ({"d": None, "c": "100%"}, True)
    assert listed(limit=2, offset=2) == ({"b": ("pot " * 20)[:79] + "…", "a": "Crème brûlée dish"}, False)
    assert listed(search="LADLE creme") == ({"a": "Crème brûlée dish"}, False)
    assert listed(search="%") == ({"c": "100%"}, False)
    assert listed(search="creme pot") == listed(search="would") == ({}, False)
    assert client.get("/api/shop/conversations", params={"search": "x" * 201}).status_code == 400


def test_earlier_messages_come_a_page_at_a_time_back_to_where_it_started_over(served):
    engine, client = served
    for action in ("hidden", {"type": "reset"}, "pot", *[{"type": "help"}] * 200, "no", "pan"):
        engine.send("c", action, owner="ann")
    said, params, more, pages = [], {}, True, 0
    while more:
        page = client.get("/api/shop/conversations/c/messages", params=params).json()
        said[:0] = [event["data"]["text"] for event in page["events"] if event["data"].get("role") == "user"]
        params, more, pages = {"before": page["from"]}, page["more"], pages + 1
    assert (said, pages) == (["pot", "no", "pan"], 2)
    engine.open("bob's", owner="bob")
    assert client.get("/api/shop/conversations/bob's/messages").status_code == 404


def test_a_stream_tells_of_the_owners_other_conversations_on_request_and_of_nobody_elses(
    client, client_for, chat, monkeypatch
):
    tune(monkeypatch, POLL_EVERY=0.01)
    with client.stream("GET", f"{chat}/events?others=true") as asked, client.stream("GET", f"{chat}/events") as plain:
        asked, plain = Events(asked), Events(plain)
        asked.through("state")
        client_for().post("/api/shop/conversations")
        for _ in range(2):
            client.post(f"{chat}/actions", json={"type": "help"})
            assert "other" not in [event.kind for event in asked.through("state")]
        client.post("/api/shop/conversations")
        assert [(event.kind, event.data) for event in asked.through("other")] == [("other", {})]
        turn = client.post(f"{chat}/actions", json={"type": "help"}).json()["turn"]
        assert "other" not in [event.kind for event in plain.through("state", turn=turn)]


def test_an_owners_data_is_searched_sorted_and_paged(client, client_for, site, tmp_path):
    bottles = [{"producer": "Côte Nord", "wine_name": f"Lot {n}", "price": str(10 * n - 5)} for n in (1, 2, 3)]
    file = tmp_path / "cellar.json"
    file.write_text(json.dumps({"bottles": bottles, "remembered": bottles[:2]}), encoding="utf-8")
    wine.chart.data(Setup(str(site.store))).load(client.headers["x-user"], file)

    def page(name="bottles", by=client, **params):
        found = by.get(f"/api/wine/data/{name}", params=params).json()
        return [row["wine_name"] for row in found["rows"]], found["total"]

    assert page(sort="-price", offset=1, limit=1) == (["Lot 2"], 3)
    assert page(search="cote 3") == (["Lot 3"], 1)
    assert page("remembered", search="nord", limit=1) == (["Lot 2"], 2)
    assert page("consumed") == page(by=client_for()) == page(search="%_\0 x") == ([], 0)
    for query, status in {"bottles?sort=x": 400, "bottles?limit=201": 400, "bottles?offset=-1": 400, "x": 404}.items():
        assert client.get(f"/api/wine/data/{query}").status_code == status
