"""The conversations that this process wrote last, so that their next turns need not read or decode them."""

from contextlib import suppress

from turnchart.engine._runtime.prepare import Loaded
from turnchart.engine.stores import Row

CONVERSATIONS, LARGEST = 1000, 50_000
"""How many are kept, and the characters of the largest."""
_WARY_TURNS = 50


class Cache:
    """It takes no lock. An entry is used once, so a handler that changes its context in place spoils no later turn."""

    def __init__(self) -> None:
        self._kept: dict[str, Loaded] = {}
        self._wary = 0

    def put(self, loaded: Loaded) -> None:
        if len(loaded.row.snapshot) <= LARGEST:
            self._kept[loaded.row.id] = Loaded(loaded.row, loaded.snapshot, loaded.dumped, (), True)
            if len(self._kept) > CONVERSATIONS:
                with suppress(KeyError, RuntimeError, StopIteration):  # Another thread is at it too.
                    del self._kept[next(iter(self._kept))]

    def take(self, row: Row) -> Loaded | None:
        """The conversation, if `row` still holds the very snapshot that was written here."""
        kept = self._kept.pop(row.id, None)
        return Loaded(row, kept.snapshot, kept.dumped) if kept and kept.row.snapshot == row.snapshot else None

    def assume(self, conversation: str, owner: str | None) -> Loaded | None:
        """The conversation as it was left here, if it has this owner and no effect."""
        if self._wary > 0:
            self._wary -= 1
            return None
        kept = self._kept.get(conversation)
        return self._kept.pop(conversation, None) if kept and kept.row.owner == owner and not kept.row.effect else None

    def missed(self) -> None:
        """Where workers take turns, a wrong assumption costs more than a right one saves."""
        self._wary = _WARY_TURNS
