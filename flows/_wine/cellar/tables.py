"""The cellar's tables. Every row belongs to one owner."""

from sqlalchemy import JSON, Column, ForeignKey, Index, Integer, MetaData, Table, Text, UniqueConstraint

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


def install(database: Database) -> None:
    database.install("wine cellar", _metadata, version=1)
