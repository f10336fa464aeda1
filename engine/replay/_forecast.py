"""What a chart would make of the conversations in a store, found without writing to it."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._codec import from_json, loads
from turnchart.engine._errors import StrandedError
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter import upgrade
from turnchart.engine._interpreter.record import record_of
from turnchart.engine._interpreter.step import step
from turnchart.engine._secrecy import without_secrets
from turnchart.engine.replay._journals import reading
from turnchart.engine.stores import Store

Fate = Literal["fits", "migrates", "doubtful", "falls-back", "stranded"]
"""A `doubtful` conversation would be loaded with no migration, though it needs one."""


@frozen
class Forecast:
    conversation: str
    fate: Fate
    cause: str | None = None


def forecast(chart: Chart, store: str | Path | Store) -> Iterator[Forecast]:
    """One for each of the chart's conversations. The migrations run, and their results are thrown away."""
    now = time.time()
    with reading(store) as opened:
        for row in opened.scan(chart.name):
            try:
                fate, cause = _fate(chart, loads(row.snapshot), now)
            except StrandedError as error:
                fate, cause = "stranded", error.cause
            except Exception as error:
                fate, cause = "stranded", without_secrets(f"taking it up raises {type(error).__name__}: {error}"[:220])
            yield Forecast(row.id, fate, cause)


def _fate(chart: Chart, stored: Mapping[str, Any], now: float) -> tuple[Fate, str | None]:
    try:
        snapshots.load(chart, stored)
    except snapshots.MisfitError:
        input = upgrade.input_for(stored)
        taken = step(chart, upgrade.shell(chart, stored), input, now)
        # A worker also records the step and reads it back, and either may raise.
        dumped = snapshots.dump(chart, taken.snapshot)
        record_of(chart, stored, dumped, input, now, taken)
        from_json(dumped["context"], chart.context)
        cause = upgrade.migrated(chart, stored)[1]
        return "falls-back" if cause else "migrates", cause
    cause = upgrade.migrated(chart, stored)[1]
    return "doubtful" if cause else "fits", cause
