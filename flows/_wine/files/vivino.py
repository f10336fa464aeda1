"""Vivino's exports, which list every wine that was scanned. Only a cellar count says that one is owned."""

import re

from turnchart.flows._wine.files import fields
from turnchart.flows._wine.files.records import Record, Standing
from turnchart.flows._wine.files.spreadsheet import cleaned
from turnchart.flows._wine.files.stock import Habits

HABITS = Habits("Vivino")
SIGNS = {
    "regionalwinestyle",
    "scandate",
    "scanreviewlocation",
    "linktowine",
    "wishlisteddate",
    "averagerating",
    "cellarcount",
    "usercellarcount",
}
COLUMNS = {
    "producer": "winery",
    "wine_name": "wine name",
    "vintage": "vintage",
    "region": "region",
    "country": "country",
    "type": "wine type",
    "quantity": "cellar count, user cellar count",
    "wished": "wishlisted date",
    "notes": "personal note",
    "window": "drinking window",
}
_NO_YEAR = (8888, 9999)


def from_row(record: Record) -> Record:
    record = cleaned(record)
    owned = record["quantity"] and fields.whole_number(record["quantity"]) != 0
    years = re.findall(r"\b[0-9]{4}\b", record["window"])
    start, end = years if len(years) == 2 else ("", "")
    return record.changed(
        Standing.HELD if owned else Standing.REMEMBERED if record["wished"] else Standing.NONE_HELD,
        vintage="" if fields.year(record["vintage"]) in _NO_YEAR else record["vintage"],
        drink_from=start,
        drink_until=end,
    )
