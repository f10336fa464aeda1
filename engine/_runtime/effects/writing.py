"""A last check that keeps a write from landing after the engine has given up on it."""

import threading
from contextvars import ContextVar

from turnchart.engine._errors import ServiceError

given_up: ContextVar[threading.Event | None] = ContextVar("given_up", default=None)
"""`Call.cancelled`, for code beneath a `Write`'s service that is not handed the call."""


def refuse_if_given_up() -> None:
    """Call it inside the transaction, last before the commit."""
    if (event := given_up.get()) and event.is_set():
        raise ServiceError("timeout", "the write was rolled back, since its time was up", retryable=True)
