"""The chart under fire: a streamed quote, a timed question, a write to a table in the same store, and signals."""

import random
import time
from datetime import timedelta

from attrs import frozen
from sqlalchemy import Column, MetaData, Table, Text

from turnchart.engine import Call, Chart, Effect, Services, Signal, State, Transition, Write, inline, report, say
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
    paid: tuple[str, ...] = ()
    reminded: tuple[str, ...] = ()


class Paid(Signal):
    item: str


class Remind(Signal):
    item: str


def take_payment(turn):
    item = turn.event.item
    return turn.set(paid=(*turn.context.paid, item)).schedule(Remind(item=item), timedelta(seconds=0.3), name=item)


def remind(turn):
    return turn.set(reminded=(*turn.context.reminded, turn.event.item))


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
        Transition("paid", "*", None, before=take_payment),
        Transition("remind", "*", None, before=remind),
    ],
    context=Order,
    signals=[Paid, Remind],
)


def services(database: Database) -> Services:
    """Each dawdles, so that kills land before, in and after its work. Half of the processes buy inline."""
    is_inline = random.SystemRandom().random() < 0.5
    longest = 0.005 if is_inline else 0.03  # An inline write holds the store's lock meanwhile.

    def quote(effect: Quote, call: Call) -> int:
        for word in ("Asking ", "around. "):
            call.stream(word)
            time.sleep(random.uniform(0, 0.04))
        return 12

    def buy(effect: Buy, call: Call) -> str:
        def insert(connection) -> str:
            connection.execute(purchases.insert().values(item=effect.item))
            return effect.item

        time.sleep(random.uniform(0, longest))
        bought = database.write_once(call.owner, call.key, insert)
        time.sleep(random.uniform(0, longest))
        return bought

    return {Quote: quote, Buy: inline(buy, database) if is_inline else buy}
