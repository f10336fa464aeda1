"""All that one conversation is, between two steps."""

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen
from cattrs import BaseValidationError, transform_error

from turnchart.engine.chart import Chart
from turnchart.engine.codec import from_json, to_json
from turnchart.engine.effects import ReadText
from turnchart.engine.errors import ConversationError

FORMAT = 1


@frozen
class Pending:
    """An effect that was started and has not ended."""

    name: str
    args: Mapping[str, Any]
    key: str
    write: bool = False

    @property
    def is_reading(self) -> bool:
        return self.name == ReadText.__name__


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


def dump(chart: Chart, snapshot: Snapshot) -> dict[str, Any]:
    dumped = {"format": FORMAT, "version": chart.version, **{name: it for name, it in vars(snapshot).items() if it}}
    dumped["context"] = to_json(snapshot.context)
    if snapshot.effect:
        dumped["effect"] = to_json(snapshot.effect)
    return dumped


def load(chart: Chart, stored: Mapping[str, Any]) -> Snapshot:
    """Raises ConversationError if this chart cannot carry on from `stored`."""
    fields = dict(stored)
    if fields.pop("format") > FORMAT or fields.pop("version") > chart.version:
        raise ConversationError(
            f"A newer version of {chart.name} wrote this conversation. Upgrade, or start a new one."
        )
    node = chart.hierarchy.nodes.get(fields["state"])
    if node is None or node.children:
        raise ConversationError(f"This conversation is in {fields['state']!r}, which {chart.name} no longer has.")
    try:
        fields["context"] = from_json(fields["context"], chart.context)
    except BaseValidationError as error:
        cause = transform_error(error)[0]
        raise ConversationError(f"This conversation's context no longer fits {chart.name}: {cause}.") from error
    if "effect" in fields:
        fields["effect"] = Pending(**fields["effect"])
    return Snapshot(**fields)
