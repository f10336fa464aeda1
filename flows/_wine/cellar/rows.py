"""An owner's bottles or remembered wines as flat rows, light enough to search all of them in one turn."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from attrs import asdict
from sqlalchemy import Connection, Text, cast, select

from turnchart.flows._wine.cellar.shelves import CONSUMED, HELD
from turnchart.flows._wine.cellar.tables import bottles, regions, wine_terms, wines
from turnchart.flows._wine.names import terms
from turnchart.flows._wine.values import Wine

_terms = lru_cache(4096)(terms)


class Row(NamedTuple):
    id: int
    wine_id: int
    terms: str
    vintage: str | None
    type: str | None
    country: str | None
    region: str | None
    appellation: str | None
    grapes_json: str
    details_json: str | None = None
    size: str = ""
    location: str | None = None
    source: str | None = None
    price: str | None = None
    currency: str | None = None
    purchase_date: str | None = None
    consumed_on: str | None = None
    gone: str | None = None

    @property
    def grapes(self) -> list[str]:
        return list(json.loads(self.grapes_json))

    @property
    def place(self) -> str:
        return _terms(self.location)

    @property
    def shop(self) -> str:
        return _terms(self.source)

    @property
    def year(self) -> int | None:
        return int(self.vintage) if self.vintage and self.vintage.isdigit() else None


Test = Callable[[Row], object]


def bottle_rows(connection: Connection, owner: str, *, consumed: bool) -> list[Row]:
    """In the order of their wines' names."""
    of_wine = wines.c.terms, wines.c.vintage, wines.c.type, wines.c.country, regions.c.name, wines.c.appellation
    as_text = cast(wines.c.grapes, Text), cast(wines.c.enrichment, Text)
    found = connection.execute(
        select(bottles.c.id, bottles.c.wine_id, *of_wine, *as_text, *(bottles.c[name] for name in Row._fields[10:]))
        .select_from(bottles.join(wines).join(regions))
        .where(bottles.c.owner == owner, CONSUMED if consumed else HELD)
        .order_by(wines.c.identity, bottles.c.id)
    )
    return [*map(Row._make, found)]


def wine_rows(listed: list[Wine]) -> list[Row]:
    """A wine's ids are its place in the list."""
    return [
        Row(at, at, wine_terms(asdict(w)), w.vintage, w.type, w.country, w.region, w.appellation, json.dumps(w.grapes))
        for at, w in enumerate(listed)
    ]
