"""Turning the records of a cellar's file into bottles and wines."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import partial
from itertools import islice

from attrs import define, evolve, field, frozen

from turnchart.engine import InputError
from turnchart.engine.text import listed, quoted
from turnchart.flows._wine.cellar.intake import Lot
from turnchart.flows._wine.files import fields
from turnchart.flows._wine.files.details import read_details
from turnchart.flows._wine.files.records import Reading, Record, Standing
from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference.lists import wines_of
from turnchart.flows._wine.values import Bottle, DrinkWindow, Enrichment, Wine
from turnchart.flows.parts import read_currency
from turnchart.flows.parts.files import DateColumn, PriceColumn

MOST_BOTTLES = 100_000
_BOTTLES = (Standing.HELD, Standing.CONSUMED)
_LONGEST_PRODUCER = 8
"""In words."""


@frozen
class Habits:
    """What is known of the program that wrote a file. The file's own cells outrank its order of dates and its mark."""

    source: str
    day_first: bool | None = None
    decimal_mark: str | None = None
    tracks_cellar: bool = False
    ours: bool = False


@define
class Stock:
    lots: list[Lot] = field(factory=list)
    remembered: list[Wine] = field(factory=list)
    absent: list[Wine] = field(factory=list)
    """Wines that the file names, though none is in the cellar."""
    left_out: Counter[Standing] = field(factory=Counter)


def read_stock(
    records: Iterable[Record], habits: Habits, reading: Reading, today: date, producers: Iterable[str]
) -> Stock:
    """`producers` are the cellar's, which help to find the producer in a title such as "Penfolds Grange"."""
    rows = list(islice(records, MOST_BOTTLES + 1))
    if len(rows) > MOST_BOTTLES:
        raise InputError(f"It has more than {MOST_BOTTLES:,} rows, the limit for a cellar. Split it.")
    reader = _Reader(rows, habits, today, producers)
    stock = Stock()
    for standing, lot in reading.each(rows, reader.read):
        if standing in _BOTTLES:
            stock.lots.append(lot)
        elif standing is Standing.REMEMBERED:
            stock.remembered.append(lot.wine)
        else:
            stock.left_out[standing] += lot.quantity or 1
            stock.absent.append(lot.wine)
    if sum(lot.quantity for lot in stock.lots) > MOST_BOTTLES:
        raise InputError(f"It lists more than {MOST_BOTTLES:,} bottles, the limit for one file. Split it.")
    if titles := listed([quoted(title) for title in reader.unsplit], 3):
        reading.remarks.append(f"With no producer given or known, the title is both producer and name: {titles}.")
    return stock


class _Reader:
    def __init__(self, records: list[Record], habits: Habits, today: date, producers: Iterable[str]) -> None:
        self._prices = PriceColumn((record["price"] for record in records), habits.decimal_mark)
        self._dates = DateColumn((record["purchase_date"] for record in records), today, habits.day_first)
        self._producers = {key(name[:255]) for name in {*producers, *(record["producer"] for record in records)}}
        self.unsplit: dict[str, None] = {}
        self._habits = habits
        self._today = today

    def read(self, record: Record) -> tuple[Standing, Lot]:
        quantity = record.read("quantity", fields.quantity)
        standing = Standing.NONE_HELD if quantity == 0 and record.standing is Standing.HELD else record.standing
        bottle = self._bottle(record) if standing in _BOTTLES else Bottle()
        enrichment = record.read("enrichment", read_details) or self._window(record)
        count = 1 if quantity is None else quantity
        lot = Lot(self._wine(record), bottle, count, fields.text(record, "notes"), enrichment)
        if standing is Standing.CONSUMED:
            day = record.read("consumed_on", self._dates.read)
            gone = record.read("consumed_as", fields.consumed_as) or "drunk"
            lot = evolve(lot, gone=gone, consumed_on=day.isoformat() if day else None)
        return standing, lot

    def _wine(self, record: Record) -> Wine:
        producer, name = fields.text(record, "producer"), fields.text(record, "wine_name")
        if not (producer or name):
            raise InputError("wine: It has neither a producer nor a name.")
        if not self._habits.ours:
            producer, name = (producer, name or producer) if producer else self._split(name or "")
        elif record.standing in _BOTTLES and not (producer and name):
            raise InputError(f"{'wine name' if producer else 'producer'}: It is missing.")
        return Wine(
            producer,
            name,
            record.read("vintage", partial(fields.vintage, today=self._today)),
            fields.text(record, "region"),
            fields.text(record, "appellation"),
            fields.text(record, "country"),
            record.read("type", fields.wine_type),
            tuple(filter(None, map(str.strip, (fields.text(record, "grapes") or "").split(";")))),
        )

    def _split(self, title: str) -> tuple[str, str]:
        """The longest known producer that starts `title`, and the rest. With none, the title stands for both."""
        said = title.split()
        for length in range(min(len(said), _LONGEST_PRODUCER), 0, -1):
            producer = " ".join(said[:length]).rstrip(",:")
            if any(map(str.isalnum, said[length - 1])) and (
                key(producer) in self._producers or wines_of(key(producer))
            ):
                return producer, " ".join(said[length:]).lstrip("-–, ") or producer
        self.unsplit[title] = None
        return title, title

    def _bottle(self, record: Record) -> Bottle:
        bought = record.read("purchase_date", self._dates.read)
        bottle = Bottle(
            size=record.read("size", fields.size) or "Standard",
            location=fields.text(record, "location"),
            source=fields.text(record, "source"),
            currency=record.read("currency", read_currency),
            purchase_date=bought.isoformat() if bought else None,
        )
        price = record.read("price", self._prices.read)
        if price is None:
            return bottle if self._habits.ours else evolve(bottle, currency=None)
        # A bare "$" is whichever dollar the currency's column or the header says.
        dollars = (bottle.currency or record["usual_currency"]).endswith("D")
        named = None if dollars and record["price"].strip("0123456789.,' ") == "$" else price.currency
        if named and bottle.currency and named != bottle.currency:
            raise InputError(f"price: It is in {named}, but its currency is given as {bottle.currency}.")
        currency = bottle.currency or named or record["usual_currency"] or None
        return evolve(bottle, price=price.amount, currency=currency)

    def _window(self, record: Record) -> Enrichment | None:
        years = (fields.year(record[name]) for name in ("drink_from", "drink_until"))
        start, end = (year if year and 1800 <= year <= 2300 else None for year in years)
        if not (start or end):
            return None
        return Enrichment(drink_window=DrinkWindow(start, end), confidence=0.8, sources=(self._habits.source,))
