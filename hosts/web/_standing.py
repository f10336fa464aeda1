"""Where a conversation stands, as far as its owner may know: nothing of the context is here."""

import json
from typing import Any

from turnchart.engine import Chart, Reply
from turnchart.engine._interpreter.question import legal_actions, turn_at
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._runtime.forecast import preview
from turnchart.engine.stores import Row


def standing(chart: Chart, row: Row, reply: Reply, record: dict[str, Any], now: float) -> dict[str, Any]:
    """`row`, `reply` and `record` are of the same turn."""
    snapshot = preview(chart, json.loads(row.snapshot), now)
    fields = reply.as_json()
    timed = snapshot.next_timer
    return {
        **{name: fields[name] for name in ("conversation", "turn", "state", "phase", "input_enabled", "chips")},
        "asked": snapshot.asked,
        "history_from": snapshot.history_from,
        "actions": possible_actions(chart, snapshot, now, bool(record["input"].get("model"))),
        "timer": timed and _timer(chart, timed, snapshot.timers[timed] - now),
    }


def possible_actions(chart: Chart, snapshot: Snapshot, now: float, has_model: bool) -> list[str]:
    running = snapshot.running
    if running and running.write:
        return []
    actions = list(legal_actions(chart, turn_at(snapshot, now, has_model)))
    actions += ["retry"] if snapshot.parked else ["cancel_request"] if running and running.is_reading else []
    return [action for action in dict.fromkeys(actions) if not (running and action == "submit_text")]


def _timer(chart: Chart, state: str, left: float) -> dict[str, float]:
    node, left = chart.hierarchy.nodes.get(state), round(max(left, 0), 3)
    return {"left": left, "of": (node and node.state.timeout) or left}
