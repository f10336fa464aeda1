"""All that tests of faults and waits need of private parts, so that moving those breaks this file alone."""

import sqlite3
from contextlib import closing, contextmanager

from turnchart.engine._runtime import leases
from turnchart.engine._runtime.dispatch import Dispatcher
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.log import Log
from turnchart.engine.stores.database._slices import Landing

LEASE, MAX_TAKEOVERS = leases.LEASE, leases.MAX_TAKEOVERS
done, failed = results.done, results.failed

# By name, since some of these modules need an extra.
_HOMES = {
    "LEASE": "engine._runtime.leases",
    "SWEEP_EVERY": "engine._runtime.sweep",
    "STORE_GRACE": "engine._runtime.worker",
    "WRITE_GRACE": "engine._runtime.effects.attempts",
    "CONFIRM_WITHIN": "engine._runtime.batches",
    "BUSY_TIMEOUT": "engine.stores._sqlite_file",
    "WAIT_TIMEOUT": "engine.stores._postgres.connections",
    "ANSWER_TIMEOUT": "engine.stores._postgres.connections",
    "POLL_EVERY": "hosts.web._live",
    **dict.fromkeys(["ROWS", "_HOLD", "_PAUSE", "ABANDONED_AFTER"], "engine.stores.database._slices"),
}


def tune(monkeypatch, **values):
    for name, value in values.items():
        monkeypatch.setattr(f"turnchart.{_HOMES[name]}.{name}", value)


@contextmanager
def landing(file, owner, table):
    """An import has stopped between two slices of `table`, whose columns are owner and item. It leaves no row."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.execute("ATTACH ? AS store", [file])
        db.execute(f"CREATE TABLE {table} AS SELECT 'bob' AS owner, 'imported' AS item")
        with Landing(db, owner) as begun:
            begun.add(table, ["owner", "item"], ["owner", "item"])
            yield
            with begun.finishing():
                db.execute(f"DELETE FROM store.{table}")


def is_closing(engine):
    return engine._worker.is_stopped


def begin_closing(engine):
    engine._worker.is_stopped = True


class SteppedEngine:
    """An engine's dispatcher with no worker, so that a simulation can make each of the worker's moves itself."""

    def __init__(self, chart, store, clock, logger, on_effect):
        it = self._dispatcher = Dispatcher(chart, store, clock, Log(logger))
        it.committer.on_commit = lambda before, after, step: step.started and on_effect(after)
        self.finish, self.keep_text = it.finish, it.keep_text

    def open(self, conversation):
        return self._dispatcher.open(conversation, "local")[0]

    def act(self, loaded, action):
        """The outcome, or the type of the error if it is `failed`."""
        status = self._dispatcher.act(loaded, action)[1]
        return status.messages[0].params["type"] if status.outcome == "failed" else status.outcome

    def stream(self, held, text):
        self._dispatcher.streams.attempt(held.row)(text)

    def recover(self, conversation):
        return self._dispatcher.take_over(self._dispatcher.fire_timers(conversation))
