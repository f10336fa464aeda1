"""Lists of wines that exist, as opposed to bottles that someone owns: X-Wines and LWIN."""

import re

from turnchart.engine import InputError
from turnchart.engine.text import fold
from turnchart.flows._wine.catalogue import Entry
from turnchart.flows._wine.files import fields
from turnchart.flows._wine.files.records import Record
from turnchart.flows.parts.files import plain_number

X_WINES_COLUMNS = {
    "producer": "winery name",
    "wine_name": "wine name",
    "region": "region name",
    "country": "country",
    "type": "type",
    "grapes": "grapes",
    "pairings": "harmonize",
    "alcohol": "abv",
    "body": "body",
    "acidity": "acidity",
}
LWIN_COLUMNS = {
    "status": "status",
    "title": "producer title",
    "producer": "producer name",
    "wine_name": "wine",
    "country": "country",
    "region": "region",
    "appellation": "sub region",
    "site": "site",
    "parcel": "parcel",
    "colour": "colour",
    "drink": "type",
    "style": "sub type",
}

_ITEM = re.compile(r"""'((?:[^'\\]|\\.){1,200})'|"((?:[^"\\]|\\.){1,200})\"""")
_PERCENTAGE = re.compile(r"([0-9]{1,2}(?:[.,][0-9]{1,20})?) ?%?")
_BODIES = {"very light": "Light", "light": "Light", "medium": "Medium", "full": "Full", "very full": "Full"}
_ACIDITIES = {"low": "Low", "medium": "Medium", "high": "High"}


def x_wine(record: Record) -> Entry:
    producer = _producer(record)
    return Entry(
        producer,
        fields.text(record, "wine_name") or producer,
        region=fields.text(record, "region"),
        country=fields.text(record, "country"),
        type=fields.wine_type(record["type"]),
        grapes=record.read("grapes", _items) or (),
        alcohol=record.read("alcohol", _percentage),
        body=_BODIES.get(record["body"].lower().removesuffix("-bodied")),
        acidity=_ACIDITIES.get(record["acidity"].lower()),
        pairings=record.read("pairings", _items) or (),
        source="X-Wines catalogue",
    )


def lwin(record: Record) -> Entry | None:
    """None for a row that is no longer live, is not a wine, or names no producer."""
    record = record.changed(**{name: "" for name, cell in record.cells.items() if cell == "NA"})
    wine = "wine" in record["drink"].lower() or record["drink"].lower() in ("", "champagne")
    if not wine or fold(record.cells.get("status", "live")) != "live" or not record["producer"]:
        return None
    record = record.changed(producer=f"{record['title']} {record['producer']}".strip())
    producer = _producer(record)
    # A wine with no name of its own goes by its vineyard, in Burgundy by its village, and otherwise by its estate.
    if not record["wine_name"] and (record["site"] or fold(record["region"]) == "burgundy"):
        record = record.changed(
            wine_name=" ".join(filter(None, (record[n] for n in ("appellation", "site", "parcel"))))
        )
    return Entry(
        producer,
        fields.text(record, "wine_name") or producer,
        region=fields.text(record, "region"),
        appellation=fields.text(record, "appellation"),
        country=fields.text(record, "country"),
        type=fields.wine_type(f"{record['drink']} {record['style']} {record['colour']}"),
        source="LWIN catalogue",
    )


def _producer(record: Record) -> str:
    if producer := fields.text(record, "producer"):
        return producer
    raise InputError("producer: It is missing.")


def _items(cell: str) -> tuple[str, ...]:
    """The texts in a Python list such as ['Beef', "Nero d'Avola"], which is read and never evaluated."""
    if len(cell) > 2000 or not (cell.startswith("[") and cell.endswith("]")):
        raise InputError("That is not a short list like ['Merlot', 'Malbec'].")
    return tuple((single or double).replace("\\", "") for single, double in _ITEM.findall(cell))


def _percentage(cell: str) -> float | None:
    if number := _PERCENTAGE.fullmatch(plain_number(cell[:40])):
        return float(number[1].replace(",", "."))
    if cell.lower() in ("na", "n/a", "nan"):
        return None
    raise InputError("That is not a percentage.")
