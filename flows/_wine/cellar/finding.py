"""Answering a search of the cellar."""

import re
from collections import defaultdict
from datetime import date
from decimal import Decimal

from attrs import evolve, fields_dict
from sqlalchemy import Connection

from turnchart.engine.text import fold
from turnchart.flows._wine.cellar.comparisons import read_comparisons
from turnchart.flows._wine.cellar.criteria import read_criteria
from turnchart.flows._wine.cellar.entries import wine_entry
from turnchart.flows._wine.cellar.listing import entries_of
from turnchart.flows._wine.cellar.rows import Row, bottle_rows, wine_rows
from turnchart.flows._wine.cellar.shelves import Shelves
from turnchart.flows._wine.effects import FindBottles
from turnchart.flows._wine.holdings import PAGE, Batch, Holding
from turnchart.flows._wine.kinds import AMOUNT, amount
from turnchart.flows._wine.phrases.sentences import EACH, only_points
from turnchart.flows._wine.values import MOST_AT_ONCE, Bottle, Wine

_MOST_ENTRIES = 50
_GIVEN = re.compile(r"(?i)\b(?:gave|given?|gifted)\b")


def find(connection: Connection, owner: str, effect: FindBottles) -> Holding:
    shelves = Shelves(connection, owner)
    if effect.shelf == "remembered":
        listed = shelves.remembered()
        rows, holding = _matching(wine_rows(listed), effect)
        page = [listed[row.id] for row in rows[effect.offset :][:PAGE]]
        more = len(rows[effect.offset + PAGE :])
        return evolve(holding, batches=tuple(map(Batch, page)), entries=tuple(map(wine_entry, page)), more=more)

    everything = bottle_rows(connection, owner, consumed=effect.shelf == "consumed")
    rows, holding, asked = _each_matching(everything, effect)
    alike: dict[object, list[Row]] = defaultdict(list)
    paid: dict[str, Decimal] = defaultdict(Decimal)
    for row in rows:
        alike[row.wine_id, row.size, row.location, row.consumed_on].append(row)
        if row.price:
            paid[row.currency or ""] += Decimal(row.price)
    shown = [*alike.values()][effect.offset :][:PAGE]
    wines = {stored.id: stored.wine for stored in shelves.wines({same[0].wine_id for same in shown})}
    places = {fold(place): place for place in sorted({row.location or "" for row in everything})}
    return evolve(
        holding,
        batches=tuple(_batch(wines[same[0].wine_id], same, asked.get(same[0].id)) for same in shown),
        more=max(len(alike) - effect.offset - PAGE, 0),
        entries=tuple(entries_of(shelves, [row.id for same in shown for row in same][:_MOST_ENTRIES])),
        ids=tuple(row.id for row in rows) if len(rows) <= MOST_AT_ONCE else (),
        paid={currency: f"{total:f}" for currency, total in sorted(paid.items())},
        unpriced=sum(not row.price for row in rows),
        place=places.get(fold(effect.place)) or effect.place,
    )


def _each_matching(rows: list[Row], effect: FindBottles) -> tuple[list[Row], Holding, dict[int, int]]:
    """ "Two Muga and a Chablis" is two searches. Each row comes with the number that was asked for."""
    parts = EACH.split(effect.words) if effect.exact else []
    if len(parts) < 2 or any(map(only_points, parts)):
        return *_matching(rows, effect), {}
    asked, sought = dict[int, int](), []
    for part in parts:
        count = AMOUNT.match(part)
        found, holding = _matching(rows, evolve(effect, words=part[count.end() :] if count else part))
        if not found:
            return [], holding, {}
        sought.append(holding.sought)
        asked |= {row.id: amount(count) if count else 0 for row in found}
    return [row for row in rows if row.id in asked], Holding(len(asked), sought=", ".join(sought)), asked


def _matching(rows: list[Row], effect: FindBottles) -> tuple[list[Row], Holding]:
    consumed = effect.shelf == "consumed"
    compared = read_comparisons(effect.words, date.fromisoformat(effect.today), consumed=consumed)
    if consumed and not re.search(r"(?i)\bconsumed\b", effect.words):
        gone = "given" if _GIVEN.search(effect.words) else "drunk"
        rows = [row for row in rows if row.gone == gone]
    criteria = read_criteria(compared.rest, rows, exact=effect.exact)
    rows = compared.best([row for row in rows if criteria.accept(row) and all(test(row) for test in compared.tests)])
    if consumed:
        rows.sort(key=lambda row: row.consumed_on or "", reverse=True)
    sought = " ".join(filter(None, (*criteria.sought, *compared.said)))
    return rows, Holding(len(rows), sought=sought, ignored=" ".join(criteria.ignored))


def _batch(wine: Wine, same: list[Row], asked: int | None) -> Batch:
    values = {name: {getattr(row, name) for row in same} for name in fields_dict(Bottle)}
    if len(values["currency"]) > 1:
        del values["price"]
    shared = Bottle(**{name: found.pop() for name, found in values.items() if len(found) == 1})
    return Batch(wine, shared, len(same), tuple(row.id for row in same[:MOST_AT_ONCE]), same[0].consumed_on, asked)
