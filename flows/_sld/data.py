"""Importing and exporting one owner's project."""

import json
from collections.abc import Callable
from pathlib import Path

from turnchart.engine import InputError
from turnchart.flows._sld.drawing.svg import as_svg
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.document import read_project
from turnchart.flows._sld.project.state import state
from turnchart.flows._sld.project.validation import warnings
from turnchart.flows._sld.store import Projects
from turnchart.flows.parts._files.json_file import read_json
from turnchart.flows.parts._files.text import quoted
from turnchart.flows.parts.database import Database


def _as_json(project: Project) -> str:
    return json.dumps(state(project, project.sheets), indent=2, ensure_ascii=False)


_FORMATS = {"json": _as_json, "svg": as_svg}


class SldData:
    """The `OwnerData` of the sld chart."""

    def __init__(self, database: Database) -> None:
        self._projects = Projects(database)

    def load(
        self, owner: str, file: Path, *, dry_run: bool = False, progress: Callable[[int], None] = lambda rows: None
    ) -> str:
        """Replace the owner's project with the export in `file`, if all of that is valid, and return a summary."""
        try:
            project = read_project(read_json(file))
        except InputError as error:
            raise InputError(f"Nothing was imported from {file}. {error}") from error
        progress(project.item_count + project.connector_count)
        old = self._projects.load(owner)
        lines = [f"Imported {_contents(project)}."]
        if old.item_count and old != project:
            lines.append(f'It replaces {_contents(old)}; "undo" in the chat brings that back.')
        if found := warnings(project):
            lines.append(f'It has {_counted(len(found), "warning")}; "validate" in the chat lists them.')
        if dry_run:
            return "\n".join(["Dry run: nothing was saved. An import would report:", *lines])
        self._projects.replace(owner, project)
        return "\n".join(lines)

    def dump(self, owner: str, format: str = "json") -> str:
        write = _FORMATS.get(format.lower())
        if write is None:
            raise InputError(f"There is no format {quoted(format)}. Choose {' or '.join(_FORMATS)}.")
        return write(self._projects.load(owner))


def _contents(project: Project) -> str:
    items, connectors = _counted(project.item_count, "item"), _counted(project.connector_count, "connector")
    return f"{items} and {connectors} on {_counted(len(project.sheets), 'sheet')}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
