from attrs import frozen

from turnchart.engine import Chart, Effect, Engine, State, Transition, Write, report, say
from turnchart.machines.parts import yes_no


@frozen
class Order:
    item: str = ""
    price: int = 0


@frozen
class Quote(Effect[int]):
    item: str


@frozen
class Buy(Write[None]):
    item: str


confirming = yes_no("confirming", "Buy {item} for £{price}?", timeout=60)
states = ["idle", State("quoting", effect=Quote), confirming, State("buying", effect=Buy)]
transitions = [
    Transition("submit_text", "idle", "quoting", before=lambda turn: turn.set(item=turn.event.text)),
    Transition("done", "quoting", "confirming", before=lambda turn: turn.set(price=turn.event.result)),
    Transition("yes", "confirming", "buying"),
    Transition("no", "confirming", "idle"),
    Transition("timeout", "confirming", "idle", before=report),
    Transition("done", "buying", "idle", before=say("Your {item} is on its way.")),
    Transition("failed", ["quoting", "buying"], "idle", before=report),
]
chart = Chart("shop", states, transitions, context=Order)

if __name__ == "__main__":
    services = {Quote: lambda quote, call: 12, Buy: lambda buy, call: print("Ordered", buy.item, "as", call.key)}
    with Engine(chart, services, store="shop.db") as engine:
        for action in ("teapot", {"type": "yes"}, {"type": "yes"}):
            print(engine.send("alice", action).text)
