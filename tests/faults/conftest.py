import json
import os
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from attrs import evolve

from support.faults import Till
from support.internals import tune
from support.teashop import Buy, Quote, chart
from turnchart.engine import Engine
from turnchart.engine.stores import open_store


@pytest.fixture(autouse=True)
def _brisk(request, monkeypatch):
    """Quick sweeps. No service times out on a busy machine, unless a test means it to."""
    if not request.node.get_closest_marker("slow"):
        tune(monkeypatch, SWEEP_EVERY=0.02, STORE_GRACE=0.05)
    monkeypatch.setattr(Quote, "timeout", 120)
    monkeypatch.setattr(Buy, "timeout", 120)
    monkeypatch.setattr(Quote, "retry", evolve(Quote.retry, delay=0.001))


@pytest.fixture
def short_leases(monkeypatch):
    tune(monkeypatch, LEASE=0.1)


@pytest.fixture
def store(store_location):
    with closing(open_store(store_location)) as store:
        yield store


@pytest.fixture
def till(store_location):
    till = Till(store_location)
    yield till
    till.database.close()


@pytest.fixture
def worker(store_location, till):
    """Makes engines on the one store, each with its own connections."""
    with ExitStack() as engines:

        def worker(services=(), *, chart=chart, store=store_location, **options):
            return engines.enter_context(Engine(chart, {**till.services, **dict(services)}, store=store, **options))

        yield worker


class Victim(subprocess.Popen):
    def hear(self):
        return json.loads(self.stdout.readline())

    def hear_all(self):
        told = [json.loads(line) for line in self.stdout]
        assert self.wait() == 0
        return told


@pytest.fixture
def victim(store_location):
    """Starts processes of support/victim.py on the store."""
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
    with ExitStack() as processes:

        def victim(fate, *arguments):
            command = [sys.executable, "-m", "support.victim", fate, store_location, *map(str, arguments)]
            process = Victim(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)
            processes.enter_context(process)
            processes.callback(process.kill)
            return process

        yield victim
