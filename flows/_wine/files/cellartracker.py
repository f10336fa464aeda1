"""CellarTracker's five exports: list, inventory, bottles, purchases and consumed.

They are views of one cellar, so each gives the same bottles: those that have arrived and are not yet drunk.
"""

import re

from turnchart.engine.text import fold
from turnchart.flows._wine.files import fields
from turnchart.flows._wine.files.records import Record, Standing
from turnchart.flows._wine.files.spreadsheet import cleaned
from turnchart.flows._wine.files.stock import Habits

HABITS = Habits("CellarTracker", day_first=False, tracks_cellar=True)
COLUMNS = {
    "id": "iwine",
    "producer": "producer",
    "wine_name": "wine",
    "vintage": "vintage",
    "locale": "locale",
    "country": "country",
    "region": "region",
    "appellation": "appellation",
    "type": "type",
    "grapes": "varietal, master varietal",
    "quantity": "remaining, quantity",
    "pending": "pending",
    "delivered": "delivered",
    "state": "bottle state",
    "consumed": "iconsumed, consumed, consumption date",
    "size": "size, bottle size",
    "location": "location",
    "bin": "bin",
    "source": "store name, store",
    "price": "native price, bottle cost, price",
    "currency": "native price currency, bottle cost currency, currency",
    "purchase_date": "purchase date",
    "notes": "bottle note",
    "drink_from": "begin consume",
    "drink_until": "end consume",
}
_NON_VINTAGE = 1001


def from_row(record: Record) -> Record:
    record = cleaned(record.changed(location="") if record["location"] == "(n/a)" else record)
    # "France, Bordeaux, Libournais, Pomerol": some exports have no other word of the origin.
    country, _, within = record["locale"].partition(", ")
    region, _, smaller = within.partition(", ")
    on_order = fields.whole_number(record["quantity"]) == 0 and fields.whole_number(record["pending"])
    return record.changed(
        Standing.PENDING if on_order else _standing(record),
        quantity=record["pending" if on_order else "quantity"],
        wine_name=_without(record["producer"], record["wine_name"]),
        vintage="NV" if fields.year(record["vintage"]) == _NON_VINTAGE else record["vintage"],
        country=record["country"] or country,
        region=record["region"] or region,
        appellation=record["appellation"] or smaller.rpartition(", ")[2],
        # "Red Bordeaux Blend" is a style, not a grape.
        grapes="" if record["grapes"].endswith("Blend") else record["grapes"],
        # A price that was never entered is exported as 0.
        price="" if re.fullmatch(r"0(?:[.,]0*)?", record["price"]) else record["price"],
    )


def _without(producer: str, title: str) -> str:
    """The wine's own name. It is empty where the producer's says it all."""
    length, said = len(producer.split()), title.split()
    return " ".join(said[length:]) if fold(" ".join(said[:length])) == fold(producer) else title


def _standing(record: Record) -> Standing:
    # A bottle's state is 1 in the cellar, 0 when consumed and -1 on order.
    state = fields.whole_number(record["state"] or "1")
    if record["consumed"] or state == 0:
        return Standing.DRUNK
    waiting = state != 1 or record["location"].startswith("(pending)")
    return Standing.PENDING if waiting or record["delivered"].lower() in ("false", "0", "no") else Standing.HELD
