"""turnchart's engine. The names listed here are its public API."""

from turnchart.engine.actions import Action, SubmitImage, SubmitText
from turnchart.engine.api import AsyncEngine, Engine
from turnchart.engine.chart import Chart
from turnchart.engine.declare import Chip, Options, State, Transition
from turnchart.engine.effects import Call, Effect, ReadText, Retry, Usage, Write
from turnchart.engine.errors import (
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
from turnchart.engine.events import Committed, Raised, Streamed
from turnchart.engine.migration import Migration
from turnchart.engine.reply import Reply
from turnchart.engine.setup import OwnerData, Setup
from turnchart.engine.turn import Done, Failed, Guard, Handler, Reader, Reading, Refusal, Timeout, Turn, report, say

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
