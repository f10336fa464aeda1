"""Worker processes, each an engine behind a socket on loopback, and the means to kill, freeze or fork them."""

import json
import multiprocessing
import os
import signal
import socket
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import orders
import sabotage

from turnchart.engine import Engine, StoreError
from turnchart.engine.stores import Store, open_store
from turnchart.engine.stores._locations import is_postgres
from turnchart.flows.parts.database import Database

_processes = multiprocessing.get_context("forkserver")
_ASKED, _MADE = 0, 1


def preload(store: str) -> None:
    """Workers are forked from a process that has done the importing, so one restarts in a few milliseconds."""
    driver = ["psycopg", "sqlalchemy.dialects.postgresql"] if is_postgres(store) else ["sqlalchemy.dialects.sqlite"]
    own = ["turnchart.engine.replay", "turnchart.flows.parts.database", "turnchart.machines.parts"]
    _processes.set_forkserver_preload(["structlog", *own, *driver])


class Clock:
    """Steps the clock that leases go by, for all workers at once: a machine's own, or its PostgreSQL server's."""

    def __init__(self) -> None:
        self._offset = _processes.RawValue("d")

    def step(self, seconds: float) -> None:
        self._offset.value += seconds

    def install(self, store: Store) -> None:
        real = store.now
        store.now = lambda: real() + self._offset.value


class Worker:
    """Its socket outlives its processes, as under a pre-forking web server."""

    def __init__(self, store: str, log: Path, with_cas: bool, clock: Clock) -> None:
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self._forks = _processes.RawArray("i", 2)
        self.port: int = self._socket.getsockname()[1]
        self._arguments = self._socket, store, log, with_cas, clock, self._forks
        self.start()

    def start(self) -> None:
        self._process = _processes.Process(target=_serve, args=self._arguments, daemon=True)
        self._process.start()

    def kill(self) -> None:
        self._signal(signal.SIGKILL)
        self._process.join()

    def freeze(self, is_frozen: bool) -> None:
        self._signal(signal.SIGSTOP if is_frozen else signal.SIGCONT)

    def fork(self) -> None:
        """Have it fork in mid-work. The child serves the same socket with the same engine, until both are killed."""
        self._forks[_ASKED] += 1

    @property
    def forks(self) -> int:
        return self._forks[_MADE]

    def _signal(self, number: int) -> None:
        try:
            os.killpg(self._process.pid, number)
        except ProcessLookupError:  # It has only just started, and has no group yet.
            os.kill(self._process.pid, number)


def _serve(listener: socket.socket, store: str, log: Path, with_cas: bool, clock: Clock, forks: Any) -> None:
    os.setpgid(0, 0)
    while True:
        with suppress(StoreError):  # A frozen worker may hold the lock.
            opened, database = open_store(store), Database(store)
            break
    if not with_cas:
        sabotage.turn_off_compare_and_swap(opened)
    clock.install(opened)
    engine, is_parent = Engine(orders.chart, orders.services(database), store=opened, log=log), True
    while True:
        threading.Thread(target=_answer, args=(engine, listener.accept()[0]), daemon=True).start()
        if is_parent and forks[_MADE] < forks[_ASKED] and (is_parent := bool(os.fork())):
            forks[_MADE] += 1


def _answer(engine: Engine, connection: socket.socket) -> None:
    with suppress(OSError), connection, connection.makefile("rb") as lines:
        conversation, action, wait = json.loads(lines.readline())
        if action and action["type"] == "paid":
            reply = engine.signal(conversation, action, id=action.pop("id"), wait=wait)
        else:
            reply = engine.send(conversation, action, wait=wait) if action else engine.open(conversation)
        connection.sendall(json.dumps(reply.as_json()).encode() + b"\n")
