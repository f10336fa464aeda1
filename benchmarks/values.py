"""The CPU time to share a sentence among eight slots, and how it grows with the sentence's length."""

import time
from datetime import date

from turnchart.flows.values import Choice, Date, Integer, Money, Text, Time, Wanted, YesNo, read_values

SLOTS = [
    Wanted("origin", Text(), "Where from?"),
    Wanted("destination", Text(), "Where to?"),
    Wanted("departure", Date()),
    Wanted("time", Time()),
    Wanted("passengers", Integer()),
    Wanted("budget", Money()),
    Wanted("deck", Choice("upper", "lower")),
    Wanted("insurance", YesNo()),
]
SENTENCES = [
    "From Oban, please.",
    "Three of us want to sail from Oban to Port Ellen next Tuesday.",
    "No, make it quarter past six in the evening, on the upper deck.",
    "Yes, that is right. How long does the crossing take?",
    "not the 5th but the 6th, for about £40 and with no insurance",
]
# Each of these, repeated, is one long clause, name, number or quotation.
AWKWARD = ["not ", "Oban ", "1 ", "1,", "a", '"a ', "origin is x ", "twenty ", "or 5 ", "what ", "to ana "]


def milliseconds(text: str, rounds: int) -> float:
    started = time.process_time()
    for number in range(rounds):
        # The spaces differ, so that no round is served from a cache.
        read_values(text + " " * number, SLOTS, today=date(2026, 6, 10), asked="origin")
    return (time.process_time() - started) * 1000 / rounds


def main() -> None:
    milliseconds(" ".join(SENTENCES), 1)
    print(f"a sentence: {sum(milliseconds(text, 200) for text in SENTENCES) / len(SENTENCES):.2f} ms")
    for times in (1, 10):
        text = " ".join(SENTENCES * times)
        print(f"{len(text):>6} characters: {milliseconds(text, 100 // times):.1f} ms")
    for size in (490, 4_900):
        cost, piece = max((milliseconds(piece * (size // len(piece)), 3), piece) for piece in AWKWARD)
        print(f"{size:>6} characters, at worst: {cost:.0f} ms ({piece!r})")


if __name__ == "__main__":
    main()
