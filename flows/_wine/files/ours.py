"""turnchart's own JSON and CSV, written and read."""

import json
from collections.abc import Iterator
from typing import Any

from attrs import fields_dict

from turnchart.engine import InputError
from turnchart.engine.text import listed, quoted, tidy
from turnchart.flows._wine.cellar.entries import WINE_FIELDS, bottle_entries, wine_entry
from turnchart.flows._wine.cellar.shelves import CONSUMED, Shelves
from turnchart.flows._wine.files.headers import squash
from turnchart.flows._wine.files.records import Reading, Record, Standing
from turnchart.flows._wine.files.stock import Habits
from turnchart.flows._wine.values import Bottle
from turnchart.flows.parts.files import Number, unguard, write_csv

HABITS = Habits("turnchart export", decimal_mark=".", ours=True)
_FIELDS = (*WINE_FIELDS, *fields_dict(Bottle), "notes", "enrichment", "consumed_on", "consumed_as")
COLUMNS = {name: squash(name) for name in ("entry", *_FIELDS, "quantity")}
# Each list of the JSON, with what the CSV's first column calls one of its entries.
_LISTS = {
    "bottles": ("bottle", Standing.HELD),
    "consumed": ("consumed", Standing.CONSUMED),
    "remembered": ("remembered", Standing.REMEMBERED),
}

Export = dict[str, list[dict[str, Any]]]


def export(shelves: Shelves) -> Export:
    wines = shelves.wines()
    return {
        "bottles": bottle_entries(shelves.bottles(), wines),
        "consumed": bottle_entries(shelves.bottles(CONSUMED), wines),
        "remembered": [wine_entry(wine) for wine in shelves.remembered()],
    }


def as_json(data: Export) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"


def as_csv(data: Export) -> str:
    rows = (
        [word, *(_cell(name, entry.get(name)) for name in _FIELDS)]
        for key, (word, _) in _LISTS.items()
        for entry in data[key]
    )
    return write_csv([["entry", *_FIELDS], *rows])


def from_csv(record: Record) -> Record:
    standing = dict(_LISTS.values()).get(squash(record["entry"]) or "bottle")
    if standing is None:
        raise InputError(
            f'{record.where.capitalize()}, entry {quoted(record["entry"])}: Write "bottle", "consumed" or "remembered".'
        )
    return record.changed(standing, **{name: unguard(cell) for name, cell in record.cells.items() if "'" in cell})


def from_json(data: object, reading: Reading) -> Iterator[Record]:
    if not isinstance(data, dict) or data.keys().isdisjoint(_LISTS):
        raise InputError('It is JSON, but not a wine export: that is an object with a list named "bottles".')
    unread = dict.fromkeys(name for name in data if name not in _LISTS)
    for key, (word, standing) in _LISTS.items():
        if not isinstance(entries := data.get(key, []), list):
            raise InputError(f'"{key}" is not a list.')
        for number, entry in enumerate(entries, 1):
            if not isinstance(entry, dict):
                raise InputError(f"{word.capitalize()} {number} is not an object with a producer and a wine_name.")
            unread |= dict.fromkeys(name for name in entry if name not in COLUMNS)
            try:
                cells = {name: _cell(name, value) for name, value in entry.items() if name in COLUMNS}
            except InputError as error:
                raise InputError(f"{word.capitalize()} {number}, {error}") from error
            yield Record(f"{word} {number}", cells, standing)
    if unread:
        reading.remarks.append(f"Keys not read: {listed([quoted(name) for name in unread])}.")


def _cell(name: str, value: object) -> str:
    if value is None:
        return ""
    if name == "enrichment":
        return json.dumps(value, ensure_ascii=False)
    if name == "grapes" and isinstance(value, list):
        return "; ".join(_cell("grape", grape) for grape in value)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{name.replace('_', ' ')}: It is neither text nor a number.")
    return value if isinstance(value, Number) else tidy(str(value))
