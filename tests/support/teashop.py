"""A small chart with one of everything: a request, a timed question and a write."""

from attrs import frozen

from turnchart.engine import Chart, Effect, Retry, State, Transition, Write, report, say
from turnchart.machines.parts import yes_no


@frozen
class Order:
    item: str = ""
    price: int = 0


@frozen
class Quote(Effect[int]):
    timeout = 2.0
    retry = Retry(attempts=3, delay=0.01)

    item: str


@frozen
class Buy(Write[None]):
    item: str


def shop(patience=60):
    return Chart(
        "shop",
        [
            State("idle", prompt="What would you like?"),
            State("quoting", effect=Quote),
            yes_no("confirming", "Buy {item} for {price}?", timeout=patience),
            State("buying", effect=Buy),
        ],
        [
            Transition("submit_text", "idle", "quoting", before=lambda turn: turn.set(item=turn.event.text)),
            Transition("done", "quoting", "confirming", before=lambda turn: turn.set(price=turn.event.result)),
            Transition("cancel_request", "quoting", "idle"),
            Transition("yes", "confirming", "buying"),
            Transition("no", "confirming", "idle"),
            Transition("timeout", "confirming", "idle", before=report),
            Transition("done", "buying", "idle", before=say("Bought {item}.")),
            Transition("failed", ["quoting", "buying"], "idle", before=report),
            Transition("help", "*", None, before=lambda turn: turn.say("Name a thing.").ask_again()),
            Transition("start_over", "*", "idle"),
        ],
        context=Order,
    )


chart = shop()
