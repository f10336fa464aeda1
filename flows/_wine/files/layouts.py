"""Telling the kinds of table apart by their columns."""

from collections.abc import Callable

from attrs import frozen

from turnchart.flows._wine.catalogue import Entry
from turnchart.flows._wine.files import catalogues, cellartracker, ours, spreadsheet, vivino
from turnchart.flows._wine.files.headers import Names, find_columns, squash
from turnchart.flows._wine.files.records import Record
from turnchart.flows._wine.files.stock import Habits


@frozen
class CellarLayout:
    name: str
    columns: Names
    translate: Callable[[Record], Record]
    habits: Habits


@frozen
class CatalogueLayout:
    name: str
    columns: Names
    translate: Callable[[Record], Entry | None]


OURS = CellarLayout("a turnchart export", ours.COLUMNS, ours.from_csv, ours.HABITS)
SPREADSHEET = CellarLayout("a spreadsheet", spreadsheet.COLUMNS, spreadsheet.from_row, spreadsheet.HABITS)
_CELLARTRACKER = CellarLayout(
    "a CellarTracker export", cellartracker.COLUMNS, cellartracker.from_row, cellartracker.HABITS
)
_VIVINO = CellarLayout("a Vivino export", vivino.COLUMNS, vivino.from_row, vivino.HABITS)
_X_WINES = CatalogueLayout("an X-Wines catalogue", catalogues.X_WINES_COLUMNS, catalogues.x_wine)
_LWIN = CatalogueLayout("an LWIN catalogue", catalogues.LWIN_COLUMNS, catalogues.lwin)
_ANY_LIST = {"name", "title", "label", "nom", "nome", "nombre"}


def layout_of(header: list[str]) -> CellarLayout | CatalogueLayout:
    names = set(map(squash, header))
    if {"entry", "producer", "winename", "enrichment"} <= names:
        return OURS
    if {"wineid", "winename", "wineryname"} <= names and names & {"harmonize", "elaborate", "wineryid", "vintages"}:
        return _X_WINES
    if {"lwin", "producername"} <= names and names & {"status", "displayname", "producertitle"}:
        return _LWIN
    if "wine" in names and names & {"iwine", "bottlestate", "mastervarietal", "locale"}:
        return _CELLARTRACKER
    if {"winery", "winename"} <= names and names & vivino.SIGNS:
        return _VIVINO
    return SPREADSHEET


def rate(header: list[str]) -> int:
    """How many columns are known, or 0 for a row that is a title, or heads a list of something other than wine."""
    columns = find_columns(header, layout_of(header).columns)
    named = {squash(header[columns[field]]) for field in ("producer", "wine_name") if field in columns}
    about_wine = named - _ANY_LIST or (named and columns.keys() & {"vintage", "grapes", "appellation", "region"})
    title = len(columns) == 1 and not all(header)
    return len(columns) if about_wine and not title else 0
