"""One owner's rows in the cellar's tables, inside one transaction."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import cattrs
from attrs import asdict, evolve, fields_dict, frozen
from sqlalchemy import ColumnElement, Connection, Table, func, select

from turnchart.flows._wine.catalogue import Catalogue, Entry
from turnchart.flows._wine.cellar.tables import (
    bottle_terms,
    bottles,
    named_wines,
    producers,
    regions,
    remembered,
    wine_terms,
    wines,
)
from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference.entry import CELLAR
from turnchart.flows._wine.values import Bottle, Enrichment, Wine

UNKNOWN_REGION = "Unknown Region"
HELD = bottles.c.gone.is_(None)
CONSUMED = bottles.c.gone.in_(["drunk", "given"])


@frozen
class StoredWine:
    id: int
    wine: Wine
    enrichment: Enrichment | None


@frozen
class StoredBottle:
    wine_id: int
    bottle: Bottle
    notes: str | None = None
    tracker: str | None = None
    id: int | None = None
    gone: str | None = None
    """None while it is held; then "drunk" or "given"."""
    consumed_on: str | None = None


def identity(wine: Wine) -> str:
    """What two spellings of one wine and vintage share, wherever each puts the end of the producer's name."""
    producer, name = wine.producer or "", wine.wine_name or ""
    title = name if f"{key(name)} ".startswith(f"{key(producer)} ") else f"{producer} {name}"
    return f"{key(title)}|{wine.vintage or ''}"


def colour(wine: Wine) -> str | None:
    """Sources disagree on whether a wine is White or Dessert, but a red and a white of one name are two wines."""
    return wine.type if wine.type in ("Red", "White", "Rosé") else None


def same_colour(one: Wine, other: Wine) -> bool:
    return len({colour(one), colour(other)} - {None}) < 2


def filed_region(wine: Wine) -> str:
    """Every wine of the cellar is filed under a region, or what stands in for one."""
    return wine.region or wine.country or UNKNOWN_REGION


def true_region(wine: Wine) -> str | None:
    """The region, unless it only stands in for a missing one."""
    return None if wine.region in (UNKNOWN_REGION, wine.country) else wine.region


def entry(wine: Wine, source: str) -> Entry:
    producer, name = wine.producer or "", wine.wine_name or ""
    return Entry(
        producer, name, true_region(wine), wine.appellation, wine.country, wine.type, wine.grapes, source=source
    )


