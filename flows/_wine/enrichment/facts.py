"""What the catalogue, the reference list and the cellar hold on a wine."""

from collections.abc import Iterable

from attrs import evolve

from turnchart.flows._wine.catalogue import Entry
from turnchart.flows._wine.cellar.shelves import StoredWine, entry
from turnchart.flows._wine.enrichment.merging import without
from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference import place
from turnchart.flows._wine.reference.entry import CELLAR
from turnchart.flows._wine.reference.lists import SOURCE as REFERENCE
from turnchart.flows._wine.values import DrinkWindow, Enrichment, GrapeShare, Wine

IDENTIFICATION = "the details shown when this wine was identified"
# How far each source is trusted: an order of merit, and no measurement.
_CONFIDENCE = {REFERENCE: 0.7, CELLAR: 0.7, IDENTIFICATION: 0.4}
_PUBLISHED = 0.9


def entries_for(wine: Wine, entries: list[Entry]) -> list[Entry]:
    """Those that can be this wine, best source first. One name may cover a red and a white, or two villages."""
    entries = [one for one in entries if not (wine.type and one.type) or one.type == wine.type]
    if len({one.type for one in entries if one.type}) > 1 and not wine.type:
        return []
    for source in {one.source for one in entries}:
        rivals = [one for one in entries if one.source == source]
        if len({_place(one) for one in rivals} - {""}) > 1:
            entries = [one for one in entries if one.source != source or "" != _place(one) == _place(wine)]
    return sorted(entries, key=lambda one: (one.source == CELLAR, one.source == REFERENCE, one.source))


def as_identified(wine: Wine) -> Entry:
    return entry(wine, IDENTIFICATION)


def facts(one: Entry) -> Enrichment:
    strongest = 26 if one.type in ("Fortified", "Dessert") else 17
    return Enrichment(
        pairing_notes=", ".join(one.pairings) or None,
        appellation=one.appellation,
        grape_varieties=tuple(map(GrapeShare, one.grapes)),
        alcohol_content=one.alcohol if one.alcohol and 5 <= one.alcohol <= strongest else None,
        body=one.body,
        acidity=one.acidity,
        confidence=_CONFIDENCE.get(one.source, _PUBLISHED),
        sources=(one.source,),
    )


def overview(entries: Iterable[Entry]) -> Enrichment:
    """The type and origin, in a sentence, from the first entry that says most about them."""
    one = max(entries, key=lambda one: bool(one.type) + bool(one.region or one.appellation or one.country))
    origin = ", ".join(dict.fromkeys(filter(None, (one.appellation, one.region, one.country))))
    if not (one.type or origin):
        return Enrichment()
    kind = f"{one.type.lower()} wine" if one.type else "wine"
    sentence = f"A {kind} from {origin}." if origin else f"A {kind}."
    return Enrichment(overview=sentence, confidence=_CONFIDENCE.get(one.source, _PUBLISHED), sources=(one.source,))


def kept(stored: StoredWine, year: int) -> Enrichment:
    """The details saved with a wine. They carry no date, so scores and prices, which soon go stale, stay behind."""
    details = without(stored.enrichment or Enrichment(), "critic_scores", "average_price", "price_source")
    if window := details.drink_window:
        late, early = window.end and year > window.end, window.start and year < window.start
        details = evolve(
            details,
            drink_window=DrinkWindow(window.start, window.end, "declining" if late else "young" if early else "ready"),
        )
    return evolve(details, sources=(CELLAR, *details.sources))


def _place(wine: Wine | Entry) -> str:
    """The key of the narrowest place that is named, however it is spelt."""
    name = wine.appellation or wine.region or ""
    known = place(name)
    return key((known and (known.appellation or known.region)) or name)
