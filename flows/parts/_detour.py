"""Handlers and guards of the detour: `transitions` has no history states, so the way back is noted."""

from attrs import frozen

from turnchart.engine import Guard, Turn
from turnchart.engine._chart.migration import origin_note


@frozen
class Detour:
    state: str

    def note_origin(self, turn: Turn) -> Turn:
        return turn.note(origin_note(self.state), turn.state)

    def came_from(self, origin: str) -> Guard:
        def guard(turn: Turn) -> bool:
            return f".{origin.lstrip('/')}." in f".{turn.notes.get(origin_note(self.state))}."

        guard.__name__ = f"came_from_{origin.lstrip('/').replace('.', '_')}"
        return guard
