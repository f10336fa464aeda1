"""The values in a record's cells."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache

from turnchart.engine import InputError
from turnchart.engine.text import words
from turnchart.flows._wine.files.records import Record
from turnchart.flows._wine.sizes import read_size
from turnchart.flows._wine.values import EARLIEST_VINTAGE, MAX_LENGTH
from turnchart.flows.parts.files import plain_number

MOST_BOTTLES_IN_A_ROW = 10_000
# Other programs allow longer places and shops than the bottle form does.
_LONGEST = MAX_LENGTH | {"location": 255, "source": 255, "grapes": 2000, "notes": 10_000}
_NON_VINTAGE = {"nv", "nonvintage", "mv", "multivintage", "sansannee"}
_WHOLE = re.compile(r"([0-9]{1,15})(?:[.,]0{1,2})?")
_COUNT = re.compile(r"(?:[x×] ?)?(.*?) ?(?:[x×]|bottles?|btls?\.?|bts?\.?|pcs\.?)?", re.I)
_VOLUME = re.compile(r"([0-9]{1,5}(?:[.,][0-9]{1,3})?) ?(ml|cl|l|lit(?:re|er)s?)", re.I)
# In order: a sparkling rosé is Sparkling, and "Dessert/Port" is Fortified.
_TYPES = {
    "Fortified": "fortified port porto sherry madeira marsala",
    "Sparkling": "sparkling champagne cava prosecco cremant sekt spumante fizz",
    "Dessert": "dessert sweet",
    "Rosé": "rose rosado rosato pink",
    "Red": "red rouge tinto rosso rot rotwein",
    "White": "white blanc blanco bianco branco weiss weisswein",
}


def text(record: Record, name: str) -> str | None:
    def within_limit(cell: str) -> str:
        if len(cell) > _LONGEST[name]:
            raise InputError(f"That is longer than {_LONGEST[name]:,} characters.")
        return str(cell)

    return record.read(name, within_limit)


def whole_number(cell: str) -> int | None:
    match = _WHOLE.fullmatch(plain_number(cell[:40]))
    return int(match[1]) if match else None


def year(cell: str) -> int | None:
    """A spreadsheet may have grouped its digits."""
    return whole_number(re.sub(r"^([1-9])[,.\s]([0-9]{3})$", r"\1\2", cell))


def vintage(cell: str, today: date) -> str:
    if "".join(words(cell[:40])) in _NON_VINTAGE:
        return "NV"
    found = year(cell)
    if found is None or not EARLIEST_VINTAGE <= found <= today.year + 1:
        raise InputError(f"A vintage is a year from {EARLIEST_VINTAGE} to {today.year + 1}, or NV.")
    return str(found)


def consumed_as(cell: str) -> str:
    if cell.lower() not in ("drunk", "given"):
        raise InputError('Write "drunk" or "given".')
    return cell.lower()


def quantity(cell: str) -> int:
    bare = _COUNT.fullmatch(plain_number(cell[:40]))
    count = whole_number(bare[1]) if bare else None
    if count is None or count > MOST_BOTTLES_IN_A_ROW:
        raise InputError(f"A quantity is a whole number of bottles from 0 to {MOST_BOTTLES_IN_A_ROW:,}.")
    return count


@lru_cache(256)
def size(cell: str) -> str:
    """A size's name, or the volume of one that has none, such as "500 ml"."""
    try:
        return read_size(cell)
    except InputError:
        volume = _VOLUME.fullmatch(cell)
        scale = {"m": 1, "c": 10, "l": 1000}[volume[2][0].lower()] if volume else 0
        millilitres = Decimal(volume[1].replace(",", ".")) * scale if volume else Decimal(0)
        if not 20 <= millilitres <= 30_000:
            raise
        return f"{millilitres.normalize():f} ml"


@lru_cache(256)
def wine_type(cell: str) -> str | None:
    said = set(words(cell[:80]))
    if said & {"medium", "semi", "off"}:
        said.discard("sweet")
    return next((name for name, signs in _TYPES.items() if not said.isdisjoint(signs.split())), None)
