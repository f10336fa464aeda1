"""Values to JSON and back. Contexts, effects and results pass through here; nothing is ever pickled."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import attrs
import pydantic_core
from cattrs import Converter
from cattrs.preconf.json import make_converter
from pydantic import BaseModel, TypeAdapter

from turnchart.engine._errors import ChartError


def _make_converter() -> Converter:
    converter = make_converter(unstruct_collection_overrides={tuple: list, set: sorted, frozenset: sorted})
    for kind in (Decimal, UUID):
        converter.register_unstructure_hook(kind, str)
        converter.register_structure_hook(kind, lambda value, kind: kind(value))
    converter.register_unstructure_hook(time, time.isoformat)
    converter.register_structure_hook(time, lambda value, kind: time.fromisoformat(value))
    converter.register_unstructure_hook(timedelta, lambda value: pydantic_core.to_jsonable_python(value))
    converter.register_structure_hook(timedelta, lambda value, kind: TypeAdapter(timedelta).validate_python(value))
    converter.register_unstructure_hook(BaseModel, lambda model: model.model_dump(mode="json"))
    converter.register_structure_hook(
        BaseModel, lambda value, kind: kind.model_validate_json(strict_dumps(value), by_name=True)
    )
    converter.register_structure_hook(type(None), lambda value, kind: None)
    return converter


def _with_zone(moment: datetime) -> str:
    """As in RFC 9557. An offset alone would be wrong once the clocks change."""
    return moment.isoformat() + (f"[{moment.tzinfo.key}]" if isinstance(moment.tzinfo, ZoneInfo) else "")


def _in_its_zone(text: str, kind: object) -> datetime:
    written, _, zone = text.removesuffix("]").partition("[")
    moment = datetime.fromisoformat(written)
    if not zone:
        return moment
    local = moment.replace(tzinfo=ZoneInfo(zone))
    return local if local.utcoffset() == moment.utcoffset() else local.replace(fold=1)


_shown, _stored = _make_converter(), _make_converter()
_stored.register_unstructure_hook(datetime, _with_zone)
_stored.register_structure_hook(datetime, _in_its_zone)
_stored.register_unstructure_hook(BaseModel, lambda model: model.model_dump(mode="json", round_trip=True))

strict_dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
"""Raises TypeError or ValueError for whatever is not plain JSON."""
loads = pydantic_core.from_json


def dumps(value: Any) -> str:
    """Several times quicker than `strict_dumps`, for values that have been through `to_json`."""
    text = pydantic_core.to_json(value).decode()
    return strict_dumps(value) if "NaN" in text or "Infinity" in text else text


def to_json(value: Any) -> Any:
    """`value` as dicts, lists, strings, numbers, booleans and None."""
    return _shown.unstructure(value)


def from_json(value: Any, kind: Any) -> Any:
    """The `kind` that `to_json` made `value` from."""
    return _stored.structure(value, kind)


def encode(value: Any) -> Any:
    """`to_json` for the store, which keeps what a client need not see."""
    return _stored.unstructure(value)


def encode_exactly(value: Any, kind: Any, name: str) -> Any:
    """`value` for the store. Raises ChartError, naming it, unless it would be loaded as a `kind` that equals it."""
    if type(value) is kind and (kind is bool or (kind is str and value.isascii())):
        return value
    try:
        encoded = loads(dumps(_stored.unstructure(value, kind)))
        where = _difference(value, from_json(encoded, kind))
    except Exception as error:
        raise _unstorable(name, kind) from error
    if where is not None:
        raise _unstorable(name + where, kind if not where else None)
    return encoded


def check_fields(context: Any, names: Iterable[str]) -> None:
    """`encode_exactly` for the fields of an attrs instance that have these names in its constructor."""
    kind: type = type(context)
    fields = _fields_of(kind)
    for field in map(fields.__getitem__, names):
        if (value := getattr(context, field.name)) is not None or field.default is not None:
            encode_exactly(value, field.type or Any, f"{kind.__name__}.{field.name}")


@cache
def _fields_of(kind: Any) -> dict[str, Any]:
    return {field.alias: field for field in attrs.fields(attrs.resolve_types(kind))}


def _unstorable(name: str, kind: Any) -> ChartError:
    """The value is not quoted, since it may be a user's."""
    declared = f" as {kind.__name__ if isinstance(kind, type) else kind}" if kind else ""
    return ChartError(
        f"The value of {name} cannot be stored{declared} and loaded unchanged. Convert it, or change the type."
    )


def _difference(given: Any, loaded: Any) -> str | None:
    """The path to the first part that differs. Widening as the type asks, such as a list to a tuple, is no change."""
    parts: Iterable[tuple[str, Any, Any]]
    if isinstance(given, list | tuple) and isinstance(loaded, type(given) | tuple) and len(given) == len(loaded):
        parts = (("[]", *pair) for pair in zip(given, loaded, strict=True))
    elif isinstance(given, Mapping) and isinstance(loaded, Mapping) and given.keys() == loaded.keys():
        parts = (("[]", value, loaded[key]) for key, value in given.items())
    elif type(given) is type(loaded) and (attrs.has(type(given)) or isinstance(given, BaseModel)):
        names = attrs.fields_dict(type(given)) if attrs.has(type(given)) else dict(given)
        parts = ((f".{name}", getattr(given, name), getattr(loaded, name)) for name in names)
    elif isinstance(given, datetime) and isinstance(loaded, datetime):
        return None if _with_zone(given) == _with_zone(loaded) else ""
    else:
        return None if given == loaded and isinstance(given, bool) == isinstance(loaded, bool) else ""
    return next((step + rest for step, *pair in parts if (rest := _difference(*pair)) is not None), None)
