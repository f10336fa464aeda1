"""What handlers, guards and readers see. A handler returns a changed copy, and touches nothing else."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any, Generic, Literal, Self
from zoneinfo import ZoneInfo

from attrs import evolve, field, frozen
from typing_extensions import TypeVar

from turnchart.engine._chart.actions import Signal, type_of
from turnchart.engine._chart.wording import ENGINE_WORDING, Language, Message, placeholders
from turnchart.engine._codec import check_fields, to_json
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError

C = TypeVar("C", default=Any)
E = TypeVar("E", default=Any)
R = TypeVar("R", default=Any)

FACTS, SCHEDULED = "engine.facts", "engine.scheduled"
"""The notes that hold the host's latest facts, and each waiting signal with its time."""


@frozen
class Done(Generic[R]):
    """The event when an effect gives its result."""

    result: R


@frozen
class Failed:
    """The event when an effect, or the handler of its result, fails for good."""

    type: str
    retryable: bool = False
    reference: str | None = None
    advice: str = ""
    lost: tuple[str, ...] = field(default=(), repr=False)
    """For the type `secret_gone`, the references whose values have been forgotten."""


@frozen
class Timeout:
    """The event when the timeout of `state` is up."""

    state: str


@frozen(kw_only=True, slots=False)
class Turn(Generic[C, E]):
    """`Turn[Order, Done[int]]` has an `Order` as its context, and began with a result that is an `int`."""

    context: C
    event: E = None  # type: ignore[assignment]
    """The action, `Done`, `Failed` or `Timeout` that began this step."""
    now: datetime
    state: str
    has_model: bool = False
    inferred: bool = False
    """Whether a model or the sentence encoder, not the user or a rule, chose the action."""
    has_meaning: bool = False
    unprompted: bool = False
    """Whether the text being read was typed before the current question was asked, and so cannot answer it."""
    misses: int = 0
    """Replies that were counted as failing to answer the current question. A new question starts from none."""
    notes: Mapping[str, Any] = field(factory=dict)
    """The memory of reusable parts, which cannot know the context's fields."""
    seed: str = ""
    secrets: "Mapping[str, str | Refusal]" = field(factory=dict)
    """What was taken out of this step's action, by name: a reference, or why the value was refused."""
    _language: Language = field(default=Language(ENGINE_WORDING), eq=False, repr=False)

    messages: tuple[Message, ...] = ()
    understood: Any = None
    asking: Literal["again", "anew"] | None = None
    clears_history: bool = False

    @property
    def facts(self) -> Mapping[str, Any]:
        """What the host last said of the request, such as the user, `locale` and `timezone`."""
        facts: Mapping[str, Any] = self.notes.get(FACTS, {})
        return facts

    @property
    def today(self) -> date:
        """The date in the user's time zone, or in UTC if the host gave none."""
        zone = self.facts.get("timezone")
        return (self.now.astimezone(ZoneInfo(zone)) if zone else self.now).date()

    @property
    def locale(self) -> str:
        """The tag of the locale that the reply will be in, such as "de-AT". It is "en" for the default wording."""
        return self._language.locale

    def translate(self, text: str, /, **params: Any) -> str:
        """A label in the words of `locale`; or, given parameters, a key or sentence. A message needs none of this."""
        return self._language.translate(text, to_json(params))

    def set(self, **changes: Any) -> Self:
        """Change fields of the context. Raises ChartError for a value that would not be loaded as it was set."""
        context: Any = self.context
        context = evolve(context, **changes)
        check_fields(context, changes)
        return changed(self, context=context)

    def note(self, name: str, value: Any) -> Self:
        """Keep a JSON value in `notes`; None removes it."""
        notes = {key: kept for key, kept in self.notes.items() if key != name}
        return changed(self, notes=notes if value is None else {**notes, name: to_json(value)})

    def schedule(self, signal: Signal, when: datetime | timedelta, name: str | None = None) -> Self:
        """Have `signal` fire once, in whatever state. It replaces the one of this `name`, by default its type."""
        moment = self.now + when if isinstance(when, timedelta) else when
        if not (isinstance(signal, Signal) and isinstance(moment, datetime) and moment.tzinfo):
            raise ChartError("`schedule` takes a Signal, and a timedelta or a datetime that has a time zone.")
        waiting = {"at": max(moment, self.now).timestamp(), "signal": signal.model_dump(mode="json", by_alias=True)}
        return self.note(SCHEDULED, {**self.notes.get(SCHEDULED, {}), name or signal.type: waiting})

    def unschedule(self, signal: type[Signal] | str) -> Self:
        """Drop the signal that was scheduled under this type or name, if it has not fired."""
        dropped = signal if isinstance(signal, str) else type_of(signal)
        left = {name: waiting for name, waiting in self.notes.get(SCHEDULED, {}).items() if name != dropped}
        return self.note(SCHEDULED, left or None)

    def say(self, key: str, category: str = "text", /, **params: Any) -> Self:
        """Add a message. `key` is in the chart's wording or, if it holds a space, is the wording itself.

        A reply gives the parameters as the message's `data`. If one of them is named `data`, it gives that one alone.
        """
        return changed(self, messages=(*self.messages, Message("agent", category, key, params and to_json(params))))

    def report(self, failure: Failed) -> Self:
        """Add the message `error.<type>`, with a reference that finds this step in the log."""
        return self.say(
            f"error.{failure.type}",
            "error",
            type=failure.type,
            retryable=failure.retryable,
            reference=failure.reference or self.fresh_id("reference")[:10],
            **({"advice": failure.advice} if failure.advice else {}),
        )

    def ask_again(self) -> Self:
        """Repeat the question. Its chips stay good."""
        return changed(self, asking=self.asking or "again")

    def ask_anew(self) -> Self:
        """Ask the next question without leaving the state. Earlier chips go stale."""
        return changed(self, asking="anew")

    def understand(self, reading: Any) -> Self:
        """Set the reply's `understood`."""
        return changed(self, understood=to_json(reading))

    def clear_history(self) -> Self:
        """Hide earlier messages from the history. The journal keeps them."""
        return changed(self, clears_history=True)

    def fresh_id(self, purpose: str = "") -> str:
        """An id unique to this step and purpose, and the same in a replay."""
        return hashlib.blake2b(f"{self.seed}/{purpose}".encode(), digest_size=12).hexdigest()


