"""The first version of a small chart, and a way to declare its successors by what differs."""

from attrs import frozen

from turnchart.engine import Chart, Chip, Effect, State, Transition, Write, report, say
from turnchart.engine.testing import Driver, VirtualClock
from turnchart.machines.parts import detour


@frozen
class Basket:
    item: str = ""
    price: float = 0.0


@frozen
class Quote(Effect[float]):
    item: str


@frozen
class Charge(Write[None]):
    price: float


def keep_item(turn):
    return turn.set(item=turn.event.text)


def keep_price(turn):
    return turn.set(price=turn.event.result)


def may_pass(turn):
    return turn.event.retryable


def question(name="offer", **options):
    return State(name, prompt="Buy {item}?", chips=[Chip("Buy", "buy")], **{"timeout": 60, **options})


def kiosk(*, offer=None, at=None, aside="aside", charging="charging", quote=Quote, charge=Charge, **options):
    """`offer` is the state that asks, and `at` the path by which transitions know it."""
    offer = offer or question()
    at = at or offer.name
    return Chart(
        "kiosk",
        [
            State("idle", prompt="What would you like?"),
            State("quoting", effect=quote),
            offer,
            State(aside, prompt="Here are the terms."),
            State(charging, effect=charge),
        ],
        [
            Transition("submit_text", "idle", "quoting", before=keep_item),
            Transition("done", "quoting", at, before=keep_price),
            Transition("failed", "quoting", "idle", after=report),
            Transition("buy", at, charging),
            Transition("timeout", at, "idle", after=report),
            Transition("done", charging, "idle", after=say("Thank you.")),
            Transition("failed", charging, "idle", unless=may_pass, after=report),
            *detour("terms", [at], aside, back="back"),
        ],
        **{"context": Basket, **options},
    )


def stopped_in(state, store, conversation="test", **options):
    """A conversation of the first version, left in this state."""
    chat = Driver(kiosk(), store=store, conversation=conversation, **{"clock": VirtualClock(), **options})
    chat.say("tea")
    if state != "quoting":
        chat.resolve(2.5)
    if action := {"aside": "terms", "charging": "buy"}.get(state):
        chat.do(action)
    assert chat.state == state
    return chat
