"""The difference between two JSON values, found in linear time.

A patch is one of
- `{"set": value}`;
- `{"keys": {key: patch}, "drop": [key]}`, for an object;
- `{"parts": [part]}`, for a list or a text. The parts, in order, make the new one: `{"keep": [start, stop]}` is a slice
  of the old one, `{"add": items}` is new, and `{"edit": index, "patch": patch}` is one old item, changed.
"""

import re
from collections.abc import Sequence
from typing import Any

from turnchart.engine._codec import dumps

Patch = dict[str, Any]

_PHRASE = re.compile(r"[^\n.,。]+[\n.,。]*|[\n.,。]+")
_MIN_SIZE = 64
"""A value of fewer characters is as short as a patch."""


def diff(old: Any, new: Any) -> Patch:
    size = len(dumps(new))
    if type(old) is not type(new) or size < _MIN_SIZE or not isinstance(new, dict | list | str):
        return {"set": new}
    if isinstance(new, dict):
        keys = {key: diff(old.get(key), it) for key, it in new.items() if key not in old or old[key] != it}
        patch = {"keys": keys, "drop": [key for key in old if key not in new]}
    else:
        patch = {"parts": _parts(old, new)}
    return patch if len(dumps(patch)) < size else {"set": new}


def apply(old: Any, patch: Patch) -> Any:
    """Raises LookupError, TypeError or ValueError if the patch was not made for `old`."""
    if "set" in patch:
        return patch["set"]
    if "keys" in patch:
        new = {**old}
        for key in patch["drop"]:
            del new[key]
        return new | {key: apply(new.get(key), inner) for key, inner in dict(patch["keys"]).items()}
    pieces = [_piece(old, part) for part in patch["parts"]]
    return "".join(pieces) if isinstance(old, str) else [item for piece in pieces for item in piece]


def _piece(old: Any, part: Patch) -> Any:
    if "add" in part:
        return part["add"]
    if "edit" in part:
        return [apply(old[part["edit"]], part["patch"])]
    start, stop = part["keep"]
    if stop > len(old):
        raise IndexError(stop)
    return old[start:stop]


def _parts(old: Any, new: Any) -> list[Patch]:
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    parts = [{"keep": [0, head]}] if head else []
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    parts += _text_parts(was, now, head) if isinstance(new, str) else _list_parts(was, now, head)
    return _merged([*parts, {"keep": [len(old) - tail, len(old)]}] if tail else parts)


def _common_start(one: Sequence[Any], other: Sequence[Any]) -> int:
    """By bisection, so that the comparing is done in C."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low


def _list_parts(old: list[Any], new: list[Any], offset: int) -> list[Patch]:
    places = {dumps(item): index for index, item in reversed(list(enumerate(old)))}
    parts: list[Patch] = []
    at = 0
    for item in new:
        found = at if at < len(old) and old[at] == item else places.get(dumps(item))
        if found is not None:
            parts.append({"keep": [offset + found, offset + found + 1]})
            at = found + 1
        elif at < len(old) and "set" not in (patch := diff(old[at], item)):
            parts.append({"edit": offset + at, "patch": patch})
            at += 1
        else:
            parts.append({"add": [item]})
    return parts


def _text_parts(old: str, new: str, offset: int) -> list[Patch]:
    places = {phrase[0]: phrase.start() for phrase in reversed(list(_PHRASE.finditer(old)))}
    parts: list[Patch] = []
    at = 0
    for phrase in _PHRASE.findall(new):
        found = at if old.startswith(phrase, at) else places.get(phrase)
        if found is None:
            parts.append({"add": phrase})
        else:
            at = found + len(phrase)
            parts.append({"keep": [offset + found, offset + at]})
    return parts


def _merged(parts: list[Patch]) -> list[Patch]:
    merged: list[Patch] = []
    for part in parts:
        last = merged[-1] if merged else {}
        if "keep" in last and "keep" in part and last["keep"][1] == part["keep"][0]:
            last["keep"][1] = part["keep"][1]
        elif "add" in last and "add" in part:
            last["add"] += part["add"]
        else:
            merged.append(part)
    return merged
