"""Bringing a file's bottles into a cellar that may hold some of them already.

Each bottle in the cellar can account for one bottle of the file, and no more. So twelve identical rows are twelve
bottles, and the same file a second time adds none.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from decimal import Decimal

from attrs import asdict, evolve, frozen

from turnchart.engine.text import fold
from turnchart.flows.wine.catalogue import Catalogue
from turnchart.flows.wine.cellar.shelves import Shelves, StoredBottle, StoredWine, filed_region, identity, true_region
from turnchart.flows.wine.values import Bottle, Enrichment, Wine

_Details = tuple[object, ...]


@frozen
class Lot:
    """Some identical bottles."""

    wine: Wine
    bottle: Bottle
    quantity: int = 1
    notes: str | None = None
    enrichment: Enrichment | None = None


def take_in(
    shelves: Shelves, catalogue: Catalogue, lots: Sequence[Lot], *, tracker: str | None = None, twins: bool = False
) -> int:
    """Add the bottles that the cellar lacks, fill blanks in those that it has, and give the number added.

    `tracker` names an application that lists a whole cellar: a bottle that it listed before is the same bottle, even
    if it has moved. With `twins`, two wines of one name stay apart if their details differ.
    """
    wines = _Wines(shelves, twins)
    held: dict[tuple[str, str], list[StoredBottle]] = defaultdict(list)
    for stored in shelves.bottles():
        held[wines.identities[stored.wine_id], stored.bottle.size].append(stored)

    listed: list[StoredBottle] = []
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for lot in lots:
        wine_id = wines.resolve(lot)
        groups[wines.identities[wine_id], lot.bottle.size] += range(len(listed), len(listed) + lot.quantity)
        listed += [StoredBottle(wine_id, lot.bottle, lot.notes, tracker)] * lot.quantity

    known: dict[int, StoredBottle] = {}
    for kind, places in groups.items():
        if kind in held:
            known |= _pairs({place: listed[place] for place in places}, held[kind], tracker)
    for place, stored in known.items():
        if (completed := _completed(stored, listed[place])) != stored:
            shelves.update_bottle(completed)
    shelves.add_bottles(bottle for place, bottle in enumerate(listed) if place not in known)
    shelves.drop_unused_names()
    shelves.announce(catalogue, (stored.wine for stored in wines.touched.values()))
    return len(listed) - len(known)


class _Wines:
    """Finds or creates the wine of each lot."""

    def __init__(self, shelves: Shelves, twins: bool) -> None:
        stored = shelves.wines()
        self.identities = {one.id: identity(one.wine) for one in stored}
        self.touched: dict[int, StoredWine] = {}
        self._exact = {(one.wine, one.enrichment): one.id for one in stored}
        self._joinable = {self.identities[one.id]: one for one in stored}
        self._shelves = shelves
        self._twins = twins

    def resolve(self, lot: Lot) -> int:
        wine = evolve(lot.wine, region=filed_region(lot.wine))
        if known := self._exact.get((wine, lot.enrichment)):
            return known
        name = identity(wine)
        if old := self._joinable.get(name):
            stored = StoredWine(old.id, _fuller(old.wine, wine), old.enrichment or lot.enrichment)
            if stored != old:
                self._shelves.update_wine(stored)
        else:
            stored = self._shelves.add_wine(wine, lot.enrichment)
        if old or not self._twins:
            self._joinable[name] = stored
        self._exact[wine, lot.enrichment] = stored.id
        self.identities[stored.id] = name
        self.touched[stored.id] = stored
        return stored.id


def _fuller(old: Wine, new: Wine) -> Wine:
    wine = evolve(old, **{name: value for name, value in asdict(new, recurse=False).items() if not getattr(old, name)})
    if old.producer == old.wine_name and new.producer != new.wine_name:
        wine = evolve(wine, producer=new.producer, wine_name=new.wine_name)
    return evolve(wine, region=true_region(old) or true_region(new) or wine.country or old.region)


def _pairs(listed: dict[int, StoredBottle], held: list[StoredBottle], tracker: str | None) -> dict[int, StoredBottle]:
    """The held bottle that each listed one is: one with equal details, or with none that differ, or the tracker's."""
    free: dict[_Details, deque[StoredBottle]] = defaultdict(deque)
    for stored in held:
        free[_details(stored)].append(stored)
    wanted = {place: _details(bottle) for place, bottle in listed.items()}
    pairs: dict[int, StoredBottle] = {}

    def claim(place: int, details: _Details) -> None:
        pairs[place] = free[details].popleft()
        del wanted[place]
        if not free[details]:
            del free[details]

    for place, details in list(wanted.items()):
        if details in free:
            claim(place, details)
    # The bottles that say most have the fewest candidates, so they choose first.
    for place in sorted(wanted, key=lambda place: wanted[place].count(None)):
        if agreeing := next((details for details in free if _agree(details, wanted[place])), None):
            claim(place, agreeing)
    if tracker:
        pairs |= zip(wanted, (one for same in free.values() for one in same if one.tracker == tracker), strict=False)
    return pairs


def _details(stored: StoredBottle) -> _Details:
    bottle = stored.bottle
    places = (text and (fold(text) or text.strip()) for text in (bottle.location, bottle.source))
    price = Decimal(bottle.price) if bottle.price else None
    return (*(text or None for text in places), price, bottle.currency if bottle.price else None, bottle.purchase_date)


def _agree(one: _Details, other: _Details) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(one, other, strict=True))


def _completed(old: StoredBottle, new: StoredBottle) -> StoredBottle:
    bottle = evolve(
        old.bottle,
        **{name: value for name, value in asdict(new.bottle).items() if value and not getattr(old.bottle, name)},
    )
    if new.bottle.price and not old.bottle.price:
        bottle = evolve(bottle, currency=new.bottle.currency)
    return evolve(old, bottle=bottle, notes=old.notes or new.notes, tracker=old.tracker or new.tracker)
