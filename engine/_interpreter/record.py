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
    old, new = before["context"], after["context"]
    language = chart.locales.language(step.snapshot.facts)
    optional = {
        "path": list(step.path),
        "understood": step.understood,
        "messages": [_fields(message) for message in step.messages],
        "wording": step.messages and _digest(map(language.put_into_words, step.messages)),
        "chips": _chips(chart, step, input, now),
        "effect": step.started and after["effect"],
        "context": {name: value for name, value in new.items() if name not in old or old[name] != value},
    }
    return {
        "version": chart.version,
        "at": now,
        "input": input,
        "before": before["state"],
        "after": after["state"],
        **{key: value for key, value in optional.items() if value},
        **{key: after.get(key, {}) for key in ("timers", "notes") if before.get(key) != after.get(key)},
    }


def messages_of(record: Mapping[str, Any]) -> list[Message]:
    return [Message(**fields) for fields in record.get("messages", ())]


def _fields(message: Message) -> dict[str, Any]:
    return {"role": message.role, "category": message.category, "key": message.key, "params": message.params}


def _chips(chart: Chart, step: Step, input: Input, now: float) -> str | None:
    """A digest of what the chips on offer would send, which tells a new label from a new choice."""
    if not step.messages or step.messages[-1].category != "chips":
        return None
    chips = live_chips(chart, step.snapshot, turn_at(chart, step.snapshot, now, bool(input.get("model"))))
    return _digest(f"{key}={value}" for chip in chips for key, value in chip.action.items())


def _digest(lines: Iterable[str]) -> str:
    return hashlib.blake2b("\n".join(lines).encode(), digest_size=6).hexdigest()
