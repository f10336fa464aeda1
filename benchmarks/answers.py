"""How well the rules read short replies to a yes/no question, and commands, on public utterances.

Run: python benchmarks/answers.py [FOLDER]. The folder defaults to ../shared/data/utterances.
"""

import json
import sys
import time
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from turnchart.engine import InputError
from turnchart.engine.text import fold
from turnchart.flows._wine.phrases import read_wine_answer
from turnchart.flows.parts import read_answer, read_command

MOST_WORDS = 6
YEAR = 2026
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


def utterances(folder):
    """(half, group, text). A text's hash picks its half, so a repeated text is never in both."""
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if len(row["text"].split()) <= MOST_WORDS:
                half = "held-out" if zlib.crc32(fold(row["text"]).encode()) % 2 else "development"
                yield half, GROUP_OF.get(row["label"], "other"), row["text"]


def any_chart(text):
    return getattr(read_answer(text), "kind", None)


def wine_chart(text):
    try:
        return getattr(read_wine_answer(text, YEAR), "kind", None)
    except InputError:
        return "refused"


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared/data/utterances"
    rows = list(utterances(folder))
    if not rows:
        sys.exit(f"No utterances in {folder}.")
    for name, read in (("read_answer", any_chart), ("read_wine_answer", wine_chart), ("read_command", read_command)):
        counts = defaultdict(Counter)
        started = time.perf_counter()
        for half, group, text in rows:
            counts[half, group][read(text) or "none"] += 1
        print(f"\n{name}: {(time.perf_counter() - started) / len(rows) * 1e6:.0f} µs a message")
        for (half, group), found in sorted(counts.items()):
            shares = ", ".join(f"{kind} {n} ({n / found.total():.1%})" for kind, n in found.most_common())
            print(f"  {half:12}{group:11}{found.total():5}  {shares}")


if __name__ == "__main__":
    main()
