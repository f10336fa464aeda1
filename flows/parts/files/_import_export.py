"""What `turnchart import` and `turnchart export` do for every assistant."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turnchart.engine import InputError
from turnchart.engine.text import listed, quoted
from turnchart.flows.parts.files._file import DataFile

if TYPE_CHECKING:  # Readers of cells are imported by charts, which must start without SQLAlchemy.
    from sqlalchemy import Connection

    from turnchart.flows.parts.database import Database

Transaction = AbstractContextManager["Connection"]
"""An import's one transaction. It may hold the owner's write lock, so enter it after any slow reading."""


class ImportExport:
    """An `OwnerData` over a `Database`.

    `load(file, transaction, owner)` saves a file and gives the lines of its summary. Each of `formats` is
    `(connection, owner) -> text`, and each of `pages` is `(connection, owner, *, search, sort, offset, limit) ->
    {"rows": [...], "total": n}`. With `staged`, `load` runs under `Database.stage`, and so may run again.
    """

    def __init__(
        self,
        database: "Database",
        load: Callable[[DataFile, Transaction, str], Iterable[str]],
        formats: Mapping[str, Callable[["Connection", str], str]],
        *,
        pages: Mapping[str, Callable[..., Mapping[str, Any]]] | None = None,
        staged: bool = False,
    ) -> None:
        self._database, self._load, self._formats = database, load, formats
        self._pages, self._staged = pages or {}, staged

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

        def load(transaction: Transaction) -> list[str]:
            return [*self._load(opened, transaction, owner)]

        try:
            opened = DataFile(file, encoding, progress)
            if dry_run or self._staged:
                lines = self._database.stage(owner, load, keep=not dry_run)
            else:
                lines = load(self._database.write(owner))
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
        with self._database.read(owner) as connection:
            return write(connection, owner)

    def page(
        self, owner: str, name: str, *, search: str = "", sort: str = "", offset: int = 0, limit: int = 50
    ) -> Mapping[str, Any] | None:
        """Some `rows` of the list of this name, and the `total` that match. None if there is no such list."""
        if name not in self._pages:
            return None
        with self._database.read(owner) as connection:
            return self._pages[name](connection, owner, search=search, sort=sort, offset=offset, limit=limit)
