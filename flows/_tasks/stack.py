"""The tasks under way, kept in the turn's notes as a stack. The last is the one being talked about."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from attrs import asdict, evolve, field, frozen

from turnchart.engine import Refusal, Secrets, Turn
from turnchart.flows.parts._detour import Detour

TASKS = "tasks"
"""The name of the state that holds every task, and of the note."""
DEEPEST = 6
WAY_BACK = Detour(TASKS)


@frozen
class Frame:
    """One request for a task, and how far it has got."""

    task: str
    values: Mapping[str, Any] = field(factory=dict)
    """In JSON form. Those of slots that do not apply just now are kept, and never shown or used."""
    given: Sequence[str] = ()
    """The slots that the user filled, the latest last."""
    reopened: Mapping[str, Any] = field(factory=dict)
    """Slots to ask for even if they could be left, each with the key and parameters of what was wrong, or None."""
    refused: Mapping[str, Any] = field(factory=dict)
    """Values that their check turned down, and may yet pass once something else has changed."""
    passed: Mapping[str, Any] = field(factory=dict)
    """For each slot whose check it passed, the arguments of that check."""
    asking: str | None = None
    checking: str | None = None
    waiting: Literal["resumed", "next"] | None = None
    """How to announce the task when its turn comes."""
    doubtful: bool = False
    """Whether a value came from a model, or from a message that was not read in full."""
    attempt: str | None = None
    """Set once the effect has been started. The values are then fixed."""
    retried: bool = False

    def holding(self, slot: str, value: Any) -> Self:
        """The one way in for a value that the user gave."""
        frame = self.without(slot)
        return evolve(frame, values={**frame.values, slot: value}, given=[*frame.given, slot])

    def without(self, slot: str) -> Self:
        return evolve(
            self,
            values=_without(self.values, slot),
            given=[name for name in self.given if name != slot],
            reopened=_without(self.reopened, slot),
            refused=_without(self.refused, slot),
        )

    def reopening(self, slot: str, problem: Refusal | None = None) -> Self:
        reopened = {**self.reopened, slot: problem and [problem.key, dict(problem.params)]}
        return evolve(self.without(slot), reopened=reopened)

    def refusing(self, slot: str, sentence: str) -> Self:
        # The sentence may quote the user, so it is never a template.
        frame = self.reopening(slot, Refusal("{cause}", {"cause": sentence}))
        if Secrets.is_reference(self.values[slot]):  # To check a wrong PIN again would use up a try.
            return frame
        return evolve(frame, refused={**self.refused, slot: self.values[slot]})

    def reconsidered(self) -> Self:
        """With the refused values back, to be checked again: the payee may have been added since."""
        frame = self
        for slot, value in self.refused.items():
            frame = evolve(frame.holding(slot, value), doubtful=True)
        return frame


def frames(turn: Turn) -> list[Frame]:
    return [Frame(**stored) for stored in turn.notes.get(TASKS, ())]


def current(turn: Turn) -> Frame:
    return Frame(**turn.notes[TASKS][-1])


def current_task(turn: Turn) -> str | None:
    stored = turn.notes.get(TASKS)
    return stored[-1]["task"] if stored else None


def keep(turn: Turn, stack: Sequence[Frame]) -> Turn:
    return turn.note(TASKS, [_stored(frame) for frame in stack] or None)


def update(turn: Turn, frame: Frame) -> Turn:
    return turn.note(TASKS, [*turn.notes[TASKS][:-1], _stored(frame)])


def pop(turn: Turn) -> Turn:
    return turn.note(TASKS, turn.notes[TASKS][:-1] or None)


def note_origin(turn: Turn) -> Turn:
    """Tasks with no way back noted were left behind when the engine moved the conversation to its fallback."""
    if turn.state.partition(".")[0] == TASKS:
        return turn
    return WAY_BACK.note_origin(turn if WAY_BACK.came_from(turn.state)(turn) else keep(turn, []))


def push(turn: Turn, asked: Sequence[Frame]) -> Turn:
    """Put requests on top, to be done in their order. What they interrupt is checked afresh when it resumes."""
    turn = note_origin(turn)
    below = [evolve(frame.reconsidered(), waiting=frame.waiting or "resumed", passed={}) for frame in frames(turn)]
    first, *later = asked
    return keep(turn, [*below, *(evolve(frame, waiting="next") for frame in reversed(later)), first])


def _stored(frame: Frame) -> dict[str, Any]:
    return {name: held for name, held in asdict(frame, recurse=False).items() if held}


def _without(held: Mapping[str, Any], slot: str) -> dict[str, Any]:
    return {name: value for name, value in held.items() if name != slot}
