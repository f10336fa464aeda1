"""A record as it is stored: a large value that changed a little is an entry of `edits`, and not there whole.

Without that, a context that grows would make the journal and the log grow with its square. An edit is
`{"at": path, "patch": patch}`. The path is the value's, in the record and in the snapshot after the step alike.
The patch applies to the same path in the snapshot before the step, or to the path `from`.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from turnchart.engine._codec import dumps, loads
from turnchart.engine._interpreter import patches
from turnchart.engine._interpreter.record import Record

Dumped = Mapping[str, Any]
Path = list[str]

LARGE = 1000
"""Characters of JSON from which a value may be stored as an edit."""
PARTS = ("context", "notes", "effect")
_MAX_FIELDS = 100


def compact(record: Record, before: Dumped) -> Record:
    edits = []
    for path in _paths(record):
        if len(text := dumps(_get(record, path))) < LARGE:
            continue
        # Both go through JSON, which is how a replay meets them: keys are texts, and tuples are lists.
        new = loads(text)
        source = _source_of(new, before) if path[0] == "effect" else path
        try:
            patch = patches.diff(loads(dumps(_get(before, source))), new) if source else None
        except KeyError:
            continue
        if patch and len(dumps(patch)) < len(text) * 0.9:
            edits.append({"at": path, **({} if source == path else {"from": source}), "patch": patch})
            record = _without(record, path)
    return {**record, "edits": edits} if edits else record


def expand(record: Record, before: Dumped) -> Record:
    """The record with its values whole. Raises ValueError if its edits were not made for `before`."""
    try:
        return _filled(
            record, lambda edit: patches.apply(loads(dumps(_get(before, edit.get("from", edit["at"])))), edit["patch"])
        )
    except (LookupError, TypeError, RecursionError) as error:
        raise ValueError("the edits do not fit") from error


def expand_from(record: Record, after: Dumped) -> Record:
    """The same, for one who has the snapshot after the step."""
    return _filled(record, lambda edit: _get(after, edit["at"]))


def _filled(record: Record, value_of: Callable[[dict[str, Any]], Any]) -> Record:
    whole = {part: value for part, value in record.items() if part != "edits"}
    for edit in record.get("edits", ()):
        whole = _with(whole, edit["at"], value_of(edit))
    return whole


def _paths(record: Record) -> list[Path]:
    paths = [["context", name] for name in record.get("context", ())]
    if "effect" in record:
        paths += [["effect", "args", name] for name in record["effect"]["args"]]
    return [*paths, ["notes"]] if "notes" in record else paths


def _source_of(argument: Any, before: Dumped) -> Path | None:
    """An effect is often handed a growing part of the context, such as a history. This is the likeliest."""
    fields = (field for part in ("context", "notes") for field in _fields(before.get(part), [part]))
    alike = [(abs(len(value) - len(argument)), path) for path, value in fields if type(value) is type(argument)]
    return min(alike)[1] if alike else None


def _fields(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict | list | str) and len(dumps(value)) >= LARGE / 2:
        yield path, value
        if isinstance(value, dict) and len(value) <= _MAX_FIELDS:
            for name in value:
                if isinstance(name, str):
                    yield from _fields(value[name], [*path, name])


def _get(holder: Mapping[str, Any], path: Path) -> Any:
    return reduce(getitem, path, holder)


def _with(holder: Mapping[str, Any], path: Path, value: Any) -> dict[str, Any]:
    name, *rest = path
    return {**holder, name: _with(holder.get(name, {}), rest, value) if rest else value}


def _without(holder: Mapping[str, Any], path: Path) -> dict[str, Any]:
    name, *rest = path
    if rest:
        return {**holder, name: _without(holder[name], rest)}
    return {key: value for key, value in holder.items() if key != name}
