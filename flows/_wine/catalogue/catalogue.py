"""The catalogue's tables. Nothing is held in memory, so its size costs nothing at start-up."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from attrs import asdict, evolve, fields_dict
from sqlalchemy import JSON, Column, Connection, Float, MetaData, Row, Table, Text, bindparam, select

from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference import Entry
from turnchart.flows._wine.reference.index import closest_names, name_terms, place_term, producer_terms, shortlist
from turnchart.flows._wine.reference.lists import wines_of
from turnchart.flows.parts.database import Database, Key, insert

T = TypeVar("T")

FORMAT = 1
_BATCH = 5000
_MANY = 1000

_tables = MetaData()
_wines = Table(
    "catalogue_wines",
    _tables,
    Column("owner", Text, primary_key=True),
    Column("producer_key", Key, primary_key=True),
    Column("name_key", Key, primary_key=True),
    # One name can cover a red and a white, or two villages, and each source keeps its own facts.
    Column("variant", Key, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("producer", "wine_name", "source")),
    *(Column(name, Text) for name in ("region", "appellation", "country", "type", "body", "acidity")),
    *(Column(name, JSON, nullable=False) for name in ("grapes", "pairings")),
    Column("alcohol", Float),
    info={"bulk": True},
)
_terms = Table(
    "catalogue_terms",
    _tables,
    Column("owner", Text, primary_key=True),
    Column("term", Key, primary_key=True),
    Column("producer_key", Key, primary_key=True),
    sqlite_with_rowid=False,
    info={"bulk": True},
)
_entries = select(*(_wines.c[name] for name in fields_dict(Entry))).order_by(*_wines.primary_key)
_by_producer = (_wines.c.owner == bindparam("owner")) & (_wines.c.producer_key == bindparam("producer"))
_names = select(_wines.c.name_key).where(_by_producer).distinct().order_by(_wines.c.name_key)
_named = _entries.where(_by_producer, _wines.c.name_key.in_(bindparam("names", expanding=True)))
_hits = select(_terms.c.term, _terms.c.producer_key).where(
    _terms.c.owner == bindparam("owner"), _terms.c.term.in_(bindparam("terms", expanding=True))
)


class Catalogue:
    """The wines that each owner has imported or stored."""

    def __init__(self, database: Database) -> None:
        self._database = database
        database.install("wine catalogue", _tables, FORMAT)

    def add(self, connection: Connection, owner: str, entries: Iterable[Entry]) -> int:
        """Add `entries` inside the caller's transaction, and give the number that were new."""
        added = 0
        for batch in _batches(entries):
            rows = [_row(owner, entry) for entry in batch]
            added += _insert_new(connection, _wines, rows)
            terms = {(term, row["producer_key"]) for row in rows for term in _terms_of(row)}
            _insert_new(connection, _terms, [{"owner": owner, "term": t, "producer_key": p} for t, p in sorted(terms)])
        if added >= _MANY and connection.dialect.name == "postgresql":
            # Until its statistics know of these rows, the planner reads all of the owner's for each lookup.
            connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {_wines.name}, {_terms.name}")
        return added

    def facts(self, owner: str, producer: str, wine_name: str) -> list[Entry]:
        """What the catalogue, and then the reference list, hold on exactly that wine."""
        producer_key, name_key = key(producer), key(wine_name)
        wanted = {"owner": owner, "producer": producer_key, "names": [name_key]}
        with self._database.read(owner) as connection:
            stored = [_entry(row) for row in connection.execute(_named, wanted)]
        return stored + [entry for entry in wines_of(producer_key) if key(entry.wine_name) == name_key]

    def candidates(self, owner: str, trust: Mapping[str, float]) -> list[Entry]:
        """The owner's wines by the producers that these `probes` point to."""
        with self._database.read(owner) as connection:
            hits = [
                (term, producer)
                for terms in _batches(sorted(trust))
                for term, producer in connection.execute(_hits, {"owner": owner, "terms": terms})
            ]
            found: list[Entry] = []
            for producer in shortlist(hits, trust):
                maker = {"owner": owner, "producer": producer}
                names = closest_names(connection.scalars(_names, maker).all(), trust)
                found += map(_entry, connection.execute(_named, maker | {"names": names}))
            return found


def _insert_new(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> int:
    return connection.execute(insert(connection, table).on_conflict_do_nothing(), rows).rowcount if rows else 0


def _row(owner: str, entry: Entry) -> dict[str, Any]:
    return asdict(entry, recurse=False) | {
        "owner": owner,
        "producer_key": key(entry.producer),
        "name_key": key(entry.wine_name),
        "variant": f"{entry.type or ''}|{key(entry.appellation or entry.region or '')}|{entry.source}",
    }


def _terms_of(row: dict[str, Any]) -> set[str]:
    places = {place_term(place) for place in (row["region"], row["appellation"]) if place}
    return producer_terms(row["producer"]) | name_terms(row["name_key"]) | places


def _entry(row: Row[Any]) -> Entry:
    return evolve(Entry(**row._asdict()), grapes=tuple(row.grapes), pairings=tuple(row.pairings))


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch
