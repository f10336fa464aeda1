"""The question on screen: what it says, which chips it offers, and which actions it takes."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from attrs import frozen

from turnchart.engine._chart.actions import Action
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.states import Chip
from turnchart.engine._chart.turn import FACTS, Turn
from turnchart.engine._chart.wording import ENGINE_WORDING, Message, placeholders
from turnchart.engine._copying import changed
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.writes import has_landed

NARROWED = "engine.narrowed"
"""The note that holds the chips of "Which did you mean?", while they stand in for the state's own."""


@frozen
class LiveChip:
    label: str
    action: Mapping[str, Any]
    primary: bool = False


def turn_at(chart: Chart, snapshot: Snapshot, now: float, has_model: bool = False, has_meaning: bool = False) -> Turn:
    """The view of a conversation at the start of its next step."""
    return Turn(
        context=snapshot.context,
        now=datetime.fromtimestamp(now, UTC),
        state=snapshot.state,
        has_model=has_model,
        has_meaning=has_meaning,
        misses=snapshot.misses,
        notes=snapshot.notes,
        seed=f"{snapshot.seed}/{snapshot.turn + 1}",
        language=chart.locales.language(snapshot.facts),
    )


def in_locale(snapshot: Snapshot, facts: Mapping[str, Any] | None) -> Snapshot:
    """The snapshot as it is shown to a request with these facts. A refusal keeps none, but is in their locale."""
    if facts is None or facts.get("locale") == snapshot.facts.get("locale"):
        return snapshot
    return changed(snapshot, notes={**snapshot.notes, FACTS: {**snapshot.facts, "locale": facts.get("locale")}})


def live_chips(chart: Chart, snapshot: Snapshot, turn: Turn) -> list[LiveChip]:
    """Their labels are in the default wording, as the journal keeps them."""
    if snapshot.parked:
        return [
            LiveChip(translate(chart, "Continue" if has_landed(snapshot) else "Try Again"), {"type": "retry"}, True)
        ]
    if snapshot.effect and not snapshot.effect.is_reading:
        return []
    if narrowed := turn.notes.get(NARROWED):
        return [LiveChip(label, action) for label, action in narrowed]
    return declared_chips(chart, turn)


def declared_chips(chart: Chart, turn: Turn) -> list[LiveChip]:
    chips = []
    for chip in chart.hierarchy.nodes[turn.state].state.chips:
        if not isinstance(chip, Chip):
            chips += [LiveChip(label, {"type": chip.action, **payload}) for label, payload in chip.each(turn)]
        elif chip.when is None or chip.when(turn):
            chips.append(LiveChip(translate(chart, chip.label), {"type": chip.action}, chip.primary))
    return chips


def ask(chart: Chart, snapshot: Snapshot, turn: Turn) -> tuple[Message, ...]:
    """The state's prompt and chips, unless it is busy."""
    if snapshot.running:
        return ()
    said = len(turn.messages)
    if NARROWED in turn.notes:
        turn = turn.say("which")
    elif not snapshot.parked and (prompt := chart.hierarchy.nodes[snapshot.state].prompt):
        turn = prompt(turn)
    if chips := live_chips(chart, snapshot, turn):
        turn = turn.say("chips", "chips", labels=[chip.label for chip in chips])
    return turn.messages[said:]


def in_words(chart: Chart, snapshot: Snapshot, turn: Turn) -> str:
    return "\n".join(turn._language.put_into_words(message) for message in ask(chart, snapshot, turn))


def legal_actions(chart: Chart, turn: Turn) -> Iterator[str]:
    """The actions that the state takes, once for each edge that may."""
    for edge in chart.hierarchy.edges_from(turn.state):
        if edge.trigger not in chart.actions:
            continue
        # The guards of an action with a payload may read it, so they can only be asked once it is chosen.
        probe = changed(turn, event=Action(type=edge.trigger))
        if chart.actions[edge.trigger] is not Action or (
            all(guard(probe) for guard in edge.transition.conditions)
            and not any(guard(probe) for guard in edge.transition.unless)
        ):
            yield edge.trigger


def translate(chart: Chart, label: str) -> str:
    """A label that happens to be one of the engine's keys, or the key of a template, stays as it is."""
    words = chart.wording.get(label)
    return words if isinstance(words, str) and label not in ENGINE_WORDING and not placeholders(words) else label
