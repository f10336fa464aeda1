import base64
import json
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from support.web import PATIENCE, following, serving, until
from support.web_shop import Shop, chart, png
from turnchart.engine import AsyncEngine, Chart, Engine, InputError, Setup, State, StoreError, Transition, say
from turnchart.engine.stores import SQLiteStore
from turnchart.hosts.web import create_app
from turnchart.machines import wine

TEAPOT = {"type": "submit_text", "text": "teapot"}


def picture(data):
    return {"type": "submit_image", "data": base64.b64encode(data).decode()}


def test_a_conversation_is_started_acted_on_read_listed_and_deleted(client, chat, shop):
    asked = client.post(f"{chat}/actions", json=TEAPOT).json()
    assert (asked["outcome"], asked["path"], asked["input_enabled"]) == ("accepted", ["quoting", "confirming"], True)
    assert [message["text"] for message in asked["messages"]][:2] == ["teapot", "Buy teapot for 12?"]
    done = client.post(f"{chat}/actions", json=asked["chips"][0]["action"]).json()
    assert (done["state"], shop.bought) == ("idle", ["teapot"])
    assert client.get(chat, params={"since": asked["turn"]}).json()["messages"] == done["messages"]
    [listed] = client.get("/api/shop/conversations").json()["conversations"]
    assert (listed["conversation"], listed["turn"]) == (done["conversation"], done["turn"])
    assert client.delete(chat).status_code == 204
    assert client.post(f"{chat}/actions", json=TEAPOT).status_code == 404
    assert client.get("/api/shop/conversations").json() == {"conversations": []}


@pytest.mark.parametrize(
    ("action", "outcome", "status"),
    [
        ({**TEAPOT, "id": "once"}, "duplicate", 200),
        ({"type": "yes", "turn": 1}, "stale", 409),
        ({"type": "cancel_request"}, "rejected", 409),
        ({"type": "dance"}, "invalid", 422),
        ({"type": "kick"}, "failed", 503),
        ({"type": "timeout"}, "invalid", 422),
        ({"type": "done", "result": 1}, "invalid", 422),
        ({"kind": "timeout", "state": "confirming"}, "invalid", 422),
        ({"type": "no", "kind": "timeout", "state": "confirming"}, "invalid", 422),
    ],
)
def test_an_action_that_is_not_taken_has_a_status_and_changes_nothing(client, chat, action, outcome, status):
    before = client.post(f"{chat}/actions", json={**TEAPOT, "id": "once"}).json()
    response = client.post(f"{chat}/actions", json=action)
    assert (response.status_code, response.json()["outcome"], response.json()["turn"]) == (
        status,
        outcome,
        before["turn"],
    )
    assert "our secret" not in response.text


def test_without_waiting_the_reply_comes_while_the_effect_runs(client, chat):
    reply = client.post(f"{chat}/actions?wait=false", json={"type": "submit_text", "text": "slow"}).json()
    assert (reply["state"], reply["input_enabled"]) == ("quoting", False)


def test_another_owners_conversation_is_answered_like_a_missing_one(client, client_for, chat):
    digest = client.post(f"{chat}/actions", json=picture(png())).json()["messages"][0]["data"]["picture"]
    other = client_for(base=str(client.base_url).replace("/in/chat", "/debug"))
    calls = [("GET", ""), ("DELETE", ""), ("POST", "/actions")]
    for method, rest in calls + [("GET", rest) for rest in ("/events", "/inspection", f"/pictures/{digest}")]:
        theirs, missing = (other.request(method, url + rest, json={"type": "no"}) for url in (chat, chat + "0"))
        assert (theirs.status_code, theirs.text) == (missing.status_code, missing.text)
        assert theirs.status_code == 404
    assert other.get("/api/shop/conversations").json() == {"conversations": []}
    assert client.get(chat.replace("/shop/", "/wine/")).status_code == 404
    assert client.get(chat).json()["state"] == "confirming"


