"""A model's filters as SQL conditions. A value is always a bound parameter, and an unclear filter is an error."""

import json
import operator
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import JSON, Column, ColumnElement, Text, cast

from turnchart.engine import InputError
from turnchart.flows._kitchen.data.rows import RECORDS
from turnchart.flows._kitchen.data.tables import TABLES
from turnchart.flows._kitchen.models.tools import Filter
from turnchart.flows._kitchen.subdomains import LINKS

_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LONGEST_LIST = 500


def column(table: str, name: str) -> Column[Any]:
    if name != "id" and name not in RECORDS[table].model_fields:
        raise InputError(f"{table} has no column {name[:60]!r}. It has: id, {', '.join(RECORDS[table].model_fields)}.")
    return TABLES[table].c[name]


def condition(table: str, given: Filter, id_of: Callable[[str, object], str]) -> ColumnElement[bool]:
    """`id_of(table, ref)` gives the id behind a ref."""
    stored, op = column(table, given.field), given.op
    if op in ("is_null", "is_not_null"):
        return stored.is_(None) if op == "is_null" else stored.is_not(None)
    values: list[Any] = given.value if isinstance(given.value, list) else [given.value]
    if not 0 < len(values) <= _LONGEST_LIST or any(value is None or not str(value).strip("%_ ") for value in values):
        raise InputError(f"The filter on {given.field} has no usable value.")
    if len(values) > 1 and op not in ("in", "not_in"):
        raise InputError(f"{op} takes one value. Use in for several.")
    if isinstance(stored.type, JSON):
        if op != "contains":
            raise InputError(f"{given.field} is a list. Use contains.")
        return cast(stored, Text).icontains(json.dumps(str(values[0])), autoescape=True)
    if target := table if given.field == "id" else LINKS.get(given.field):
        if op not in ("=", "!=", "in", "not_in"):
            raise InputError(f"{given.field} takes =, !=, in or not_in.")
        values = [id_of(target, value) for value in values]
    try:
        typed = list(map(TypeAdapter(stored.type.python_type).validate_python, values))
    except ValidationError:
        raise InputError(f"{given.field} holds values of type {stored.type.python_type.__name__}.") from None
    if op in ("in", "not_in"):
        return stored.in_(typed) if op == "in" else stored.not_in(typed)
    if op in _COMPARISONS and (op in ("=", "!=") or not isinstance(typed[0], bool)):
        compared: ColumnElement[bool] = _COMPARISONS[op](stored, typed[0])
        return compared
    if not isinstance(typed[0], str):
        raise InputError(f"{op} does not apply to {given.field}.")
    return stored.ilike(typed[0]) if op == "ilike" else stored.icontains(typed[0], autoescape=True)
