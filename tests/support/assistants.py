"""A bundled assistant on a database of its own, reached through its chart."""

import json
from collections import defaultdict
from copy import copy

from turnchart.engine import from_json
from turnchart.engine.interpreter import result_type, step
from turnchart.flows.parts.database import Database

_SPARE = defaultdict(list)
"""Emptied databases, by chart. A new one costs more than most tests, in making tables and compiling queries."""


class Assistant:
    """Its services and its owners' data share one database in memory, which two calls with a `Setup` would not."""

    def __init__(self, chart):
        self._wiring, self._spare = chart.services.__self__, _SPARE[chart.name]
        self.database = self._spare.pop() if self._spare else Database(None)
        self.chart = copy(chart)
        self.chart.services = None  # Or a Driver would build them again, on another database.
        self.data = self._wiring.build_data(self.database)

    def services(self, gateway=None):
        return dict(self._wiring.services_on(self.database, gateway))

    def export(self, owner="local"):
        return json.loads(self.data.dump(owner))

    def close(self):
        with self.database.write() as connection:
            connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
            tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'data_formats'"
            for name in connection.exec_driver_sql(tables).scalars().all():
                connection.exec_driver_sql(f"DELETE FROM {name}")
        self._spare.append(self.database)


def results_of(chart, effect, *values):
    """Results of the effect of this name, from their JSON."""
    return [from_json(value, result_type(chart.effects[effect])) for value in values]


def heard(chat, text, *, model=False):
    """The step that `text` would cause. The conversation stays where it is, so one can serve many cases."""
    input = {"kind": "action", "action": {"type": "submit_text", "text": text}, "model": model}
    return step(chat.chart, chat.steps[-1].snapshot, input, chat.clock())


def triggers(taken):
    return [edge.trigger for edge in taken.edges]
