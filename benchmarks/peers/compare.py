"""CPU and bytes a turn, beside LangGraph, Burr and DBOS. Each figure is the best of the interleaved rounds."""

import gc
import math
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import on_burr
import on_dbos
import on_langgraph
import on_turnchart
from script import TURNS, Cellar

ROUNDS, CONVERSATIONS = 7, 100
LIBRARIES = {
    "turnchart": on_turnchart.start,
    "turnchart, inline": on_turnchart.start_inline,
    "turnchart, async": on_turnchart.start_async,
    "LangGraph": on_langgraph.start,
    "Burr, kept in memory": on_burr.start,
    "Burr, loaded each turn": partial(on_burr.start, resident=False),
    "DBOS": on_dbos.start,
}
RATIOS = (
    ("turnchart", "Burr, loaded each turn"),
    ("turnchart, inline", "Burr, kept in memory"),
    ("turnchart, async", "turnchart"),
    ("LangGraph", "turnchart"),
    ("DBOS", "turnchart"),
)
STORES = ("FULL", "NORMAL", "memory")


def play(start, store):
    """Microseconds of CPU a turn, over all threads; bytes stored a turn; and everything that was said and saved."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        path, cellar = None if store == "memory" else f"{folder}/store.db", Cellar()
        if not (started := start(path, "FULL" if store == "memory" else store, cellar)):
            return math.nan, 0, None
        send, close = started
        send([("warm-up", text) for text in TURNS])
        turns = [(f"conversation-{number}", text) for number in range(CONVERSATIONS) for text in TURNS]
        gc.collect()
        began = time.process_time()
        said = send(turns)
        cpu = time.process_time() - began
        close()
        stored = sum(file.stat().st_size for file in Path(folder).iterdir())
    return cpu / len(said) * 1e6, stored / (len(said) + len(TURNS)), (said, cellar.bottles)


def main(rounds=ROUNDS):
    cpu, stored, expected = {}, {}, None
    for _ in range(rounds):
        for store in STORES:
            for name, start in LIBRARIES.items():
                took, size, outcome = play(start, store)
                expected = expected or outcome
                if outcome not in (expected, None):
                    sys.exit(f"{name} on {store} said or saved something else.")
                cpu.setdefault((name, store), []).append(took)
                stored[name] = max(size, stored.get(name, 0))
    best = {key: min(times) for key, times in cpu.items()}
    print(f"{'µs of CPU a turn':42}", *(f"{store:>8}" for store in STORES), f"{'bytes':>8}")
    for name in LIBRARIES:
        print(f"{name:42}", *(f"{best[name, store]:8.0f}" for store in STORES), f"{stored[name]:8.0f}")
    for one, other in RATIOS:
        print(f"{f'{one} / {other}':42}", *(f"{best[one, store] / best[other, store]:8.2f}" for store in STORES))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
