"""Importing and exporting one owner's wine data."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.cellar import tables
from turnchart.flows._wine.cellar.listing import bottle_page, remembered_page
from turnchart.flows._wine.cellar.shelves import Shelves
from turnchart.flows._wine.files import ours
from turnchart.flows._wine.files.importer import Importer
from turnchart.flows.parts.database import Database
from turnchart.flows.parts.files import DataFile, ImportExport, Transaction

_FORMATS = {
    "json": lambda connection, owner: ours.as_json(ours.export(Shelves(connection, owner))),
    "csv": lambda connection, owner: ours.as_csv(ours.export(Shelves(connection, owner))),
}
_PAGES: dict[str, Callable[..., dict[str, Any]]] = {
    "bottles": bottle_page,
    "consumed": partial(bottle_page, consumed=True),
    "remembered": remembered_page,
}


class WineData(ImportExport):
    """An export holds the owner's bottles and remembered wines, and no imported catalogue."""

    def __init__(self, database: Database, today: Callable[[], date] = date.today) -> None:
        tables.install(database)
        catalogue = Catalogue(database)

        def load(file: DataFile, transaction: Transaction, owner: str) -> list[str]:
            with transaction as connection:
                return Importer(connection, owner, catalogue, today(), file.progress).load(file)

        super().__init__(database, load, _FORMATS, pages=_PAGES, staged=True)
