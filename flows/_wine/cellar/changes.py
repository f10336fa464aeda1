"""Changing bottles that the cellar holds."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve, fields_dict

from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.cellar.entries import WINE_FIELDS
from turnchart.flows._wine.cellar.shelves import (
    CONSUMED,
    HELD,
    Shelves,
    StoredBottle,
    StoredWine,
    identity,
    same_colour,
)
from turnchart.flows._wine.cellar.tables import bottles
from turnchart.flows._wine.effects import ChangeBottles
from turnchart.flows._wine.values import Bottle, Changed


def change(shelves: Shelves, catalogue: Catalogue, effect: ChangeBottles) -> Changed:
    """All of the bottles or, if one has left the cellar since it was chosen, none. A consumed one can be removed."""
    where = HELD | CONSUMED if effect.kind == "remove" else HELD
    chosen = list(shelves.bottles(where, bottles.c.id.in_(effect.bottle_ids)))
    if not chosen or len(chosen) < len(set(effect.bottle_ids)):
        return Changed()
    wines = {stored.id: stored for stored in shelves.wines({one.wine_id for one in chosen})}
    if effect.kind == "remove":
        shelves.remove_bottles(effect.bottle_ids)
    elif effect.kind == "restock":
        like = StoredBottle(chosen[0].wine_id, Bottle(chosen[0].bottle.size, chosen[0].bottle.location))
        chosen = [_edited(like, effect.fields)] * effect.quantity
        shelves.add_bottles(chosen)
    elif effect.kind in ("drink", "give"):
        for one in chosen:
            shelves.update_bottle(
                evolve(one, gone="drunk" if effect.kind == "drink" else "given", consumed_on=effect.day)
            )
    else:
        wines = {id: _corrected(shelves, catalogue, stored, effect.fields) for id, stored in wines.items()}
        for one in chosen:
            shelves.update_bottle(evolve(_edited(one, effect.fields), wine_id=wines[one.wine_id].id))
    first, *others = wines.values()
    return Changed(len(chosen)) if others else Changed(len(chosen), first.wine.title, shelves.count(first.id))


def _edited(stored: StoredBottle, fields: Mapping[str, str]) -> StoredBottle:
    given: dict[str, Any] = {name: value or None for name, value in fields.items() if name in fields_dict(Bottle)}
    return evolve(stored, bottle=evolve(stored.bottle, **given), notes=fields.get("notes", stored.notes) or None)


def _corrected(shelves: Shelves, catalogue: Catalogue, old: StoredWine, fields: Mapping[str, str]) -> StoredWine:
    """Another name or vintage makes the bottles another wine. Any other fact is the wine's, and so holds for all."""
    given: dict[str, Any] = {name: value or None for name, value in fields.items() if name in WINE_FIELDS}
    if "grapes" in given:
        given["grapes"] = tuple(filter(None, map(str.strip, fields["grapes"].split(","))))
    wine = evolve(old.wine, **given)
    if wine == old.wine:
        return old
    if identity(wine) == identity(old.wine):
        stored = evolve(old, wine=wine)
        shelves.update_wine(stored)
    elif same := [one for one in shelves.same_wines(wine) if one.id != old.id and same_colour(one.wine, wine)]:
        changed = {name: value for name, value in given.items() if value != getattr(old.wine, name)}
        stored = evolve(same[-1], wine=evolve(same[-1].wine, **changed))
        shelves.update_wine(stored)
    else:
        stored = shelves.add_wine(wine, None)
    shelves.announce(catalogue, [stored.wine])
    return stored
