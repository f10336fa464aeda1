"""Details that were found before, for as long as each kind stays true."""

from datetime import date

import cattrs
from attrs import asdict, frozen
from sqlalchemy import JSON, Boolean, Column, MetaData, Table, Text, select

from turnchart.flows._wine.enrichment.merging import content, without
from turnchart.flows._wine.names import key, overlap
from turnchart.flows._wine.values import Enrichment, Wine
from turnchart.flows.parts.database import Database, Key

_STYLE_DAYS = 90
_DAYS = dict.fromkeys(("grape_varieties", "alcohol_content", "appellation", "production_method"), 365) | dict.fromkeys(
    ("critic_scores", "average_price", "price_source"), 30
)

_metadata = MetaData()
_cache = Table(
    "wine_details",
    _metadata,
    Column("owner", Text, primary_key=True),
    *(Column(name, Key, primary_key=True) for name in ("vintage", "producer_key", "name_key")),
    Column("title", Text, nullable=False),
    Column("type", Text),
    Column("found_on", Text, nullable=False),
    Column("researched", Boolean, nullable=False),
    Column("details", JSON, nullable=False),
)


@frozen
class Hit:
    title: str
    details: Enrichment
    """Only the fields that are still in date."""
    whole: bool
    researched: bool


class Cache:
    def __init__(self, database: Database) -> None:
        database.install("wine details", _metadata, version=1)
        self._database = database

    def exact(self, owner: str, wine: Wine, today: date) -> Hit | None:
        return self._hit(_keys(owner, wine), wine, today)

    def near(self, owner: str, wine: Wine, today: date) -> list[Hit]:
        """The same vintage under a similar name, nearest first."""
        wanted = _keys(owner, wine)
        names = select(_cache.c.producer_key, _cache.c.name_key).filter_by(owner=owner, vintage=wanted["vintage"])
        with self._database.read() as connection:
            candidates = connection.execute(names).all()
        scored = []
        for producer_key, name_key in candidates:
            producer, name = overlap(producer_key, wanted["producer_key"]), overlap(name_key, wanted["name_key"])
            keys = wanted | {"producer_key": producer_key, "name_key": name_key}
            # These two floors keep the weighted score above 0.6.
            if producer >= 0.5 and name >= 0.7 and keys != wanted and (hit := self._hit(keys, wine, today)):
                scored.append((0.4 * producer + 0.6 * name, hit))
        return [hit for _, hit in sorted(scored, key=lambda pair: (-pair[0], pair[1].title))]

    def put(self, owner: str, wine: Wine, today: date, details: Enrichment, researched: bool) -> None:
        keys = _keys(owner, wine)
        values = {
            "title": wine.title,
            "type": wine.type,
            "found_on": today.isoformat(),
            "researched": researched,
            "details": asdict(details),
        }
        with self._database.write(owner) as connection:
            connection.execute(_cache.delete().filter_by(**keys))
            connection.execute(_cache.insert(), keys | values)

    def _hit(self, keys: dict[str, str], wine: Wine, today: date) -> Hit | None:
        with self._database.read() as connection:
            row = connection.execute(select(_cache).filter_by(**keys)).first()
        if row is None or (row.type and wine.type and row.type != wine.type):
            return None
        details = cattrs.structure(row.details, Enrichment)
        age = (today - date.fromisoformat(row.found_on)).days
        expired = [name for name in content(details) if age > _DAYS.get(name, _STYLE_DAYS)]
        fresh = without(details, *expired)
        return Hit(row.title, fresh, not expired, row.researched) if content(fresh) else None


def _keys(owner: str, wine: Wine) -> dict[str, str]:
    return {
        "owner": owner,
        "vintage": wine.vintage or "",
        "producer_key": key(wine.producer or ""),
        "name_key": key(wine.wine_name or ""),
    }
