"""turnchart's engine. The names listed here are its public API."""

from turnchart.engine._actions import Action, SubmitImage, SubmitText
from turnchart.engine._api import AsyncEngine, Engine
from turnchart.engine._chart import Chart
from turnchart.engine._declare import Chip, Options, State, Transition
from turnchart.engine._effects import Call, Effect, ReadText, Retry, Usage, Write
from turnchart.engine._errors import (
    ChartError,
    ConversationError,
    InputError,
    NewerError,
    ServiceError,
    StoreError,
    StrandedError,
    TurnchartError,
    UnconfirmedError,
)
from turnchart.engine._events import Committed, Raised, Streamed
from turnchart.engine._migration import Migration
from turnchart.engine._reply import Reply
from turnchart.engine._setup import OwnerData, Setup
from turnchart.engine._turn import Done, Failed, Guard, Handler, Reader, Reading, Refusal, Timeout, Turn, report, say

__all__ = [
    "Action",
    "AsyncEngine",
    "Call",
    "Chart",
    "ChartError",
    "Chip",
    "Committed",
    "ConversationError",
    "Done",
    "Effect",
    "Engine",
    "Failed",
    "Guard",
    "Handler",
    "InputError",
    "Migration",
    "NewerError",
    "Options",
    "OwnerData",
    "Raised",
    "ReadText",
    "Reader",
    "Reading",
    "Refusal",
    "Reply",
    "Retry",
    "ServiceError",
    "Setup",
    "State",
    "StoreError",
    "StrandedError",
    "Streamed",
    "SubmitImage",
    "SubmitText",
    "Timeout",
    "Transition",
    "Turn",
    "TurnchartError",
    "UnconfirmedError",
    "Usage",
    "Write",
    "report",
    "say",
]