def test_an_owners_data_goes_to_that_owner_alone(site, client, client_for, tmp_path):
    file = tmp_path / "cellar.json"
    file.write_text(json.dumps({"bottles": [{"producer": "Penfolds", "wine_name": "Grange", "vintage": "2016"}]}))
    wine.chart.data(Setup(str(site.store))).load(client.headers["x-user"], file)
    assert [bottle["wine_name"] for bottle in client.get("/api/wine/data").json()["bottles"]] == ["Grange"]
    assert client_for().get("/api/wine/data").json()["bottles"] == []
    sheet = client.get("/api/wine/data?format=csv")
    assert (sheet.headers["content-type"], "Grange" in sheet.text) == ("text/csv; charset=utf-8", True)
    assert "sandbox" in sheet.headers["content-security-policy"]
    assert [client.get(url).status_code for url in ("/api/wine/data?format=html", "/api/shop/data")] == [400, 404]


def test_with_no_owner_nothing_but_the_page_is_served(client, chat):
    del client.headers["x-user"]
    urls = ["/", "/api/charts", "/openapi.json", chat, "/api/wine/data", "/api/nothing/data"]
    assert [client.get(url).status_code for url in urls] == [200, 401, 401, 401, 401, 401]


def test_the_context_and_journal_are_shown_only_if_the_host_says_so(site, client, chat):
    seen = [client.post(f"{chat}/actions", json=TEAPOT), client.get(chat), client.get("/openapi.json")]
    with following(client, chat) as events:
        assert "our secret" not in repr([events.through("state"), *(response.text for response in seen)])
    assert [client.get(url).status_code for url in (f"{chat}/inspection", "/api/shop/diagrams")] == [404, 404]
    assert client.get(f"{site.url}/debug{chat}/inspection").json()["context"]["margin"] == "our secret"


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (png(), "image/png"),
        (b'<?xml version="1.0"?><svg width="9" height="9"><script/></svg>', "application/octet-stream"),
    ],
    ids=["png", "svg"],
)
def test_a_picture_comes_back_with_a_type_that_cannot_run(client, chat, data, kind):
    reply = client.post(f"{chat}/actions", json=picture(data)).json()
    response = client.get(f"{chat}/pictures/{reply['messages'][0]['data']['picture']}")
    assert (response.content, response.headers["content-type"]) == (data, kind)
    assert response.headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "https://other.example"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://["}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"origin": "https://shop.example", "sec-fetch-site": "same-site"}, 403),
        ({"origin": "https://proxied.example", "sec-fetch-site": "same-origin"}, 200),
        ({"origin": "https://friend.example", "sec-fetch-site": "cross-site"}, 200),
        ({"origin": "http://shop.example", "host": "shop.example"}, 200),
    ],
)
def test_another_site_cannot_act(client, chat, headers, status):
    assert client.post(f"{chat}/actions", json={"type": "help"}, headers=headers).status_code == status
    assert client.get(chat).json()["turn"] == (2 if status == 200 else 1)


@pytest.mark.parametrize(
    ("site_of_page", "mode", "status"),
    [
        ("cross-site", "no-cors", 403),
        ("same-site", "no-cors", 403),
        ("same-origin", "no-cors", 200),
        ("cross-site", "navigate", 200),
    ],
)
def test_another_site_may_link_here_but_not_load_from_here(client, chat, site_of_page, mode, status):
    assert client.get(chat, headers={"sec-fetch-site": site_of_page, "sec-fetch-mode": mode}).status_code == status


def test_an_action_under_way_does_not_bring_back_a_deleted_conversation(client, chat, shop, monkeypatch):
    send, sending, deleted = shop.engine.send, threading.Event(), threading.Event()

    def late(*args, **options):
        sending.set()
        deleted.wait(PATIENCE)
        return send(*args, **options)

    monkeypatch.setattr(shop.engine, "send", late)
    with ThreadPoolExecutor() as pool:
        acting = pool.submit(client.post, f"{chat}/actions", json={"type": "help"})
        assert sending.wait(PATIENCE)
        assert client.delete(chat).status_code == 204
        deleted.set()
        assert acting.result().status_code == 404
    assert client.get(chat).status_code == 404


