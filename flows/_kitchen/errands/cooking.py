"""What a recipe needs, once the user's substitutions are made, and how much of that is in stock."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import inf

from turnchart.flows._kitchen.amounts import convert, read_item
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.data.shelves import Shelves
from turnchart.flows._kitchen.foods import is_protein, stems
from turnchart.flows._kitchen.names import essence, is_a, key_of
from turnchart.flows._kitchen.subdomains import INVENTORY

_FLAVOURINGS = frozenset(stems("stock broth sauce paste fat bouillon worcestershire anchovy egg gelatin gelatine"))


class Stock:
    def __init__(self, shelves: Shelves, having: Sequence[str] = ()) -> None:
        """What the user says that they have, such as "2 lemons", counts in place of what is stored."""
        told = {key_of(one.name): (one.name, one.quantity or inf, one.unit) for one in map(read_item, having)}
        stored = (row for row in shelves.columns(INVENTORY, "name", "quantity", "unit") if key_of(row[0]) not in told)
        self._by_word: dict[str, list[tuple[str, float, str | None]]] = defaultdict(list)
        for name, quantity, unit in (*told.values(), *stored):
            for word in key_of(name) if quantity else ():
                self._by_word[word].append((name, quantity, unit))
        self._held = cache(self._total)

    def lacking(self, needed: Sequence[Row]) -> list[Row]:
        """Each ingredient, or part of one, that is not in stock."""
        lacking = []
        for one in needed:
            if one["is_optional"] or is_a(one["name"], "water"):
                continue
            held = self._held(one["name"], one["unit"])
            if not held:
                lacking.append(one)
            elif (short := round((one["quantity"] or 0) - held, 3)) > 0:
                lacking.append({**one, "quantity": short})
        return lacking

    def _total(self, wanted: str, unit: str | None) -> float:
        """Stock in another measure counts as enough."""
        rows = min((self._by_word[word] for word in essence(wanted)), key=len, default=[])
        amounts = (convert(quantity, held, unit) for name, quantity, held in rows if is_a(name, wanted))
        return sum(inf if amount is None else amount for amount in amounts)


def substitutes(needed: Sequence[Row], swaps: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The name of each ingredient that the swaps replace, with what replaces it."""
    names = [one["name"] for one in needed]
    found: dict[str, str] = {}
    for old, new in swaps:
        if old:
            found |= {name: new for name in names if is_a(name, old)}
        elif not any(is_a(name, new) for name in names):
            proteins = (name for name in names if is_protein(name) and _FLAVOURINGS.isdisjoint(stems(name)))
            found |= {name: new for name in list(proteins)[:1] if name not in found}
    return found
