"""A replay as text for a person. Callers pass it through `plain` on its way to a terminal."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from turnchart.engine import Chart
from turnchart.engine.interpreter import transcript
from turnchart.engine.replay import Entry, Recording, Replay

_LONGEST_VALUE = 300
_MOST_ITEMS = 10
_LABEL = 12


def timeline(chart: Chart, replayed: Replay) -> Iterator[str]:
    yield heading(replayed.recording)
    if (turn := replayed.migrated_at) is not None:
        yield f"Starts from the migration at turn {turn}. For the turns before it, pass the earlier chart and --until."
    elif (turn := replayed.checkpoint) is not None:
        fork = replayed.recording.steps.get(turn, {}).get("fork")
        why = f"where it was forked from {fork['of']!r}" if fork else "as the turns before it are not replayed"
        yield f"Starts from the checkpoint at turn {turn}, {why}."
    for entry in replayed.entries:
        yield f"\nTurn {entry.turn}  {moment(entry.at)}  {in_words(entry)}"
        yield from (row(label, text) for label, text in details(chart, entry))


def heading(recording: Recording) -> str:
    return f"Conversation {recording.conversation!r} ({recording.chart!r} chart, owner {recording.owner!r})"


def row(label: str, text: str) -> str:
    """Every line of `text` is indented, so that none can pass for a line of the timeline."""
    return f"    {label:<{_LABEL}}" + text.rstrip("\n").replace("\n", "\n" + " " * (_LABEL + 4))


def moment(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(" ", "milliseconds").replace("+00:00", "Z")


def in_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _brief(value: Any) -> str:
    text = in_json(without_blanks(value))
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}… ({len(text):,} characters)"


def without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: without_blanks(held) for name, held in value.items() if held not in (None, "", [], {})}
    return [without_blanks(item) for item in value] if isinstance(value, list) else value


def in_words(entry: Entry) -> str:
    input = entry.input
    effect = entry.before.get("effect", {}).get("name", "the effect")
    match input["kind"]:
        case "action":
            payload = dict(input["action"])
            type = _brief(payload.pop("type", None))
            if type == '"submit_text"':
                return f"user types {_brief(payload.get('text'))}"
            return f"user sends {type} {_brief(payload) if payload else ''}".rstrip()
        case "signal":
            cause = "falls due" if "scheduled" in input else "arrives"
            return f"signal {cause}: {_brief(input['signal'])}"
        case "facts":
            return f"facts change: {_brief(input['facts'])}"
        case "done":
            return f"{effect} gives {_brief(input['result'])}"
        case "timeout":
            return f"timeout in {_brief(input['state'])}"
        case "failed":
            return f"{effect if 'key' in input else 'the timeout'} fails: {_brief(input['error'])}"
        case "migrate":
            return f"migration from version {input['snapshot']['version']}"
        case "cut_short":
            return "streamed text is cut short"
        case "parked":
            return f"parked: {_brief(input['error'])}"
    return "start"


def details(chart: Chart, entry: Entry) -> Iterator[tuple[str, str]]:
    record = entry.record
    if usage := entry.input.get("usage"):
        yield "model", _brief(usage)
    if "understood" in record:
        yield "understood", _brief(record["understood"])
    if entry.guards:
        yield "guards", ", ".join(f"{name}: {'yes' if holds else 'no'}" for name, holds in entry.guards)
    if entry.reference:
        yield "logged", f"raised, with reference {entry.reference}"
    if entry.traceback:
        yield "raises", entry.traceback
    elif not record:
        yield "refused", entry.outcome
    if not record:
        return
    came_from = [] if entry.input["kind"] == "start" else [record["before"]]
    path = record.get("path", [] if record["after"] == record["before"] else [record["after"]])
    yield "path", " → ".join([*came_from, *path]) if path else f"stays in {record['after']}"
    for name, value in record.get("context", {}).items():
        yield from (("context", change) for change in _changes(name, entry.before["context"].get(name), value))
    if "notes" in record:
        yield from (("context", change) for change in _changes("notes", entry.before.get("notes", {}), record["notes"]))
    if effect := record.get("effect"):
        yield "write" if effect["write"] else "effect", f"{effect['name']} {_brief(effect['args'])}"
    if "timers" in record:
        yield from (("timer", text) for text in _timers(entry, entry.before.get("timers", {}), record["timers"]))
    yield from (("says", message.text) for message in transcript(chart, record) if message.role != "user")
    if fork := record.get("fork"):
        yield "forked", f"here, from {fork['of']!r}"


def _changes(name: str, old: Any, new: Any) -> Iterator[str]:
    return (f"{place}: {_brief(was)} → {_brief(now)}" for place, was, now in differing(name, old, new))


def differing(name: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    """The fields that differ, each with both values. Of a long list or text, only the slice that does."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from differing(f"{name}.{key}", old.get(key), new.get(key))
    elif old == new:
        return
    elif type(old) is type(new) and isinstance(old, list | str) and is_long(old):
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        was, now = old[start : len(old) - end], new[start : len(new) - end]
        if isinstance(old, list) and len(was) == len(now) <= _MOST_ITEMS:
            for at in range(start, start + len(was)):
                yield from differing(f"{name}[{at}]", old[at], new[at])
        else:
            yield f"{name}[{start}:{-end or ''}]" if start or end else name, was, now
    else:
        yield name, old, new


def is_long(value: Any) -> bool:
    return len(in_json(value)) > _LONGEST_VALUE


def _shared(one: Sequence[Any], other: Sequence[Any]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))


def _timers(entry: Entry, old: Mapping[str, float], new: Mapping[str, float]) -> Iterator[str]:
    for state in {**old, **new}:
        if state not in new:
            yield f"{state} {'fired' if entry.input.get('state') == state else 'cancelled'}"
        elif old.get(state) != new[state]:
            yield f"{state} in {new[state] - entry.at:g} s"
