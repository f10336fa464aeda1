"""How well one listed wine accounts for a query."""

from collections.abc import Iterable
from functools import cached_property

from attrs import evolve

from turnchart.flows._wine.identify.query import Mention, Query, Sighting
from turnchart.flows._wine.identify.tokens import LINKS, stretches, vintage
from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference import Entry, place
from turnchart.flows._wine.reference.lists import SOURCE, aliases, variety, vocabulary
from turnchart.flows._wine.reference.mentions import descriptive, everyday
from turnchart.flows._wine.values import Wine


def weight(word: str) -> float:
    """How much a word says about which wine is meant."""
    if word in LINKS or word in vocabulary("title") or len(word) < 2:
        return 0.2
    return 0.6 if word in descriptive() or word in everyday() or len(word) < 4 else 1.0


def distinctive(words: Iterable[str]) -> list[str]:
    """Those that are not a title, grape, place or style."""
    return [word for word in words if word not in descriptive() and word not in vocabulary("title")]


def untitled(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in vocabulary("title")]


class Fit:
    def __init__(self, query: Query, entry: Entry) -> None:
        self.query = query
        self.entry = entry
        self.identity = key(entry.producer), key(entry.wine_name)
        self.producer = query.sight(entry.producer)
        self.by_alias = False
        for alias in aliases(self.identity[0]):
            sighting = query.sight(alias)
            if sighting.whole and (untitled(self.producer.missing) or sighting.positions > self.producer.positions):
                self.producer, self.by_alias = sighting, True
        self.eponymous = self.identity[0] == self.identity[1]
        self.name: Sighting = self.producer if self.eponymous else self._own(query.sight(entry.wine_name))
        self.named = self.producer.positions | self.name.positions

    @property
    def listed_by_us(self) -> bool:
        return self.entry.source == SOURCE

    @property
    def slips(self) -> int:
        return self.producer.slips + (0 if self.eponymous else self.name.slips)

    @cached_property
    def has_producer(self) -> bool:
        """The query names the producer. Titles are optional, unless the rest is only a place, as in Château Margaux."""
        if not distinctive(self.producer.seen) and len(untitled(self.producer.seen)) < 3:
            return self.producer.whole
        return not untitled(self.producer.missing)

    @cached_property
    def context(self) -> frozenset[int]:
        """The positions of other things that the query says, and that are true of this wine."""
        positions = {at for mention in self.query.mentions if self._agrees(mention) for at in mention.positions}
        for fact in filter(None, (self.entry.region, self.entry.appellation, self.entry.country, *self.entry.grapes)):
            if not (sighting := self.query.sight(fact)).missing:
                positions |= sighting.positions
        return frozenset(positions - self.named)

    @cached_property
    def unexplained(self) -> list[int]:
        """Words that stand with the wine's name, and suggest that another wine is meant."""
        tokens = self.query.tokens
        left = []
        for run in stretches(tokens, self.named):
            if self.named.isdisjoint(run):
                continue
            # After "Penfolds Grange 2016" the name is complete, and only a grape, place or style can unsettle it.
            closed = next((at for at in run if tokens[at].dated and at > max(self.named)), len(tokens))
            for at in run:
                word = tokens[at].word
                harmless = (
                    tokens[at].dated
                    or word in LINKS
                    or word == "vintage"
                    or (word in vocabulary("title") and not self.producer.missing)
                    or (at > closed and not self.eponymous and word not in descriptive())
                )
                if not (harmless or at in self.named or at in self.context):
                    left.append(at)
        return left

    @cached_property
    def score(self) -> float:
        """For ranking only: what it accounts for, less what it claims that the query does not say."""
        seen = {*self.producer.seen, *self.name.seen}
        missing = {*self.producer.missing, *self.name.missing}
        return (
            sum(map(weight, seen))
            + 0.6 * sum(map(weight, {self.query.words[at] for at in self.context} - seen))
            - 0.4 * sum(map(weight, missing))
            - 0.15 * self.slips
            + 0.1 * self.name.whole
            + 0.01 * len(self.named)
        )

    def wine(self, year: int, confidence: int) -> Wine:
        entry = self.entry
        return Wine(
            producer=entry.producer,
            wine_name=entry.wine_name,
            vintage=vintage(self.query.tokens, year, self.named),
            region=entry.region,
            appellation=entry.appellation,
            country=entry.country,
            type=entry.type,
            grapes=entry.grapes,
            confidence=confidence,
        )

    def _own(self, name: Sighting) -> Sighting:
        """`name` without the words that were only seen as misspellings of the producer's."""
        if name.whole or not name.slips:
            return name
        sightings = {word: self.query.sight(word) for word in name.seen}
        borrowed = [w for w, seen in sightings.items() if seen.slips and seen.positions <= self.producer.positions]
        borrowed = [word for word in borrowed if word not in self.producer.seen]
        seen = tuple(word for word in name.seen if word not in borrowed)
        return evolve(name, seen=seen, missing=(*name.missing, *borrowed))

    def _agrees(self, mention: Mention) -> bool:
        entry = self.entry
        if mention.grape:
            return variety(mention.grape) in map(variety, entry.grapes)
        if not mention.place:
            return mention.type == entry.type
        said, known = mention.place, place(entry.appellation or "") or place(entry.region or "")
        if said.country != (known.country if known else entry.country):
            return False
        # A wine with a name of its own is the same wine whichever valley it is credited to.
        exact = not (self.eponymous or self.slips or self.name.missing)
        if not said.region or (exact and distinctive(self.name.seen)):
            return True
        return known is not None and said.region == known.region and said.appellation in (None, known.appellation)


def ranked(query: Query, entries: Iterable[Entry]) -> list[Fit]:
    """Best first. Of two that fit alike the earlier entry wins, so put the owner's own spelling first."""
    fits = (Fit(query, entry) for entry in entries)
    touched = [fit for fit in fits if fit.has_producer or distinctive(fit.producer.seen + fit.name.seen)]
    return sorted(touched, key=lambda fit: -round(fit.score, 3))
