"""Wines and bottles in the shape that exports, the page and the chat all give them."""

import json
from collections.abc import Iterable
from typing import Any

from attrs import asdict, fields_dict

from turnchart.engine.text import tidy
from turnchart.flows._wine.cellar.shelves import StoredBottle, StoredWine
from turnchart.flows._wine.values import Enrichment, Wine

WINE_FIELDS = tuple(name for name in fields_dict(Wine) if name != "confidence")


def wine_entry(wine: Wine) -> dict[str, Any]:
    named = _tidied({name: getattr(wine, name) for name in WINE_FIELDS})
    return named | {"grapes": [tidy(grape) for grape in wine.grapes]}


def bottle_entries(bottles: Iterable[StoredBottle], wines: Iterable[StoredWine]) -> list[dict[str, Any]]:
    """`wines` include those of the `bottles`."""
    known = {one.id: (wine_entry(one.wine), one.enrichment and _details(one.enrichment)) for one in wines}
    entries = []
    for stored in bottles:
        wine, enrichment = known[stored.wine_id]
        entry = wine | _tidied(asdict(stored.bottle) | {"notes": stored.notes}) | {"enrichment": enrichment}
        entries.append(
            entry | {"consumed_on": stored.consumed_on, "consumed_as": stored.gone} if stored.gone else entry
        )
    return entries


def _tidied(values: dict[str, Any]) -> dict[str, Any]:
    return {name: (tidy(value) or None) if isinstance(value, str) else value for name, value in values.items()}


def _details(enrichment: Enrichment) -> dict[str, Any]:
    def plain(_: object, attribute: Any, value: object) -> object:
        if isinstance(value, int) and attribute and attribute.name in ("alcohol_content", "confidence"):
            return float(value)
        return tidy(value) if isinstance(value, str) else value

    def is_shown(field: Any, value: object) -> bool:
        return field.name != "cached" and value not in (None, ())

    # Plain JSON, with lists for tuples, since an entry is also kept in a conversation's journal.
    return dict(json.loads(json.dumps(asdict(enrichment, filter=is_shown, value_serializer=plain))))
