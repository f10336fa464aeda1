"""All that the fault tests need of the engine's private parts, so that moving those breaks this file alone."""

from turnchart.engine._runtime import batches, leases, sweep, worker
from turnchart.engine._runtime.dispatch import Dispatcher
from turnchart.engine._runtime.effects import attempts, results
from turnchart.engine._runtime.log import Log
from turnchart.engine.stores import _sqlite_file

LEASE, MAX_TAKEOVERS = leases.LEASE, leases.MAX_TAKEOVERS
done, failed = results.done, results.failed

_HOMES = {
    "LEASE": leases,
    "SWEEP_EVERY": sweep,
    "STORE_GRACE": worker,
    "WRITE_GRACE": attempts,
    "CONFIRM_WITHIN": batches,
    "BUSY_TIMEOUT": _sqlite_file,
}


def tune(monkeypatch, **seconds):
    for name, value in seconds.items():
        monkeypatch.setattr(_HOMES[name], name, value)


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
