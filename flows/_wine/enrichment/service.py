"""The service behind Learn More and Enrich Now."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date

from attrs import evolve

from turnchart.engine import Call, ServiceError, StoreError
from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.cellar import tables
from turnchart.flows._wine.cellar.shelves import Shelves, same_colour
from turnchart.flows._wine.effects import Enrich
from turnchart.flows._wine.enrichment import facts
from turnchart.flows._wine.enrichment.cache import Cache, Hit
from turnchart.flows._wine.enrichment.merging import content, merge
from turnchart.flows._wine.values import Enrichment, NearMatch, Wine
from turnchart.flows.parts.database import Database

Research = Callable[[Enrich, Call], Enrichment]


class Enricher:
    """Fulfils `Enrich`. `research`, such as a model, fills what the catalogue, reference list and cellar lack."""

    def __init__(self, database: Database, catalogue: Catalogue, research: Research | None = None) -> None:
        tables.install(database)
        self._database = database
        self._catalogue = catalogue
        self._cache = Cache(database)
        self._research = research

    def __call__(self, effect: Enrich, call: Call) -> Enrichment | NearMatch:
        wine, today = effect.wine, date.fromisoformat(effect.today[:10])
        if not (wine.producer and wine.wine_name):
            raise ServiceError(
                "enrichment_error", "no producer or name", advice="I need both its producer and its name."
            )
        listed, kept, thin = self._at_hand(call.owner, wine, today)

        own = self._cache.exact(call.owner, wine, today)
        if effect.cache != "skip":
            # The lists come first even here, so that a catalogue imported since then counts at once.
            if own and self._serves(own):
                layers = (own.details, kept, thin) if own.researched else (kept, thin, own.details)
                return evolve(merge(listed, *layers), cached=True)
            if near := next(filter(self._serves, self._cache.near(call.owner, wine, today)), None):
                if effect.cache == "ask":
                    return NearMatch(wine.title, near.title)
                borrowed = evolve(near.details, sources=(*near.details.sources, f"details saved for {near.title}"))
                return evolve(merge(listed, borrowed, kept, thin), cached=True)

        researched = self._research(effect, call) if self._research else Enrichment()
        details = merge(listed, researched, kept, thin)
        if not content(details):
            raise ServiceError("enrichment_error", "no source holds this wine", advice=self._advice())
        # What a model found is never overwritten by less, and a card that only repeats the user is not worth keeping.
        worth_keeping = details.sources != (facts.IDENTIFICATION,) and not (own and own.researched)
        if content(researched) or worth_keeping:
            with suppress(StoreError):  # the details are good, kept or not
                self._cache.put(call.owner, wine, today, details, researched=bool(content(researched)))
        return details

    def _serves(self, hit: Hit) -> bool:
        """Whether nothing better than the cache can be had. Without a model, its old findings cannot be renewed."""
        return (hit.whole and hit.researched) if self._research else (hit.whole or hit.researched)

    def _at_hand(self, owner: str, wine: Wine, today: date) -> tuple[Enrichment, Enrichment, Enrichment]:
        """The facts in the lists; the details saved in the cellar; and what is left to say if nobody says more."""
        entries = facts.entries_for(wine, self._catalogue.facts(owner, wine.producer or "", wine.wine_name or ""))
        with self._database.read() as connection:
            same = Shelves(connection, owner).same_wines(wine)
        identified = facts.as_identified(wine)
        return (
            merge(*map(facts.facts, entries)),
            merge(*(facts.kept(stored, today.year) for stored in reversed(same) if same_colour(stored.wine, wine))),
            merge(facts.overview([*entries, identified]), facts.facts(identified)),
        )

    def _advice(self) -> str:
        if self._research:
            return "Neither the model nor your catalogue, the reference list or your cellar has anything on it."
        return (
            "It is not in your catalogue, the reference list or your cellar. "
            "To have a model look it up, pass --model or set TURNCHART_MODEL."
        )
