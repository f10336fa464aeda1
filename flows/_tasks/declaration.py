"""What a builder declares: tasks and their slots."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from attrs import field, frozen

from turnchart.engine import ChartError, Effect, Secrets, Turn
from turnchart.flows._tasks.stack import Frame, push
from turnchart.flows.values import Kind, Text

Values = Mapping[str, Any]
"""Python values, by the names of their slots."""


def _several(items: Iterable[Any]) -> tuple[Any, ...]:
    return (items,) if isinstance(items, str) else tuple(items)


@frozen
class Slot:
    """One value that a task needs. `question` asks for it, and may use the required slots before it.

    - `required=False`: it is not asked for, but is filled when mentioned. Nor is a slot with a `default` asked for.
    - `default`: a value, its JSON form, or words such as "today".
    - `description`: says what is meant when the user asks, and helps to tell the slot from others of its kind.
    - `when(values)`: whether the slot applies. It does not while the function needs a value that is still missing.
    - `check`: an effect, filled like the task's, that gives None or a sentence that says what is wrong.
    - `secret`: the task holds only a reference, for which a service gets the value with `call.secret`.
    """

    name: str
    question: str
    kind: Kind[Any] = field(factory=Text)
    required: bool = True
    default: Any = None
    description: str = ""
    when: Callable[[Values], object] | None = None
    check: type[Effect[str | None]] | None = None
    secret: bool = False


@frozen
class Task:
    """One thing that a user can ask for, by its `description` or in words like those of its `examples`.

    - `effect`: run once the slots are filled. Its fields come from the slots of the same names, or else the context.
    - `confirm`: the sentence that reads the values back, True for a plain list of them, or False. A `Write` has True.
    - `done`: the closing sentence. It may use the slots and `{result}`.
    - `after(turn, values)`: a handler to run after that. The values include `result`.
    """

    name: str
    description: str
    examples: tuple[str, ...] = field(default=(), converter=_several)
    slots: tuple[Slot, ...] = field(default=(), converter=_several)
    confirm: str | bool | None = None
    effect: type[Effect] | None = None
    done: str = "That's done."
    after: Callable[[Turn, Values], Turn] | None = None

    def start(self, turn: Turn, /, **values: Any) -> Turn:
        """Begin the task with these Python values, in a `before` handler of a transition to the state "tasks"."""
        slots = {slot.name: slot for slot in self.slots}
        frame = Frame(self.name)
        for name, value in values.items():
            if name not in slots:
                raise ChartError(f"Task {self.name!r} was started with {name!r}, which is none of its slots.")
            if value is not None:
                if slots[name].secret and not Secrets.is_reference(value):
                    raise ChartError(f"Task {self.name!r} takes only a reference for the secret {name!r}.")
                frame = frame.holding(name, value if slots[name].secret else slots[name].kind.to_json(value))
        return push(turn, [frame])
