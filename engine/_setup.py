"""What a chart brings with it for a host to use: its default services, and its owners' data."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from attrs import field, frozen


@frozen
class Setup:
    """The host's choices, from which a chart builds its services."""

    store: str | None = field(default=None, repr=False)
    """The path of a SQLite file, a PostgreSQL URL with its password, or None to keep everything in memory."""
    models: tuple[str, ...] = ()
    """litellm model names, one for each tier."""


class OwnerData(Protocol):
    """The data behind `turnchart import` and `turnchart export`. Both raise `InputError` for bad input."""

    def load(self, owner: str, file: Path, *, dry_run: bool = False, progress: Callable[[int], None] = ...) -> str:
        """Import all of `file` or none of it, reporting rows read to `progress`, and return a summary."""

    def dump(self, owner: str, format: str = "json") -> str:
        """All of the owner's data, as text."""
