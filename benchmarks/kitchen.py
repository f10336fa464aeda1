"""How well the kitchen's rules read sentences that people wrote. Each one is played through the whole chart.

    python benchmarks/kitchen.py [--misses]
    python benchmarks/kitchen.py --speed

The rules were developed on the even lines of each file, so the odd lines are the measure. `--speed` times
turns in a kitchen of 300 pantry rows and in one of 3,000.
"""

import itertools
import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from turnchart.engine import Engine
from turnchart.engine.testing import Driver
from turnchart.flows._kitchen.data.files import KitchenData
from turnchart.flows._kitchen.setup import wiring
from turnchart.flows.parts.database import Database
from turnchart.machines.kitchen import chart

ROOT = Path(__file__).parents[1]
UTTERANCES = ROOT.parent / "shared/data/utterances"
WRITES = {"shopping_list_update", "todo_list_update", "lists_createoradd", "lists_remove"}
DECOY = "saffron"

database = Database(None)
data, services, owners, seconds = KitchenData(database), wiring.services_on(database, None), itertools.count(), []
untouched = {}


def stock(listed, folder):
    owner, file = str(next(owners)), folder / "kitchen.json"
    rice = {"name": "rice", "quantity": 2, "unit": "kg"}
    file.write_text(json.dumps({"shopping_list": [{"name": name} for name in listed], "inventory": [rice]}))
    data.load(owner, file)
    return owner, json.loads(data.dump(owner))


def play(text, listed, folder, agrees=False):
    """The reply, and the kitchen before and after it."""
    owner, before = untouched.pop(tuple(listed), None) or stock(listed, folder)
    chat, start = Driver(chart, services, owner=owner), time.process_time()
    reply = chat.say(text)
    seconds.append(time.process_time() - start)
    if agrees and reply.state == "proposal":
        chat.say("yes")
    if (after := json.loads(data.dump(owner))) == before:
        untouched[tuple(listed)] = owner, before
    return reply, before, after


def judge(text, label, items, folder):
    """Each measure that the sentence counts towards, and whether it did well."""
    signed = {sign: [item[1:] for item in items if item[0] == sign] for sign in "+-?"}
    is_shopping = label.startswith("shopping_list")
    listed = [DECOY, *signed["-"], *signed["?"]] if is_shopping else ["milk", "bread", "eggs"]
    reply, before, after = play(text, listed, folder, agrees=label == "shopping_list_update")
    is_quick = "act_quick" in reply.path
    if label == "shopping_list_update":
        left = sorted(row["name"].lower() for row in after["shopping_list"] if not row["is_purchased"])
        yield "shopping writes that leave the list right", left == sorted([DECOY, *signed["+"]])
        yield "shopping writes that need no yes", reply.state != "proposal"
    if label == "shopping_list":
        is_routed = is_quick and reply.understood["quick_subdomain"] == "shopping"
        shown = [name for name in listed if name in reply.text and "find no" not in reply.text]
        yield "shopping reads that are quick and show the right rows", is_routed and shown == (signed["?"] or listed)
    if label in WRITES:
        yield "writes to any list that stay off the quick path", not is_quick
    else:
        kind = {"order": "requests to order", "oos": "out-of-scope sentences"}.get(label, "answers and small talk")
        yield f"{'reads' if 'list' in label else kind} that change nothing", before == after


TIMED = (
    "what's in my pantry?",
    "do I have milk?",
    "what can I cook?",
    "what am I missing for dish 7?",
    "shop for dish 7",
    "add 2 kg of rice to the pantry",
    "I bought butter",
    "move the saffron to the fridge",
    "we're out of saffron",
    "undo",
)


def speed(folder):
    """The median processor time of a whole turn on an engine, with its store and the kitchen in memory."""
    foods = ["rice", "beans", "flour", "pasta", "tea", "honey", "lentils", "oats", "vinegar", "mustard"]
    times = {text: [] for text in TIMED}
    for size in (300, 3000):
        names = [f"brand{number} {foods[number % len(foods)]}" for number in range(size - 1)]
        kitchen = {
            "inventory": [{"name": name, "quantity": 1, "unit": "kg"} for name in (*names, DECOY)],
            "recipes": [
                {
                    "name": f"dish {number}",
                    "instructions": ["Cook."],
                    "ingredients": [*names[number::40][:4], *foods[:3], "2 leeks"],
                }
                for number in range(size // 30)
            ],
        }
        (file := folder / "large.json").write_text(json.dumps(kitchen))
        data.load(owner := f"{size} rows", file)
        with Engine(chart, services=services) as engine:
            engine.open(owner, owner=owner)
            taken = {text: [] for text in TIMED}
            for text in TIMED * 5:
                start = time.process_time()
                reply = engine.send(owner, text, owner=owner)
                taken[text].append(time.process_time() - start)
                assert reply.state == "ready", reply.text
                assert not re.search("done nothing|went wrong", reply.text), reply.text
        for text, each in taken.items():
            times[text].append(statistics.median(each) * 1000)
    print(f"{'':40}{'300 rows':>12}{'3,000 rows':>12}")
    for text, each in times.items():
        print(f"{text:40}" + "".join(f"{one:9.0f} ms" for one in each))
    return max(each[-1] for each in times.values())


def main():
    lines = (ROOT / "tests/kitchen/shopping_items.tsv").read_text().splitlines()
    items = {int(number): rest for number, *rest in (line.split("\t") for line in lines if line[0] != "#")}
    scores = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in ("clinc150", "hwu64"):
            for number, line in enumerate((UTTERANCES / f"{name}.jsonl").read_text().splitlines(), 1):
                row = json.loads(line)
                labelled = items.get(number, []) if name == "clinc150" else []
                for measure, is_good in judge(row["text"], row["label"], labelled, Path(folder)):
                    scores.setdefault(measure, ([], []))[number % 2].append(is_good)
                    if not is_good and "--misses" in sys.argv:
                        print(f"{name}:{number}: not among {measure}: {row['text']}")
    print(f"{'':56}{'even':>12}{'odd':>12}")
    for measure, halves in sorted(scores.items()):
        print(f"{measure:56}" + "".join(f"{f'{sum(half)}/{len(half)}':>12}" for half in halves))
    print(
        f"Median processor time of a message, with the test driver's checks: {statistics.median(seconds) * 1000:.0f} ms"
    )


if __name__ == "__main__":
    if "--speed" in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit("A turn took over 100 ms." if speed(Path(scratch)) > 100 else 0)
    main()
