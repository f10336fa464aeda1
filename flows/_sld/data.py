"""Importing and exporting one owner's project."""

import json
from collections.abc import Iterator

from sqlalchemy import Connection

from turnchart.engine.text import counted
from turnchart.flows._sld.drawing.svg import as_svg
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.document import read_project
from turnchart.flows._sld.project.state import state
from turnchart.flows._sld.project.validation import warnings
from turnchart.flows._sld.store import install, newest_project, replace_project
from turnchart.flows.parts.database import Database
from turnchart.flows.parts.files import DataFile, ImportExport, Transaction


class SldData(ImportExport):
    def __init__(self, database: Database) -> None:
        install(database)
        formats = {"json": _as_json, "svg": lambda connection, owner: as_svg(newest_project(connection, owner))}
        super().__init__(database, _load, formats, staged=True)


def _as_json(connection: Connection, owner: str) -> str:
    project = newest_project(connection, owner)
    return json.dumps(state(project, project.sheets), indent=2, ensure_ascii=False)


def _load(file: DataFile, transaction: Transaction, owner: str) -> Iterator[str]:
    project = read_project(file.json())
    file.progress(project.item_count + project.connector_count)
    with transaction as connection:
        old = replace_project(connection, owner, project)
    yield f"Imported {_contents(project)}."
    if old.item_count and old != project:
        yield f'It replaces {_contents(old)}; "undo" in the chat brings that back.'
    if found := warnings(project):
        yield f'It has {counted(len(found), "warning")}; "validate" in the chat lists them.'


def _contents(project: Project) -> str:
    items, connectors = counted(project.item_count, "item"), counted(project.connector_count, "connector")
    return f"{items} and {connectors} on {counted(len(project.sheets), 'sheet')}"
