"""How fast wine conversations replay, and what it takes to pick one out of a big log.

Run: python benchmarks/replay.py [MEGABYTES]. The big log (1,000 MB by default) is written to a temporary folder.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from turnchart.engine import Engine
from turnchart.engine.replay import read_logs, replay
from turnchart.machines.wine import chart

CONVERSATIONS = 500
ADDING_A_BOTTLE = (
    "Penfolds Grange 2016",
    "Correct",
    "Add to Cellar",
    {"type": "bottle_next", "size": "Standard", "location": "Rack A"},
    {"type": "bottle_submit", "price": "420.50", "currency": "EUR"},
    "No, Add Quickly",
)
NOISE = 'INFO 10.0.0.7 "GET /health HTTP/1.1" 200\n{"event": "ping", "level": "info"}\n'
# A child's peak memory counts that of its parent at the fork, so a small process stands between.
MEASURED = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def one_conversation(log: Path) -> str:
    with Engine(chart, log=log) as engine:
        for action in ADDING_A_BOTTLE:
            assert engine.send("original", action).outcome == "accepted"
    return "".join(NOISE + line for line in log.read_text().splitlines(keepends=True))


def write_copies(path: Path, text: str, count: int) -> None:
    with path.open("w") as file:
        file.writelines(text.replace('"original"', f'"copy-{number:07}"') for number in range(count))


def speed(log: Path) -> None:
    began, replaying, steps = time.process_time(), 0.0, 0
    for recording in read_logs(log):
        read = time.process_time()
        replayed = replay(chart, recording)
        replaying += time.process_time() - read
        assert (replayed.diverged, replayed.fault) == (None, None)
        steps += replayed.turn
    whole = time.process_time() - began
    print(f"{steps:,} steps: {steps / replaying:,.0f} a second, or {steps / whole:,.0f} with reading")


def pick(log: Path, conversation: str) -> None:
    command = [str(Path(sys.executable).with_name("turnchart")), "replay", str(log), "--conversation", conversation]
    began = time.perf_counter()
    ran = subprocess.run([sys.executable, "-c", MEASURED, *command, "--json"], capture_output=True, check=True)
    line, peak = ran.stdout.splitlines()
    assert json.loads(line)["conversation"] == conversation
    megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(
        f"One conversation from {log.stat().st_size / 1e6:,.0f} MB: {time.perf_counter() - began:.1f} s, "
        f"{megabytes:.0f} MB of memory at most, {len(ran.stderr.splitlines())} lines of progress"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        text, log = one_conversation(Path(folder, "one.log")), Path(folder, "many.log")
        write_copies(log, text, CONVERSATIONS)
        speed(log)
        copies = int(sys.argv[1] if sys.argv[1:] else 1000) * 1_000_000 // len(text) + 1
        write_copies(log, text, copies)
        pick(log, f"copy-{copies // 2:07}")


if __name__ == "__main__":
    main()
