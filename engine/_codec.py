"""Values to JSON and back. Contexts, effects and results pass through here; nothing is ever pickled."""

import json
from decimal import Decimal
from typing import Any
from uuid import UUID

import pydantic_core
from cattrs.preconf.json import make_converter
from pydantic import BaseModel

_converter = make_converter(unstruct_collection_overrides={tuple: list, set: sorted, frozenset: sorted})
for _kind in (Decimal, UUID):
    _converter.register_unstructure_hook(_kind, str)
    _converter.register_structure_hook(_kind, lambda value, kind: kind(value))
_converter.register_unstructure_hook(BaseModel, lambda model: model.model_dump(mode="json"))
_converter.register_structure_hook(BaseModel, lambda value, kind: kind.model_validate(value))
_converter.register_structure_hook(type(None), lambda value, kind: None)

strict_dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
"""Raises TypeError or ValueError for whatever is not plain JSON."""
loads = pydantic_core.from_json


def dumps(value: Any) -> str:
    """Several times quicker than `strict_dumps`, for values that have been through `to_json`."""
    text = pydantic_core.to_json(value).decode()
    return strict_dumps(value) if "NaN" in text or "Infinity" in text else text


def to_json(value: Any) -> Any:
    """`value` as dicts, lists, strings, numbers, booleans and None."""
    return _converter.unstructure(value)


def from_json(value: Any, kind: Any) -> Any:
    return _converter.structure(value, kind)
