"""Handlers and guards of the detour: `transitions` has no history states, so the way back is noted."""

from attrs import frozen

from turnchart.engine import Guard, Turn


@frozen
class Detour:
    state: str

    @property
    def _note(self) -> str:
        """A migration knows a note of this name, and renames the states in it."""
        return f"before.{self.state.lstrip('/').rpartition('.')[2]}"

    def note_origin(self, turn: Turn) -> Turn:
        return turn.note(self._note, turn.state)

    def came_from(self, origin: str) -> Guard:
        def guard(turn: Turn) -> bool:
            return f".{origin.lstrip('/')}." in f".{turn.notes.get(self._note)}."

        guard.__name__ = f"came_from_{origin.lstrip('/').replace('.', '_')}"
        return guard
