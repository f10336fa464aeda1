"""A read never waits behind a send to another conversation."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from support.postgres import administer
from turnchart.engine import Chart, Engine, Transition, say


@contextmanager
def writes_held_up(location):
    if location.startswith("postgres"):
        with administer(location) as admin, admin.transaction():
            admin.execute("SELECT FROM conversations FOR UPDATE")
            yield
    else:
        with closing(sqlite3.connect(location)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            yield


def test_a_read_is_answered_while_more_sends_wait_than_there_are_connections(store_location):
    stepped = threading.Semaphore(0)
    note = Transition("submit_text", "idle", None, before=[lambda turn: stepped.release() or turn, say("It is noted.")])
    with Engine(Chart("notes", ["idle"], [note]), store=store_location) as engine, ThreadPoolExecutor(8) as pool:
        for name in ("quiet", *"abcdef"):
            engine.send(name, "first")
            stepped.acquire()
        with writes_held_up(store_location):
            sends = [pool.submit(engine.send, name, "second") for name in "abcdef"]
            assert all(stepped.acquire(timeout=5) for _ in sends)
            assert "noted" in pool.submit(engine.read, "quiet", since=0).result(5).text
            assert not any(send.done() for send in sends)
        assert {send.result().outcome for send in sends} == {"accepted"}
