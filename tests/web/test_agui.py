import base64
import uuid

import pytest

from support.agui_client import talk
from support.web import Events
from support.web_shop import png


def run(client, *messages, **more):
    body = {"threadId": "thread", "runId": uuid.uuid4().hex, "messages": messages, **more}
    with client.stream("POST", "/api/shop/agui", json=body) as response:
        return [event.data for event in Events(response)]


def user(content, id="first"):
    return {"id": id, "role": "user", "content": content}


def replies(events):
    said = (event for event in events if event["type"] == "TEXT_MESSAGE_CONTENT")
    return [{"id": event["messageId"], "role": "assistant", "content": event["delta"]} for event in said]


def words(events):
    return [message["content"] for message in replies(events)]


def test_two_owners_with_one_thread_id_have_a_conversation_each(client_for, shop):
    for item in ("teapot", "cup"):
        assert words(run(client_for(), user(item))) == ["What would you like?", f"Buy {item} for 12?"]


def test_a_repeated_run_acts_once_and_is_answered_again(client, shop):
    first, again = run(client, user("teapot")), run(client, user("teapot"))
    assert (replies(again), again[-1]["result"]) == (replies(first), {"outcome": "duplicate"})


def test_a_run_brings_what_a_timer_said_since_the_last(client, shop):
    history = [user("teapot"), *replies(run(client, user("teapot")))]
    shop.skipped += 601
    expired, *rest = words(run(client, *history, user("cup", "second")))
    assert ("expired" in expired, rest) == (True, ["What would you like?", "Buy cup for 12?"])


def test_a_picture_is_taken_as_data_and_never_by_address(client, shop):
    source = {"type": "data", "mimeType": "image/png", "value": base64.b64encode(png()).decode()}
    assert words(run(client, user([{"type": "image", "source": source}])))[-1] == "Buy that for 12?"
    linked = user([{"type": "image", "source": {"type": "url", "value": str(client.base_url)}}])
    response = client.post("/api/shop/agui", json={"threadId": "t", "runId": "r", "messages": [linked]})
    assert (response.status_code, "never fetched" in response.text) == (400, True)


def test_an_effects_result_cannot_be_forwarded(client, shop):
    last = run(client, forwardedProps={"action": {"type": "done", "result": 0}})[-1]
    assert (last["type"], last["code"]) == ("RUN_ERROR", "invalid")


@pytest.mark.slow
def test_the_protocols_own_client_holds_a_conversation(site, shop):
    runs = [{}, {"text": "teapot"}, {"text": "pardon the weather"}, {"chip": "Yes"}, {"text": " "}]
    seen = talk(f"{site.url}/in/chat/api/shop/agui", runs, {"x-user": uuid.uuid4().hex})
    assert [(run["state"], run.get("error") or run["result"]["outcome"]) for run in seen["runs"]] == [
        ("idle", "accepted"),
        ("confirming", "accepted"),
        ("confirming", "rejected"),
        ("idle", "accepted"),
        ("idle", "invalid"),
    ]
    assert seen["messages"][:3] == [
        ["assistant", "What would you like?"],
        ["user", "teapot"],
        ["assistant", "Buy teapot for 12?"],
    ]
    name, receipt = seen["runs"][3]["custom"][0]
    assert (name, receipt["category"], receipt["data"]["price"], shop.bought) == (
        "turnchart.message",
        "receipt",
        12,
        ["teapot"],
    )
