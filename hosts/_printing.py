"""Text on its way to a terminal. Whatever a user, a model or a log wrote stays text."""

import re
import sys

# C0 and C1 controls but tab and newline, and the marks that reorder a line.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """`text` with its control characters spelt out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def note(text: str) -> None:
    print(plain(text), file=sys.stderr)


def complain(problem: object) -> None:
    note(f"turnchart: {problem}")
