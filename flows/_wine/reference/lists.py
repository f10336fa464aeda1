"""The model-written lists beside this file, each read when it is first needed."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from turnchart.flows._wine.names import key, name_words
from turnchart.flows._wine.reference.entry import Entry, Place

SOURCE = "turnchart's model-written reference list"


def place(name: str) -> Place | None:
    """The country, region or appellation of that name. A village rolls up to its region: Margaux to Bordeaux."""
    return places().get(key(name))


def grape(name: str) -> str | None:
    """The grape of that name, properly spelt. Shiraz stays Shiraz; `variety` tells that it is Syrah."""
    found = grapes().get(key(name))
    return found[0] if found else None


def variety(name: str) -> str:
    """A key that is equal for all the synonyms of one grape. "Syrah/Shiraz" counts as its first name."""
    first = key(name.partition("/")[0])
    return grapes().get(first, (name, first))[1]


def wines_of(producer_key: str) -> list[Entry]:
    return wines().get(producer_key, [])


def aliases(producer_key: str) -> list[str]:
    """The other names that people call a producer by."""
    return _aliases().get(producer_key, [])


@cache
def places() -> dict[str, Place]:
    found: dict[str, Place] = {}
    for countries, regions, appellations in _rows("places", 3):
        country, region = countries.partition("|")[0], regions.partition("|")[0]
        named = [(countries, Place(None, None, country)), (regions, Place(region, None, country))]
        named += [(names, Place(region, names.partition("|")[0], country)) for names in appellations.split("; ")]
        for names, where in named:
            for name in filter(None, names.split("|")):
                found.setdefault(key(name), where)
    return found


@cache
def adjectives() -> dict[str, str]:
    """The place that a word such as "Tuscan" stands for."""
    return {word: name for name, said in _rows("adjectives", 2) for word in said.split("|")}


@cache
def grapes() -> dict[str, tuple[str, str]]:
    """By key, the name to show and the key of the variety."""
    found: dict[str, tuple[str, str]] = {}
    for synonyms, short_forms in _rows("grapes", 2):
        names = synonyms.split("|")
        found |= {key(name): (name, key(names[0])) for name in names}
        found |= {key(short): (names[0], key(names[0])) for short in short_forms.split("|") if short}
    return found


@cache
def wines() -> dict[str, list[Entry]]:
    """By the key of their producer."""
    found: dict[str, list[Entry]] = {}
    for names, name, type, varieties, origin in _rows("wines", 5):
        producer = names.partition("|")[0]
        where = places()[key(origin)]
        blend = tuple(filter(None, varieties.split(", ")))
        entry = Entry(
            producer, name or producer, where.region, where.appellation, where.country, type, blend, source=SOURCE
        )
        found.setdefault(key(producer), []).append(entry)
    return found


@cache
def vocabulary(kind: str) -> frozenset[str]:
    """The words of one kind. words.tsv says what the kinds mean."""
    return frozenset(word for row in _rows("words", 2) if row[0] == kind for word in name_words(row[1]))


@cache
def _aliases() -> dict[str, list[str]]:
    named = (row[0].split("|") for row in _rows("wines", 5))
    return {key(producer): others for producer, *others in named if others}


def _rows(name: str, width: int) -> Iterator[list[str]]:
    for line in Path(__file__).with_name(f"{name}.tsv").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            cells = line.split("\t")
            yield cells + [""] * (width - len(cells))
