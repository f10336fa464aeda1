"""The chart under fire: a streamed quote, a timed question, and a write to a table in the same store."""

import random
import time

from attrs import frozen
from sqlalchemy import Column, MetaData, Table, Text

from turnchart.engine import Call, Chart, Effect, Services, State, Transition, Write, report, say
from turnchart.flows.parts.database import Database
from turnchart.machines.parts import yes_no

PATIENCE = 2.0
"""Seconds for which a question stays open."""

tables = MetaData()
# No unique constraint: a doubled write must be able to land, or it could not be counted.
purchases = Table("purchases", tables, Column("item", Text))


@frozen
class Order:
    item: str = ""


@frozen
class Quote(Effect[int]):
    item: str


@frozen
class Buy(Write[str]):
    item: str


chart = Chart(
    "orders",
    [
        State("idle", prompt="What would you like?"),
        State("quoting", effect=Quote),
        yes_no("confirming", "Buy {item}?", timeout=PATIENCE),
        State("buying", effect=Buy),
    ],
    [
        Transition("submit_text", "idle", "quoting", before=lambda turn: turn.set(item=turn.event.text)),
        Transition("done", "quoting", "confirming"),
        Transition("cancel_request", "quoting", "idle"),
        Transition("yes", "confirming", "buying"),
        Transition("no", "confirming", "idle"),
        Transition("help", "confirming", None, before=lambda turn: turn.ask_again()),
        Transition("timeout", "confirming", "idle", before=report),
        Transition("done", "buying", "idle", before=say("Bought {item}.")),
        Transition("failed", ["quoting", "buying"], "idle", before=report),
    ],
    context=Order,
)


def services(database: Database) -> Services:
    """Each dawdles, so that kills land before, in and after its work."""

    def quote(effect: Quote, call: Call) -> int:
        for word in ("Asking ", "around. "):
            call.stream(word)
            time.sleep(random.uniform(0, 0.04))
        return 12

    def buy(effect: Buy, call: Call) -> str:
        def insert(connection) -> str:
            connection.execute(purchases.insert().values(item=effect.item))
            return effect.item

        time.sleep(random.uniform(0, 0.03))
        bought = database.write_once(call.owner, call.key, insert)
        time.sleep(random.uniform(0, 0.03))
        return bought

    return {Quote: quote, Buy: buy}
