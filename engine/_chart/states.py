"""The words that a chart is written in: those of `transitions`, plus what a conversation needs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, Generic

from attrs import field, fields_dict, frozen

from turnchart.engine._chart.effects import Effect
from turnchart.engine._chart.secrets import Secrets
from turnchart.engine._chart.turn import C, Guard, Handler, Reader, Turn
from turnchart.engine._errors import ChartError

DONE, FAILED, TIMEOUT, NEXT = "done", "failed", "timeout", "next"
ENGINE_TRIGGERS = frozenset({DONE, FAILED, TIMEOUT, NEXT})
"""Only the engine fires these. `next` is tried after every transition, which makes a state pass-through."""


def _listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else () if value is None else (value,)


def _names(value: str | Sequence[str]) -> tuple[str, ...]:
    return _listed(value)


def _guards(value: Guard[C] | Sequence[Guard[C]]) -> tuple[Guard[C], ...]:
    return _listed(value)


def _handlers(value: Handler[C] | Sequence[Handler[C]]) -> tuple[Handler[C], ...]:
    return _listed(value)


def _from_dict(kind: type[Any], keys: Mapping[str, Any]) -> Any:
    if "parallel" in keys:
        raise ChartError(f"State {keys.get('name')!r} is parallel, and a conversation is in one state at a time.")
    try:
        return kind(**keys)
    except TypeError as error:
        known = ", ".join(fields_dict(kind))
        raise ChartError(f"{kind.__name__} {dict(keys)!r} is not well formed. Its keys are: {known}.") from error


@frozen
class Transition(Generic[C]):
    """On `trigger`, go from `source` to `dest`, if all `conditions` hold and none of `unless`.

    A name is looked up among the declaring state's children, then outwards; a leading "/" starts at the top.
    The source "*" is the declaring state, or the whole chart. With `dest=None` the visit goes on: nothing is
    entered or left, and no effect or timer restarts. With `dest="="` each source is left and entered again.
    """

    trigger: str
    source: tuple[str, ...] = field(converter=_names)
    dest: str | None
    conditions: tuple[Guard[C], ...] = field(default=(), converter=_guards)
    unless: tuple[Guard[C], ...] = field(default=(), converter=_guards)
    before: tuple[Handler[C], ...] = field(default=(), converter=_handlers)
    after: tuple[Handler[C], ...] = field(default=(), converter=_handlers)


@frozen
class Chip(Generic[C]):
    """A button that sends a plain action, offered while `when` holds."""

    label: str
    action: str
    when: Guard[C] | None = None
    primary: bool = False


@frozen
class Options(Generic[C]):
    """One chip for each (label, payload) that `each` gives."""

    action: str
    each: Callable[[Turn[C]], Iterable[tuple[str, Mapping[str, Any]]]]
    labels: Sequence[str] = field(default=(), kw_only=True)
    """Those that are known beforehand, so that `check` can tell whether a locale has them."""


@frozen
class Intent(Generic[C]):
    """With `meaning`, text that no reader placed takes `action` if it means what the `examples` do, while `when` holds.

    An action that has a field `text` is given the sentence. `label` is the chip for a close call.
    """

    label: str
    action: str | Mapping[str, Any]
    examples: tuple[str, ...] = field(default=(), converter=_names)
    when: Guard[C] | None = None


def as_transitions(rows: Iterable[Transition[C] | Mapping[str, Any] | Sequence[Any]]) -> tuple[Transition[C], ...]:
    """Takes the dicts and lists of `transitions` too."""
    named = (
        dict(zip(fields_dict(Transition), row, strict=False)) if isinstance(row, Sequence) else row for row in rows
    )
    return tuple(row if isinstance(row, Transition) else _from_dict(Transition, row) for row in named)


def as_states(rows: Iterable["State[C] | str | Mapping[str, Any]"]) -> tuple["State[C]", ...]:
    """Takes the names and dicts of `transitions` too."""
    return tuple(
        row if isinstance(row, State) else _from_dict(State, row) if isinstance(row, Mapping) else State(row)
        for row in rows
    )


@frozen
class State(Generic[C]):
    name: str
    children: tuple["State[C]", ...] = field(default=(), converter=as_states, kw_only=True)
    initial: str | None = field(default=None, kw_only=True)
    """The child to start in. The default is the first."""
    transitions: tuple[Transition[C], ...] = field(default=(), converter=as_transitions, kw_only=True)
    on_enter: tuple[Handler[C], ...] = field(default=(), converter=_handlers, kw_only=True)
    on_exit: tuple[Handler[C], ...] = field(default=(), converter=_handlers, kw_only=True)
    final: bool = field(default=False, kw_only=True)
    phase: str | None = field(default=None, kw_only=True)
    """The top-level state to report as the phase, in place of this state's own ancestor."""
    prompt: str | Handler[C] | None = field(default=None, kw_only=True)
    """The question: said on coming to rest here, and whenever it is asked again. Only what it says is kept."""
    chips: Sequence[Chip[C] | Options[C]] = field(default=(), kw_only=True)
    readers: Sequence[Reader[C]] = field(default=(), kw_only=True)
    """Rules that turn typed text into an action. A leaf's are tried before its parent's."""
    effect: type[Effect] | Callable[[Turn[C]], Effect] | None = field(default=None, kw_only=True)
    """Outside work to start on entry, which ends in `done` or `failed`.

    Give an effect class, whose fields are filled from the context, or a function annotated with what it returns.
    """
    timeout: float | Callable[[C], float | timedelta | None] | None = field(default=None, kw_only=True)
    """Seconds from entry until `timeout` fires, or a function that gives them from the context, or None for never."""
    intents: Sequence[Intent[C]] = field(default=(), kw_only=True)
    """What can be asked for here, and in the state's children, by example."""
    says: Sequence[str] = field(default=(), kw_only=True)
    """Keys that the state's handlers use. The chart checks that its wording has them."""
    secrets: Secrets | None = field(default=None, kw_only=True)
    """Which parts of an action are secret. Forms and tasks set it."""
