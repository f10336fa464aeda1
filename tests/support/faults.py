"""A shop whose purchases land in a real table, and ways to make its store misbehave."""

import json
import time
from collections import Counter

from sqlalchemy import Column, MetaData, Table, Text, select

from support.teashop import Buy, Quote, chart
from turnchart.engine.replay import read_logs, read_store, replay
from turnchart.flows.parts.database import Database

PATIENCE = 60

_tables = MetaData()
_purchases = Table("purchases", _tables, Column("item", Text))


class Till:
    """The teashop's services. Nothing but the idempotency key keeps a purchase from landing twice."""

    def __init__(self, location):
        self.database = Database(location)
        self.database.install("purchases", _tables, 1)
        self.runs = Counter()
        self.services = {Quote: self.quote, Buy: self.buy}

    def quote(self, effect, call):
        self.runs[effect] += 1
        return 12

    def buy(self, effect, call, dawdle=lambda: None):
        def insert(connection):
            connection.execute(_purchases.insert().values(item=effect.item))
            dawdle()

        self.runs[effect] += 1
        self.database.write_once(call.owner, call.key, insert)

    @property
    def sold(self):
        with self.database.read() as connection:
            return sorted(connection.scalars(select(_purchases.c.item)))


def intercept(store, method, around):
    """Route one store's calls of `method` through `around(proceed, *arguments)`, until the result is called."""
    real = getattr(store, method)
    setattr(store, method, lambda *arguments: around(lambda: real(*arguments), *arguments))
    return lambda: setattr(store, method, real)


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not (found := holds()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.01)
    return found


def inputs(store, conversation="c"):
    return [json.loads(record)["input"] for _, record in store.journal(conversation)]


def kinds(store, conversation="c"):
    """The journal in brief: each action's type, and the kind of each other input."""
    return [input["action"]["type"] if "action" in input else input["kind"] for input in inputs(store, conversation)]


def errors(reply):
    return [message.data["type"] for message in reply.messages if message.category == "error"]


def cut_short(reply):
    return [message.data["text"] for message in reply.messages if message.data.get("cut_short")]


def assert_replays(store, *logs, chart=chart):
    """The logs, or else the journals, replay to just what the store holds."""
    replays = [replay(chart, recording) for recording in (read_logs(*logs) if logs else read_store(store))]
    assert [(it.fault, it.diverged) for it in replays] == [(None, None)] * len(replays)
    stored = {row.id: json.loads(row.snapshot) for row in store.conversations()}
    assert {it.recording.conversation: it.snapshot for it in replays} == stored
