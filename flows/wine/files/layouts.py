"""Telling the kinds of table apart by their columns."""

from collections.abc import Callable

from attrs import frozen

from turnchart.flows.wine.catalogue import Entry
from turnchart.flows.wine.files import catalogues, cellartracker, ours, spreadsheet, vivino
from turnchart.flows.wine.files.headers import Names, find_columns, squash
from turnchart.flows.wine.files.records import Record
from turnchart.flows.wine.files.stock import Habits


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
    if "winename" in names and names & vivino.SIGNS:
        return _VIVINO
    return SPREADSHEET


def rate(header: list[str]) -> int:
    """A header names the wine or its producer, and one more field. A lone "Wine" column will do too."""
    columns = find_columns(header, layout_of(header).columns)
    named = columns.keys() & {"producer", "wine_name"}
    # "Name" alone heads all sorts of lists.
    wine_list = len(columns.keys() & {"producer", "vintage", "grapes", "appellation", "region"}) + any(
        squash(header[columns[field]]) not in ("name", "title", "label", "nom", "nome", "nombre") for field in named
    )
    return len(columns) if named and wine_list and (len(columns) > 1 or len(header) == 1) else 0
