"""What the first release wrote. If one of these fails, add a migration: the fixtures stay as they are."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from upgrades.format_1.chart import Post, Weigh, chart, first

from support.postgres import administer, schema_of
from turnchart.engine import Engine, Setup
from turnchart.engine.replay import BLANK_PICTURE, forecast, read_logs, read_store, replay
from turnchart.engine.stores import open_store
from turnchart.engine.testing import Driver, Fake, VirtualClock
from turnchart.machines import kitchen, sld, story, wine

ASSISTANTS = {package.chart.name: package.chart for package in (wine, story, kitchen, sld)}
FIXTURES = Path(__file__).parent / "format_1"


def fixture(location, suffix):
    return (FIXTURES / ("postgres" if "://" in location else "sqlite")).with_suffix(suffix).read_text("utf-8")


@pytest.fixture
def store(store_location):
    dump = fixture(store_location, ".sql")
    if "://" in store_location:
        with administer(store_location) as connection:
            connection.execute(dump.replace("format_1", schema_of(store_location)))
    else:
        with closing(sqlite3.connect(store_location)) as connection:
            connection.executescript(dump)
    with closing(open_store(store_location)) as opened:
        yield opened


def export(store, name, owner):
    return json.loads(ASSISTANTS[name].data(Setup(store.location)).dump(owner))


def less_new_fields(now, then):
    """A later export may hold more fields, and must hold all of these."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: less_new_fields(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [*map(less_new_fields, now, then)]
    return now


def test_every_owners_data_is_exported_whole(store):
    for name, owners in json.loads(fixture(store.location, ".json")).items():
        for owner, then in owners.items():
            assert less_new_fields(export(store, name, owner), then) == then


def test_no_conversation_is_stranded_or_falls_back(store):
    names = {row.chart for row in store.conversations()}
    charts = [chart if name == "post" else ASSISTANTS[name] for name in names]
    assert {found.fate for each in charts for found in forecast(each, store)} == {"fits", "migrates"}


@pytest.mark.parametrize(
    ("conversation", "lines", "mark", "change"),
    [
        ("wine-question", ["yes", "remember"], '"wine_name": "Sassicaia"', 1),
        ("wine-form", ["skip", "£99", "skip", "add quickly"], "Cave à vin", 1),
        ("wine-write", [], '"wine_name": "Tignanello"', 1),
        ("story-timer", ["yes"], '"label": "Harbour Study"', -1),
        ("kitchen-timer", ["yes"], '"name": "sugar"', -1),
        ("kitchen-write", [], '"name": "rice"', 1),
        ("sld-write", [], '"name": "Geyser Point"', 1),
        ("sld-done", ["undo"], '"sourceItemId"', -1),
    ],
)
def test_an_assistant_carries_on_to_a_change_in_its_data(store, conversation, lines, mark, change):
    row = store.load(conversation)

    def marks():
        return json.dumps(export(store, row.chart, row.owner), ensure_ascii=False).count(mark)

    before = marks()
    chat = Driver(ASSISTANTS[row.chart], store=store, conversation=conversation, owner=row.owner)
    assert [chat.say(line).outcome for line in lines] == ["accepted"] * len(lines)
    assert marks() == before + change


def test_every_conversation_of_an_assistant_shows_its_history_and_takes_a_command(store):
    for row in store.conversations():
        if row.chart != "post" and not row.effect:
            chat = Driver(ASSISTANTS[row.chart], store=store, conversation=row.id, owner=row.owner)
            assert any(message.role == "user" for message in chat.last.messages)
            assert chat.say("help").outcome == "accepted"


def test_a_worker_fires_the_timers_and_finishes_the_effects(store):
    key, clock, posted = store.load("post-write").effect, VirtualClock(), []
    clock.advance(601)
    services = {
        Weigh: lambda effect, call: len(call.blob(effect.picture)),
        Post: lambda effect, call: posted.append((effect.address, call.key)),
    }
    with Engine(chart, services, store=store, clock=clock) as engine:
        deadline = time.monotonic() + 10
        while store.due("post", clock(), float("inf")):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        assert posted == [("Tromsø", key)]
        assert f"Post {len(BLANK_PICTURE)} g?" in engine.read("post-picture").text
        for conversation in ("post-timer", "post-version-1"):
            assert engine.read(conversation).text.endswith("Too late.\nWhere to?")
        assert engine.send("post-write", {"type": "post", "id": "tap-1"}).outcome == "duplicate"


def test_a_parked_write_can_be_tried_again(store):
    assert "Posted." in Driver(chart, {Post: Fake()}, store=store, conversation="post-parked").tap("Try Again").text


def replays_to_its_end(recording):
    replayed = replay(first if recording.conversation == "post-version-1" else chart, recording)
    assert (replayed.diverged, replayed.fault, replayed.turn) == (None, None, recording.last_turn)
    return replayed


def test_the_journals_replay(store):
    assert len([replays_to_its_end(recording) for recording in read_store(store) if recording.chart == "post"]) == 7


def test_the_log_replays():
    replays = {it.conversation: replays_to_its_end(it) for it in read_logs(FIXTURES / "log.jsonl")}
    assert (len(replays), replays["post-migrated"].migrated_at) == (7, 4)
    assert replays["post-long"].entries[-1].raised == "LookupError"
    assert replay(chart, replays["post-long"].recording, since=25).turn == replays["post-long"].turn
