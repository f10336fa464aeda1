"""What `turnchart import` and `turnchart export` do for every assistant."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from turnchart.engine import InputError
from turnchart.engine.text import listed, quoted
from turnchart.flows.parts.files._file import DataFile

if TYPE_CHECKING:  # Readers of cells are imported by charts, which must start without SQLAlchemy.
    from sqlalchemy import Connection

    from turnchart.flows.parts.database import Database

Transaction = AbstractContextManager["Connection"]
"""An import's one transaction. It holds the owner's write lock, so enter it after any slow reading."""


class ImportExport:
    """An `OwnerData` over a `Database`.

    `load(file, transaction, owner)` saves a file and gives the lines of its summary. Each of `formats` is
    `(connection, owner) -> text`.
    """

    def __init__(
        self,
        database: "Database",
        load: Callable[[DataFile, Transaction, str], Iterable[str]],
        formats: Mapping[str, Callable[["Connection", str], str]],
    ) -> None:
        self._database, self._load, self._formats = database, load, formats

    def load(
        self,
        owner: str,
        file: Path,
        *,
        dry_run: bool = False,
        progress: Callable[[int], None] = lambda rows: None,
        encoding: str | None = None,
    ) -> str:
        """Import all of `file` or none of it, reporting rows read to `progress`, and return a summary."""
        transaction = self._database.rehearse(owner) if dry_run else self._database.write(owner)
        try:
            opened = DataFile(file, encoding, progress)
            lines = [*self._load(opened, transaction, owner)]
        except InputError as error:
            raise InputError(f"Nothing was imported from {file}. {error}") from error
        if dry_run:
            lines.insert(0, "Dry run: nothing was saved. An import would report:")
        if opened.encoding:
            lines.append(f"The file was read as {opened.encoding}. If it is in another encoding, give --encoding.")
        return "\n".join(lines)

    def dump(self, owner: str, format: str = "json") -> str:
        write = self._formats.get(format.lower())
        if write is None:
            raise InputError(f"There is no format {quoted(format)}. Choose {listed(self._formats, joint='or')}.")
        with self._database.read() as connection:
            return write(connection, owner)
