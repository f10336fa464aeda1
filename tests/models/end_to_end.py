"""`make test-model`: a conversation with each chart, through a real model. Its name keeps it out of other runs.

A small model is often wrong, so nothing here expects a right answer, and the user never agrees to anything.
"""

import json
import os
import time
from pathlib import Path

import pytest
from pydantic import BaseModel

from support.command import installed_charts
from support.local_model import NAME, served
from turnchart.engine import Call, Engine, Raised, ReadText, ServiceError, Setup, Write
from turnchart.engine.models import Gateway, Prompt, Tool
from turnchart.engine.replay import read_logs, replay

MODEL = f"ollama_chat/{NAME}"
SLACK = 15.0
"""Seconds for the engine's own work in a turn."""

# What is said, and the words that the owner's data must keep to the end. With none, nothing at all may be written.
CONVERSATIONS = {
    "bank": (["pay Ana 20 dollars", "I suppose one could"], None),
    "wine": (["a red called Moonrake by Tarn Hollow, 2019"], None),
    "story": (["create a novel called Salt", "the sea book has had its day"], "Salt"),
    "kitchen": (["put 6 eggs in the fridge", "those oval things have had their day"], "egg"),
    "sld": (["add a bulb in the porch", "would an electrician approve of this?"], "Bulb"),
}


@pytest.fixture(scope="module")
def answered():
    """The charts in which the model had begun an answer before its time was up."""
    names = []
    yield names
    print(f"\nThe model answered in: {', '.join(names)}")
    assert names, "The model never answered. Raise TURNCHART_MODEL_TIMEOUT."


@pytest.fixture(scope="module", autouse=True)
def server():
    with served() as address, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OLLAMA_API_BASE", address)
        timeout = os.environ.get("TURNCHART_MODEL_TIMEOUT", "170")
        patch.setenv("TURNCHART_MODEL_TIMEOUT", timeout)
        patch.setattr(ReadText, "timeout", float(timeout))  # On a busy CPU, the prompt alone takes its usual limit.
        patch.syspath_prepend(Path(__file__).parents[2] / "examples")
        # Loading the model is no part of any turn.
        Gateway([MODEL]).reply(Prompt("Say hello.", max_tokens=4), Call("load"))
        yield


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_every_turn_ends_in_time_nothing_is_done_without_consent_and_the_log_replays(name, tmp_path, answered):
    chart = installed_charts().get(name) or __import__(name).chart
    lines, kept = CONVERSATIONS[name]
    store, log, events, turns = str(tmp_path / "store.db"), tmp_path / "log.jsonl", [], []
    with Engine(chart, store=store, models=[MODEL], log=log) as engine:
        engine.listen(events.append)
        reply = engine.open("chat")
        for line in lines:
            first, began = reply.turn + 1, time.monotonic()
            reply = engine.send("chat", line)
            turns.append((range(first, reply.turn + 1), time.monotonic() - began))
            print(f"\n{name}> {line}\n{reply.text[:400]}\n({turns[-1][1]:.0f} s, {reply.state})")
            assert reply.text.strip()
            assert reply.input_enabled
            assert json.loads(json.dumps(reply.as_json()))["state"] == reply.state
    assert not [event for event in events if isinstance(event, Raised)]

    (recording,) = read_logs(log)
    replayed = replay(chart, recording)
    assert (replayed.diverged, replayed.fault, replayed.turn) == (None, None, reply.turn)

    started = {
        one.turn: chart.effects[one.record["effect"]["name"]] for one in replayed.entries if one.record.get("effect")
    }
    for steps, seconds in turns:
        assert seconds < SLACK + sum(
            started[turn].timeout * started[turn].retry.attempts for turn in steps if turn in started
        )
    if kept:
        assert kept in chart.data(Setup(store)).dump("local")
    else:
        assert not [effect for effect in started.values() if issubclass(effect, Write)]

    assert [effect for effect in started.values() if effect is ReadText or effect.asks_model]
    if heard := [one.input for one in replayed.entries if one.input.get("usage")]:
        print(json.dumps(heard)[:800])
        answered.append(name)


class Lamp(BaseModel):
    on: bool


def test_ollama_itself_says_that_a_model_lacks_tools():
    with pytest.raises(ServiceError) as raised:
        Gateway(["ollama_chat/weights"]).reply(Prompt("Light it."), Call("k"), tools=[Tool("lamp", "Switch it.", Lamp)])
    assert "does not support tools" in raised.value.advice
