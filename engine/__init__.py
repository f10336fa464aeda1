"""turnchart's engine. The names listed here are its public API."""

from turnchart.engine._chart.actions import Action, Signal, SubmitImage, SubmitText
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Effect, MatchText, ReadText, Retry, Write
from turnchart.engine._chart.migration import Migration
from turnchart.engine._chart.secrets import Secrets
from turnchart.engine._chart.states import Chip, Intent, Options, State, Transition
from turnchart.engine._chart.turn import (
    Ambiguous,
    Done,
    Failed,
    Followed,
    Guard,
    Handler,
    Reader,
    Reading,
    Refusal,
    Timeout,
    Turn,
    report,
    say,
)
from turnchart.engine._chart.wording import Message, Wording
from turnchart.engine._codec import from_json, to_json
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
from turnchart.engine._events import Committed, Event, Raised, Streamed
from turnchart.engine._interpreter.view import Said
from turnchart.engine._runtime.engine import AsyncEngine, Engine
from turnchart.engine._runtime.log import Logger
from turnchart.engine._runtime.reply import Reply
from turnchart.engine._runtime.turns import Sendable
from turnchart.engine._services import Call, OwnerData, Service, Services, Setup, Usage, inline

__all__ = [
    "Action",
    "Ambiguous",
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
    "Event",
    "Failed",
    "Followed",
    "Guard",
    "Handler",
    "InputError",
    "Intent",
    "Logger",
    "MatchText",
    "Message",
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
    "Said",
    "Secrets",
    "Sendable",
    "Service",
    "ServiceError",
    "Services",
    "Setup",
    "Signal",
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
    "Wording",
    "Write",
    "from_json",
    "inline",
    "report",
    "say",
    "to_json",
]