@frozen
class Refusal:
    """A reader's verdict that the text is meant for it, but cannot be used. Nothing changes."""

    key: str
    params: Mapping[str, Any] = field(factory=dict)


@frozen
class Ambiguous:
    """A reader's verdict that the text fits several (label, action) pairs. They become the chips, for one turn."""

    options: Sequence[tuple[str, str | Mapping[str, Any]]]


@frozen
class Followed:
    """An action, and the `rest` of its message, which is read once the conversation next waits for the user."""

    action: str | Mapping[str, Any]
    rest: str


Handler = Callable[[Turn[C]], Turn[C]]
Guard = Callable[[Turn[C]], object]
Reading = str | Mapping[str, Any] | Refusal | Ambiguous | Followed | None
"""An action or its type; or None to leave the text to the next reader."""
Reader = Callable[[Turn[C], str], Reading]


@frozen(eq=False)
class Saying:
    """The handler that `say` makes. It shows its key, so that a chart can check its wording when it is built."""

    key: str
    category: str
    params: Mapping[str, Any]
    from_context: tuple[str, ...]

    def __call__(self, turn: Turn) -> Turn:
        filled = {name: getattr(turn.context, name) for name in self.from_context}
        return turn.say(self.key, self.category, **filled, **self.params)

    def __str__(self) -> str:
        return "say"


def say(key: str, category: str = "text", /, **params: Any) -> Handler:
    """A handler that adds one message. Where `key` is the wording itself, the context fills its placeholders."""
    return Saying(key, category, params, tuple(name for name in placeholders(key) if name not in params))


def report(turn: Turn) -> Turn:
    """A handler for `failed` and `timeout` edges, which tells the user what happened."""
    return turn.report(turn.event if isinstance(turn.event, Failed) else Failed("expired"))
