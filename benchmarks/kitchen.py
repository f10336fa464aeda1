"""How well the kitchen's rules read sentences that people wrote. Each one is played through the whole chart.

    python benchmarks/kitchen.py [--misses]

The rules were developed on the even lines of each file, so the odd lines are the measure.
"""

import itertools
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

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


def play(text, listed, folder):
    """The reply, and the kitchen before and after it."""
    owner, before = untouched.pop(tuple(listed), None) or stock(listed, folder)
    chat, start = Driver(chart, services, owner=owner), time.process_time()
    reply = chat.say(text)
    seconds.append(time.process_time() - start)
    if (after := json.loads(data.dump(owner))) == before:
        untouched[tuple(listed)] = owner, before
    return reply, before, after


def judge(text, label, items, folder):
    """Each measure that the sentence counts towards, and whether it did well."""
    signed = {sign: [item[1:] for item in items if item[0] == sign] for sign in "+-?"}
    is_shopping = label.startswith("shopping_list")
    listed = [DECOY, *signed["-"], *signed["?"]] if is_shopping else ["milk", "bread", "eggs"]
    reply, before, after = play(text, listed, folder)
    is_quick = "act_quick" in reply.path
    if label == "shopping_list_update":
        left = sorted(row["name"].lower() for row in after["shopping_list"] if not row["is_purchased"])
        yield "shopping writes that leave the list right", left == sorted([DECOY, *signed["+"]])
    if label == "shopping_list":
        is_routed = is_quick and reply.understood["quick_subdomain"] == "shopping"
        shown = [name for name in listed if name in reply.text and "find no" not in reply.text]
        yield "shopping reads that are quick and show the right rows", is_routed and shown == (signed["?"] or listed)
    if label in WRITES:
        yield "writes to any list that stay off the quick path", not is_quick
    else:
        kind = {"order": "requests to order", "oos": "out-of-scope sentences"}.get(label, "answers and small talk")
        yield f"{'reads' if 'list' in label else kind} that change nothing", before == after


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
    main()
