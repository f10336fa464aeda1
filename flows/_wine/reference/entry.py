"""What a list of wines holds."""

from attrs import frozen

CELLAR = "your cellar"
"""The source of the wines that the owner holds."""


@frozen
class Entry:
    """One wine, in any vintage. `source` is a readable name, such as "X-Wines catalogue" or "your cellar"."""

    producer: str
    wine_name: str
    region: str | None = None
    appellation: str | None = None
    country: str | None = None
    type: str | None = None
    grapes: tuple[str, ...] = ()
    alcohol: float | None = None
    body: str | None = None
    acidity: str | None = None
    pairings: tuple[str, ...] = ()
    source: str = ""


@frozen
class Place:
    """A country, a region with its country, or an appellation with both."""

    region: str | None
    appellation: str | None
    country: str
