"""The kitchen's tables. Their columns are the fields of the records in rows.py."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Float, Index, Integer, MetaData, Table, Text

from turnchart.flows._kitchen.data.rows import RECORDS
from turnchart.flows.parts.database import Database

_TYPES = {"string": Text, "number": Float, "integer": Integer, "boolean": Boolean, "array": JSON}
_tables = MetaData()


def _column(name: str, schema: dict[str, Any]) -> Column[Any]:
    kind: Any = _TYPES[schema.get("anyOf", [schema])[0]["type"]]
    return Column(name, kind, nullable="anyOf" in schema, index=name == "recipe_id")


TABLES = {
    name: Table(
        f"kitchen_{name}",
        _tables,
        Column("owner", Text, primary_key=True),
        Column("id", Text, primary_key=True),
        Column("position", Integer, nullable=False),
        *(_column(*field) for field in record.model_json_schema()["properties"].items()),
        Index(f"kitchen_{name}_order", "owner", "position"),
    )
    for name, record in RECORDS.items()
}


# Installed under a name of its own, so that a store from before it existed gains it.
CHANGES = Table(
    "kitchen_changes",
    MetaData(),
    Column("owner", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("request", Text, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("rows", JSON, nullable=False),
)


def install(database: Database) -> None:
    database.install("kitchen_changes", CHANGES.metadata, version=1)
    database.install("kitchen", _tables, version=1)
