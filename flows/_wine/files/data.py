"""Importing and exporting one owner's wine data."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from turnchart.engine import InputError
from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.cellar import tables
from turnchart.flows._wine.cellar.shelves import Shelves
from turnchart.flows._wine.files import ours
from turnchart.flows._wine.files.importer import Importer
from turnchart.flows.parts._files.text import quoted
from turnchart.flows.parts.database import Database

_FORMATS = {"json": ours.as_json, "csv": ours.as_csv}


class WineData:
    """The `OwnerData` of the wine chart."""

    def __init__(self, database: Database, today: Callable[[], date] = date.today) -> None:
        tables.install(database)
        self._database = database
        self._catalogue = Catalogue(database)
        self._today = today

    def load(
        self, owner: str, file: Path, *, dry_run: bool = False, progress: Callable[[int], None] = lambda rows: None
    ) -> str:
        """Import all of `file` or none of it, reporting rows read to `progress`, and return a summary."""
        try:
            with self._database.rehearse(owner) if dry_run else self._database.write(owner) as connection:
                lines = Importer(connection, owner, self._catalogue, self._today(), progress).load(file)
        except InputError as error:
            raise InputError(f"Nothing was imported from {file}. {error}") from error
        return "\n".join(["Dry run: nothing was saved. An import would report:", *lines] if dry_run else lines)

    def dump(self, owner: str, format: str = "json") -> str:
        """The owner's bottles and remembered wines. Imported catalogues are not part of it."""
        write = _FORMATS.get(format.lower())
        if write is None:
            raise InputError(f"There is no format {quoted(format)}. Choose {' or '.join(_FORMATS)}.")
        with self._database.read() as connection:
            return write(ours.export(Shelves(connection, owner)))
