"""A small chart with one of everything that a replay must reproduce, and variants of it that differ in one way."""

import time

from attrs import frozen

from turnchart.engine import Chart, Chip, Effect, State, Transition, Write, report, say


@frozen
class Order:
    item: str = ""
    price: int = 0
    receipt: str = ""
    placed: float = 0.0
    tip: int = 0


@frozen
class Quote(Effect[int]):
    item: str


@frozen
class Charge(Write[None]):
    price: int
    receipt: str


def take_item(turn):
    if getattr(turn.event, "text", "") == "boom":
        raise ValueError("no such item")
    return take_any_item(turn)


def take_any_item(turn):
    return turn.set(item=turn.event.text or "a picture", receipt=turn.fresh_id(), placed=turn.now.timestamp())


def take_price(turn):
    return turn.set(price=100 // (100 // turn.event.result))


def is_dear(turn):
    return turn.event.result > 100


def shop(*, take=take_item, price=take_price, dear=is_dear, ask="ask", words=(), yes=("Buy", "buy"), **changed):
    return Chart(
        "shop",
        [
            State("idle", prompt="What would you like?"),
            State("quoting", effect=Quote),
            State("offer", prompt=ask, chips=[Chip(*yes), Chip("Leave", "leave")], timeout=changed.get("timeout", 60)),
            State("charging", effect=Charge),
        ],
        [
            Transition("submit_text", "idle", "quoting", before=take),
            Transition("submit_image", "idle", "quoting", before=take),
            Transition("cancel_request", "quoting", "idle"),
            Transition("done", "quoting", "idle", conditions=dear, after=say("Too dear.")),
            Transition("done", "quoting", "offer", before=price),
            Transition("failed", "quoting", "idle", after=report),
            Transition("buy", "offer", "charging"),
            Transition("haggle", "offer", "quoting"),
            Transition("leave", "offer", "idle"),
            Transition("timeout", "offer", "idle", after=report),
            Transition("done", "charging", "idle", after=say(changed.get("thanks", "Thank you."))),
        ],
        context=changed.get("context", Order),
        wording={"ask": "Shall I order it?", **dict(words)},
    )


@frozen
class TippedOrder(Order):
    tip: int = 5


chart = shop()
reworded = shop(words={"ask": "Do you want it?"})
stricter = shop(dear=lambda turn: turn.event.result > 10)
fixed = shop(take=take_any_item)
impure = shop(take=lambda turn: take_item(turn).set(placed=time.time_ns() / 1e9))
