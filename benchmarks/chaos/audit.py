"""What users were told, set against the store, the table of purchases and the logs."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from orders import chart, purchases
from sqlalchemy import select
from users import Users

from turnchart.engine.replay import read_logs, replay
from turnchart.engine.stores import Row, Store
from turnchart.flows.parts.database import Database


def is_at_rest(row: Row) -> bool:
    """Every question has a timer, so a conversation that is left alone must come back to the start."""
    return row.state == "idle" and not row.effect and row.due is None


def audit(store: Store, database: Database, logs: Sequence[Path], users: Users) -> tuple[dict, dict]:
    """What went on, and the counts that must be zero."""
    rows = {row.id: row for row in store.conversations()}
    records = [(id, json.loads(record)) for id in rows for _, record in store.journal(id)]
    inputs = [record["input"] for _, record in records]
    stored = {(id, record["input"].get("id")) for id, record in records}
    ends = [record["input"] for _, record in records if record["before"] == "buying"]
    told_bought = {end["result"] for end in ends if end["kind"] == "done"}
    with database.read() as connection:
        bought = Counter(connection.scalars(select(purchases.c.item)))
    contexts = [json.loads(row.snapshot)["context"] for row in rows.values()]
    paid, reminded = (Counter(item for it in contexts for item in it[name]) for name in ("paid", "reminded"))
    lag = _lag_of_logs(rows, logs)
    seen = {
        "steps stored": len(records),
        "actions acknowledged": len(users.acknowledged),
        "actions resent for want of a reply": users.outcomes["no reply"],
        "of which the first had landed": users.outcomes["duplicate"],
        "actions failed, and resent": users.outcomes["failed"],
        "writes": bought.total(),
        "of which in their step's commit": sum("shared" in end for end in ends),
        "timers fired": sum(input["kind"] == "timeout" for input in inputs),
        "signals acknowledged": len(users.payments),
        "of which held for an effect": sum(input.get("scheduled", "").startswith("engine.held") for input in inputs),
        "scheduled signals fired": reminded.total(),
        "texts cut short": sum("cut_short" in input for input in inputs),
        "effects failed": sum(input["kind"] == "failed" for input in inputs),
        "logs that lack their last commit": sum(steps > 0 for steps in lag.values()),
    }
    faults = {
        "turns lost": len(users.acknowledged - stored),
        "writes doubled": bought.total() - len(bought),
        "writes that the journal disagrees with": len(told_bought ^ set(bought)),
        "signals lost or doubled": sum(paid[item] != 1 for item in users.payments),
        "scheduled signals lost or doubled": sum(reminded[item] != 1 for item in paid),
        "conversations stuck": len({id for id, row in rows.items() if not is_at_rest(row)} | users.gave_up),
        "logs that do not replay": sum(lag.get(id) not in range(_last_commit(store, id) + 1) for id in rows),
    }
    return seen, faults


def _last_commit(store: Store, conversation: str) -> int:
    """How many steps it holds."""
    inputs = (json.loads(record)["input"] for _, record in reversed(store.journal(conversation)))
    return next(steps for steps, input in enumerate(inputs, 1) if "shared" not in input)


def _lag_of_logs(rows: dict[str, Row], logs: Sequence[Path]) -> dict[str, int]:
    """For each log that replays, the steps that it is behind the store. One that is level must agree with it."""
    lag = {}
    for recording in read_logs(*logs):
        row, replayed = rows[recording.conversation], replay(chart, recording)
        agrees = replayed.turn != row.turn or replayed.snapshot == json.loads(row.snapshot)
        if agrees and not (replayed.fault or replayed.diverged):
            lag[row.id] = row.turn - replayed.turn
    return lag
