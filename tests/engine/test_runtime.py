"""`Caller` and `Runner` with the simplest host: one that keeps everything in memory and passes JSON between them."""

import asyncio
import json
import time

import pytest
from attrs import frozen

from turnchart.engine import Chart, Engine, ServiceError, State, Transition, Write, say
from turnchart.engine.runtime import Caller, Runner
from turnchart.engine.stores import MemoryStore


@frozen
class Print(Write[str]): ...


@frozen
class Job:
    receipt: str = ""


chart = Chart(
    "printer",
    ["idle", State("printing", effect=Print)],
    [
        Transition("print", "idle", "printing"),
        Transition("done", "printing", "idle", before=lambda turn: turn.set(receipt=turn.event.result).say("Done.")),
        Transition("failed", "printing", "idle", before=say("Not printed.")),
    ],
    context=Job,
)


def carried(value):
    return json.loads(json.dumps(value))


def send(runner, store, action):
    caller = Caller(chart, most_bytes=1000)
    request = carried(caller.request("send", "c", "ann", action, start=True))
    status, _ = runner.apply(store, request, time.time())
    while store.load("c").effect:
        runner.apply(store, carried(asyncio.run(runner.perform(store, "c"))), time.time())
    return caller.reply(store, request, carried(status))


def jammed(effect, call):
    raise ServiceError("server_error")


@pytest.mark.parametrize("service", [lambda effect, call: "ok", jammed])
def test_the_halves_reply_as_the_engine_does(service):
    runner, store, once = Runner(chart, {Print: service}), MemoryStore(), {"type": "print", "id": 1}
    with Engine(chart, {Print: service}) as engine:
        for action in (once, once, "what?", {"type": "unknown"}, b"{", {"type": "print", "turn": 1}):
            assert send(runner, store, action) == engine.send("c", action, owner="ann")


def test_an_action_past_the_hosts_limit_is_invalid():
    reply = send(Runner(chart, {Print: jammed}), MemoryStore(), "a" * 1000)
    assert (reply.outcome, "at most 1 KB" in reply.text) == ("invalid", True)


@pytest.mark.parametrize("size", [1900, 5000])
def test_a_write_whose_result_is_past_the_hosts_limit_has_landed(size):
    keys, store = [], MemoryStore()
    runner = Runner(chart, {Print: lambda effect, call: keys.append(call.key) or "a" * size}, most_bytes=2000)
    reply = send(runner, store, {"type": "print"})
    assert [chip.label for chip in reply.chips] == ["Continue"]
    assert send(runner, store, reply.chips[0].action).state == "idle"
    assert len(keys) == 1
