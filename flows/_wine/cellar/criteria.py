"""What a person's words ask of a bottle. They are read against the owner's own data, and then the reference lists."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from attrs import define, evolve, field, frozen
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from turnchart.engine import InputError
from turnchart.flows._wine.cellar.rows import Row, Test
from turnchart.flows._wine.german.labels import SOUGHT
from turnchart.flows._wine.names import ARTICLES, key, name_words
from turnchart.flows._wine.reference import Place, grape, names_a_wine, place
from turnchart.flows._wine.reference.lists import adjectives, variety
from turnchart.flows._wine.reference.mentions import descriptive, everyday, is_frame
from turnchart.flows._wine.sizes import read_size

TYPE_WORDS = {
    "red": "Red",
    "white": "White",
    "fortified": "Fortified",
    **dict.fromkeys(("rose", "pink"), "Rosé"),
    **dict.fromkeys(("sparkling", "sparkler", "fizz", "fizzy", "bubbly", "bubbles"), "Sparkling"),
    **dict.fromkeys(("dessert", "sweet", "sticky", "stickies", "pudding"), "Dessert"),
}
_OTHER_SPELLINGS = {
    "port": "porto",
    "champers": "champagne",
    "claret": "bordeaux",
    "clarets": "bordeaux",
    "sherry": "jerez",
    "refrigerator": "fridge",
    "fridge": "refrigerator",
}
_IN_ENGLISH = {key(german): key(english) for english, german in SOUGHT.items()}
_NOT = {"not", "non", "except", "excluding", "besides", "apart", "without", "isnt", "arent", "outside"}
_LINKS = [["about"], ["on"], ["of"], ["with"], ["at"], ["for"]]
_PLACED = re.compile(r"(?:rack|bin|shelf|row|slot|box|crate|bay) (?:\w|\d+)")
_VINTAGE = re.compile(r"(?:18|19|20)\d\d|nv")
_LONGEST_NAME = 6


@frozen
class Criterion:
    facet: str
    said: str
    test: Test


@define
class Criteria:
    """A row must pass one alternative of each group."""

    groups: list[list[Criterion]] = field(factory=list)
    ignored: list[str] = field(factory=list)
    sought: list[str] = field(factory=list)

    def accept(self, row: Row) -> bool:
        return all(any(one.test(row) for one in group) for group in self.groups)


def read_criteria(text: str, rows: Sequence[Row], *, exact: bool) -> Criteria:
    """An unknown word is left out if it seems no name, and more is asked: with `exact`, a name or words before it."""
    reader, criteria = _Reader(text, rows, exact), Criteria()
    unknown: list[Criterion] = []
    joint, negated, is_trailing = "", False, False
    for found in reader.read():
        if isinstance(found, str):
            joint, negated = (joint, True) if found in _NOT else (found, negated)
            criteria.sought += [found] * negated
        elif found.facet == "unknown":
            is_trailing = bool(criteria.groups) and (is_trailing or not unknown)
            unknown.append(found)
        else:
            _add(criteria, _negation(found) if negated else found, joint)
            joint, negated = "", False
    is_of_all = re.search(r"(?i)\b(?:of|through|about|at) (?:my|the|our) (?:\w+ )?(?:cellar|collection|wines)", text)
    is_named = any(group[0].facet == "name" or not exact for group in criteria.groups)
    if is_named or is_trailing or (is_of_all and not exact):
        criteria.ignored = [one.said for one in unknown]
    else:
        for one in unknown:
            _add(criteria, one, "")
    return criteria


def _add(criteria: Criteria, new: Criterion, joint: str) -> None:
    """ "Reds and whites" are alternatives. Words that run together make one name."""
    last = criteria.groups[-1] if criteria.groups else []
    is_alike = bool(last) and last[-1].facet == new.facet
    if last and (joint == "or" or (is_alike and new.facet != "not" and (joint or new.facet == "vintage"))):
        last.append(new)
        criteria.sought.append(joint)
    elif is_alike and new.facet == "name":
        old = last[-1]
        last[-1] = evolve(old, test=lambda row: old.test(row) and new.test(row))
    else:
        criteria.groups.append([new])
    criteria.sought.append(new.said)


def _negation(one: Criterion) -> Criterion:
    return Criterion("not", one.said, lambda row: not one.test(row))


class _Reader:
    def __init__(self, text: str, rows: Sequence[Row], exact: bool) -> None:
        self._exact = exact
        self._words = name_words(re.sub(r"(?i)\bother than\b", "except", text))
        self._typed = {word: typed for typed in re.findall(r"[^\W_]+", text) for word in name_words(typed)}
        self._places = "\n".join({row.place for row in rows})
        self._names = "\n".join({row.terms for row in rows})
        self._shops = "\n".join({row.shop for row in rows})
        self._is_shouted = text.isupper()

    def read(self) -> Iterator[Criterion | str]:
        """The criteria, and the words that join or negate them."""
        words, at = self._words, 0
        while at < len(words):
            for length in range(min(_LONGEST_NAME, len(words) - at), 0, -1):
                if found := self._phrase(words[at : at + length]):
                    break
            word = words[at]
            if not found and word in ("and", "or", *_NOT):
                yield word
            elif not found and not is_frame(word):
                yield self._near(word) or self._unknown(at)
            elif found:
                yield evolve(found, said=" ".join(self._typed.get(one, one) for one in words[at : at + length]))
            at += length

    def _phrase(self, words: list[str]) -> Criterion | None:
        said = " ".join(words)
        if _PLACED.fullmatch(said) and f" {said} " not in self._names:
            return _holds("place", said, lambda row: row.place)
        if all(map(is_frame, words)) and (len(words) == 1 or f"\n {said} \n" not in f"\n{self._places}\n"):
            return None
        if len(words) > 1 and (words[-1] in TYPE_WORDS or any(map(_VINTAGE.fullmatch, words))):
            return None
        if words[0] in ("and", "or", *_NOT, *ARTICLES) or (len(words) > 1 and words[-1] in ("and", "or", *ARTICLES)):
            return None
        spellings = [*_singulars(said), *filter(None, [_IN_ENGLISH.get(said) or _IN_ENGLISH.get(said[:-1])])]
        return next(filter(None, map(self._known, spellings)), None)

    def _known(self, said: str) -> Criterion | None:
        spaced = f" {said} "
        if said in TYPE_WORDS:
            return Criterion(
                "type", said, lambda row: row.type == TYPE_WORDS[said] if row.type else spaced in row.terms
            )
        if f"\n{spaced}\n" in f"\n{self._places}\n" or (spaced in self._places and spaced not in self._names):
            return _holds("place", said, lambda row: row.place)
        if _VINTAGE.fullmatch(said):
            return Criterion("vintage", said, lambda row: spaced in row.terms)
        is_bare = key(said) == said or spaced in self._names or len(said.split()) > 2
        if is_bare and (where := place(adjectives().get(said, said))):
            return Criterion("origin", said, lambda row: spaced in row.terms or _is_from(row, where))
        if is_bare and grape(said):
            kind = variety(said)
            return Criterion("grape", said, lambda row: spaced in row.terms or kind in map(_variety, row.grapes))
        if spaced in self._names:
            return _holds("name", said, lambda row: row.terms + row.place)
        if re.fullmatch(r"[a-z]+|\d+ ?[cm]?l", said):
            with suppress(InputError):
                size = read_size(said)
                return Criterion("size", said, lambda row: row.size == size)
        if spaced in self._shops:
            return _holds("shop", said, lambda row: row.shop)
        return None

    def _near(self, word: str) -> Criterion | None:
        """Another spelling, a slip of the finger, or the start of a name."""
        if word in _OTHER_SPELLINGS:
            near: str | None = _OTHER_SPELLINGS[word]
        elif len(word) < 4 or not word.isalpha() or word in everyday() or word in descriptive():
            return None
        else:
            known = sorted({*self._names.split(), *self._places.split(), *adjectives()})
            known = [one for one in known if len(word) > 5 or one[0] == word[0]]  # "track" is no rack
            slips = 2 if len(word) > 7 else 1
            best = (extractOne(one, known, scorer=OSA.distance, score_cutoff=slips) for one in _singulars(word))
            near = next((one[0] for one in best if one), None) or next(
                (k for k in known if k.startswith(word) and len(word) > 4), None
            )
        found = self._known(near) if near else None
        return found and evolve(found, said=found.said.capitalize())

    def _unknown(self, at: int) -> Criterion:
        word = self._words[at]
        typed = self._typed.get(word, word)
        is_capital = at > 0 and typed[0].isupper() and not self._is_shouted
        is_pointed_at = not {"in", "from", "by", "any", "under"}.isdisjoint(self._words[max(at - 2, 0) : at])
        is_name = is_capital or is_pointed_at or word.isdigit() or word in descriptive() or names_a_wine(word)
        # In "a question about the Muga", the Muga is not what was had.
        is_object = self._exact and all(map(is_frame, self._words[:at])) and self._words[at + 1 : at + 2] in _LINKS
        return Criterion("name" if is_name or is_object else "unknown", typed, lambda row: False)


def _holds(facet: str, said: str, text: Callable[[Row], str]) -> Criterion:
    return Criterion(facet, said, lambda row: f" {said} " in text(row))


def _singulars(said: str) -> Iterable[str]:
    endings = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))
    return [said.removesuffix(end) + own for end, own in endings if said.endswith(end) and len(said) > 2 * len(end)]


def _is_from(row: Row, wanted: Place) -> bool:
    if not wanted.region and _place(row.country) == wanted:
        return True
    return any(
        known.country == wanted.country
        and wanted.region in (None, known.region)
        and wanted.appellation in (None, known.appellation)
        for known in filter(None, (_place(row.appellation), _place(row.region)))
    )


@lru_cache(4096)
def _place(name: str | None) -> Place | None:
    return place(name) if name else None


_variety = lru_cache(4096)(variety)
