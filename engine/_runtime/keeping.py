"""The secrets of one action, from the border to the commit."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.secrets import Secrets
from turnchart.engine._errors import ChartError
from turnchart.engine._interpreter.concealing import conceal, spent
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Input
from turnchart.engine._runtime.vault import Vault, new_reference, references_in
from turnchart.engine.stores import Row

_SHORTEST_KNOWN = 4
"""A shorter value is too likely to be typed for something else."""


def concealed(
    chart: Chart, vault: Vault, row: Row, snapshot: Snapshot, input: Input, now: float
) -> tuple[Input, dict[str, str]]:
    """The input without its secrets, and their values by reference. One that is held is also masked if retyped."""
    values: dict[str, str] = {}

    def refer(value: str) -> str:
        values[reference := new_reference()] = value
        return reference

    with _without_message():
        input = conceal(chart, snapshot, input, now, refer)
    if isinstance(text := input["action"].get("text"), str):
        known = [*values.values(), *vault.find(row.id, references_in(row.snapshot)).values()]
        text = Secrets.masked(text, (value for value in known if len(value) >= _SHORTEST_KNOWN))
        input = {**input, "action": {**input["action"], "text": text}}
    return input, values


def finished_with(chart: Chart, before: Row, after: Row, snapshot: Snapshot, now: float) -> set[str]:
    dropped = references_in(before.snapshot) - references_in(after.snapshot)
    is_new = (before.state, before.effect) != (after.state, after.effect)
    return dropped | spent(chart, snapshot, now) if is_new else dropped


@contextmanager
def _without_message() -> Iterator[None]:
    """A kind or a reader that raises may quote what it was given."""
    try:
        yield
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        clean = ChartError(f"{type(error).__name__} while a secret was read, at {place.filename}:{place.lineno}.")
        try:
            raise clean from None
        finally:
            clean.__context__ = None
