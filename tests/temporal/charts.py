"""The charts that the workers run. Their services note each run in the folder TRIAL, and stall when told to."""

import copy
import json
import os
import runpy
import time
from datetime import timedelta
from pathlib import Path

from attrs import frozen

from turnchart.engine import Chart, Effect, Retry, ServiceError, Signal, State, Transition, Write, say
from turnchart.machines import wine as wines

_bank = runpy.run_path(str(Path(__file__).parents[2] / "examples/bank.py"))


def trial(name):
    return Path(os.environ["TRIAL"], name)


def runs(conversation):
    path = trial(f"{conversation}.runs")
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def watched(service):
    """It stalls after its work and before its answer, for as long as CONVERSATION.stall exists."""

    def serve(effect, call):
        try:
            return service(effect, call)
        finally:
            with trial(f"{call.conversation}.runs").open("a") as file:
                print(json.dumps({"pid": os.getpid(), "key": call.key, "facts": call.facts}), file=file)
            while trial(f"{call.conversation}.stall").exists() and not call.cancelled.is_set():
                time.sleep(0.05)

    return serve


def with_watched(chart, kind, service=None):
    def services(setup):
        own = chart.services(setup)
        return {**own, kind: watched(service or own[kind])}

    object.__setattr__(changed := copy.copy(chart), "services", services)
    return changed


def transfer(it, call):
    """The example's account is one process's, so this keeps a ledger that workers share: a file for each key."""
    trial(f"{call.conversation}.paid.{call.key}").write_text(str(it.amount.amount))
    return "T-1"


bank = with_watched(_bank["chart"], _bank["Transfer"], transfer)
wine = with_watched(wines.chart, wines.AddBottle)


class Paid(Signal):
    cents: int


class Remind(Signal):
    pass


@frozen
class Look(Effect[str]):
    retry = Retry(attempts=3, delay=0.01)


@frozen
class Measure(Effect[str]):
    picture: str


@frozen
class Post(Write[str]):
    timeout = 0.5


@frozen
class Desk:
    cents: int = 0
    picture: str = ""


def look(effect, call):
    if len(runs(call.conversation)) < call.facts.get("failures", 0):
        raise ServiceError("server_error", retryable=True)
    return f"Found for {call.owner}."


def post(effect, call):
    if call.facts.get("hangs"):
        call.cancelled.wait()
        raise TimeoutError
    return "{}" * call.facts.get("size", 1)


def book(turn):
    return turn.schedule(Remind(), timedelta(seconds=turn.facts.get("seconds", 2)))


def take_payment(turn):
    cents = turn.context.cents + turn.event.cents
    return turn.set(cents=cents).say("Paid {cents}.", cents=cents)


desk = Chart(
    "desk",
    [
        "idle",
        State("waiting", timeout=1),
        State("looking", effect=Look),
        State("measuring", effect=Measure),
        State("posting", effect=Post),
    ],
    [
        Transition("ping", "idle", None, before=say("Pong.")),
        Transition("wait", "idle", "waiting"),
        Transition("timeout", "waiting", "idle", before=say("Time is up.")),
        Transition("book", "idle", None, before=book),
        Transition("remind", "*", None, before=say("A reminder.")),
        Transition("paid", "*", None, before=take_payment),
        Transition("look", "idle", "looking"),
        Transition("stop", "looking", "idle", before=say("Stopped.")),
        Transition("submit_image", "idle", "measuring", before=lambda turn: turn.set(picture=turn.event.picture)),
        Transition("post", "idle", "posting"),
        *(
            edge
            for state in ("looking", "measuring", "posting")
            for edge in (
                Transition("done", state, "idle", before=lambda turn: turn.say("{it}", it=turn.event.result)),
                Transition("failed", state, "idle", before=say("It failed.")),
            )
        ),
    ],
    context=Desk,
    signals=[Paid, Remind],
    services=lambda setup: {
        Look: watched(look),
        Post: watched(post),
        Measure: lambda it, call: f"{len(call.blob(it.picture))} bytes.",
    },
)
