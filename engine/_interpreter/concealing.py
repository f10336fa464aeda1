"""Taking the secrets out of an action, before it becomes the input of a step."""

from collections.abc import Callable, Mapping
from typing import Any

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.turn import Refusal
from turnchart.engine._codec import to_json
from turnchart.engine._interpreter.question import turn_at
from turnchart.engine._interpreter.snapshot import Snapshot

_LONGEST_GLOSSED = 1000


def conceal(
    chart: Chart, snapshot: Snapshot, input: Mapping[str, Any], now: float, refer: Callable[[str], str]
) -> Mapping[str, Any]:
    """The input as it may be recorded. `refer` gives the reference for a value."""
    if input["kind"] != "action" or not chart.hierarchy.secrets:
        return input
    phrases, text = chart.locales.phrases(input.get("facts", snapshot.facts)), input["action"].get("text")
    if not (phrases and isinstance(text, str)):
        return _conceal(chart, snapshot, input, now, refer)

    def reading(words: str, refer: Callable[[str], str] = str) -> Mapping[str, Any]:
        return _conceal(chart, snapshot, {**input, "action": {**input["action"], "text": words}}, now, refer)

    if input["action"]["type"] == "submit_text" and (english := phrases.meaning(text)):
        # A word such as "abbrechen" is no secret wherever its English is none.
        trial = reading(english)
        if not _values(trial):
            return trial if "secrets" in trial else input
    # The rules that find "my PIN is 1234" know English. A gloss counts if they find more in it, and never as a value.
    as_typed = reading(text).get("secrets")
    for gloss in phrases.glosses(text) if len(text) <= _LONGEST_GLOSSED else ():
        trial = reading(gloss)
        if trial.get("secrets", as_typed) != as_typed and all(it in text or it.isdigit() for it in _values(trial)):
            return reading(gloss, refer)
    return reading(text, refer)


def _values(input: Mapping[str, Any]) -> list[str]:
    return [taken for taken in input.get("secrets", {}).values() if isinstance(taken, str)]


def _conceal(
    chart: Chart, snapshot: Snapshot, input: Mapping[str, Any], now: float, refer: Callable[[str], str]
) -> Mapping[str, Any]:
    kept: dict[str, str | Refusal | None] = {}

    def keep(name: str, value: str | Refusal) -> None:
        kept[name] = value if kept.get(name, value) == value else None  # Of two values, neither is taken.

    turn = turn_at(chart, snapshot, now, bool(input.get("model")), bool(input.get("meaning")))
    action, active = input["action"], chart.hierarchy.nodes[snapshot.state].lineage
    action = {**action, "type": chart.aliases.get(action["type"], action["type"])}
    # The state that asked goes first, since only it knows that the whole of a text is secret.
    for path, secrets in sorted(chart.hierarchy.secrets.items(), key=lambda it: it[0] not in active):
        action = secrets.conceal(turn, action, keep, path in active)
    taken = {name: refer(it) if isinstance(it, str) else to_json(it) for name, it in kept.items() if it}
    return {**input, "action": action, **({"secrets": taken} if taken else {})}


def asks_for_secret(chart: Chart, snapshot: Snapshot, now: float) -> bool:
    if not chart.hierarchy.secrets or snapshot.effect or snapshot.parked:
        return False
    active = (chart.hierarchy.secrets.get(path) for path in chart.hierarchy.nodes[snapshot.state].lineage)
    return any(secrets and secrets.is_asked(turn_at(chart, snapshot, now)) for secrets in active)


def spent(chart: Chart, snapshot: Snapshot, now: float) -> set[str]:
    """The references of the leaves whose business is over: the conversation waits beyond their reach."""
    if snapshot.effect or snapshot.parked:
        return set()
    over = (path for path, reach in chart.hierarchy.reach.items() if snapshot.state not in reach)
    return {
        reference for path in over for reference in chart.hierarchy.secrets[path].held(turn_at(chart, snapshot, now))
    }
