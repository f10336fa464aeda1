"""The conversations that this process wrote last, so that their next turns need not decode them."""

from contextlib import suppress

from turnchart.engine._runtime.prepare import Loaded
from turnchart.engine.stores import Row

CONVERSATIONS, LARGEST = 1000, 50_000
"""How many are kept, and the characters of the largest."""


class Cache:
    """It takes no lock. An entry is used once, so a handler that changes its context in place spoils no later turn."""

    def __init__(self) -> None:
        self._kept: dict[str, Loaded] = {}

    def put(self, loaded: Loaded) -> None:
        if len(loaded.row.snapshot) <= LARGEST:
            self._kept[loaded.row.id] = loaded
            if len(self._kept) > CONVERSATIONS:
                with suppress(KeyError, RuntimeError, StopIteration):  # Another thread is at it too.
                    del self._kept[next(iter(self._kept))]

    def take(self, row: Row) -> Loaded | None:
        """The conversation, if `row` still holds the very snapshot that was written here."""
        kept = self._kept.pop(row.id, None)
        return Loaded(row, kept.snapshot, kept.dumped) if kept and kept.row.snapshot == row.snapshot else None
