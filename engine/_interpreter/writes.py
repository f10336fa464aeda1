"""What a conversation remembers of a write that did not end cleanly, so that it is never made twice.

A write that **landed** gave a result that the chart could not take. The conversation parks, and Continue goes on
without running it again. A write **in doubt** failed without saying that nothing was done. It takes the `failed` edge,
and if the chart starts the same write again, that has the same key.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from turnchart.engine._chart.effects import result_type
from turnchart.engine._chart.hierarchy import ROOT
from turnchart.engine._chart.migration import origins_in
from turnchart.engine._chart.secrets import REFERENCE
from turnchart.engine._chart.states import DONE
from turnchart.engine._chart.turn import Done, Turn
from turnchart.engine._codec import from_json
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError
from turnchart.engine._interpreter.snapshot import Pending, Snapshot

if TYPE_CHECKING:
    from turnchart.engine._interpreter.firing import Run

LANDED, IN_DOUBT = "engine.landed", "engine.in_doubt"
DOUBT_LASTS = 24 * 3600.0
"""Seconds after which the same write is taken for a new request. Payment APIs forget a key after as long."""


def note_end(turn: Turn, effect: Pending | None, input: Mapping[str, Any]) -> Turn:
    """Keep what `input` says of the running write, if it ends one."""
    if not (effect and effect.write and input.get("key") == effect.key):
        return turn
    if input.get("landed"):
        turn = turn.note(LANDED, {"result": input["result"]} if "result" in input else {})
    doubts = _doubts(turn)
    if input.get("in_doubt"):
        doubts[_digest(effect.name, effect.args)] = {"key": effect.key, "at": turn.now.timestamp()}
    elif not input.get("error", {}).get("retryable"):  # The service has given its answer for this key.
        doubts = {digest: doubt for digest, doubt in doubts.items() if doubt["key"] != effect.key}
    return turn.note(IN_DOUBT, doubts or None) if doubts or IN_DOUBT in turn.notes else turn


def key_in_doubt(turn: Turn, name: str, args: Mapping[str, Any]) -> str | None:
    """The key under which this very write may already have landed."""
    return _doubts(turn).get(_digest(name, args), {}).get("key") if IN_DOUBT in turn.notes else None


def has_landed(snapshot: Snapshot) -> bool:
    return snapshot.parked and LANDED in snapshot.notes


def has_result(snapshot: Snapshot) -> bool:
    return has_landed(snapshot) and "result" in snapshot.notes[LANDED]


def go_on(run: "Run", *, with_result: bool) -> None:
    """Give the chart the landed write's result again. Without one, go to its `fallback`, or else to its start."""
    chart, effect, kept = run.chart, run.effect, run.turn.notes[LANDED]
    run.effect, run.parked, run.turn = None, False, run.turn.note(LANDED, None).ask_anew()
    if effect and with_result and "result" in kept:
        run.fire(DONE, Done(from_json(kept["result"], result_type(chart.effects[effect.name]))))
        return
    notes, origins = run.turn.notes, origins_in(run.turn.notes)
    run.turn = changed(run.turn, notes={name: note for name, note in notes.items() if name not in origins})
    run.state, run.timers = chart.hierarchy.leaf_entered(chart.fallback or ROOT), {}
    for path in chart.hierarchy.nodes[run.state].lineage:
        run.enter(chart.hierarchy.nodes[path])
    run.pass_through()
    if (started := run.effect) and started.write:
        raise ChartError(f"Going on from {run.state!r} would start a write that nobody asked for. Name a `fallback`.")


def _doubts(turn: Turn) -> dict[str, dict[str, Any]]:
    oldest = turn.now.timestamp() - DOUBT_LASTS
    return {digest: doubt for digest, doubt in turn.notes.get(IN_DOUBT, {}).items() if doubt["at"] > oldest}


def _digest(name: str, args: Mapping[str, Any]) -> str:
    # A secret that is typed again has a new reference, and is still the same write.
    written = REFERENCE.sub("secret", json.dumps([name, args], sort_keys=True))
    return hashlib.blake2b(written.encode(), digest_size=12).hexdigest()
