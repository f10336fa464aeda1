"""The cellar's tables. Every row belongs to one owner."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Select,
    Table,
    Text,
    UniqueConstraint,
    bindparam,
    select,
)
from sqlalchemy.schema import CreateColumn

from turnchart.flows._wine.names import terms
from turnchart.flows.parts.database import Database, Key

_metadata = MetaData()


def _names(table: str) -> Table:
    return Table(
        table,
        _metadata,
        Column("id", Integer, primary_key=True),
        Column("owner", Text, nullable=False),
        Column("name", Text, nullable=False),
        UniqueConstraint("owner", "name"),
        # A conversation may hold the id of a name that has since been dropped, so ids are never reused.
        sqlite_autoincrement=True,
    )


regions = _names("wine_regions")
producers = _names("wine_producers")

wines = Table(
    "wine_wines",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("identity", Key, nullable=False),
    # The identity as the user gave it, before choosing a producer that the cellar spells differently.
    Column("alias", Key, nullable=False),
    Column("producer_id", ForeignKey(producers.c.id), nullable=False, index=True),
    Column("region_id", ForeignKey(regions.c.id), nullable=False, index=True),
    Column("wine_name", Text, nullable=False),
    Column("vintage", Text),
    Column("appellation", Text),
    Column("country", Text),
    Column("type", Text),
    Column("grapes", JSON, nullable=False),
    Column("enrichment", JSON(none_as_null=True)),
    Column("terms", Text),
    Index("wine_wines_by_identity", "owner", "identity"),
    Index("wine_wines_by_alias", "owner", "alias"),
)

bottles = Table(
    "wine_bottles",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("wine_id", ForeignKey(wines.c.id), nullable=False, index=True),
    Column("size", Text, nullable=False),
    Column("location", Text),
    Column("source", Text),
    Column("price", Text),
    Column("currency", Text),
    Column("purchase_date", Text),
    Column("notes", Text),
    # The application whose export listed this bottle, if that application lists a whole cellar.
    Column("tracker", Text),
    Column("terms", Text),
    # Null while the bottle is held; then "drunk", "given" or "removed". Its row stays, so its id is never reused.
    Column("gone", Text),
    Column("consumed_on", Text),
)

remembered = Table(
    "wine_remembered",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("identity", Key, nullable=False),
    Column("wine", JSON, nullable=False),
    UniqueConstraint("owner", "identity"),
)


def wine_terms(wine: Mapping[Any, Any]) -> str:
    """The words by which a search finds a wine."""
    named = ("producer", "wine_name", "vintage", "region", "appellation", "country", "type")
    return terms(*(wine[name] for name in named), *wine["grapes"])


def bottle_terms(bottle: Mapping[Any, Any]) -> str:
    return terms(*(bottle[name] for name in ("location", "source", "size", "notes")))


def named_wines() -> Select[Any]:
    names = producers.c.name.label("producer"), regions.c.name.label("region")
    return select(wines, *names).select_from(wines.join(producers).join(regions))


def install(database: Database) -> None:
    database.install("wine cellar", _metadata, version=2, migrate=_from_format_1)


def _from_format_1(connection: Connection, found: int) -> None:
    for column in (wines.c.terms, bottles.c.terms, bottles.c.gone, bottles.c.consumed_on):
        connection.exec_driver_sql(f"ALTER TABLE {column.table.name} ADD {CreateColumn(column).compile(connection)}")
    for table, rows, words in ((wines, named_wines(), wine_terms), (bottles, select(bottles), bottle_terms)):
        if filled := [{"row": row["id"], "terms": words(row)} for row in connection.execute(rows).mappings()]:
            connection.execute(table.update().where(table.c.id == bindparam("row")), filled)
