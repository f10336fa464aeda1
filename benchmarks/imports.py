"""How long another owner's turns take while a large import runs in a process of its own.

    python benchmarks/imports.py [postgresql://…]

A turn is one message to the wine assistant with its effects, so most commit twice or more. Times are wall times.
"""

import csv
import random
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

from wine_identify_speed import synthetic

from turnchart.engine import Engine
from turnchart.machines.wine import chart

BOTTLES, CATALOGUE = 20_000, 200_000
SAID = ("Penfolds Grange 2016", {"type": "correct"}, {"type": "remember"})


def write_files(folder):
    """Every bottle is of another wine, which is the most that there can be to write."""
    wines = list(islice(synthetic(random.Random(1)), CATALOGUE))
    cellar = [["Producer", "Wine", "Vintage", "Region", "Location", "Price (EUR)"]]
    cellar += [
        [wine.producer, wine.wine_name, 1980 + at % 41, wine.region, f"Rack {at % 90}", 8 + at % 200]
        for at, wine in enumerate(wines[:: CATALOGUE // BOTTLES])
    ]
    catalogue = [["WineID", "WineName", "Type", "Grapes", "Harmonize", "ABV", "Country", "RegionName", "WineryName"]]
    catalogue += [
        [at, wine.wine_name, "Red", list(wine.grapes), ["Beef", "Lamb"], 13.5, wine.country, wine.region, wine.producer]
        for at, wine in enumerate(wines)
    ]
    for name, rows in (("cellar", cellar), ("catalogue", catalogue)):
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        yield folder / f"{name}.csv"


def chat(engine, conversation):
    for action in SAID:
        started = time.perf_counter()
        reply = engine.send(conversation, action, owner="bob")
        assert reply.outcome == "accepted", reply
        yield time.perf_counter() - started
        time.sleep(0.1)


def main():
    with tempfile.TemporaryDirectory() as folder:
        store = sys.argv[1] if len(sys.argv) > 1 else f"{folder}/store.db"
        run, conversations = time.time(), count()
        with Engine(chart, store=store) as engine:
            list(chat(engine, f"{run} warm"))
            for file in write_files(Path(folder)):
                for options in (["--dry-run"], []):
                    command = [Path(sys.executable).with_name("turnchart"), "import", "wine", file, *options]
                    command += ["--store", store, "--owner", f"ann {run}"]
                    started, turns = time.perf_counter(), []
                    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as importing:
                        while importing.poll() is None:
                            turns += chat(engine, f"{run} {next(conversations)}")
                        added = next(line for line in importing.stdout if line.startswith("Added"))
                    print(
                        f"{file.stem} {' '.join(options):9} {time.perf_counter() - started:5.1f} s; the longest of "
                        f"{len(turns)} turns {max(turns):.2f} s. {added.strip()}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
