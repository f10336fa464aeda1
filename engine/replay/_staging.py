"""A Driver that stands where a recorded conversation stood, for a test made from a log."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Effect, MatchText, ReadText
from turnchart.engine._codec import dumps
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter.record import record_of
from turnchart.engine._interpreter.step import step, unstarted
from turnchart.engine._runtime.admission import admit_facts
from turnchart.engine.replay._forking import row_of
from turnchart.engine.stores import MemoryStore
from turnchart.engine.testing import Driver, VirtualClock

BLANK_PICTURE = b"GIF89a\1\0\1\0\x80\0\0\xff\xff\xff\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"
"""One white pixel, to send in place of a picture: a log holds none."""


def driver_at(
    chart: Chart,
    time: str,
    *,
    seed: str = "",
    checkpoint: Mapping[str, Any] | None = None,
    model: bool = False,
    meaning: bool = False,
    facts: Mapping[str, Any] | None = None,
) -> Driver:
    """A Driver at this ISO time: newly started under `seed`, or at `checkpoint`. Every effect waits for the test."""
    clock, store, record = VirtualClock(datetime.fromisoformat(time)), MemoryStore(), {}
    if checkpoint is None:
        fresh, start = unstarted(chart, seed), {"kind": "start", "model": model, "meaning": meaning}
        start |= {"facts": admit_facts(facts)} if facts else {}
        started = step(chart, fresh, start, clock())
        checkpoint = snapshots.dump(chart, started.snapshot)
        record = record_of(chart, snapshots.dump(chart, fresh), checkpoint, start, clock(), started)
    store.commit(None, row_of(chart, "test", "local", checkpoint), dumps(record), None, {})
    at_hand: dict[type[Effect], bool] = {ReadText: model, MatchText: meaning}
    waiting = {kind: None for kind in (*chart.effects.values(), *at_hand) if at_hand.get(kind, True)}
    return Driver(chart, waiting, store=store, clock=clock)
