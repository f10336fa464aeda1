"""One import, inside its transaction, and the summary of what it did."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from pathlib import Path

from sqlalchemy import Connection

from turnchart.engine import InputError
from turnchart.engine.text import words
from turnchart.flows._wine.catalogue import Catalogue, Entry
from turnchart.flows._wine.cellar import tables
from turnchart.flows._wine.cellar.intake import take_in
from turnchart.flows._wine.cellar.shelves import Shelves, entry
from turnchart.flows._wine.files import ours, spreadsheet
from turnchart.flows._wine.files.headers import find_columns, refuse_repeats
from turnchart.flows._wine.files.layouts import OURS, SPREADSHEET, CatalogueLayout, CellarLayout, layout_of, rate
from turnchart.flows._wine.files.records import Reading, Record, Standing, few
from turnchart.flows._wine.files.stock import read_stock
from turnchart.flows.parts._files.json_file import is_json, read_json
from turnchart.flows.parts._files.table import NoHeaderError, Table, open_table
from turnchart.flows.parts._files.text import quoted

_LEFT_OUT = {
    Standing.PENDING: ("bottle", "not yet delivered"),
    Standing.DRUNK: ("bottle", "already consumed"),
    Standing.NONE_HELD: ("wine", "with no bottles"),
}


class Importer:
    def __init__(
        self, connection: Connection, owner: str, catalogue: Catalogue, today: date, progress: Callable[[int], None]
    ) -> None:
        self._connection = connection
        self._owner = owner
        self._catalogue = catalogue
        self._today = today
        self._reading = Reading(progress)

    def load(self, file: Path) -> list[str]:
        """Import the file, and give the lines of the summary."""
        reading = self._reading
        if is_json(file):
            name, done = OURS.name, self._fill_cellar(ours.from_json(read_json(file), reading), OURS)
        else:
            try:
                with open_table(file, rate) as table:
                    name, done = layout_of(table.header).name, self._load_table(table)
            except NoHeaderError as error:
                raise InputError(f"{error} Name its columns, such as Producer, Wine, Vintage and Quantity.") from error
        if reading.passed_over:
            reading.remarks.append(f"Passed over as headings or totals: {few(reading.passed_over)}.")
        return [f"Read {_count(reading.rows, 'row')} of {name}.", *done, *reading.remarks]

    def _load_table(self, table: Table) -> list[str]:
        layout = layout_of(table.header)
        columns = find_columns(table.header, layout.columns)
        refuse_repeats(table.header, columns)
        records: Iterable[Record] = self._reading.records(table, columns)
        if table.other_sheets:
            names = few([quoted(name) for name in table.other_sheets])
            self._reading.remarks.append(f"Only one sheet was read. To import {names}, save each as its own file.")
        if isinstance(layout, CatalogueLayout):
            return self._fill_catalogue(records, layout)
        if layout in (SPREADSHEET, OURS):
            self._remark_on_columns(table.header, columns, layout)
        currency = spreadsheet.header_currency(table.header[columns["price"]]) if "price" in columns else ""
        return self._fill_cellar((layout.translate(row.changed(usual_currency=currency)) for row in records), layout)

    def _remark_on_columns(self, header: list[str], columns: Mapping[str, int], layout: CellarLayout) -> None:
        if layout is SPREADSHEET and "quantity" not in columns:
            if cases := [name for name in header if "cases" in words(name)]:
                raise InputError(f"The column {quoted(cases[0])} is not read. Add a Quantity of bottles, not cases.")
            self._reading.remarks.append("There is no Quantity column, so each row counts as one bottle.")
        if unread := [quoted(name) for index, name in enumerate(header) if name and index not in columns.values()]:
            self._reading.remarks.append(f"Columns not read: {few(unread)}.")

    def _fill_catalogue(self, records: Iterable[Record], layout: CatalogueLayout) -> list[str]:
        unwanted = 0

        def translate(record: Record) -> Entry | None:
            nonlocal unwanted
            wine = layout.translate(record)
            unwanted += wine is None
            return wine

        added = self._catalogue.add(self._connection, self._owner, filter(None, self._reading.each(records, translate)))
        lines = [f"Added {_count(added, 'wine')} to your catalogue. Your cellar is unchanged."]
        if known := self._reading.rows - unwanted - added:
            lines.append(f"Already in the catalogue: {_count(known, 'wine')}.")
        if unwanted:
            lines.append(f"Left out: {_count(unwanted, 'row')} not live, not wine, or with no producer.")
        return lines

    def _fill_cellar(self, records: Iterable[Record], layout: CellarLayout) -> list[str]:
        shelves, habits = Shelves(self._connection, self._owner), layout.habits
        stock = read_stock(records, habits, self._reading, self._today, shelves.names(tables.producers).values())
        tracker = habits.source if habits.tracks_cellar else None
        added = take_in(shelves, self._catalogue, stock.lots, tracker=tracker, twins=habits.ours)
        self._catalogue.add(self._connection, self._owner, (entry(wine, habits.source) for wine in stock.absent))

        lines = [f"Added {_count(added, 'bottle')} to your cellar."]
        if known := sum(lot.quantity for lot in stock.lots) - added:
            lines.append(f"Already in the cellar: {_count(known, 'bottle')}.")
        if remembered := sum(map(shelves.remember, stock.remembered)):
            lines.append(f"Added {_count(remembered, 'wine')} to your remembered list.")
        if left_out := [
            f"{_count(n, noun)} {why}" for kind, (noun, why) in _LEFT_OUT.items() if (n := stock.left_out[kind])
        ]:
            lines.append(f"Left out of the cellar: {', '.join(left_out)}.")
        if bare := sum(lot.quantity for lot in stock.lots if lot.bottle.price and not lot.bottle.currency):
            lines.append(f"No currency is given for the price of {_count(bare, 'bottle')}, so none is recorded.")
        return lines


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
