"""One page of the cellar, searched and sorted by the database."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Float, cast, func, or_, select

from turnchart.engine import InputError
from turnchart.engine.text import listed, quoted
from turnchart.flows._wine.cellar.entries import bottle_entries, wine_entry
from turnchart.flows._wine.cellar.shelves import CONSUMED, HELD, Shelves
from turnchart.flows._wine.cellar.tables import bottles, regions, wine_terms, wines
from turnchart.flows._wine.german.labels import SOUGHT
from turnchart.flows._wine.names import name_words

MOST_ROWS = 500
_MOST_WORDS = 12
_LONGEST_SEARCH = 500
_IN_ENGLISH = {" ".join(name_words(german)): " ".join(name_words(english)) for english, german in SOUGHT.items()}
ORDERS: dict[str, ColumnElement[Any]] = {
    "wine": wines.c.identity,
    "vintage": wines.c.vintage,
    "region": func.lower(regions.c.name),
    "country": func.lower(wines.c.country),
    "type": wines.c.type,
    "location": func.nullif(func.lower(bottles.c.location), ""),
    "price": cast(bottles.c.price, Float),
    "purchase_date": bottles.c.purchase_date,
    "consumed_on": bottles.c.consumed_on,
    "added": bottles.c.id,
}


def list_bottles(
    connection: Connection,
    owner: str,
    search: str = "",
    *,
    sort: str = "wine",
    descending: bool = False,
    offset: int = 0,
    limit: int = 50,
    consumed: bool = False,
) -> dict[str, Any]:
    """`{"bottles", "total"}`. A bottle has the export's shape and its `id`. Empty values sort last, either way.

    Each word of `search` must start a word of the wine or the bottle. A single letter must be a whole word.
    """
    if sort not in ORDERS:
        raise InputError(f"There is no order {quoted(sort)}. Choose {listed(ORDERS, len(ORDERS), joint='or')}.")
    if not (0 <= offset < 2**31 and 0 <= limit <= MOST_ROWS):
        raise InputError(f"A page starts at 0 or later, and has up to {MOST_ROWS} bottles.")
    words = name_words(search[:_LONGEST_SEARCH])[:_MOST_WORDS]
    sought = [[f" {word} "] if len(word) == 1 and len(words) > 1 else _starts(word) for word in words]
    terms = wines.c.terms + bottles.c.terms
    found = (
        select(bottles.c.id)
        .select_from(bottles.join(wines).join(regions))
        .where(bottles.c.owner == owner, CONSUMED if consumed else HELD)
        .where(*(or_(*map(terms.contains, starts)) for starts in sought))
    )
    order = (ORDERS[sort].desc() if descending else ORDERS[sort].asc()).nulls_last()
    ids = connection.scalars(found.order_by(order, wines.c.identity, bottles.c.id).offset(offset).limit(limit)).all()
    entries = entries_of(Shelves(connection, owner), list(ids))
    return {
        "bottles": [{"id": id} | entry for id, entry in zip(ids, entries, strict=True)],
        "total": connection.scalar(found.with_only_columns(func.count())),
    }


def bottle_page(connection: Connection, owner: str, *, sort: str, **more: Any) -> dict[str, Any]:
    found = list_bottles(connection, owner, sort=sort.removeprefix("-") or "wine", descending=sort[:1] == "-", **more)
    return {"rows": found["bottles"], "total": found["total"]}


def remembered_page(
    connection: Connection, owner: str, *, search: str, sort: str, offset: int, limit: int
) -> dict[str, Any]:
    """The latest first."""
    if sort:
        raise InputError("The remembered wines have one order.")
    words, held = name_words(search[:_LONGEST_SEARCH]), map(wine_entry, Shelves(connection, owner).remembered()[::-1])
    found = [wine for wine in held if all(any(it in wine_terms(wine) for it in _starts(w)) for w in words)]
    return {"rows": found[offset : offset + limit], "total": len(found)}


def _starts(word: str) -> list[str]:
    """What a word of a search may match. A German page shows types and places by their German names."""
    return [f" {word}", *([f" {_IN_ENGLISH[word]} "] if word in _IN_ENGLISH else [])]


def entries_of(shelves: Shelves, ids: list[int]) -> list[dict[str, Any]]:
    stored = {one.id: one for one in shelves.bottles(bottles.c.id.in_(ids))}
    return bottle_entries((stored[id] for id in ids), shelves.wines({one.wine_id for one in stored.values()}))
