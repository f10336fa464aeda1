"""Whether a large canvas slows the turns that do not touch its text, or enters the snapshot.

Run: python benchmarks/story.py. Both canvases have five novels of 30 chapters, in SQLite files.
"""

import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from turnchart.engine import Engine, Setup
from turnchart.machines.story import chart

DOCUMENTS, CHAPTERS, ROUNDS = 5, 30, 50
SIZES = (1_500, 500_100)
TURNS = (
    "what documents do I have?",
    "open Volume 2",
    "go to chapter 7",
    "how long is Volume 3?",
    "rename chapter 7 to Landfall",
    "write: One more line.",
    "undo",
    "delete Volume 4",
    "no",
)


def canvas(words):
    dice, vocabulary = random.Random(0), [f"word{number}" for number in range(5000)]

    def chapter(number):
        text = " ".join(dice.choices(vocabulary, k=words // DOCUMENTS // CHAPTERS))
        return {"name": f"Chapter {number + 1}", "content": text}

    return [{"label": f"Volume {n + 1}", "sections": [*map(chapter, range(CHAPTERS))]} for n in range(DOCUMENTS)]


def prepared(folder, words):
    file, store = folder / f"{words}.json", str(folder / f"{words}.db")
    file.write_text(json.dumps({"nodes": canvas(words)}))
    data = chart.data(Setup(store))
    started = time.perf_counter()
    data.load("local", file)
    print(f"{words:,} words imported in {time.perf_counter() - started:.2f} s")
    return Engine(chart, store=store)


def main():
    with tempfile.TemporaryDirectory() as name, prepared(Path(name), SIZES[0]) as small:
        with prepared(Path(name), SIZES[1]) as large:
            seconds = {(text, engine): [] for text in TURNS for engine in (small, large)}
            snapshot = dict.fromkeys((small, large), 0)
            # The two take turns, so that whatever else the machine is doing slows both alike.
            for _ in range(ROUNDS):
                for (text, engine), times in seconds.items():
                    started = time.perf_counter()
                    reply = engine.send("writer", text)
                    times.append(time.perf_counter() - started)
                    assert reply.outcome == "accepted", reply.text
                    assert all(message.category != "error" for message in reply.messages), reply.text
                    snapshot[engine] = max(snapshot[engine], len(engine.store.load("writer").snapshot))
        print(f"\n{'Median ms a turn':32}{SIZES[0]:>10,}{SIZES[1]:>10,}")
        for text in TURNS:
            print(f"{text:32}" + "".join(f"{statistics.median(seconds[text, e]) * 1000:10.1f}" for e in (small, large)))
        print(f"{'Largest snapshot, bytes':32}{snapshot[small]:10}{snapshot[large]:10}")


if __name__ == "__main__":
    main()
