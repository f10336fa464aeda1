"""The border that a log's event must cross before anything relies on its shape."""

from functools import cache
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from turnchart.engine._errors import InputError

_Time = Annotated[float, Field(ge=0, lt=253_402_214_400)]  # The last day that a datetime can hold.
_Count = Annotated[int, Field(ge=0, lt=2**62)]
_Object = dict[str, Any]


class _Error(TypedDict):
    type: str
    retryable: NotRequired[bool]
    reference: NotRequired[str]


class _Streamed(TypedDict):
    key: str
    text: str


class _Start(TypedDict):
    kind: Literal["start"]
    facts: NotRequired[_Object]


class _Action(TypedDict):
    kind: Literal["action"]
    action: _Object
    turn: NotRequired[int]
    facts: NotRequired[_Object]
    cut_short: NotRequired[_Streamed]


class _Signal(TypedDict):
    kind: Literal["signal"]
    signal: "_Typed"
    scheduled: NotRequired[str]


class _Typed(TypedDict):
    type: str


class _Facts(TypedDict):
    kind: Literal["facts"]
    facts: _Object


class _Done(TypedDict):
    kind: Literal["done"]
    key: str
    result: Any


class _Timeout(TypedDict):
    kind: Literal["timeout"]
    state: str
    cut_short: NotRequired[_Streamed]


class _Migrate(TypedDict):
    kind: Literal["migrate"]
    snapshot: "_Checkpoint"


class _Failed(TypedDict):
    kind: Literal["failed", "parked"]
    error: _Error
    key: NotRequired[str]
    state: NotRequired[str]
    scheduled: NotRequired[str]
    cut_short: NotRequired[_Streamed]


class _CutShort(TypedDict):
    kind: Literal["cut_short"]
    cut_short: _Streamed


_Input = Annotated[
    _Start | _Action | _Signal | _Facts | _Done | _Timeout | _Migrate | _Failed | _CutShort, Field(discriminator="kind")
]


class _Message(TypedDict):
    role: str
    category: str
    key: str
    params: _Object


class _Effect(TypedDict):
    name: str
    args: _Object
    key: str
    write: bool


class _Fork(TypedDict):
    of: str
    seeds: Annotated[list[str], Field(min_length=2, max_length=2)]
    timers: dict[str, _Time]


_Path = Annotated[list[str], Field(min_length=1)]
_Edit = TypedDict("_Edit", {"at": _Path, "from": NotRequired[_Path], "patch": _Object})


class _Step(TypedDict):
    version: NotRequired[int]
    at: _Time
    input: _Input
    before: str
    after: str
    path: NotRequired[list[str]]
    messages: NotRequired[list[_Message]]
    effect: NotRequired[_Effect]
    context: NotRequired[_Object]
    notes: NotRequired[_Object]
    timers: NotRequired[dict[str, _Time]]
    edits: NotRequired[list[_Edit]]
    fork: NotRequired[_Fork]


class _Failure(TypedDict):
    at: _Time
    input: _Input
    reference: str
    raised: str
    error: str


class _Unread(TypedDict):
    id: str
    at: _Time
    state: str
    text: str


class _Checkpoint(TypedDict):
    format: int
    version: int
    state: str
    context: _Object
    seed: str
    turn: NotRequired[_Count]
    asked: NotRequired[_Count]
    history_from: NotRequired[_Count]
    notes: NotRequired[_Object]
    effect: NotRequired[_Effect]
    timers: NotRequired[dict[str, _Time]]
    parked: NotRequired[bool]


class _Event(TypedDict):
    turnchart: int
    conversation: str
    turn: _Count
    chart: str
    owner: str
    seed: str
    step: NotRequired[_Step]
    failure: NotRequired[_Failure]
    unread: NotRequired[_Unread]
    checkpoint: NotRequired[_Checkpoint]
    redacted: NotRequired[list[str]]


@cache
def _adapter() -> TypeAdapter[_Event]:
    return TypeAdapter(_Event)


def checked(event: dict[str, Any]) -> dict[str, Any]:
    """`event`, less the fields that others added at its top. Raises InputError, naming the field at fault."""
    try:
        _adapter().validate_python(event, strict=True)
    except ValidationError as error:
        problem = error.errors()[0]
        raise _malformed(event, ".".join(map(str, problem["loc"])), problem["msg"].lower()) from None
    if len(event.keys() & {"step", "failure", "unread"}) != 1 or ("step" in event and not event["turn"]):
        raise _malformed(event, "step", "an event holds a step from turn 1 on, a failure or an unread text")
    if "checkpoint" in event and event["checkpoint"].get("turn", 0) != event["turn"]:
        raise _malformed(event, "checkpoint.turn", "it is not the event's turn")
    input = (event.get("step") or event.get("failure", {})).get("input", {})
    if input.get("kind") == "failed" and not input.keys() & {"key", "state", "scheduled"}:
        raise _malformed(event, "input.key", "field required")
    return {name: event[name] for name in _Event.__annotations__ if name in event}


def _malformed(event: dict[str, Any], field: str, cause: str) -> InputError:
    which = f"turn {event.get('turn')!r:.20} of {event.get('conversation')!r:.80}"
    hint = " A redaction hook must keep each field and its type." if event.get("redacted") else ""
    return InputError(f"The event for {which} is malformed at {field:.80}: {cause:.160}.{hint}")
