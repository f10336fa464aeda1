"""Deciding which of a file's bottles are ones that the cellar holds, among bottles of one wine and size.

Two bottles can be the same if no detail differs; a blank agrees with anything. Taking the first that fits could leave
a later bottle without its partner, and add it a second time. So this finds a maximum matching.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import product

from turnchart.engine.text import fold
from turnchart.flows._wine.cellar.shelves import StoredBottle

_Details = tuple[object, ...]
_Group = tuple[tuple[bool, ...], _Details]
"""Which details a listed bottle gives, and what some held bottles say of just those."""


def pair(
    listed: Mapping[int, StoredBottle], held: Sequence[StoredBottle], tracker: str | None
) -> dict[int, StoredBottle]:
    """The held bottle that each listed one is, for those that have one."""
    matching = _Matching({place: _details(bottle) for place, bottle in listed.items()}, [*map(_details, held)])
    pairs = {place: held[number] for place, number in matching.solve().items()}
    if tracker:
        taken = {stored.id for stored in pairs.values()}
        moved = (stored for stored in held if stored.tracker == tracker and stored.id not in taken)
        pairs |= zip([place for place in listed if place not in pairs], moved, strict=False)
    return pairs


class _Matching:
    """A listed bottle is known by its place in the file, and a held one by its number."""

    def __init__(self, listed: dict[int, _Details], held: list[_Details]) -> None:
        self._listed = listed
        self._numbers: dict[int, int] = {}
        self._places: dict[int, int] = {}
        self._equal: dict[_Details, deque[int]] = defaultdict(deque)
        self._groups: dict[_Group, list[int]] = defaultdict(list)
        patterns = set(map(_given, listed.values()))
        for number, details in enumerate(held):
            self._equal[details].append(number)
            for pattern in patterns:
                shown = tuple(value if given else None for value, given in zip(details, pattern, strict=True))
                self._groups[pattern, shown].append(number)
        self._free = {group: deque(numbers) for group, numbers in self._groups.items()}
        self._hopeless: set[_Group] = set()

    def solve(self) -> dict[int, int]:
        for place, details in self._listed.items():
            if self._equal[details]:
                self._join(place, self._equal[details].popleft())
        for place in sorted(self._listed.keys() - self._numbers.keys()):
            self._augment(place)
        return self._numbers

    def _augment(self, start: int) -> None:
        """Find `start` a partner, moving others along to new partners if that frees one."""
        asked_by: dict[int, int | None] = {start: None}
        seen: set[_Group] = set()
        waiting = deque([start])
        while waiting:
            place = waiting.popleft()
            groups = [group for group in self._groups_for(place) if group not in seen and group not in self._hopeless]
            if free := [number for group in groups if (number := self._oldest_free(group)) is not None]:
                return self._shift(place, min(free), asked_by)
            seen.update(groups)
            rivals = [self._places[number] for group in groups for number in self._groups[group]]
            for rival in rivals:
                if rival not in asked_by:
                    asked_by[rival] = place
                    waiting.append(rival)
        self._hopeless |= seen
        return None

    def _shift(self, place: int, number: int, asked_by: dict[int, int | None]) -> None:
        while (asker := asked_by[place]) is not None:
            released = self._numbers[place]
            self._join(place, number)
            place, number = asker, released
        self._join(place, number)

    def _join(self, place: int, number: int) -> None:
        self._numbers[place], self._places[number] = number, place

    def _groups_for(self, place: int) -> list[_Group]:
        details = self._listed[place]
        pattern, blanked = _given(details), product(*(dict.fromkeys((value, None)) for value in details))
        return [(pattern, shown) for shown in blanked if (pattern, shown) in self._groups]

    def _oldest_free(self, group: _Group) -> int | None:
        free = self._free[group]
        while free and free[0] in self._places:
            free.popleft()
        return free[0] if free else None


def _details(stored: StoredBottle) -> _Details:
    bottle = stored.bottle
    places = (text and (fold(text) or text.strip()) for text in (bottle.location, bottle.source))
    price = Decimal(bottle.price) if bottle.price else None
    return (*(text or None for text in places), price, bottle.currency if bottle.price else None, bottle.purchase_date)


def _given(details: _Details) -> tuple[bool, ...]:
    return tuple(value is not None for value in details)
