"""Some words about a wine, prepared so that names can be looked for in them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise

from attrs import frozen
from rapidfuzz import process
from rapidfuzz.distance import OSA

from turnchart.flows._wine.identify.tokens import LINKS, Token
from turnchart.flows._wine.names import ARTICLES, name_words
from turnchart.flows._wine.reference import Place
from turnchart.flows._wine.reference.index import place_term, probes
from turnchart.flows._wine.reference.lists import grapes, places, vocabulary
from turnchart.flows._wine.reference.mentions import descriptive, everyday

_LONGEST_NAME = 12
_DIGITS = re.compile(r"\d+")
# "Brut Rosé" is sparkling and "White Port" fortified, so colour comes last.
_TYPES = ("Fortified", "Dessert", "Sparkling", "Rosé", "White", "Red")


@frozen
class Spot:
    """Where something stands in the query, and how many slips of spelling it took to see it there."""

    positions: frozenset[int] = frozenset()
    slips: int = 0


@frozen
class Sighting:
    """How much of one name the query holds. `seen` and `missing` leave out linking words."""

    seen: tuple[str, ...]
    missing: tuple[str, ...]
    positions: frozenset[int]
    slips: int
    whole: bool = False
    """Its words stand together and in order."""


@frozen
class Mention:
    """A grape, a place or a type, and where it stands."""

    positions: tuple[int, ...]
    grape: str | None = None
    place: Place | None = None
    type: str | None = None


class Query:
    """With `blurred`, for text read from a picture, words may be run together and more of their letters wrong."""

    def __init__(self, tokens: Sequence[Token], *, blurred: bool = False) -> None:
        self.tokens = tokens
        self.words = [token.word for token in tokens]
        self._blurred = blurred
        self._runs: dict[str, set[int]] = defaultdict(set)
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
                self._runs["".join(self.words[start:end])].update(range(start, end))
        for mention in self.mentions:
            # "Cab" stands for Cabernet Sauvignon in a wine's name too.
            if mention.grape:
                self._runs["".join(name_words(mention.grape))].update(mention.positions)
        self._spellings = list(self._runs)
        self.sight = cache(self._sight)
        self._spot = cache(self._find)

    @cached_property
    def mentions(self) -> list[Mention]:
        found = list(self._grapes_and_places())
        in_grapes = {at for mention in found if mention.grape for at in mention.positions}
        for type in _TYPES:
            marks = vocabulary(type)
            found += [
                Mention((at,), type=type) for at, w in enumerate(self.words) if w in marks and at not in in_grapes
            ]
        return found

    @cached_property
    def dated(self) -> bool:
        return any(token.dated for token in self.tokens)

    @cached_property
    def chatty(self) -> bool:
        """A sentence with no vintage, grape, place or type, in which one word that is like a name proves little."""
        return any(token.filler for token in self.tokens) and not (self.dated or self.mentions)

    def probes(self) -> dict[str, float]:
        """What to look up. A misread label can also be traced through its place."""
        found = probes(self.words)
        for mention in self.mentions:
            if mention.grape:
                found |= dict.fromkeys(name_words(mention.grape), 1.0)
            elif self._blurred and mention.place and mention.place.region:
                found[place_term(mention.place.appellation or mention.place.region)] = 1.0
                found[place_term(" ".join(self.words[at] for at in mention.positions))] = 1.0
        return found

    def likeness(self, letters: str) -> float:
        """How nearly some part of the query spells `letters`, from 0 to 1."""
        nearest = process.extractOne(letters, self._spellings, scorer=OSA.normalized_similarity)
        return nearest[1] if nearest else 0.0

    def _sight(self, name: str) -> Sighting:
        words = name_words(name)
        firm = [word for word in words[:-1] if word not in LINKS] + words[-1:]
        whole = self._spot("".join(words), 1) or self._spot("".join(firm), 1)
        # One slip would turn "Cuvée A" into "Cuvée B".
        if whole and (not whole.slips or all(len(word) > 1 or word in self.words for word in firm)):
            return Sighting(tuple(firm), (), whole.positions, whole.slips, whole=True)
        spots = {word: spot for word in firm if (spot := self._spot(word, 2))}
        for first, second in pairwise(words):
            lost = [word for word in (first, second) if word in firm and word not in spots]
            if lost and (pair := self._spot(first + second, 1 if min(map(len, lost)) > 2 else 0)):
                spots |= dict.fromkeys(lost, pair)
        return Sighting(
            seen=tuple(word for word in firm if word in spots),
            missing=tuple(word for word in firm if word not in spots),
            positions=frozenset(at for spot in spots.values() for at in spot.positions),
            slips=sum(spot.slips for spot in set(spots.values())),
        )

    def _find(self, piece: str, most_slips: int) -> Spot | None:
        if piece in self._runs:
            return Spot(frozenset(self._runs[piece]))
        if len(piece) < 4:
            return None
        allowed = len(piece) // 5 if self._blurred else min(most_slips, 1 + (len(piece) > 9))
        if self._blurred and (inside := [at for at, word in enumerate(self.words) if piece in word]):
            return Spot(frozenset(inside), 1)
        for run, slips, _ in process.extract(piece, self._spellings, scorer=OSA.distance, score_cutoff=allowed):
            # A real word is not a slip for another: "night" is not "Knight", nor "Rosé" "Rosa".
            real = run in everyday() or run in places() or (run in descriptive() and (len(run) < 6 or slips > 1))
            if not real and _DIGITS.findall(run) == _DIGITS.findall(piece):
                return Spot(frozenset(self._runs[run]), int(slips))
        return None

    def _grapes_and_places(self) -> Iterator[Mention]:
        left = [at for at, word in enumerate(self.words) if word not in ARTICLES]
        while left:
            for length in range(min(4, len(left)), 0, -1):
                if name := _known(" ".join(self.words[at] for at in left[:length])):
                    positions = tuple(range(left[0], left[length - 1] + 1))
                    grape = grapes().get(name)
                    yield Mention(positions, grape=grape[0]) if grape else Mention(positions, place=places()[name])
                    break
            del left[:length]


def _known(phrase: str) -> str | None:
    """The key of the grape or place that `phrase` names, allowing one slip in a long name."""
    if phrase in grapes() or phrase in places():
        return phrase
    if len(phrase) < 6 or phrase in everyday() or phrase in descriptive() or len(phrase.split()[-1]) < 2:
        return None
    near = process.extractOne(phrase, _long_names(), scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else None


@cache
def _long_names() -> list[str]:
    return [name for name in grapes() if len(name) > 5] + [name for name in places() if len(name) > 6]