class Shelves:
    def __init__(self, connection: Connection, owner: str) -> None:
        self._connection = connection
        self._owner = owner

    def names(self, table: Table) -> dict[int, str]:
        """The regions or the producers, by id."""
        rows = self._connection.execute(select(table.c.id, table.c.name).where(self._owns(table)).order_by(table.c.id))
        return {row.id: row.name for row in rows}

    def wines(self, ids: Collection[int] | None = None) -> list[StoredWine]:
        return self._wines() if ids is None else self._wines(wines.c.id.in_(ids))

    def wine(self, id: int) -> StoredWine | None:
        return next(iter(self._wines(wines.c.id == id)), None)

    def same_wines(self, wine: Wine) -> list[StoredWine]:
        """Those with this producer, name and vintage, oldest first."""
        wanted = identity(wine)
        own, given = (select(wines.c.id).where(self._owns(wines), wines.c[n] == wanted) for n in ("identity", "alias"))
        return self._wines(wines.c.id.in_(own.union(given)))

    def add_wine(self, wine: Wine, enrichment: Enrichment | None, typed: Wine | None = None) -> StoredWine:
        values = self._columns(wine, enrichment) | {"owner": self._owner, "alias": identity(typed or wine)}
        return StoredWine(self._insert(wines, values), wine, enrichment)

    def update_wine(self, stored: StoredWine) -> None:
        values = self._columns(stored.wine, stored.enrichment)
        self._connection.execute(wines.update().where(self._owns(wines), wines.c.id == stored.id), values)

    def drop_unused_names(self) -> None:
        for table, column in ((producers, wines.c.producer_id), (regions, wines.c.region_id)):
            used = select(column).where(self._owns(wines))
            self._connection.execute(table.delete().where(self._owns(table), table.c.id.not_in(used)))

    def announce(self, catalogue: Catalogue, held: Iterable[Wine]) -> None:
        """Put these wines in the catalogue, where the identifier looks."""
        catalogue.add(self._connection, self._owner, (entry(wine, CELLAR) for wine in held))

    def bottles(self, *which: ColumnElement[bool]) -> Iterator[StoredBottle]:
        """Those that are held, unless conditions say which."""
        wanted = select(bottles).where(self._owns(bottles), *(which or [HELD])).order_by(bottles.c.id)
        for row in self._connection.execute(wanted):
            bottle = Bottle(**{name: getattr(row, name) for name in fields_dict(Bottle)})
            yield StoredBottle(row.wine_id, bottle, row.notes, row.tracker, row.id, row.gone, row.consumed_on)

    def count(self, wine_id: int) -> int:
        counted = select(func.count()).where(self._owns(bottles), HELD, bottles.c.wine_id == wine_id)
        return self._connection.execute(counted).scalar_one()

    def add_bottles(self, new: Iterable[StoredBottle]) -> None:
        if rows := [_bottle_columns(stored) | {"owner": self._owner} for stored in new]:
            self._connection.execute(bottles.insert(), rows)

    def update_bottle(self, stored: StoredBottle) -> None:
        this = bottles.update().where(self._owns(bottles), bottles.c.id == stored.id)
        self._connection.execute(this, _bottle_columns(stored))

    def remove_bottles(self, ids: Collection[int]) -> None:
        """Only the id is kept."""
        blank = _bottle_columns(StoredBottle(0, Bottle(), gone="removed"))
        del blank["wine_id"]
        self._connection.execute(bottles.update().where(self._owns(bottles), bottles.c.id.in_(ids)), blank)

    def remembered(self) -> list[Wine]:
        listed = select(remembered.c.wine).where(self._owns(remembered)).order_by(remembered.c.id)
        return [cattrs.structure(wine, Wine) for wine in self._connection.scalars(listed)]

    def remember(self, wine: Wine) -> bool:
        """Put the wine on the list, and say whether it is new there."""
        wanted = identity(wine)
        if self._connection.scalar(
            select(remembered.c.id).where(self._owns(remembered), remembered.c.identity == wanted)
        ):
            return False
        values = {"owner": self._owner, "identity": wanted, "wine": asdict(evolve(wine, confidence=0))}
        self._connection.execute(remembered.insert(), values)
        return True

    def forget(self, wine: Wine) -> None:
        self._connection.execute(
            remembered.delete().where(self._owns(remembered), remembered.c.identity == identity(wine))
        )

    def _owns(self, table: Table) -> ColumnElement[bool]:
        return table.c.owner == self._owner

    def _wines(self, *conditions: ColumnElement[bool]) -> list[StoredWine]:
        rows = self._connection.execute(named_wines().where(self._owns(wines), *conditions).order_by(wines.c.id))
        return [
            StoredWine(
                row["id"],
                cattrs.structure(row, Wine),
                cattrs.structure(row["enrichment"], Enrichment) if row["enrichment"] else None,
            )
            for row in map(dict, rows.mappings())
        ]

    def _columns(self, wine: Wine, enrichment: Enrichment | None) -> dict[str, Any]:
        return {name: value for name, value in asdict(wine).items() if name in wines.c} | {
            "identity": identity(wine),
            "terms": wine_terms(asdict(wine)),
            "producer_id": self._id(producers, wine.producer),
            "region_id": self._id(regions, filed_region(wine)),
            "enrichment": asdict(evolve(enrichment, cached=False)) if enrichment else None,
        }

    def _id(self, table: Table, name: str | None) -> int:
        """The region or producer of exactly this spelling, which is created if there is none."""
        found: int | None = self._connection.scalar(select(table.c.id).where(self._owns(table), table.c.name == name))
        return found or self._insert(table, {"owner": self._owner, "name": name})

    def _insert(self, table: Table, values: dict[str, Any]) -> int:
        id: int = self._connection.execute(table.insert().returning(table.c.id), values).scalar_one()
        return id


def _bottle_columns(stored: StoredBottle) -> dict[str, Any]:
    own = ("wine_id", "notes", "tracker", "gone", "consumed_on")
    columns = asdict(stored.bottle) | {name: getattr(stored, name) for name in own}
    return columns | {"terms": bottle_terms(columns)}
