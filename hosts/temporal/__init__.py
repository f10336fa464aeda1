"""Conversations as Temporal workflows: `TemporalEngine` beside the users, and a `worker` beside the services."""

import importlib
from typing import TYPE_CHECKING

from turnchart.engine import InputError

__all__ = ["TemporalEngine", "worker"]

if TYPE_CHECKING:
    from turnchart.hosts.temporal._engine import TemporalEngine
    from turnchart.hosts.temporal._worker import worker
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        try:
            return getattr(importlib.import_module("._worker" if name == "worker" else "._engine", __name__), name)
        except ModuleNotFoundError as error:
            raise InputError(
                "This needs the temporal extra: pip install '.[temporal]' in turnchart's checkout"
            ) from error
