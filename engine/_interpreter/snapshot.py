"""All that one conversation is, between two steps."""

from collections.abc import Mapping
from typing import Any

import attrs
from attrs import field, fields_dict, frozen
from cattrs import BaseValidationError, transform_error

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import MatchText, ReadText
from turnchart.engine._chart.turn import FACTS, SCHEDULED
from turnchart.engine._codec import encode, from_json, loads, to_json
from turnchart.engine._errors import ChartError, NewerError, StrandedError

FORMAT = 1
EFFECT_FACTS = "engine.effect_facts"
HELD = 0
"""The time of a signal that came during an effect: it is due at once, whatever the clock does, and ties keep order."""


class MisfitError(StrandedError):
    """An earlier chart wrote the snapshot. A migration may yet make it fit."""


@frozen
class Pending:
    """An effect that was started and has not ended."""

    name: str
    args: Mapping[str, Any]
    key: str
    write: bool = False

    @property
    def is_reading(self) -> bool:
        return self.name in (ReadText.__name__, MatchText.__name__)


@frozen(kw_only=True, slots=False)
class Snapshot:
    state: str
    context: Any
    seed: str
    """Random for each conversation. Fresh ids and idempotency keys derive from it."""
    turn: int = 0
    asked: int = 0
    """The step that asked the current question."""
    misses: int = 0
    history_from: int = 0
    notes: Mapping[str, Any] = field(factory=dict)
    effect: Pending | None = None
    timers: Mapping[str, float] = field(factory=dict)
    """Deadlines in Unix time, by the active state that set each."""
    parked: bool = False
    """A failure had no edge to take. The effect and timers wait for the user to try again."""

    @property
    def running(self) -> Pending | None:
        return None if self.parked else self.effect

    @property
    def next_timer(self) -> str | None:
        """The state whose deadline comes first. Timers wait for a write, whose result must not be lost."""
        if self.parked or not self.timers or (self.effect and self.effect.write):
            return None
        return min(self.timers, key=self.timers.__getitem__)

    @property
    def next_due(self) -> tuple[float, dict[str, Any]] | None:
        """The time and input of the timeout or waiting signal that comes first. Signals wait for any effect."""
        if not self.timers and SCHEDULED not in self.notes:
            return None
        timed = self.next_timer
        due = None if timed is None else (self.timers[timed], {"kind": "timeout", "state": timed})
        if not (self.effect or self.parked):
            for name, waiting in self.notes.get(SCHEDULED, {}).items():
                if due is None or waiting["at"] < due[0]:
                    due = waiting["at"], {"kind": "signal", "signal": waiting["signal"], "scheduled": name}
        return due

    @property
    def facts(self) -> Mapping[str, Any]:
        facts: Mapping[str, Any] = self.notes.get(FACTS, {})
        return facts

    @property
    def effect_facts(self) -> Mapping[str, Any]:
        """The facts under which the effect started, which every attempt at it must see."""
        facts: Mapping[str, Any] = self.notes.get(EFFECT_FACTS, {}).get(self.effect and self.effect.key, self.facts)
        return facts


def dump(chart: Chart, snapshot: Snapshot) -> dict[str, Any]:
    dumped = {"format": FORMAT, "version": chart.version, **{name: it for name, it in vars(snapshot).items() if it}}
    dumped["context"] = encode(snapshot.context)
    if snapshot.effect:
        dumped["effect"] = to_json(snapshot.effect)
    return dumped


def load(chart: Chart, stored: Mapping[str, Any]) -> Snapshot:
    """Raises MisfitError if `stored` must be migrated first, and NewerError if it is beyond this chart."""
    fields = dict(stored)
    if (format := fields.pop("format")) > FORMAT:
        raise NewerError(f"it has format {format}, and this turnchart reads up to {FORMAT}")
    if (version := fields.pop("version")) != chart.version:
        cause = f"it is at version {version} of {chart.name}, and this is version {chart.version}"
        raise NewerError(cause) if version > chart.version else MisfitError(cause)
    node = chart.hierarchy.nodes.get(fields["state"])
    if node is None or node.children:
        raise MisfitError(f"it is in {fields['state']!r}, which {chart.name} no longer has")
    try:
        fields["context"] = load_context(chart, fields["context"])
    except BaseValidationError as error:
        raise MisfitError(f"its context no longer fits {chart.name}: {transform_error(error)[0]}") from error
    if "effect" in fields:
        fields["effect"] = Pending(**fields["effect"])
        if misfit := effect_misfit(chart, node.path, fields["effect"]):
            raise MisfitError(misfit)
    return Snapshot(**fields)


def read_back(chart: Chart, snapshot: str, record: str) -> tuple[Snapshot, dict[str, Any]]:
    """The snapshot as a later turn would load it, and as JSON. Raises ChartError if it or the record would not load."""
    try:
        loads(record)
        return load(chart, stored := loads(snapshot)), stored
    except (MisfitError, ValueError) as error:
        raise ChartError(
            f"The step could be stored, but not loaded again: {getattr(error, 'cause', error)}."
        ) from error


def load_context(chart: Chart, stored: Mapping[str, Any]) -> Any:
    """A field whose default is None may hold None, whatever its type says."""
    if None in stored.values():
        unset = {field.name for field in attrs.fields(chart.context) if field.default is None}
        stored = {name: value for name, value in stored.items() if value is not None or name not in unset}
    return from_json(stored, chart.context)


def effect_misfit(chart: Chart, leaf: str, effect: Pending) -> str | None:
    """Why the chart cannot finish this effect in `leaf`, if so."""
    kind = chart.effects.get(effect.name)
    if kind is None or not (effect.is_reading or kind in chart.hierarchy.nodes[leaf].effects):
        return f"{leaf!r} no longer has the effect {effect.name}"
    if effect.write and (lost := effect.args.keys() - fields_dict(kind)):  # type: ignore[arg-type]
        return f"its pending {effect.name} would lose the field {min(lost)!r}"
    try:
        from_json(effect.args, kind)
    except BaseValidationError as error:
        return f"its pending {effect.name} does not fit: {transform_error(error, effect.name)[0]}"
    return None
