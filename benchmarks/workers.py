"""Turns a second on PostgreSQL with 1, 2 and 4 worker processes: python benchmarks/workers.py [URL]

Each worker sends one turn at a time to conversations picked at random from 200 that they all share. The URL defaults
to TURNCHART_TEST_POSTGRES. Each run has a schema of its own, which is dropped afterwards.
"""

import multiprocessing
import os
import random
import secrets
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psycopg
from attrs import frozen

from turnchart.engine import Chart, Engine, State, Transition

CONVERSATIONS, SECONDS = 200, 4.0


@frozen
class Tally:
    count: int = 0


def add_one(turn):
    return turn.set(count=turn.context.count + 1)


chart = Chart(
    "tally",
    [State("counting", prompt="That makes {count}.")],
    [Transition("submit_text", "counting", "counting", before=add_one)],
    context=Tally,
)


def work(location, seed, ready):
    choose, took = random.Random(seed), []
    with Engine(chart, store=location) as engine:
        ready.wait(60)
        busy, own = machine_seconds(), time.process_time()
        end = time.perf_counter() + SECONDS
        while (began := time.perf_counter()) < end:
            if (reply := engine.send(f"c{choose.randrange(CONVERSATIONS)}", "one more")).outcome != "accepted":
                raise RuntimeError(reply.text)
            took.append(time.perf_counter() - began)
        return took, time.process_time() - own, machine_seconds() - busy


def machine_seconds():
    """Of CPU, over all processes, on Linux."""
    user, nice, system, _, _, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")


def measure(location, workers):
    context = multiprocessing.get_context("spawn")
    with Engine(chart, store=location) as engine, context.Manager() as manager:
        for number in range(CONVERSATIONS):
            engine.open(f"c{number}")
        ready = manager.Barrier(workers)
        with ProcessPoolExecutor(workers, context) as pool:
            runs = [pool.submit(work, location, seed, ready) for seed in range(workers)]
            times, own, busy = zip(*(run.result() for run in runs), strict=True)
        took = [seconds for some in times for seconds in some]
        lost = len(took) - sum(row.turn - 1 for row in engine.store.conversations())
    cuts = statistics.quantiles(took, n=100)
    in_workers, in_all = (seconds / SECONDS / os.cpu_count() for seconds in (sum(own), max(busy)))
    print(
        f"{workers:7} {len(took) / SECONDS:8,.0f} {cuts[49] * 1000:10.2f} {cuts[98] * 1000:7.2f} {lost:5}",
        f"{in_all:9.0%} {in_workers:11.0%}",
    )
    return len(took)


def main(url):
    with psycopg.connect(url, autocommit=True) as admin:
        [(version, fsync)] = admin.execute("SELECT current_setting('server_version'), current_setting('fsync')")
        print(f"PostgreSQL {version}, fsync {fsync}; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        print("workers  turns/s  median ms  p99 ms  lost  CPU busy  in workers")
        turns = {}
        for workers in (1, 2, 4):
            schema = f"benchmark_{secrets.token_hex(6)}"
            try:
                turns[workers] = measure(f"{url}{'&' if '?' in url else '?'}schema={schema}", workers)
            finally:
                admin.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE")
    print(f"4 workers / 1 worker: {turns[4] / turns[1]:.2f}")


if __name__ == "__main__":
    if not (url := sys.argv[1] if sys.argv[1:] else os.environ.get("TURNCHART_TEST_POSTGRES")):
        sys.exit("Give a PostgreSQL URL, or set TURNCHART_TEST_POSTGRES=$(.ci/postgres start).")
    main(url)
