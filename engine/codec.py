"""Values to JSON and back. Contexts, effects and results pass through here; nothing is ever pickled."""

import json
from decimal import Decimal
from typing import Any
from uuid import UUID

from cattrs.preconf.json import make_converter
from pydantic import BaseModel

_converter = make_converter(unstruct_collection_overrides={tuple: list, set: sorted, frozenset: sorted})
for _kind in (Decimal, UUID):
    _converter.register_unstructure_hook(_kind, str)
    _converter.register_structure_hook(_kind, lambda value, kind: kind(value))
_converter.register_unstructure_hook(BaseModel, lambda model: model.model_dump(mode="json"))
_converter.register_structure_hook(BaseModel, lambda value, kind: kind.model_validate(value))
_converter.register_structure_hook(type(None), lambda value, kind: None)

dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def to_json(value: Any) -> Any:
    """`value` as dicts, lists, strings, numbers, booleans and None."""
    return _converter.unstructure(value)


def from_json(value: Any, kind: Any) -> Any:
    return _converter.structure(value, kind)
