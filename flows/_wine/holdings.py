"""What a search of the cellar finds."""

from typing import Any, Literal

from attrs import Factory, frozen

from turnchart.flows._wine.values import Bottle, Wine

Shelf = Literal["held", "consumed", "remembered"]
PAGE = 10
"""Batches in one reply."""


@frozen
class Batch:
    """Bottles of one wine, size and place. `bottle` has the details that they share. A remembered wine has no ids."""

    wine: Wine
    bottle: Bottle = Factory(Bottle)
    count: int = 1
    ids: tuple[int, ...] = ()
    consumed_on: str | None = None
    asked: int | None = None
    """Where a request names several wines, how many of this one. 0 is no number."""

    @property
    def label(self) -> str:
        size = None if self.bottle.size == "Standard" else self.bottle.size
        return " · ".join(filter(None, (self.wine.title, size, self.bottle.location)))


@frozen
class Holding:
    """One page of `batches`, with figures for all that match."""

    total: int = 0
    batches: tuple[Batch, ...] = ()
    more: int = 0
    """Batches after this page."""
    entries: tuple[dict[str, Any], ...] = ()
    """The page's bottles or wines, as an export has them."""
    ids: tuple[int, ...] = ()
    """Of all that match, unless they are more than one request may change."""
    paid: dict[str, str] = Factory(dict)
    """The sum of the prices in each currency, where "" is none."""
    unpriced: int = 0
    sought: str = ""
    ignored: str = ""
    """The words that were searched for, and those that meant nothing to the search."""
    place: str = ""
    """The place that was asked about, as the cellar already spells it."""
