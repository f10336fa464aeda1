"""A person's own spreadsheet, whose columns have whatever names came to mind."""

import re
from contextlib import suppress

from turnchart.engine import InputError
from turnchart.flows._wine.files.records import Record
from turnchart.flows._wine.files.stock import Habits
from turnchart.flows.parts import read_currency
from turnchart.flows.parts.files import Number

HABITS = Habits("your spreadsheet")
COLUMNS = {
    "producer": "producer, winery, producer name, winery name, producer winery, winery producer, estate, domaine, "
    "chateau, maker, winemaker, grower, house, brand, producteur, weingut, erzeuger, produttore, cantina, bodega, "
    "productor, produtor",
    "wine_name": "wine name, wine, name, cuvee, name cuvee, wine cuvee, label, title, vin, nom, wein, vino, vinho, "
    "nome, nombre",
    "vintage": "vintage, vintage year, year, yr, vint, millesime, annee, jahrgang, jahr, annata, anada, cosecha, safra",
    "region": "region, area, regione, regiao, gebiet",
    "appellation": "appellation, sub region, aoc, ava, denomination",
    "country": "country, country origin, pays, land, paese, pais",
    "type": "type, style, category, kind, typ, tipo",
    "colour": "colour, color, couleur, farbe, colore",
    "grapes": "grapes, grape, grape variety, grape varieties, varietal, varietals, variety, varieties, blend, cepage, "
    "cepages, rebsorte, vitigno, uva",
    "quantity": "remaining, bottles remaining, quantity remaining, qty remaining, bottles left, qty left, left, "
    "in stock, on hand, quantity, qty, bottles, btls, count, number bottles, no bottles, num bottles, total bottles, "
    "qty stock, quantity stock, bottles stock, qty on hand, bottles on hand, stock, how many, units, quantite, qte, "
    "bouteilles, anzahl, menge, flaschen, quantita, bottiglie, cantidad, botellas, quantidade",
    "size": "size, format, volume, taille, grosse, formato",
    "location": "location, storage location, cellar location, storage, stored, stored at, where, where stored, kept, "
    "place, cellar, rack, emplacement, lagerort, ubicacion",
    "bin": "bin, rack, shelf, slot, position",
    "source": "source, bought from, purchased from, bought at, purchased at, where bought, merchant, store, shop, "
    "supplier, retailer, vendor, seller, caviste, handler",
    "price": "price paid, purchase price, price, cost, paid, cost price, prix, prix dachat, preis, kaufpreis, prezzo, "
    "precio, preco",
    "currency": "currency, ccy, devise, wahrung, valuta, moneda",
    "purchase_date": "purchase date, date purchased, date bought, date purchase, purchased on, bought on, purchased, "
    "bought, date acquired, acquired, date, date dachat, kaufdatum",
    "notes": "notes, note, comments, comment, remarks, tasting notes, description, notizen",
    "drink_from": "drink from, ready from, begin consume",
    "drink_until": "drink by, drink until, drink to, drink before, end consume",
}

_BLANKS = {"-", "--", "–", "—", "?", "n/a", "na", "none", "null", "unknown"}
_YEAR = r"(?:1[89]|20)[0-9]{2}|NV"
_DATED = re.compile(rf"(?P<first>{_YEAR}) (?P<rest>.+)|(?P<start>.+?),? \(?(?P<last>{_YEAR})\)?")
_SHARE = re.compile(r"\(?[0-9]{1,3}(?:[.,][0-9])? ?%\)?")


def header_currency(name: str) -> str:
    """The currency that a column such as "Price (EUR)" or "Cost €" names, if any."""
    for part in re.findall(r"[A-Z]{0,2}[$£€¥]|\b[A-Za-z]{3}\b", name.replace("_", " ")):
        with suppress(InputError):
            return read_currency(part)
    return ""


def cleaned(record: Record) -> Record:
    """Without the ways that people and programs write "nothing", and with each value on one line."""
    cells = {
        name: "" if cell.lower() in _BLANKS else " ".join(cell.split())
        for name, cell in record.cells.items()
        if not isinstance(cell, Number)
    }
    if cells.get("notes"):
        cells["notes"] = record["notes"]
    record = record.changed(**cells)
    return record.changed(
        location=", ".join(filter(None, (record["location"], record["bin"]))),
        type=f"{record['type']} {record['colour']}".strip(),
        grapes=re.sub(r"[,/&+]| and ", ";", _SHARE.sub(";", record["grapes"])),
    )


def from_row(record: Record) -> Record:
    record = cleaned(record)
    # With no column for it, the vintage may start or end the name.
    if (
        "vintage" not in record.cells
        and len(record["wine_name"]) < 300
        and (dated := _DATED.fullmatch(record["wine_name"]))
    ):
        return record.changed(vintage=dated["first"] or dated["last"], wine_name=dated["rest"] or dated["start"])
    return record
