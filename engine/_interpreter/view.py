"""What a host shows of a conversation: what was said, and what the user can do now."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.wording import Language, Message
from turnchart.engine._copying import changed
from turnchart.engine._interpreter import upgrade
from turnchart.engine._interpreter.question import NARROWED, LiveChip, legal_actions, live_chips, turn_at
from turnchart.engine._interpreter.record import Record, messages_of
from turnchart.engine._interpreter.snapshot import MisfitError, Snapshot, load
from turnchart.engine._interpreter.step import Step, step


@frozen
class Said:
    role: str
    category: str
    text: str
    data: Mapping[str, Any]


def said(message: Message, language: Language, text: str | None = None) -> Said:
    try:
        text = language.put_into_words(message) if text is None else text
    except (KeyError, ValueError, TypeError):
        # The journal outlives wording: an old message may have a key or parameters that are no longer used.
        text = " ".join([message.key, *map(str, message.params.values())])
    data = message.params.get("data", message.params)
    if language.own and message.key == "chips":
        data = {**data, "labels": [language.label(label) for label in data["labels"]]}
    return Said(message.role, message.category, text, data)


def transcript(chart: Chart, step: Step | Record, facts: Mapping[str, Any] | None = None) -> list[Said]:
    """The messages of a step, or of its record in a journal or log, in words. `facts` give a record's locale."""
    language = chart.locales.language(step.snapshot.facts if isinstance(step, Step) else facts or {})
    return [said(it, language) for it in (step.messages if isinstance(step, Step) else messages_of(step))]


def offered_chips(chart: Chart, snapshot: Snapshot, now: float, has_model: bool = False) -> tuple[LiveChip, ...]:
    """The chips of a `Reply`. Each action holds the turn of its question, so that a late tap is stale."""
    if not (chart.hierarchy.nodes[snapshot.state].state.chips or snapshot.parked or NARROWED in snapshot.notes):
        return ()
    chips = live_chips(chart, snapshot, turn_at(chart, snapshot, now, has_model))
    label = chart.locales.language(snapshot.facts).label
    return tuple([LiveChip(label(chip.label), {**chip.action, "turn": snapshot.asked}, chip.primary) for chip in chips])


def accepted_actions(chart: Chart, snapshot: Snapshot, now: float, has_model: bool = False) -> list[str]:
    """The types of action that may be accepted now. A guard may still refuse one for its payload."""
    running = snapshot.running
    if running and running.write:
        return []
    actions = list(legal_actions(chart, turn_at(chart, snapshot, now, has_model)))
    actions += ["retry"] if snapshot.parked else ["cancel_request"] if running and running.is_reading else []
    return [action for action in dict.fromkeys(actions) if not (running and action == "submit_text")]


def preview(chart: Chart, stored: Mapping[str, Any], now: float) -> Snapshot:
    """Like `load`, but what an earlier chart stored is shown as it will be once migrated, still at its own turn."""
    try:
        return load(chart, stored)
    except MisfitError:
        ahead = step(chart, upgrade.shell(chart, stored), upgrade.input_for(stored), now).snapshot
        return changed(ahead, turn=stored["turn"])
