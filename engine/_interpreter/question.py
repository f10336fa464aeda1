"""The question on screen: what it says, which chips it offers, and what a typed reply to it means."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from attrs import frozen

from turnchart.engine._chart.actions import Action
from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Offer
from turnchart.engine._chart.states import ENGINE_TRIGGERS, Chip
from turnchart.engine._chart.turn import Reading, Turn
from turnchart.engine._chart.wording import Message, put_into_words
from turnchart.engine._copying import changed
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine.text import fold

_LONGEST_LABEL = 500


@frozen
class LiveChip:
    label: str
    action: Mapping[str, Any]
    primary: bool = False


def turn_at(snapshot: Snapshot, now: float, has_model: bool = False) -> Turn:
    """The view of a conversation at the start of its next step."""
    return Turn(
        context=snapshot.context,
        now=datetime.fromtimestamp(now, UTC),
        state=snapshot.state,
        has_model=has_model,
        misses=snapshot.misses,
        notes=snapshot.notes,
        seed=f"{snapshot.seed}/{snapshot.turn + 1}",
    )


def live_chips(chart: Chart, snapshot: Snapshot, turn: Turn) -> list[LiveChip]:
    if snapshot.parked:
        return [LiveChip(_translate(chart, "Try Again"), {"type": "retry"}, True)]
    if snapshot.effect and not snapshot.effect.is_reading:
        return []
    chips = []
    for chip in chart.hierarchy.nodes[snapshot.state].state.chips:
        if not isinstance(chip, Chip):
            chips += [LiveChip(label, {"type": chip.action, **payload}) for label, payload in chip.each(turn)]
        elif chip.when is None or chip.when(turn):
            chips.append(LiveChip(_translate(chart, chip.label), {"type": chip.action}, chip.primary))
    return chips


def ask(chart: Chart, snapshot: Snapshot, turn: Turn) -> tuple[Message, ...]:
    """The state's prompt and chips, unless it is busy."""
    if snapshot.running:
        return ()
    said = len(turn.messages)
    if not snapshot.parked and (prompt := chart.hierarchy.nodes[snapshot.state].prompt):
        turn = prompt(turn)
    if chips := live_chips(chart, snapshot, turn):
        turn = turn.say("chips", "chips", labels=[chip.label for chip in chips])
    return turn.messages[said:]


def in_words(chart: Chart, snapshot: Snapshot, turn: Turn) -> str:
    return "\n".join(put_into_words(message, chart.wording) for message in ask(chart, snapshot, turn))


def read_by_rules(chart: Chart, turn: Turn, text: str, chips: Sequence[LiveChip]) -> Reading:
    """Try the chips by label and by number, then the chart's commands, then the readers of the active states."""
    if chips and len(text) < _LONGEST_LABEL:
        folded = fold(text)
        # "Yes?" asks; it does not tap.
        named = [
            chip for chip in chips if folded and fold(chip.label) == folded and ("?" in text) <= ("?" in chip.label)
        ]
        numbered = [chip for number, chip in enumerate(chips, 1) if text.strip() == str(number)]
        if len(chosen := named or numbered) == 1:
            return chosen[0].action
    readers = chart.hierarchy.nodes[turn.state].readers
    for reader in (chart.commands, *readers) if chart.commands else readers:
        if (reading := reader(turn, text)) is not None:
            return reading
    return None


def offers(chart: Chart, turn: Turn, chips: Sequence[LiveChip]) -> tuple[Offer, ...]:
    """The actions that a model may choose among here. There are none where free text is the only answer wanted."""
    legal = dict.fromkeys(legal_actions(chart, turn))
    if "submit_text" in legal and not chips:
        return ()
    barred = {"submit_text", "submit_image", "cancel_request", *chart.unmistakable}
    return tuple(_offer(name, chart.actions[name], chips) for name in legal if name not in barred)


def legal_actions(chart: Chart, turn: Turn) -> Iterator[str]:
    """The actions that the state takes, once for each edge that may."""
    for edge in chart.hierarchy.edges_from(turn.state):
        if edge.trigger in ENGINE_TRIGGERS:
            continue
        # The guards of an action with a payload may read it, so they can only be asked once it is chosen.
        probe = changed(turn, event=Action(type=edge.trigger))
        if chart.actions[edge.trigger] is not Action or (
            all(guard(probe) for guard in edge.transition.conditions)
            and not any(guard(probe) for guard in edge.transition.unless)
        ):
            yield edge.trigger


def _offer(name: str, kind: type[Action], chips: Sequence[LiveChip]) -> Offer:
    schema = kind.model_json_schema()
    del schema["properties"]["type"]
    schema["required"].remove("type")
    described = schema.pop("description", "") if kind is not Action else ""
    meanings = [described or name.replace("_", " ")]
    for chip in chips:
        if chip.action["type"] == name:
            payload = "".join(f", {key}={value!r}" for key, value in chip.action.items() if key != "type")
            meanings.append(f'the button "{chip.label}"{payload}')
    fields = {key: value for key, value in schema.items() if key not in ("title", "description")}
    return Offer(name, "; ".join(meanings), fields)


def _translate(chart: Chart, label: str) -> str:
    return str(chart.wording.get(label, label))
