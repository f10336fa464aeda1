"""One import, inside its transaction, and the summary of what it did."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date

from sqlalchemy import Connection

from turnchart.engine import InputError
from turnchart.engine.text import counted, listed, quoted, words
from turnchart.flows._wine.catalogue import Catalogue, Entry
from turnchart.flows._wine.cellar import tables
from turnchart.flows._wine.cellar.intake import take_in
from turnchart.flows._wine.cellar.shelves import Shelves, entry
from turnchart.flows._wine.files import ours, spreadsheet
from turnchart.flows._wine.files.headers import find_columns, refuse_repeats
from turnchart.flows._wine.files.layouts import OURS, SPREADSHEET, CatalogueLayout, CellarLayout, layout_of, rate
from turnchart.flows._wine.files.records import Reading, Record, Standing
from turnchart.flows._wine.files.stock import read_stock
from turnchart.flows.parts.files import DataFile, Table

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

    def load(self, file: DataFile) -> list[str]:
        """Import the file, and give the lines of the summary."""
        reading = self._reading
        suffix = file.path.suffix.lower()
        if suffix == ".json" or file.opens_with("{") or (file.opens_with("[") and suffix not in (".csv", ".tsv")):
            name, done = OURS.name, self._fill_cellar(ours.from_json(file.json(), reading), OURS)
        else:
            table = file.table(rate, "Name its columns, such as Producer, Wine, Vintage and Quantity.")
            name, done = layout_of(table.header).name, self._load_table(table)
        if reading.passed_over:
            reading.remarks.append(f"Passed over as headings or totals: {listed(reading.passed_over)}.")
        return [f"Read {counted(reading.rows, 'row')} of {name}.", *done, *reading.remarks]

    def _load_table(self, table: Table) -> list[str]:
        layout = layout_of(table.header)
        columns = find_columns(table.header, layout.columns)
        refuse_repeats(table.header, columns)
        records: Iterable[Record] = self._reading.records(table, columns)
        if table.other_sheets:
            names = listed([quoted(name) for name in table.other_sheets])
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
            self._reading.remarks.append(f"Columns not read: {listed(unread)}.")

    def _fill_catalogue(self, records: Iterable[Record], layout: CatalogueLayout) -> list[str]:
        unwanted = 0

        def translate(record: Record) -> Entry | None:
            nonlocal unwanted
            wine = layout.translate(record)
            unwanted += wine is None
            return wine

        added = self._catalogue.add(self._connection, self._owner, filter(None, self._reading.each(records, translate)))
        lines = [f"Added {counted(added, 'wine')} to your catalogue. Your cellar is unchanged."]
        if known := self._reading.rows - unwanted - added:
            lines.append(f"Already in the catalogue: {counted(known, 'wine')}.")
        if unwanted:
            lines.append(f"Left out: {counted(unwanted, 'row')} not live, not wine, or with no producer.")
        return lines

    def _fill_cellar(self, records: Iterable[Record], layout: CellarLayout) -> list[str]:
        shelves, habits = Shelves(self._connection, self._owner), layout.habits
        stock = read_stock(records, habits, self._reading, self._today, shelves.names(tables.producers).values())
        tracker = habits.source if habits.tracks_cellar else None
        added = take_in(shelves, self._catalogue, stock.lots, tracker=tracker, twins=habits.ours)
        self._catalogue.add(self._connection, self._owner, (entry(wine, habits.source) for wine in stock.absent))

        lines = [f"Added {counted(added, 'bottle')} to your cellar."]
        if known := sum(lot.quantity for lot in stock.lots if not lot.gone) - added:
            lines.append(f"Already in the cellar: {counted(known, 'bottle')}.")
        if consumed := sum(lot.quantity for lot in stock.lots if lot.gone):
            lines.append(f"On record as consumed: {counted(consumed, 'bottle')}.")
        if remembered := sum(map(shelves.remember, stock.remembered)):
            lines.append(f"Added {counted(remembered, 'wine')} to your remembered list.")
        if left_out := [
            f"{counted(n, noun)} {why}" for kind, (noun, why) in _LEFT_OUT.items() if (n := stock.left_out[kind])
        ]:
            lines.append(f"Left out of the cellar: {', '.join(left_out)}.")
        if bare := sum(lot.quantity for lot in stock.lots if lot.bottle.price and not lot.bottle.currency):
            lines.append(f"No currency is given for the price of {counted(bare, 'bottle')}, so none is recorded.")
        return lines
