"""The record of one step. The journal and the log hold it, and a replay makes it again to compare the two."""

import hashlib
from collections.abc import Mapping
from typing import Any

from attrs import asdict

from turnchart.engine.chart import Chart
from turnchart.engine.messages import Message, put_into_words
from turnchart.engine.step import Input, Step

Record = dict[str, Any]


def record_of(
    chart: Chart, before: Mapping[str, Any], after: Mapping[str, Any], input: Input, now: float, step: Step
) -> Record:
    """`before` and `after` are dumped snapshots. Whatever would be empty or unchanged is left out."""
    old, new = before["context"], after["context"]
    optional = {
        "path": list(step.path),
        "understood": step.understood,
        "messages": [asdict(message, recurse=False) for message in step.messages],
        "wording": step.messages and _digest(chart, step.messages),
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


def _digest(chart: Chart, messages: tuple[Message, ...]) -> str:
    words = "\n".join(put_into_words(message, chart.wording) for message in messages)
    return hashlib.blake2b(words.encode(), digest_size=6).hexdigest()
