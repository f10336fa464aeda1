"""Worker processes, each an engine behind a socket on loopback, and the means to kill or freeze them."""

import json
import multiprocessing
import os
import signal
import socket
import threading
from contextlib import suppress
from pathlib import Path

import orders
import sabotage

from turnchart.engine import Engine, StoreError
from turnchart.engine.stores._locations import is_postgres
from turnchart.flows.parts.database import Database

_processes = multiprocessing.get_context("forkserver")


def preload(store: str) -> None:
    """Workers are forked from a process that has done the importing, so one restarts in a few milliseconds."""
    driver = ["psycopg", "sqlalchemy.dialects.postgresql"] if is_postgres(store) else ["sqlalchemy.dialects.sqlite"]
    own = ["turnchart.engine.replay", "turnchart.flows.parts.database", "turnchart.machines.parts"]
    _processes.set_forkserver_preload(["structlog", *own, *driver])


class Worker:
    """Its socket outlives its processes, as under a pre-forking web server."""

    def __init__(self, store: str, log: Path, with_cas: bool) -> None:
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.port: int = self._socket.getsockname()[1]
        self._arguments = self._socket, store, log, with_cas
        self.start()

    def start(self) -> None:
        self._process = _processes.Process(target=_serve, args=self._arguments, daemon=True)
        self._process.start()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def freeze(self, is_frozen: bool) -> None:
        os.kill(self._process.pid, signal.SIGSTOP if is_frozen else signal.SIGCONT)


def _serve(listener: socket.socket, store: str, log: Path, with_cas: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        with suppress(StoreError):  # A frozen worker may hold the lock.
            engine = Engine(orders.chart, orders.services(Database(store)), store=store, log=log)
            break
    if not with_cas:
        sabotage.turn_off_compare_and_swap(engine.store)
    while True:
        threading.Thread(target=_answer, args=(engine, listener.accept()[0]), daemon=True).start()


def _answer(engine: Engine, connection: socket.socket) -> None:
    with suppress(OSError), connection, connection.makefile("rb") as lines:
        conversation, action, wait = json.loads(lines.readline())
        reply = engine.send(conversation, action, wait=wait) if action else engine.open(conversation)
        connection.sendall(json.dumps(reply.as_json()).encode() + b"\n")
