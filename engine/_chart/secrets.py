"""How a state takes secrets. Their values stay in the runtime, and the step is given references."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from attrs import frozen

from turnchart.engine._chart.turn import Guard, Refusal, Turn

GONE = "secret_gone"
"""The type of failure of an effect whose secret has been forgotten. Its service was not called."""
REFERENCE = re.compile(r"secret:[0-9a-f]{32}")

Keep = Callable[[str, str | Refusal], None]


@frozen
class Secrets:
    """For `State(secrets=)`. All three functions are pure.

    - `conceal(turn, action, keep, here)` gives the action without its secrets, and passes each to `keep(name, value)`,
      or a Refusal if it is bad. The step finds them in `turn.secrets`. It sees every action, in any state, before
      anything is recorded; `here` says whether the declaring state is active.
    - `is_asked(turn)`: whether the state's question is for a secret.
    - `held(turn)`: the references that a leaf has taken. One that is gone when needed leads back to that leaf.
    """

    MASK: ClassVar[str] = "••••"

    conceal: Callable[[Turn, Mapping[str, Any], Keep, bool], Mapping[str, Any]]
    is_asked: Guard
    held: Callable[[Turn], Iterable[str]] = lambda turn: ()

    @staticmethod
    def is_reference(value: object) -> bool:
        return isinstance(value, str) and bool(REFERENCE.fullmatch(value))

    @staticmethod
    def masked(text: str, values: Iterable[str]) -> str:
        """`text` with a mask wherever one of `values` stands by itself, and is no part of a longer word or number."""
        for value in sorted(filter(None, values), key=len, reverse=True):
            if value in text:
                edge = r"\d" if value.isdigit() and len(value) > 3 else r"[^\W_]"
                text = re.sub(rf"(?<!{edge}){re.escape(value)}(?!{edge})", Secrets.MASK, text)
        return text
