"""What a commit, an import and a crowd cost. Run it in the environment that `make bench` builds."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from importlib import import_module
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parent / "peers"))

from attrs import evolve
from on_turnchart import Identify, Save, chart
from script import TURNS

from turnchart.engine import AsyncEngine, Engine
from turnchart.engine.interpreter import step, unstarted

SERVICES = {Identify: lambda effect, call: effect.wine, Save: lambda effect, call: None}
EDITS = {
    "kitchen": ("put 6 eggs in the fridge", "add milk to my list"),
    "story": ("create a novel called Salt", "add a chapter called Tide"),
    "sld": ("add a bulb", "add a geyser"),
}


def seconds(work, *args):
    began = time.perf_counter()
    work(*args)
    return time.perf_counter() - began


def cpu(work, *args):
    began = time.process_time()
    work(*args)
    return time.process_time() - began


def converse(engine, name):
    """The time of each turn that is one commit and no more."""
    times = [seconds(engine.send, name, text) for text in TURNS]
    return times[1:8]


def profile(folder):
    """Where a turn's CPU goes: what each layer adds, with and without an effect."""
    snapshot, text = unstarted(chart, "seed"), {"kind": "action", "action": {"type": "submit_text", "text": "Magnum"}}
    pure = min(timeit.repeat(lambda: step(chart, evolve(snapshot, state="size"), text, 0.0), number=1000)) * 1000
    print(f"The pure step: {pure:.0f} µs")
    for name, store in (("memory", None), ("SQLite", folder / "profile.db")):
        with Engine(chart, SERVICES, store=store) as engine:
            rounds = [[cpu(engine.send, str(number), text) for text in TURNS] for number in range(500)]
        plain, effect = (median(turns[at] for turns in rounds) * 1e6 for at in (4, 8))
        print(f"In {name}: a plain turn {plain:.0f} µs of CPU; a turn with an effect {effect:.0f}")


def commits(folder):
    bare = sqlite3.connect(folder / "bare.db", isolation_level=None)
    bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (text)")
    ours, theirs = [], []
    with Engine(chart, SERVICES, store=folder / "commits.db") as engine:
        for number in range(200):
            ours += converse(engine, str(number))
            theirs += [seconds(bare.execute, "INSERT INTO rows VALUES (?)", ["x" * 500]) for _ in range(7)]
    ours, theirs = median(ours) * 1e6, median(theirs) * 1e6
    print(f"A turn of one commit: {ours:.0f} µs of wall time; a bare commit: {theirs:.0f} µs ({ours / theirs:.2f}x)")


def edits(folder):
    """Commits are counted in the write-ahead log, where the last frame of each holds the database's size."""

    def count(log):
        data = log.read_bytes()
        frames = range(32, len(data), 24 + int.from_bytes(data[8:12]))
        return sum(any(data[at + 4 : at + 8]) for at in frames)

    for name, lines in EDITS.items():
        with Engine(import_module(f"turnchart.machines.{name}").chart, store=folder / name) as engine:
            turn = engine.send("chat", lines[0]).turn
            before = count(folder / f"{name}-wal")
            reply = engine.send("chat", lines[1])
            made = count(folder / f"{name}-wal") - before
        print(f"An edit in {name}: {reply.turn - turn} steps in {made} commit(s). {reply.text.splitlines()[0]}")


def start_up(folder):
    def first_prompt():
        command = [Path(sys.executable).with_name("turnchart"), "run", "wine", "--store", folder / "wine.db"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            taken = seconds(process.stdout.readline)
            process.stdin.close()
        return taken

    def importing(module):
        return seconds(subprocess.check_call, [sys.executable, "-c", f"import {module}; import os; os._exit(0)"])

    rounds = [(importing("turnchart.engine"), first_prompt(), importing("langgraph.graph")) for _ in range(11)]
    engine, wine, langgraph = (median(times) * 1000 for times in zip(*rounds, strict=True))
    print(f"A new process: turnchart.engine {engine:.0f} ms; wine's first prompt {wine:.0f}; LangGraph {langgraph:.0f}")


def fill(path, count):
    """Copies of one stored conversation and its last record. One in ten has a timer that is not yet due."""
    with Engine(chart, SERVICES, store=path) as engine:
        converse(engine, "first")
    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
    connection = sqlite3.connect(path)
    connection.executescript(f"""
        {numbers} INSERT INTO conversations (id, chart, owner, turn, state, snapshot, updated, due, lease, fence)
            SELECT lower(hex(randomblob(16))), chart, 'owner ' || i, turn, state, snapshot, updated,
                CASE WHEN i % 10 = 0 THEN updated + 1e6 END, 0, 0
            FROM n, (SELECT * FROM conversations LIMIT 1);
        INSERT INTO journal (conversation, turn, record) SELECT id, turn, (SELECT record FROM journal LIMIT 1)
            FROM conversations WHERE id != 'first' ORDER BY id;
    """)
    connection.close()


def crowded_store(folder):
    engines, turns, sweeps = {}, {}, {}
    for count in (1_000, 1_000_000):
        fill(folder / f"{count}.db", count)
        engines[count], turns[count], sweeps[count] = Engine(chart, SERVICES, store=folder / f"{count}.db"), [], []
    os.sync()
    for _ in range(200):
        for count, engine in engines.items():
            turns[count] += converse(engine, os.urandom(16).hex())
            sweeps[count].append(seconds(engine.store.due, chart.name, time.time(), time.time()))
    for count, engine in engines.items():
        engine.close()
        print(
            f"{count:,} stored: a turn {median(turns[count]) * 1e6:.0f} µs; a sweep {median(sweeps[count]) * 1e6:.0f}"
        )


def long_conversation(folder):
    with Engine(chart, SERVICES, store=folder / "long.db") as engine:
        for _ in range(1000):
            converse(engine, "long")
        long, short = [], []
        for number in range(20):
            for _ in range(10):
                short += converse(engine, f"short {number}")
                long += converse(engine, "long")
    print(f"A turn within the first 100: {median(short) * 1e6:.0f} µs; after 10,000: {median(long) * 1e6:.0f}")


async def waiting_crowd(folder, count=2000):
    threads = 0

    async def slow(effect, call):
        nonlocal threads
        await asyncio.sleep(1)
        threads = max(threads, threading.active_count())
        return effect.wine

    async with AsyncEngine(chart, {**SERVICES, Identify: slow}, store=folder / "crowd.db") as engine:
        await asyncio.gather(*(engine.open(str(number)) for number in range(count)))
        began = time.perf_counter()
        replies = await asyncio.gather(*(engine.send(str(number), TURNS[0]) for number in range(count)))
        taken = time.perf_counter() - began
    answered = sum(reply.state == "confirming" for reply in replies)
    print(f"{answered:,} of {count:,} waiting on a 1 s service were answered in {taken:.2f} s, on {threads} threads")


if __name__ == "__main__":
    for measure in (profile, commits, edits, start_up, crowded_store, long_conversation, waiting_crowd):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory(dir=".") as folder:
                if running := measure(Path(folder)):
                    asyncio.run(running)
