"""The things that the wine conversation talks about."""

from attrs import frozen

HIGH_CONFIDENCE = 70
TYPES = ("Red", "White", "Rosé", "Sparkling", "Dessert", "Fortified")
LITRES = {
    "Piccolo": 0.1875,
    "Quarter": 0.2,
    "Demi": 0.375,
    "Standard": 0.75,
    "Litre": 1.0,
    "Magnum": 1.5,
    "Jeroboam": 3.0,
    "Rehoboam": 4.5,
    "Methuselah": 6.0,
    "Salmanazar": 9.0,
    "Balthazar": 12.0,
    "Nebuchadnezzar": 15.0,
}
MAX_LENGTH = {
    "producer": 255,
    "wine_name": 255,
    "region": 150,
    "appellation": 150,
    "country": 150,
    "location": 50,
    "source": 50,
    "notes": 10_000,
}
EARLIEST_VINTAGE = 1800
MOST_AT_ONCE = 1000
"""Bottles that one request may add or change."""


@frozen
class Wine:
    """As much as is known of one wine. `confidence`, from 0 to 100, rates the producer and name alone."""

    producer: str | None = None
    wine_name: str | None = None
    vintage: str | None = None
    region: str | None = None
    appellation: str | None = None
    country: str | None = None
    type: str | None = None
    grapes: tuple[str, ...] = ()
    confidence: int = 0

    @property
    def title(self) -> str:
        name = None if self.wine_name == self.producer else self.wine_name
        return " ".join(filter(None, (self.producer, name, self.vintage)))

    @property
    def missing(self) -> tuple[str, ...]:
        """The fields that a bottle in the cellar needs and this lacks, in the order in which they are asked for."""
        return tuple(field for field in ("wine_name", "producer", "vintage") if not getattr(self, field))


@frozen
class Bottle:
    """One bottle. The price is a decimal number as text, the currency an ISO 4217 code and the date ISO 8601."""

    size: str = "Standard"
    location: str | None = None
    source: str | None = None
    price: str | None = None
    currency: str | None = None
    purchase_date: str | None = None


@frozen
class Match:
    """A region or producer that the cellar already has."""

    id: int
    name: str
    exact: bool = False


@frozen
class Duplicate:
    """The same wine and vintage, already in the cellar."""

    wine_id: int
    bottles: int


@frozen
class Changed:
    """How many bottles a change reached. If they are of one wine, its title, and how many of it are now held."""

    count: int = 0
    wine: str = ""
    held: int = 0


@frozen
class GrapeShare:
    grape: str
    percentage: int | None = None


@frozen
class DrinkWindow:
    start: int | None = None
    end: int | None = None
    maturity: str | None = None


@frozen
class CriticScore:
    critic: str
    score: int
    year: int | None = None


@frozen
class Enrichment:
    """Details of a wine. A field that no source supports stays empty, and `sources` says where the rest came from."""

    overview: str | None = None
    tasting_notes: str | None = None
    pairing_notes: str | None = None
    production_method: str | None = None
    appellation: str | None = None
    grape_varieties: tuple[GrapeShare, ...] = ()
    alcohol_content: float | None = None
    drink_window: DrinkWindow | None = None
    critic_scores: tuple[CriticScore, ...] = ()
    body: str | None = None
    tannin: str | None = None
    acidity: str | None = None
    sweetness: str | None = None
    average_price: str | None = None
    price_source: str | None = None
    confidence: float = 0.0
    sources: tuple[str, ...] = ()
    cached: bool = False


@frozen
class NearMatch:
    """Details are cached for a wine with a similar name; the user must approve their use."""

    searched_for: str
    matched_to: str
