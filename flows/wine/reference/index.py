"""Finding the producers that some words may point to. The reference list and the catalogue are indexed alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from string import ascii_lowercase

from turnchart.flows.wine.names import key, name_words
from turnchart.flows.wine.reference.entry import Entry
from turnchart.flows.wine.reference.lists import aliases, vocabulary, wines
from turnchart.flows.wine.reference.mentions import descriptive, everyday

SHORTLIST = 12
_LONGEST_WORD = 24


def producer_terms(producer: str) -> set[str]:
    """The terms that lead to a producer: its telling words, and its whole name run together."""
    return {*key(producer).split(), "".join(name_words(producer))} - vocabulary("title") - {"and", ""} or {
        key(producer)
    }


def name_terms(name_key: str) -> set[str]:
    """The words of a wine's name that could lead to its producer."""
    return set(name_key.split()) - descriptive() - vocabulary("title") - vocabulary("filler")


def probes(words: Sequence[str]) -> dict[str, float]:
    """The terms to look up for `words`, each with how far a hit on it can be trusted."""
    found: dict[str, float] = {}
    for word in set(words):
        if 3 < len(word) <= _LONGEST_WORD and not _common(word):
            found |= dict.fromkeys(_respellings(word), 0.7)
    for start in range(len(words)):
        found |= {"".join(words[start : start + length]): 1.0 for length in range(1, 5)}
    return found


def shortlist(hits: Iterable[tuple[str, str]], trust: Mapping[str, float]) -> list[str]:
    """The likeliest producers' keys, from (term, producer key) hits. Rare terms and whole names count most."""
    hits = list(hits)
    spread = Counter(term for term, _ in hits)
    scores: dict[str, float] = defaultdict(float)
    for term, producer in hits:
        scores[producer] += trust[term] / spread[term] ** 0.5
    titles = vocabulary("title")
    for producer in scores:
        words = producer.split()
        found = [trust.get(word, 0.7 if word in titles else 0.0) for word in words]
        scores[producer] += 2 * (sum(found) / len(words)) ** 3 if words else 0
    return sorted(scores, key=lambda producer: (-scores[producer], producer))[:SHORTLIST]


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
