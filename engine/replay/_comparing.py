"""What differs between a recorded step and the same step today, and whether that is behaviour or only wording."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from attrs import frozen

from turnchart.engine._chart.effects import ReadText
from turnchart.engine._chart.wording import is_literal
from turnchart.engine._interpreter.record import Record

_PARTS = ("after", "path", "understood", "effect", "messages", "chips", "context", "notes", "timers", "wording")
_SNAPSHOT_PARTS = ("effect", "notes", "timers", "asked", "history_from", "parked")


@frozen
class Difference:
    part: str
    """Such as `state`, `effect`, `messages` or `context.wine`."""
    recorded: Any
    replayed: Any
    is_wording: bool = False


def compare_steps(
    recorded: Record, replayed: Record, context: Mapping[str, Any], hidden: Collection[str] = ()
) -> Iterator[Difference]:
    """`context` is the one before the step. The `hidden` parts were redacted, so only their outline is compared."""
    for part in _PARTS:
        old, new = recorded.get(part), replayed.get(part)
        if old == new:
            continue
        if part in hidden:
            if _outline(part, old) != _outline(part, new):
                yield Difference(part, old, new)
        elif part == "context":
            old, new = old or {}, new or {}
            changed = {name: context.get(name) for name in {**old, **new}}
            yield from _compare_contexts(changed | old, changed | new)
        elif part == "wording":
            if recorded.get("messages") == replayed.get("messages"):
                yield Difference(part, old, new, is_wording=True)
        else:
            is_wording = _same_but_for_words(part, old, new, recorded["input"])
            yield Difference("state" if part == "after" else part, old, new, is_wording)


def compare_snapshots(recorded: Mapping[str, Any], replayed: Mapping[str, Any]) -> Iterator[Difference]:
    """This finds what no step shows, such as a new default. A field that only one side has is no difference."""
    yield from _compare_contexts(recorded["context"], replayed["context"])
    for part in _SNAPSHOT_PARTS:
        old, new = recorded.get(part), replayed.get(part)
        if old != new and not _same_but_for_words(part, old, new, {}):
            yield Difference(part, old, new)


def _compare_contexts(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Difference]:
    for name, value in old.items():
        if name in new and value != new[name]:
            yield Difference(f"context.{name}", value, new[name])


def _outline(part: str, value: Any) -> Any:
    if part == "effect":
        return value and value["name"]
    if part == "messages":
        return [(message["role"], message["category"]) for message in value or ()]
    return None


def _same_but_for_words(part: str, old: Any, new: Any, input: Mapping[str, Any]) -> bool:
    if not old or not new:
        return False
    if part == "effect":
        return {old["name"], new["name"]} == {ReadText.__name__} and _reading(old["args"]) == _reading(new["args"])
    if part == "messages":
        is_tap = input["kind"] == "action" and input["action"].get("type") != "submit_text"
        return len(old) == len(new) and all(_same_message(*pair, is_tap) for pair in zip(old, new, strict=True))
    return False


def _reading(args: Mapping[str, Any]) -> object:
    """What a model is asked to read, less the question and the labels that it is shown."""
    offers = args.get("offers")
    types = [offer.get("type") for offer in offers if isinstance(offer, dict)] if isinstance(offers, list) else None
    return args.get("text"), types


def _same_message(old: Mapping[str, Any], new: Mapping[str, Any], is_tap: bool) -> bool:
    if (old["role"], old["category"]) != (new["role"], new["category"]):
        return False
    if old["key"] == new["key"] and (old["key"] == "chips" or (old["key"] == "said" and is_tap)):
        return True  # These hold chips' labels. What the chips do is a part of its own.
    if is_literal(old["key"]) or is_literal(new["key"]):
        return all(new["params"].get(name, value) == value for name, value in old["params"].items())
    return old == new
