"""How well the rules read consent, short answers and commands on public utterances, and how fast.

Run: python benchmarks/answers.py [FOLDER]. The folder defaults to ../shared/data.
"""

import json
import sys
import time
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from turnchart.engine.text import find_numbers, fold, pick
from turnchart.flows.parts import read_answer, read_command, read_consent, unread

MOST_WORDS = 6
GROUPS = {
    "yes": "yes general_affirm affirm affirm_intent affirm_with_question",
    "no": "no general_negate negate negate_intent negate_thanks negate_with_correction",
    "maybe": "maybe",
    "don't care": "general_dontcare",
    # Picking an offer, or asking for another, often is a yes or a no, so these are not counted as other intents.
    "offers": "select request_alts",
    "cancel": "cancel general_commandstop",
    "repeat": "repeat general_repeat",
    "help": "what_can_i_ask_you",
}
GROUP_OF = {label: group for group, labels in GROUPS.items() for label in labels.split()}
LABELS = ["Coast Express, 7:00 am, $120", "Night Owl, 11:30 pm, $85", "Coast Local, 9:15 am, $40", "Book a table"]
TIMED = {
    "read_consent": read_consent,
    "read_command": read_command,
    "pick": lambda text: pick(text, LABELS),
    "unread": lambda text: unread(text, "yes"),
    "find_numbers": find_numbers,
}


def rows_of(*paths):
    return [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def half_of(key):
    return "held-out" if zlib.crc32(key.encode()) % 2 else "development"


def report(title, readings):
    """`readings` are (half, group, what was read)."""
    counts = defaultdict(Counter)
    for half, group, read in readings:
        counts[half, group][getattr(read, "kind", read) or "none"] += 1
    print(f"\n{title}")
    for (half, group), found in sorted(counts.items()):
        shares = ", ".join(f"{kind} {n} ({n / found.total():.1%})" for kind, n in found.most_common())
        print(f"  {half:12}{group:23}{found.total():5}  {shares}")


def consent(cases, utterances):
    """Split by dialogue, or by text where there is none. An agreement that also gives a value is neither kind."""
    asked = [case for case in cases if case["at"] == "confirmation" and not (case["agrees"] and case["gives"])]
    report(
        "read_consent, at a request to confirm",
        [(half_of(it["dialogue"]), "agrees" if it["agrees"] else "refuses", read_consent(it["text"])) for it in asked],
    )
    report(
        "read_consent, on utterances of any length",
        [
            (
                half_of(row.get("dialogue") or fold(row["text"])),
                row["label"] if "dialogue" in row else GROUP_OF.get(row["label"], "other"),
                read_consent(row["text"], row.get("prompt", "")),
            )
            for row in utterances
        ],
    )


def short_answers(utterances):
    short = [row for row in utterances if len(row["text"].split()) <= MOST_WORDS]
    for read in (read_answer, read_command):
        found = [(half_of(fold(row["text"])), GROUP_OF.get(row["label"], "other"), read(row["text"])) for row in short]
        report(f"{read.__name__}, up to {MOST_WORDS} words", found)


def speed(texts):
    """Sentences are joined for the longer runs. Those past a reader's limit would flatter it, so they are left out."""
    short = [text for text in texts if len(text) < 90]
    longer = [" ".join(short[at : at + 10]) for at in range(0, len(short), 10)]
    print("\nCPU µs a message, for one sentence and for ten")
    for name, read in TIMED.items():
        times = []
        for batch in (short, longer):
            started = time.process_time()
            for text in batch:
                read(text)
            times.append((time.process_time() - started) / len(batch) * 1e6)
        print(f"  {name:14}{times[0]:6.0f}{times[1]:6.0f}")


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared/data"
    utterances = rows_of(*sorted(folder.glob("utterances/*.jsonl")))
    if not utterances:
        sys.exit(f"No utterances in {folder}.")
    cases = rows_of(folder / "tasks/sgd_cases.jsonl")
    consent(cases, utterances)
    short_answers(utterances)
    report(
        "pick, among unrelated labels", [("all", "utterances", len(pick(row["text"], LABELS))) for row in utterances]
    )
    speed([case["text"] for case in cases if case["at"] == "confirmation"])


if __name__ == "__main__":
    main()
