"""The canvas's tables. Text is kept apart from outlines, so that a turn loads none unless it needs it."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, MetaData, Table, Text

from turnchart.flows.parts.database import Database

_metadata = MetaData()

documents = Table(
    "story_documents",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("label", Text, nullable=False),
    Column("format", Text),
    Column("node_type", Text, nullable=False),
    Column("words", BigInteger, nullable=False),
    # Null once it is deleted. The row stays, so that undo puts it back in its place.
    Column("document", JSON(none_as_null=True)),
)

passages = Table(
    "story_passages",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("text", Text, nullable=False),
)

changes = Table(
    "story_changes",
    _metadata,
    Column("owner", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("document_id", Text, nullable=False),
    Column("what", Text, nullable=False),
    Column("undone", Boolean, nullable=False),
    # The document as it was before the change or, once that is undone, after it. Null for its creation.
    Column("other", JSON(none_as_null=True)),
)


def install(database: Database) -> None:
    database.install("story canvas", _metadata, version=1)
