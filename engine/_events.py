"""What an engine tells its listeners. They are called on the engine's threads, so they should be quick."""

from typing import Any

from attrs import field, frozen


@frozen
class Committed:
    """A step is stored, whatever caused it. `Engine.read(since=...)` gives what it said."""

    conversation: str
    turn: int
    owner: str | None = field(default=None, eq=False)
    """None only if a worker of 1.0.0 announced the step."""


@frozen
class Streamed:
    """Part of a running effect's output. A new `attempt` starts the output again."""

    conversation: str
    effect: str
    attempt: int
    chunk: Any
    key: str
    """The effect's key, which tells it from the next effect of its kind."""


@frozen
class Raised:
    """A handler, a service, the store or the log raised something unexpected. The user saw at most the reference."""

    conversation: str
    error: Exception
    reference: str | None = None


Event = Committed | Streamed | Raised
