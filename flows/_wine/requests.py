"""Handlers and guards for a request that fails or is cancelled, and for trying it again."""

from turnchart.engine import Failed, Guard, Handler
from turnchart.flows._wine.context import Request, WineTurn


def begin(turn: WineTurn) -> WineTurn:
    return turn.set(unfinished=None, retryable=False)


def ended_early(request: Request) -> Handler:
    """For the edge of a failure, or of `cancel_request`."""

    def note_unfinished(turn: WineTurn) -> WineTurn:
        if isinstance(turn.event, Failed):
            return turn.set(unfinished=request, retryable=turn.event.retryable).report(turn.event)
        return turn.set(unfinished=request, retryable=True).say("request_cancelled", variant="info")

    return note_unfinished


def can_retry(request: Request) -> Guard:
    def guard(turn: WineTurn) -> bool:
        return turn.context.retryable and turn.context.unfinished == request

    guard.__name__ = f"can_retry_{request}"
    return guard


def add_failed(turn: WineTurn) -> bool:
    return turn.context.unfinished == "add"


def something_else_failed(turn: WineTurn) -> bool:
    return not add_failed(turn)


def can_retry_something_else(turn: WineTurn) -> bool:
    return turn.context.retryable and not add_failed(turn)


def holds_confirmed_wine(turn: WineTurn) -> bool:
    return turn.context.confirmed and turn.context.unfinished != "identify"
