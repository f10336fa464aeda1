"""The outside work that the wine chart asks for. A host may swap in its own services for it."""

from typing import Literal

from attrs import Factory, frozen

from turnchart.engine import Effect, Retry, Write
from turnchart.flows._wine.holdings import Holding, Shelf
from turnchart.flows._wine.values import Bottle, Changed, Duplicate, Enrichment, Match, NearMatch, Wine


@frozen
class Identify(Effect[Wine]):
    """Name the wine in a text, a picture or both. An empty `Wine` means that nothing was found.

    `text` holds the user's messages about this wine, one a line; where they disagree, the later one is right.
    """

    timeout = 180.0
    asks_model = ("structured", "picture")

    text: str
    year: int
    """The current year: a vintage is plausible up to the next."""
    picture: str | None = None
    try_harder: bool = False
    rejected: tuple[Wine, ...] = ()
    """Results that the user called wrong."""


@frozen
class Enrich(Effect[Enrichment | NearMatch]):
    """Find details of a wine, or fail with `enrichment_error`. Only `cache="ask"` may give a `NearMatch`."""

    timeout = 180.0
    asks_model = ("structured", "search")

    wine: Wine
    today: str
    cache: Literal["ask", "accept", "skip"] = "ask"


@frozen
class FindDuplicate(Effect[Duplicate | None]):
    wine: Wine


@frozen
class FindMatches(Effect[tuple[Match, ...]]):
    """At most five of the cellar's regions or producers whose names are like `name`, best first."""

    kind: Literal["region", "producer"]
    name: str


@frozen
class AddBottle(Write[int]):
    """Put a bottle in the cellar, and give the number of bottles of that wine now there.

    It joins `wine_id` if that is set. Otherwise the wine is new, as are a region and producer that have no id.
    With `unless_known`, it is not new if another conversation has added it since the check for a duplicate.
    `draft` identifies the write, so that trying again after a failure that in fact saved adds nothing.
    """

    retry = Retry(attempts=3)

    draft: str
    wine: Wine
    bottle: Bottle
    region: str
    wine_id: int | None = None
    region_id: int | None = None
    producer_id: int | None = None
    enrichment: Enrichment | None = None
    unless_known: bool = False
    quantity: int = 1


@frozen
class FindBottles(Effect[Holding]):
    """The bottles, or remembered wines, that a person's `words` ask for. The page starts at the batch `offset`.

    With `exact`, as before a change, a word that means nothing is passed over only beside a name.
    """

    words: str
    today: str
    shelf: Shelf = "held"
    offset: int = 0
    exact: bool = False
    place: str = ""
    """A place whose spelling in the cellar is wanted."""


ChangeKind = Literal["drink", "give", "move", "correct", "remove", "restock"]


@frozen
class ChangeBottles(Write[Changed]):
    """Change all of these bottles or, if one is no longer held, none.

    `drink` and `give` keep them as consumed on `day`. `move` and `correct` set `fields`, where "" empties one.
    `restock` adds `quantity` bottles of the first one's wine, size and place, and sets `fields` on those.
    The same change under the same `request` is made once, even if the user agrees again after a failure that saved.
    """

    retry = Retry(attempts=3)

    kind: ChangeKind
    bottle_ids: tuple[int, ...]
    fields: dict[str, str] = Factory(dict)
    day: str | None = None
    quantity: int = 1
    request: str = ""


@frozen
class Remember(Write[None]):
    """Put a wine on the owner's list of remembered wines, unless it is there."""

    retry = Retry(attempts=3)

    wine: Wine


@frozen
class Forget(Write[None]):
    """Take a wine off the owner's list of remembered wines, if it is there."""

    retry = Retry(attempts=3)

    wine: Wine
