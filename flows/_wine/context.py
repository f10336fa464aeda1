"""What the wine conversation remembers. The bottle form's values are in the turn's notes."""

from typing import Literal

from attrs import Factory, frozen

from turnchart.engine import Turn
from turnchart.flows._wine.effects import ChangeBottles
from turnchart.flows._wine.holdings import Holding, Shelf
from turnchart.flows._wine.values import Duplicate, Enrichment, Match, NearMatch, Wine

Request = Literal["identify", "enrich", "add", "remember"]


@frozen
class Search:
    """The user's own words and picture for this wine, kept so that they can be sent again."""

    lines: tuple[str, ...] = ()
    picture: str | None = None
    rejected: tuple[Wine, ...] = ()
    query: str = ""
    """Built from the result by Re-identify, and sent in place of `lines`."""
    harder: bool = False
    tried_harder: bool = False


@frozen
class Draft:
    """A bottle on its way into the cellar."""

    id: str = ""
    duplicate: Duplicate | None = None
    wine_id: int | None = None
    region_id: int | None = None
    producer_id: int | None = None
    matches: tuple[Match, ...] = ()


@frozen
class Errand:
    """A request about bottles that the cellar holds."""

    kind: str = ""
    """`find`, or the kind of change."""
    words: str = ""
    shelf: Shelf = "held"
    offset: int = 0
    details: bool = False
    count: int | None = None
    every: bool = False
    fields: dict[str, str] = Factory(dict)
    narrowing: str = ""
    """Words that were given to choose among those `found`."""
    found: Holding = Factory(Holding)
    id: str = ""
    otherwise: str = ""
    """What to identify if the cellar has no such wine."""
    idle: bool = False
    """Whether there is no question to go back to."""
    change: ChangeBottles | None = None
    """One that a page has confirmed already."""


@frozen
class Recent:
    """The bottles that were last mentioned, which "it", "the second one" and "more" refer to."""

    words: str = ""
    shelf: Shelf = "held"
    listed: tuple[str, ...] = ()
    offset: int = 0
    details: bool = False
    has_more: bool = False


@frozen
class Tasting:
    wine: Wine = Factory(Wine)
    typed: dict[str, str] = Factory(dict)
    """Fields that the user entered, which outrank later results."""
    confirmed: bool = False
    search: Search = Search()
    unsent: str = ""
    """Text that waits for a yes before it is searched for."""
    kept_word: str = ""
    """A word that the user has promised to add to."""
    invited: bool = False
    """The user has tapped a chip that promises more text."""
    enrichment: Enrichment | None = None
    near: NearMatch | None = None
    cache: Literal["ask", "accept", "skip"] = "ask"
    draft: Draft = Draft()
    unfinished: Request | None = None
    """The request that last failed or was cancelled."""
    retryable: bool = False
    wanted: dict[str, str] = Factory(dict)
    """What was said of the bottles to add before the form was reached."""
    errand: Errand = Errand()
    recent: Recent = Recent()


WineTurn = Turn[Tasting]
