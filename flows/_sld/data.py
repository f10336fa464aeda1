"""Importing and exporting one owner's project."""

import json
from collections.abc import Callable, Iterator
from functools import partial

from sqlalchemy import Connection

from turnchart.engine.text import counted
from turnchart.flows._sld.drawing.editor import for_editor
from turnchart.flows._sld.drawing.svg import as_svg
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.bill import as_csv
from turnchart.flows._sld.project.document import read_project
from turnchart.flows._sld.project.findings import Survey
from turnchart.flows._sld.project.state import state
from turnchart.flows._sld.store import install, newest_project, replace_project
from turnchart.flows.parts.database import Database
from turnchart.flows.parts.files import DataFile, ImportExport, Transaction


class SldData(ImportExport):
    def __init__(self, database: Database) -> None:
        install(database)
        formats = {"json": _as_json, "svg": as_svg, "csv": as_csv, "editor": lambda it: json.dumps(for_editor(it))}
        super().__init__(database, _load, {name: partial(_dump, write) for name, write in formats.items()}, staged=True)


def _dump(write: Callable[[Project], str], connection: Connection, owner: str) -> str:
    return write(newest_project(connection, owner))


def _as_json(project: Project) -> str:
    return json.dumps(state(project, project.sheets), indent=2, ensure_ascii=False)


def _load(file: DataFile, transaction: Transaction, owner: str) -> Iterator[str]:
    project = read_project(file.json())
    file.progress(project.item_count + project.connector_count)
    with transaction as connection:
        old = replace_project(connection, owner, project)
    yield f"Imported {_contents(project)}."
    if old.item_count and old != project:
        yield f'It replaces {_contents(old)}; "undo" in the chat brings that back.'
    if found := list(Survey(project).findings()):
        yield f'It has {counted(len(found), "warning")}; "validate" in the chat lists them.'


def _contents(project: Project) -> str:
    items, connectors = counted(project.item_count, "item"), counted(project.connector_count, "connector")
    return f"{items} and {connectors} on {counted(len(project.sheets), 'sheet')}"
