"""Telling the words that name one wine from those that any label, or any sentence, might hold."""

from functools import cache

from turnchart.flows._wine.names import ARTICLES, key
from turnchart.flows._wine.reference.lists import aliases, grapes, places, vocabulary, wines
from turnchart.flows._wine.values import TYPES


def names_a_wine(text: str) -> bool:
    """Whether `text` holds a known producer, wine, grape or place as whole words. An everyday word never counts."""
    found = key(text).split()
    names = _names()
    return any(
        " ".join(found[start : start + length]) in names[word]
        for start, word in enumerate(found)
        if word in names
        for length in range(1, 7)
    )


def is_frame(word: str) -> bool:
    """Whether it only frames a request about the cellar, and says nothing of which bottles."""
    return word != "magnum" and (word in vocabulary("asking") or word in vocabulary("filler") or word in ARTICLES)


@cache
def descriptive() -> frozenset[str]:
    """The words of grapes, places, types and styles, which many producers' wines share."""
    named = frozenset(word for name in (*grapes(), *places()) for word in name.split())
    return named.union(vocabulary("style"), *map(vocabulary, TYPES))


@cache
def everyday() -> frozenset[str]:
    return vocabulary("everyday") | vocabulary("filler") | ARTICLES


@cache
def _names() -> dict[str, set[str]]:
    """The keys of all known names, by their first word."""
    names = {*grapes(), *places()}
    plain = descriptive() | vocabulary("title") | vocabulary("filler")
    for producer, entries in wines().items():
        bare = " ".join(word for word in producer.split() if word not in vocabulary("title"))
        names.update((producer, bare), map(key, aliases(producer)))
        names.update(name for entry in entries if not plain.issuperset((name := key(entry.wine_name)).split()))
    by_first_word: dict[str, set[str]] = {}
    for name in names:
        if len(name) > 2 and name not in everyday() and not name.isdigit():
            by_first_word.setdefault(name.split()[0], set()).add(name)
    return by_first_word
