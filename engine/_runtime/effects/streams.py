"""The text that effects have streamed in this process, held in case they are cut short."""

from collections.abc import Callable
from typing import Any

from turnchart.engine._interpreter.step import Input, Step
from turnchart.engine.limits import MAX_TEXT
from turnchart.engine.stores import Row


class Streams:
    def __init__(self) -> None:
        self._pieces: dict[tuple[str | None, int], list[str]] = {}

    def attempt(self, held: Row) -> Callable[[Any], None]:
        """Takes the chunks of one attempt. Its first text replaces that of the attempt before."""
        pieces: list[str] = []
        room = MAX_TEXT

        def add(chunk: Any) -> None:
            nonlocal room
            if isinstance(chunk, str) and chunk and room > 0:
                pieces.append(chunk[:room])
                room -= len(chunk)
                self._pieces[held.effect, held.fence] = pieces

        return add

    def so_far(self, held: Row) -> dict[str, Any] | None:
        """What an input holds under `cut_short`."""
        text = "".join(self._pieces.get((held.effect, held.fence), ())).encode(errors="replace").decode().strip()
        return {"key": held.effect, "text": text} if text else None

    def cut_by(self, row: Row, input: Input, step: Step) -> dict[str, Any] | None:
        """`so_far`, if this step ends the effect of `row` without its result."""
        running = step.snapshot.running
        return None if input["kind"] == "done" or (running and running.key == row.effect) else self.so_far(row)

    def clear(self) -> None:
        self._pieces.clear()

    def forget(self, held: Row) -> None:
        self._pieces.pop((held.effect, held.fence), None)


def accounts_for(input: Input, key: str | None) -> bool:
    """Whether a recorded input holds the result of this effect, or its text."""
    return bool(key == (input["key"] if input["kind"] == "done" else input.get("cut_short", {}).get("key")))
