"""Which one of the listed options a message picks."""

from collections.abc import Sequence

from turnchart.engine.text import pick


def read_option(text: str, labels: Sequence[str]) -> int | None:
    """The index that `pick` gives, if it gives just one."""
    picked = pick(text, labels)
    return picked[0] if len(picked) == 1 else None