@pytest.mark.parametrize("rest", ["/actions", None], ids=["action", "agui"])
def test_a_body_that_is_declared_too_big_is_refused_before_it_is_sent(site, client, chat, rest):
    path = chat + rest if rest else "/api/shop/agui"
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port), PATIENCE) as connection:
        head = f"POST /in/chat{path} HTTP/1.1\r\nhost: x\r\nx-user: {client.headers['x-user']}\r\n"
        connection.sendall(f"{head}content-length: 50000000\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_of_unstated_length_is_refused_once_it_is_too_big(client, chat):
    response = client.post(f"{chat}/actions", content=(b" " * 2**20 for _ in range(40)))
    assert (response.status_code, "25 MB" in response.json()["error"]) == (413, True)


@pytest.mark.parametrize("query", ["?since=-1", "?since=x", f"?since={10**30}", "/events?after=1.x", "/events?after=٣"])
def test_a_bad_parameter_is_named(client, chat, query):
    response = client.get(chat + query)
    assert (response.status_code, list(response.json())) == (400, ["error"])


def test_openapi_is_built_from_each_charts_actions_and_knows_the_prefix(client):
    described = client.get("/openapi.json").json()
    schemas = described["components"]["schemas"]
    assert described["servers"] == [{"url": "/in/chat"}]
    assert set(schemas["shop.Action"]["discriminator"]["mapping"]) == set(chart.actions)
    assert schemas["wine.action.select_match"]["required"] == ["type", "match_id"]
    assert schemas["wine.action.submit_image"]["required"] == ["type", "data"]
    assert schemas["wine.action.retry"]["properties"]["type"]["enum"] == ["retry", "try_again"]


def test_the_page_is_served_under_a_strict_policy_and_nothing_else_is(client):
    assert "script-src 'self';" in client.get("/").headers["content-security-policy"]
    assert client.get("/static/page.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/static/..%2Fapp.py").status_code == 404


def test_a_mounted_app_fires_timers_before_any_request_and_closes_only_its_own_engines(tmp_path):
    waiting = State("waiting", timeout=0.01)
    timed = Chart("timed", [waiting, "over"], [Transition("timeout", "waiting", "over", before=say("Too late."))])
    path = tmp_path / "store.db"
    with Engine(timed, store=path, clock=lambda: 0) as earlier:
        earlier.open("c")
    with Shop().engine as given, closing(SQLiteStore(path)) as store:
        before = set(threading.enumerate())
        app = create_app(timed, given, owner=lambda request: "local", store=path)
        until(lambda: store.load("c").state == "over")
        app.close()
        assert "turnchart" not in {thread.name for thread in set(threading.enumerate()) - before}
        assert given.send("c", "teapot").state == "confirming"


def test_an_async_engine_and_an_async_owner_work_without_the_page(client_for):
    async def owner(request):
        return "ann"

    with serving(create_app(Shop(kind=AsyncEngine).engine, owner=owner, page=False)) as url:
        client = client_for(base=url)
        started = client.post("/api/shop/conversations").json()["conversation"]
        assert client.post(f"/api/shop/conversations/{started}/actions", json=TEAPOT).json()["state"] == "confirming"
        assert client.get("/").status_code == 404


def test_a_broken_store_is_a_503_that_does_not_name_it(client, chat, shop, monkeypatch):
    def load(conversation):
        raise StoreError("Cannot use the store private.db.")

    monkeypatch.setattr(shop.engine.store, "load", load)
    response = client.get(chat)
    assert (response.status_code, "private" in response.text) == (503, False)


def test_charts_need_names_of_their_own():
    with pytest.raises(InputError, match="own name"):
        create_app(chart, chart, owner=lambda request: "ann")


def test_a_missing_extra_is_named(monkeypatch):
    for name in [name for name in sys.modules if name.startswith(("starlette.", "turnchart.hosts.web."))]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "starlette", None)
    with pytest.raises(InputError, match=r"\.\[web\]"):
        create_app(chart, owner=lambda request: "ann")
