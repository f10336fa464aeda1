"""Facts come from the host, and from a browser only its locale and time zone. Signals come from no client."""

import json

import pytest

from turnchart.engine import Chart, Engine, Signal, State, Transition
from turnchart.hosts.web import create_app

BROWSER = {"turnchart-locale": "de-AT", "turnchart-timezone": "Europe/Vienna"}


class PaymentCleared(Signal):
    pass


def tell(turn):
    return turn.say("{facts}", facts=json.dumps(dict(turn.facts)))


chart = Chart(
    "desk",
    [State("idle", on_enter=tell), State("paid")],
    [Transition("submit_text", "idle", None, before=tell), Transition("payment_cleared", "idle", "paid")],
    signals=[PaymentCleared],
)


def from_header(request):
    return json.loads(request.headers.get("x-facts", "null"))


async def from_header_later(request):
    return from_header(request)


@pytest.fixture(params=[from_header, from_header_later])
def desk(request):
    from starlette.testclient import TestClient

    with Engine(chart) as engine, TestClient(create_app(engine, owner=lambda _: "ann", facts=request.param)) as client:
        yield client


def facts_in(response):
    return json.loads(response.json()["messages"][-1]["text"])


def test_the_browser_fills_only_the_locale_and_zone_that_the_host_leaves_out(desk):
    started = desk.post("/api/desk/conversations", headers={**BROWSER, "x-facts": '{"tier": 1, "locale": "fr"}'})
    assert facts_in(started) == {"tier": 1, "locale": "fr", "timezone": "Europe/Vienna"}

    def say(headers):
        actions = f"/api/desk/conversations/{started.json()['conversation']}/actions"
        return facts_in(desk.post(actions, json={"type": "submit_text", "text": "hi"}, headers=headers))

    assert say({}) == facts_in(started)
    assert say({**BROWSER, "turnchart-tier": "9"}) == {"tier": 1, "locale": "de-AT", "timezone": "Europe/Vienna"}
    assert say({**BROWSER, "turnchart-timezone": "Mars/Olympus", "x-facts": "{}"}) == {"locale": "de-AT"}
    assert say({"turnchart-locale": "?", "turnchart-timezone": "../x"}) == {"locale": "de-AT"}


def test_an_agui_run_has_facts_and_no_route_takes_or_describes_a_signal(desk):
    def run(**more):
        body = {"threadId": "t", "runId": "r", "messages": [{"id": "1", "role": "user", "content": "hi"}], **more}
        return desk.post("/api/desk/agui", json=body, headers={"x-facts": '{"tier": "gold"}'}).text

    signal = {"type": "payment_cleared"}
    assert "gold" in run()
    assert '"code":"invalid"' in run(forwardedProps={"action": signal})
    conversation = f"/api/desk/conversations/{desk.post('/api/desk/conversations').json()['conversation']}"
    reply = desk.post(f"{conversation}/actions", json=signal).json()
    assert (reply["outcome"], reply["state"]) == ("invalid", "idle")
    assert "cleared" not in desk.get("/openapi.json").text.lower()


def test_the_events_that_the_page_shows_are_in_the_browsers_language():
    from starlette.testclient import TestClient

    greeter = Chart("greeter", [State("idle", prompt="Hello.")], locales={"de": {"Hello.": "Hallo."}})
    with Engine(greeter) as engine, TestClient(create_app(engine, owner=lambda _: "ann")) as client:
        started = client.post("/api/greeter/conversations", headers=BROWSER).json()["conversation"]
        history = client.get(f"/api/greeter/conversations/{started}/messages").json()["events"]
        run = {"threadId": "t", "runId": "r", "messages": [], "tools": [], "context": []}
        streamed = client.post("/api/greeter/agui", json=run, headers=BROWSER).text
    assert [event["data"]["text"] for event in history] == ["Hallo."]
    assert "Hallo." in streamed
