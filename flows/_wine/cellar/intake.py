"""Bringing a file's bottles into a cellar that may hold some of them already.

Each bottle in the cellar can account for one bottle of the file, and no more. So twelve identical rows are twelve
bottles, and the same file a second time adds none. A bottle that has been consumed accounts for one that is exactly
like it, so an old file does not bring it back.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from attrs import asdict, evolve, frozen

from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.cellar.pairing import pair
from turnchart.flows._wine.cellar.shelves import (
    CONSUMED,
    Shelves,
    StoredBottle,
    StoredWine,
    colour,
    filed_region,
    identity,
    same_colour,
    true_region,
)
from turnchart.flows._wine.values import Bottle, Enrichment, Wine

_Kind = tuple[str, str | None]
"""A wine's identity and colour."""


@frozen
class Lot:
    """Some identical bottles."""

    wine: Wine
    bottle: Bottle
    quantity: int = 1
    notes: str | None = None
    enrichment: Enrichment | None = None
    gone: str | None = None
    consumed_on: str | None = None


def take_in(
    shelves: Shelves, catalogue: Catalogue, lots: Sequence[Lot], *, tracker: str | None = None, twins: bool = False
) -> int:
    """Add the bottles that the cellar lacks, fill blanks in those that it has, and give the number added.

    `tracker` names an application that lists a whole cellar: a bottle that it listed before is the same bottle, even
    if it has moved. With `twins`, two wines of one name stay apart if their details differ.
    """
    wines = _Wines(shelves, twins)
    wine_ids = [wines.resolve(lot) for lot in lots]
    held: dict[tuple[_Kind, str], list[StoredBottle]] = defaultdict(list)
    for stored in shelves.bottles():
        held[wines.kinds[stored.wine_id], stored.bottle.size].append(stored)

    past = [(wines.kinds[stored.wine_id], stored) for stored in shelves.bottles(CONSUMED)]
    recorded = Counter((kind, stored.bottle, stored.consumed_on) for kind, stored in past)
    since_consumed = Counter((kind, stored.bottle) for kind, stored in past)

    listed: list[StoredBottle] = []
    consumed: list[StoredBottle] = []
    groups: dict[tuple[_Kind, str], list[int]] = defaultdict(list)
    for lot, wine_id in zip(lots, wine_ids, strict=True):
        same = [StoredBottle(wine_id, lot.bottle, lot.notes, tracker, None, lot.gone, lot.consumed_on)] * lot.quantity
        if lot.gone:
            since_consumed[wines.kinds[wine_id], lot.bottle] -= lot.quantity
            consumed += (
                one for one in same if not _take(recorded, (wines.kinds[wine_id], lot.bottle, lot.consumed_on))
            )
        else:
            groups[wines.kinds[wine_id], lot.bottle.size] += range(len(listed), len(listed) + lot.quantity)
            listed += same

    known: dict[int, StoredBottle] = {}
    for kind, places in groups.items():
        if kind in held:
            known |= pair({place: listed[place] for place in places}, held[kind], tracker)
    for place, stored in known.items():
        if (completed := _completed(stored, listed[place])) != stored:
            shelves.update_bottle(completed)
    unknown = (stored for place, stored in enumerate(listed) if place not in known)
    new = [stored for stored in unknown if not _take(since_consumed, (wines.kinds[stored.wine_id], stored.bottle))]
    shelves.add_bottles([*new, *consumed])
    shelves.drop_unused_names()
    shelves.announce(catalogue, (stored.wine for stored in wines.touched.values()))
    return len(new)


def _take(counts: Counter[Any], one: object) -> bool:
    counts[one] -= 1
    return counts[one] >= 0


class _Wines:
    """Finds or creates the wine of each lot."""

    def __init__(self, shelves: Shelves, twins: bool) -> None:
        stored = shelves.wines()
        self.kinds = {one.id: (identity(one.wine), colour(one.wine)) for one in stored}
        self.touched: dict[int, StoredWine] = {}
        self._exact = {(one.wine, one.enrichment): one.id for one in stored}
        self._joinable: dict[str, dict[int, StoredWine]] = defaultdict(dict)
        for one in stored:
            self._joinable[self.kinds[one.id][0]][one.id] = one
        self._shelves = shelves
        self._twins = twins

    def resolve(self, lot: Lot) -> int:
        wine = evolve(lot.wine, region=filed_region(lot.wine))
        if known := self._exact.get((wine, lot.enrichment)):
            return known
        name = identity(wine)
        if old := next((one for one in self._joinable[name].values() if same_colour(one.wine, wine)), None):
            stored = StoredWine(old.id, _fuller(old.wine, wine), old.enrichment or lot.enrichment)
            if stored != old:
                self._shelves.update_wine(stored)
        else:
            stored = self._shelves.add_wine(wine, lot.enrichment)
        if old or not self._twins:
            self._joinable[name][stored.id] = stored
        self._exact[wine, lot.enrichment] = stored.id
        self.kinds[stored.id] = name, colour(stored.wine)
        self.touched[stored.id] = stored
        return stored.id


def _fuller(old: Wine, new: Wine) -> Wine:
    wine = evolve(old, **{name: value for name, value in asdict(new, recurse=False).items() if not getattr(old, name)})
    if old.producer == old.wine_name and new.producer != new.wine_name:
        wine = evolve(wine, producer=new.producer, wine_name=new.wine_name)
    return evolve(wine, region=true_region(old) or true_region(new) or wine.country or old.region)


def _completed(old: StoredBottle, new: StoredBottle) -> StoredBottle:
    bottle = evolve(
        old.bottle,
        **{name: value for name, value in asdict(new.bottle).items() if value and not getattr(old.bottle, name)},
    )
    if new.bottle.price and not old.bottle.price:
        bottle = evolve(bottle, currency=new.bottle.currency)
    return evolve(old, bottle=bottle, notes=old.notes or new.notes, tracker=old.tracker or new.tracker)
