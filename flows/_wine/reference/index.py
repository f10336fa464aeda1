"""Finding the producers that some words may point to. The reference list and the catalogue are indexed alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import nlargest
from string import ascii_lowercase

from turnchart.flows._wine.names import key, name_words
from turnchart.flows._wine.reference.entry import Entry
from turnchart.flows._wine.reference.lists import aliases, vocabulary, wines
from turnchart.flows._wine.reference.mentions import descriptive, everyday

MOST_PRODUCERS = 10
MOST_WINES_EACH = 12
_WEIGHED = 500
_LONGEST_WORD = 24


def producer_terms(producer: str) -> set[str]:
    """The terms that lead to a producer: its telling words, and its whole name run together."""
    return {*key(producer).split(), "".join(name_words(producer))} - vocabulary("title") - {"and", ""} or {
        key(producer)
    }


def name_terms(name_key: str) -> set[str]:
    """The words of a wine's name that could lead to its producer."""
    return set(name_key.split()) - descriptive() - vocabulary("title") - vocabulary("filler")


def place_term(place: str) -> str:
    """The term for a place's producers. It is marked, so that only a search that wants them all pays for them."""
    return "@" + key(place)


def probes(words: Sequence[str]) -> dict[str, float]:
    """The terms to look up for `words`, each with how far a hit on it can be trusted."""
    found: dict[str, float] = {}
    for word in set(words):
        if 3 < len(word) <= _LONGEST_WORD and not _common(word):
            found |= dict.fromkeys(_respellings(word), 0.7)
    for start in range(len(words)):
        found |= {"".join(words[start : start + length]): 1.0 for length in range(1, 5)}
    return found


def shortlist(hits: Sequence[tuple[str, str]], trust: Mapping[str, float]) -> list[str]:
    """The likeliest producers' keys, from (term, producer key) hits. Rare terms and whole names count most."""
    spread = Counter(term for term, _ in hits)
    scores: dict[str, float] = defaultdict(float)
    for term, producer in hits:
        scores[producer] += trust[term] / spread[term] ** 0.5
    titles = vocabulary("title")
    scores = {producer: scores[producer] for producer in nlargest(_WEIGHED, scores, key=scores.__getitem__)}
    for producer in scores:
        words = producer.split()
        found = [trust.get(word, 0.7 if word in titles else 0.0) for word in words]
        scores[producer] += 2 * (sum(found) / len(words)) ** 3 if words else 0
    best = sorted(scores, key=lambda producer: (-scores[producer], producer))[:MOST_PRODUCERS]
    # Once a producer is plainly named, one that only shares a word with the query is not worth reading.
    floor = 0.8 if best and scores[best[0]] > 2 else 0
    return [producer for producer in best if scores[producer] >= floor]


def closest_names(name_keys: Iterable[str], trust: Mapping[str, float]) -> list[str]:
    """Those of one producer's wines that are worth a close look. A large house has hundreds."""
    return sorted(name_keys, key=lambda name: -sum(trust.get(word, -0.3) for word in name.split()))[:MOST_WINES_EACH]


def reference_candidates(trust: Mapping[str, float]) -> list[Entry]:
    """The reference list's wines by the producers that these `probes` point to."""
    index = _reference_index()
    hits = [(term, producer) for term in sorted(trust.keys() & index.keys()) for producer in index[term]]
    return [entry for producer in shortlist(hits, trust) for entry in wines()[producer]]


def _common(word: str) -> bool:
    return word.isdigit() or word in everyday() or word in descriptive() or word in vocabulary("title")


def _respellings(word: str) -> Iterator[str]:
    """Everything one slip away, and the two ends of what may be words run together."""
    letters = {*ascii_lowercase, *word}
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        yield from (part for part in (head, tail) if len(part) > 3)
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]


@cache
def _reference_index() -> dict[str, list[str]]:
    index = defaultdict(list)
    for producer, entries in wines().items():
        terms = set().union(*map(producer_terms, (entries[0].producer, *aliases(producer))))
        for term in terms.union(*(name_terms(key(entry.wine_name)) for entry in entries)):
            index[term].append(producer)
    return dict(index)
