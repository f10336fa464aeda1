"""What tasks cost as they grow in number, and how well their rules tell requests apart.

Run: python benchmarks/tasks.py [FILE]. The file defaults to ../shared/data/tasks/clinc_intents.json.
"""

import itertools
import json
import sys
import time
from collections import Counter
from pathlib import Path

from attrs import frozen

from turnchart.engine import Effect, Engine, Write
from turnchart.engine.testing import Driver
from turnchart.flows.values import Choice, Date, Integer, Money, Text, Time, YesNo
from turnchart.machines.tasks import Slot, Task, assistant

VERBS = ("book", "order", "renew", "rent", "deliver")
NOUNS = ("bicycle", "piano", "tent", "ladder", "camera", "canoe", "oven", "drill", "sofa", "trailer")


@frozen
class Known(Effect[str | None]):
    name: str


@frozen
class Do(Write[None]):
    name: str


def build(count):
    tasks = [
        Task(
            f"{verb}_{noun}",
            f"{verb.capitalize()} a {noun}",
            [f"{verb} the {noun} for tomorrow", f"I need to {verb} 2 {noun}s", f"can I {verb} a large {noun}"],
            [
                Slot("name", "In whose name?", Text(), check=Known),
                Slot("count", "How many?", Integer(min=1)),
                Slot("size", "Which size?", Choice("small", "large")),
                Slot("day", "Which day?", Date()),
                Slot("time", "At what time?", Time()),
                Slot("budget", "What is your budget?", Money()),
                Slot("insured", "Shall I insure it?", YesNo()),
                Slot("note", "Any note?", required=False),
            ],
            effect=Do,
        )
        for noun, verb in itertools.islice(itertools.product(NOUNS, VERBS), count)
    ]
    chart = assistant("hire", tasks)
    assert chart.machine
    return chart


def best(work, rounds=7):
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def turn_cost(count, conversations=20):
    """Seconds of CPU a turn, in memory. The task is the last one, which the hub reaches last."""
    request = f"{VERBS[-1]} a {NOUNS[count // len(VERBS) - 1]}"
    lines = [request, "Lena", "two", "large", "tomorrow", "6 pm", "$40", "no", "make the count 3", "yes"]
    ids, written = itertools.count(), []
    with Engine(build(count), {Known: lambda *_: None, Do: lambda effect, _: written.append(effect)}) as engine:

        def play():
            for conversation in itertools.islice(ids, conversations):
                for line in lines:
                    engine.send(str(conversation), line)

        seconds = best(play)
    assert len(written) == next(ids)
    return seconds / conversations / len(lines)


def accuracy(data):
    """Each domain is one assistant. Every one of them also hears the sentences that are out of scope."""
    counts = {"requests": Counter(), "out of scope": Counter()}
    for tasks in data["domains"].values():
        chart = assistant("it", [Task(name, name.replace("_", " "), task["examples"]) for name, task in tasks.items()])
        cases = [(text, name) for name, task in tasks.items() for text in task["sentences"]]
        for text, name in [*cases, *((text, None) for text in data["out_of_scope"])]:
            chat = Driver(chart)
            reply = chat.say(text)
            started = [said["task"] for said in chat.data("task")]
            offered = reply.state == "tasks.choosing" and name in [chip.action.get("task") for chip in reply.chips]
            verdict = "right" if started == [name] else "wrong" if started else "offered" if offered else "none"
            counts["requests" if name else "out of scope"][verdict] += 1
    for group, count in counts.items():
        print(f"{group} ({count.total()}):", *(f"{it} {n / count.total():.1%}" for it, n in count.most_common()))


def main():
    print("tasks  build, with its machine  a turn (processor time)")
    for count in (5, 50):
        print(
            f"{count:>5}  {best(lambda count=count: build(count), 3) * 1000:20.0f} ms  {turn_cost(count) * 1e6:.0f} µs"
        )
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared/data/tasks/clinc_intents.json"
    if path.exists():
        accuracy(json.loads(path.read_text(encoding="utf-8")))


if __name__ == "__main__":
    main()
