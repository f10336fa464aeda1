"""The record of one step. The journal and the log hold it, and a replay makes it again to compare the two."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.wording import Message
from turnchart.engine._interpreter.question import live_chips, turn_at
from turnchart.engine._interpreter.step import Input, Step

Record = dict[str, Any]


def record_of(
    chart: Chart, before: Mapping[str, Any], after: Mapping[str, Any], input: Input, now: float, step: Step
) -> Record:
    """`before` and `after` are dumped snapshots. Whatever would be empty or unchanged is left out."""
    language = chart.locales.language(step.snapshot.facts)
    return worded_record(chart, before, after, input, now, step, list(map(language.put_into_words, step.messages)))


def worded_record(
    chart: Chart,
    before: Mapping[str, Any],
    after: Mapping[str, Any],
    input: Input,
    now: float,
    step: Step,
    words: Iterable[str],
) -> Record:
    """The same, for one who has put the messages into words already."""
    old, new = before["context"], after["context"]
    record = {"version": chart.version, "at": now, "input": input, "before": before["state"], "after": after["state"]}
    if step.path:
        record["path"] = list(step.path)
    if step.understood:
        record["understood"] = step.understood
    if messages := step.messages:
        record["messages"] = list(map(_fields, messages))
        record["wording"] = _digest(words)
        if messages[-1].category == "chips":
            record["chips"] = _chips(chart, step, input, now)
    if step.started:
        record["effect"] = after["effect"]
    if old != new and (changes := {name: it for name, it in new.items() if name not in old or old[name] != it}):
        record["context"] = changes
    for key in ("timers", "notes"):
        if before.get(key) != after.get(key):
            record[key] = after.get(key, {})
    return record


def messages_of(record: Mapping[str, Any]) -> list[Message]:
    return [Message(**fields) for fields in record.get("messages", ())]


def _fields(message: Message) -> dict[str, Any]:
    return {"role": message.role, "category": message.category, "key": message.key, "params": message.params}


def _chips(chart: Chart, step: Step, input: Input, now: float) -> str:
    """A digest of what the chips on offer would send, which tells a new label from a new choice."""
    chips = live_chips(chart, step.snapshot, turn_at(chart, step.snapshot, now, bool(input.get("model"))))
    return _digest(f"{key}={value}" for chip in chips for key, value in chip.action.items())


def _digest(lines: Iterable[str]) -> str:
    return hashlib.blake2b("\n".join(lines).encode(), digest_size=6).hexdigest()
