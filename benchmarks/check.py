"""How long `turnchart check` takes: for wine with start-up, and as a machine grows.

python benchmarks/check.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from transitions import Machine

from turnchart.diagrams import check
from turnchart.engine import Chart, State

SIZES = (250, 500, 1000, 2000)
GROUP = 10


def seconds(work, clock=time.perf_counter):
    times = []
    for _ in range(5):
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)


def flat(size):
    """A ring with short cuts, as a plain `transitions` machine."""
    rows = [[name, f"s{n}", f"s{(n + by) % size}"] for n in range(size) for name, by in (("step", 1), ("skip", 7))]
    machine = Machine(None, [f"s{n}" for n in range(size)], "s0", rows, auto_transitions=False)
    return machine, ["[*] --> s0", *(f"{source} --> {dest}: {name}" for name, source, dest in rows)]


def nested(size):
    """A ring of compounds whose children share their names, with one chart-wide transition."""
    count = size // GROUP
    steps = [["step", f"s{n}", f"s{n + 1}"] for n in range(GROUP - 2)]
    states = [State(f"g{n}", children=[f"s{n}" for n in range(GROUP - 1)], transitions=steps) for n in range(count)]
    rows = [["leave", f"g{n}", f"g{(n + 1) % count}"] for n in range(count)]
    lines = ["[*] --> g0", "any_state --> g0: home"]
    for _, source, dest in rows:
        inside = (f"{source}.{before} --> {source}.{after}: step" for _, before, after in steps)
        lines += [f"state {source} {{", f"[*] --> {source}.s0", *inside, "}", f"{source} --> {dest}: leave"]
    return Chart("nested", states, [*rows, ["home", "*", "g0"]]), lines


def timed(machine, lines, folder, passes):
    spec = folder / "spec.mmd"
    spec.write_text("\n".join(["stateDiagram-v2", *lines, ""]))
    assert passes == (not check(machine, spec).problems)
    return seconds(lambda: check(machine, spec), time.process_time)


def main():
    spec = Path(__file__).parents[1] / "diagrams/specs/wine.md"
    command = [Path(sys.executable).with_name("turnchart"), "check", "wine", spec]
    print(f"wine, with start-up: {seconds(lambda: subprocess.run(command, check=True, capture_output=True)):.2f} s")
    print("states      flat    nested  flat, each arrow wrong (processor time)")
    with tempfile.TemporaryDirectory() as name:
        for size in SIZES:
            machine, lines = flat(size)
            wrong = [line.replace("--> s", "--> x") for line in lines]
            cases = ((machine, lines, True), (*nested(size), True), (machine, wrong, False))
            print(f"{size:>6}", *(f"{timed(m, text, Path(name), ok) * 1000:6.0f} ms" for m, text, ok in cases))


if __name__ == "__main__":
    main()
