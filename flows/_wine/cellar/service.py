"""The services behind the bottles and the remembered wines."""

from typing import Any

from attrs import asdict, evolve
from sqlalchemy import Connection

from turnchart.engine import Call
from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.cellar import tables
from turnchart.flows._wine.cellar.changes import change
from turnchart.flows._wine.cellar.finding import find
from turnchart.flows._wine.cellar.shelves import Shelves, StoredBottle, StoredWine, same_colour
from turnchart.flows._wine.effects import (
    AddBottle,
    ChangeBottles,
    FindBottles,
    FindDuplicate,
    FindMatches,
    Forget,
    Remember,
)
from turnchart.flows._wine.holdings import Holding
from turnchart.flows._wine.names import key, overlap, similar
from turnchart.flows._wine.values import Changed, Duplicate, Match
from turnchart.flows.parts.database import Database

_MOST_MATCHES = 5


class Cellar:
    """Each method fulfils the effect of its name, for `call.owner` alone."""

    def __init__(self, database: Database, catalogue: Catalogue) -> None:
        tables.install(database)
        self._database = database
        self._catalogue = catalogue

    def find_duplicate(self, effect: FindDuplicate, call: Call) -> Duplicate | None:
        with self._database.read() as connection:
            shelves = Shelves(connection, call.owner)
            same = shelves.same_wines(effect.wine)
            return Duplicate(same[-1].id, shelves.count(same[-1].id)) if same else None

    def find_matches(self, effect: FindMatches, call: Call) -> tuple[Match, ...]:
        with self._database.read() as connection:
            names = Shelves(connection, call.owner).names(
                tables.regions if effect.kind == "region" else tables.producers
            )
        wanted = key(effect.name)
        matches = [Match(id, name, key(name) == wanted) for id, name in names.items() if similar(name, effect.name)]
        matches.sort(key=lambda match: (match.name != effect.name, not match.exact, -overlap(match.name, effect.name)))
        return tuple(matches[:_MOST_MATCHES])

    def add_bottle(self, effect: AddBottle, call: Call) -> int:
        def add(connection: Connection) -> int:
            shelves = Shelves(connection, call.owner)
            stored = _joined(shelves, effect) or _created(shelves, effect)
            shelves.add_bottles([StoredBottle(stored.id, effect.bottle)] * effect.quantity)
            shelves.announce(self._catalogue, [stored.wine])
            return shelves.count(stored.id)

        return self._database.write_once(call.owner, f"wine bottle {effect.draft}", add)

    def find_bottles(self, effect: FindBottles, call: Call) -> Holding:
        with self._database.read() as connection:
            return find(connection, call.owner, effect)

    def change_bottles(self, effect: ChangeBottles, call: Call) -> Changed:
        def write(connection: Connection) -> dict[str, Any]:
            return asdict(change(Shelves(connection, call.owner), self._catalogue, effect))

        return Changed(
            **self._database.write_once(call.owner, f"wine change {effect if effect.request else call.key}", write)
        )

    def remember(self, effect: Remember, call: Call) -> None:
        with self._database.write(call.owner) as connection:
            Shelves(connection, call.owner).remember(effect.wine)

    def forget(self, effect: Forget, call: Call) -> None:
        with self._database.write(call.owner) as connection:
            Shelves(connection, call.owner).forget(effect.wine)


def _joined(shelves: Shelves, effect: AddBottle) -> StoredWine | None:
    stored = shelves.wine(effect.wine_id) if effect.wine_id else None
    if not stored and effect.unless_known:
        stored = next((one for one in shelves.same_wines(effect.wine) if same_colour(one.wine, effect.wine)), None)
    if stored and effect.enrichment and not stored.enrichment:
        shelves.update_wine(evolve(stored, enrichment=effect.enrichment))
    return stored


def _created(shelves: Shelves, effect: AddBottle) -> StoredWine:
    # Another owner's id finds no name here, and so counts as none.
    producer = shelves.names(tables.producers).get(effect.producer_id or 0, effect.wine.producer)
    region = shelves.names(tables.regions).get(effect.region_id or 0, effect.region)
    name = producer if effect.wine.wine_name == effect.wine.producer else effect.wine.wine_name
    wine = evolve(effect.wine, producer=producer, wine_name=name, region=region)
    return shelves.add_wine(wine, effect.enrichment, typed=effect.wine)
