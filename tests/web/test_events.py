import threading

from support.web import PATIENCE, following, serving
from support.web_shop import Buy, Quote, Shop, chart
from turnchart.engine import Engine
from turnchart.hosts.web import create_app


def act(client, chat, action):
    action = {"type": "submit_text", "text": action} if isinstance(action, str) else action
    response = client.post(f"{chat}/actions?wait=false", json=action)
    assert response.status_code == 200
    return response.json()


def texts(heard):
    return [event.data["text"] for event in heard if event.kind == "message"]


def content(heard):
    return [event for event in heard if event.kind != "state"]


def test_messages_streamed_output_and_states_arrive_in_order(client, chat, shop):
    with following(client, chat) as events:
        assert texts(events.through("state")) == ["What would you like?"]
        act(client, chat, "slow pot")
        heard = events.through("stream", number=3)
        assert [(event.kind, event.id.partition("-")[0]) for event in heard] == [
            ("message", "2.1"),
            ("state", "2"),
            *(("stream", f"2~{number}") for number in (1, 2, 3)),
        ]
        assert (heard[1].data["input_enabled"], "cancel_request" in heard[1].data["actions"]) == (False, True)
        shop.go.set()
        *said, state = events.through("state", state="confirming")
        assert texts(said)[0] == "Buy slow pot for 12?"
        assert state.data["chips"] == client.get(chat).json()["chips"]
        assert 0 < state.data["timer"]["left"] <= state.data["timer"]["of"] == 600


def test_resuming_from_any_event_misses_and_doubles_nothing(client, chat, shop):
    client.post(f"{chat}/actions", json={"type": "submit_text", "text": "cup"})
    for action in ({"type": "help"}, {"type": "no"}, "slow pot"):
        act(client, chat, action)
    with following(client, chat) as events:
        heard = events.through("stream", number=3)
        act(client, chat, {"type": "help"})
        heard += events.through("state")
        shop.stream("more")
        heard += events.through("stream", number=4)
    assert len({event.id for event in heard}) == len(heard) > 15
    assert {event.kind for event in heard} == {"action", "message", "state", "stream"}
    for at, last in enumerate(heard[:-1], 1):
        with following(client, chat, last.id) as events:
            resumed = events.through("stream", number=4)
        # Chunks that were missed come after the messages that were.
        rest = sorted(content(heard[at:]), key=lambda event: event.kind == "stream")
        assert [event.data for event in content(resumed)] == [event.data for event in rest], last.id


def test_a_client_that_left_during_one_effect_hears_all_of_the_next(client, chat):
    act(client, chat, "slow pot")
    with following(client, chat) as events:
        last = events.through("stream", number=3)[-1]
    act(client, chat, {"type": "cancel_request"})
    act(client, chat, "slow cup")
    with following(client, chat, last.id) as events:
        heard = events.through("stream", number=3)
    assert [event.data["number"] for event in heard if event.kind == "stream"] == [1, 2, 3]


def test_output_that_starts_again_after_a_restart_is_heard_from_its_start(client_for, tmp_path):
    chat, store = "/api/shop/conversations/c", tmp_path / "store.db"
    with Shop(store).engine as engine, serving(create_app(engine, owner=lambda request: "local")) as url:
        engine.send("c", "slow pot", wait=False)
        with following(client_for(base=url), chat) as events:
            last = events.through("stream", number=3)[-1]

    def quote(quote, call):
        assert again.wait(PATIENCE)
        for word in ("Looking ", "in ", "the ", "back"):
            call.stream(word)
        assert done.wait(PATIENCE)
        return 12

    again, done = threading.Event(), threading.Event()
    with (
        Engine(chart, {Quote: quote, Buy: print}, store=store) as engine,
        serving(create_app(engine, owner=lambda request: "local")) as url,
    ):
        again.set()
        with following(client_for(base=url), chat, last.id) as events:
            heard = events.through("stream", number=4)
        done.set()
    assert "".join(event.data["chunk"] for event in content(heard)) == "Looking in the back"


def test_a_timer_speaks_unprompted(client, chat, shop):
    client.post(f"{chat}/actions", json={"type": "submit_text", "text": "cup"})
    with following(client, chat) as events:
        events.through("state")
        shop.skipped += 601
        assert events.through("state")[0].data["data"]["type"] == "expired"


def test_another_workers_steps_arrive_on_each_kind_of_store(client_for, store_location):
    here, there = (Shop(store_location).engine for _ in range(2))
    with here, there, serving(create_app(here, owner=lambda request: "local")) as url:
        there.open("c")
        with following(client_for(base=url), "/api/shop/conversations/c") as events:
            events.through("state")
            there.send("c", "cup")
            assert texts(events.through("state", state="confirming"))[:2] == ["cup", "Buy cup for 12?"]


def test_cleared_history_is_not_sent_to_a_new_client(client, chat):
    act(client, chat, {"type": "help"})
    act(client, chat, {"type": "reset"})
    with following(client, chat) as events:
        heard = events.through("state", history_from=3)
    assert texts(heard) == ["What would you like?"]


def test_deleting_a_conversation_ends_its_stream(client, chat):
    with following(client, chat) as events:
        events.through("state")
        client.delete(chat)
        assert [event.kind for event in events] == ["deleted"]
