"""The size of the journal and the log of a conversation whose context gains 1,000 characters each turn."""

import random
import tempfile
from pathlib import Path

from attrs import frozen

from turnchart.engine import Chart, Engine, Transition


@frozen
class Notes:
    lines: tuple[str, ...] = ()


def keep(turn):
    return turn.set(lines=(*turn.context.lines, turn.event.text))


chart = Chart("notes", ["idle"], [Transition("submit_text", "idle", None, before=keep)], context=Notes)
print("| Turns | Typed | Journal | Log |\n|---|---|---|---|")
for turns in (100, 1000):
    with tempfile.TemporaryDirectory() as folder, Engine(chart, log=Path(folder, "log")) as engine:
        for _ in range(turns):
            engine.send("c", random.randbytes(500).hex())
        sizes = 1000 * turns, sum(len(it) for _, it in engine.store.journal("c")), Path(folder, "log").stat().st_size
    print(f"| {turns:,} |", *(f"{size / 1e6:.2f} MB |" for size in sizes))
