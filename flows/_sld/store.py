"""Each owner's project, and the way back from their latest edits."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from cattrs.preconf.json import make_converter
from sqlalchemy import Column, Connection, Integer, MetaData, Table, Text, select

from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.state import Json
from turnchart.flows._sld.project.summary import summary
from turnchart.flows._sld.tools import call, edits, ids_from
from turnchart.flows.parts.database import Database

UNDO_DEPTH = 20

_tables = MetaData()
_versions = Table(
    "sld_versions",
    _tables,
    Column("owner", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("edit_group", Text),
    Column("project", Text, nullable=False),
)
_later_tables = MetaData()
_undone = Table(
    "sld_undone",
    _later_tables,
    Column("owner", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("project", Text, nullable=False),
)
_converter = make_converter(omit_if_default=True)


def install(database: Database) -> None:
    database.install("drawings", _tables, 1)
    database.install("undone drawings", _later_tables, 1)


class Projects:
    """An owner's project is their newest version. Each group of edits makes one version, and undo sets it aside."""

    def __init__(self, database: Database) -> None:
        install(database)
        self._database = database

    def run(self, owner: str, key: str, group: str, calls: Sequence[tuple[str, Mapping[str, Any]]]) -> list[Json]:
        """Apply `calls` in order and once only under `key`. Each gives its tool's result, or `{"error": text}`."""

        def work(connection: Connection) -> list[Json]:
            project = before = newest_project(connection, owner)
            ids, results = ids_from(key), []
            for name, args in calls:
                project, result = call(project, ids, name, args)
                results.append(result)
            if project != before:
                _save(connection, owner, group, project)
            return results

        if any(edits(name) for name, _ in calls):
            return self._database.write_once(owner, key, work)
        with self._database.read() as connection:
            return work(connection)

    def undo(self, owner: str, key: str) -> bool:
        """Take back the latest group that changed anything. False if there is none left."""

        def work(connection: Connection) -> bool:
            mine = _versions.c.owner == owner
            numbers = connection.scalars(select(_versions.c.number).where(mine)).all()
            if len(numbers) < 2:
                return False
            newest = select(*_versions.c["owner", "number", "project"]).where(mine, _versions.c.number == max(numbers))
            connection.execute(_undone.insert().from_select(["owner", "number", "project"], newest))
            connection.execute(_versions.delete().where(mine, _versions.c.number == max(numbers)))
            # The oldest version is what the others go back to, so its group must not rewrite it.
            connection.execute(_versions.update().where(mine, _versions.c.number == min(numbers)), {"edit_group": None})
            return True

        return self._database.write_once(owner, key, work)

    def redo(self, owner: str, key: str) -> bool:
        """Bring back what the latest undo took. False if there is none, or if an edit has come since."""

        def work(connection: Connection) -> bool:
            mine = _undone.c.owner == owner
            if row := connection.execute(select(_undone).where(mine).order_by(_undone.c.number).limit(1)).first():
                connection.execute(_versions.insert(), row._asdict())
                connection.execute(_undone.delete().where(mine, _undone.c.number == row.number))
            return row is not None

        return self._database.write_once(owner, key, work)

    def load(self, owner: str) -> Project:
        with self._database.read() as connection:
            return newest_project(connection, owner)

    def summary(self, owner: str) -> str:
        """The state for a model's prompt, in at most about 21,000 characters."""
        return summary(self.load(owner))


def newest_project(connection: Connection, owner: str) -> Project:
    query = select(_versions.c.project).where(_versions.c.owner == owner).order_by(_versions.c.number.desc()).limit(1)
    stored = connection.scalar(query)
    return Project() if stored is None else _converter.structure(json.loads(stored), Project)


def replace_project(connection: Connection, owner: str, project: Project) -> Project:
    """Put a valid project in place of the owner's, as one step that undo takes back. Gives the one it replaced."""
    if project != (old := newest_project(connection, owner)):
        _save(connection, owner, None, project)
    return old


def _save(connection: Connection, owner: str, group: str | None, project: Project) -> None:
    def insert(number: int, group: str | None, project: Project) -> None:
        row = {"owner": owner, "number": number, "edit_group": group, "project": _converter.dumps(project)}
        connection.execute(_versions.insert(), row)

    connection.execute(_undone.delete().where(_undone.c.owner == owner))
    mine, numbers = _versions.c.owner == owner, _versions.c.number
    latest = select(numbers, _versions.c.edit_group).where(mine).order_by(numbers.desc()).limit(1)
    newest = connection.execute(latest).first()
    if newest is None:
        insert(0, None, Project())
    number, newest_group = newest or (0, None)
    if group is not None and group == newest_group:
        connection.execute(_versions.delete().where(mine, numbers == number))
        if project != newest_project(connection, owner):  # A group may end where it began.
            insert(number, group, project)
    else:
        insert(number + 1, group, project)
        connection.execute(_versions.delete().where(mine, numbers <= number - UNDO_DEPTH))
