"""Naming the wine on a label. A label says much that is not the name, and some of the name is misread or unread."""

from attrs import evolve

from turnchart.flows._wine.identify.describe import KNOWN_PRODUCER, NO_NAME, OWN_WORDS, facts
from turnchart.flows._wine.identify.fit import Fit, distinctive, untitled, weight
from turnchart.flows._wine.identify.query import Query
from turnchart.flows._wine.identify.tokens import LINKS, tokenize, vintage
from turnchart.flows._wine.identify.typed import GUESS, Lookup
from turnchart.flows._wine.names import name_words
from turnchart.flows._wine.reference.lists import variety, vocabulary
from turnchart.flows._wine.reference.mentions import everyday
from turnchart.flows._wine.values import MAX_LENGTH, Wine

MOST_WORDS = 120
OWNERS_EDGE = 0.3
OLDEST_LIKELY = 50
"""An older year on a label is far more often the year that the house was founded."""


def read_label(text: str, year: int, lookup: Lookup) -> list[Wine]:
    """The best reading, and then others to offer if the user rejects it."""
    query = Query(tokenize(text, year)[:MOST_WORDS], blurred=True)
    fits = sorted(filter(_supported, (Fit(query, entry) for entry in lookup(query.probes()))), key=_rank)
    # The owner's wines are likely to be the owner's bottles. A famous wine is offered only if all of its name is there.
    offered = [fit for fit in fits if (_complete(fit) or not fit.listed_by_us) and not _contradicted(fit)]
    readings = [fit.wine(year, GUESS) for fit in offered]
    best = offered[0] if offered else None
    maker = next((fit for fit in fits if fit.has_producer), None)
    if best and _complete(best):
        readings[0] = best.wine(year, max(90 - 5 * best.slips, 70))
    elif best and (best.has_producer or not maker):
        readings.append(_describe(text, query, year, maker))
    else:
        readings.insert(0, _describe(text, query, year, maker))
    return [_without_founding_year(wine, query, year) for wine in readings]


def _rank(fit: Fit) -> float:
    # Both lists may hold the wine, and then the owner's spelling should win.
    return -round(fit.score + _trace(fit) + (0 if fit.listed_by_us else OWNERS_EDGE), 3)


def _trace(fit: Fit) -> float:
    """Credit for a producer's name that is there, but too badly read to count as seen."""
    lost = "".join(untitled(fit.producer.missing))
    likeness = fit.query.likeness(lost) if len(lost) > 4 else 0.0
    return likeness if likeness >= 0.6 else 0.0


def _complete(fit: Fit) -> bool:
    own_name = set(distinctive(fit.name.seen)) - everyday()
    named = fit.has_producer or (bool(own_name) and fit.name.whole and not fit.eponymous and bool(fit.context))
    missing = untitled(fit.name.missing)
    # Labels often leave out the grape or the colour that a catalogue adds to a name.
    implied = bool(own_name) and not distinctive(missing) and vocabulary("rank").isdisjoint(missing)
    return named and (not missing or implied)


def _supported(fit: Fit) -> bool:
    """Whether more than one stray word speaks for the wine."""
    if fit.listed_by_us and _inside_a_longer_name(fit):
        return False
    if fit.has_producer and not fit.producer.slips and (len(fit.producer.seen) > 1 or fit.name.seen or fit.context):
        return True
    seen = {*fit.producer.seen, *fit.name.seen}
    missing = {*fit.producer.missing, *fit.name.missing}
    telling = [word for word in seen if weight(word) == 1]
    trace = _trace(fit)
    enough = sum(map(weight, seen)) + trace >= 0.6 * sum(map(weight, missing))
    return bool(telling or (trace and fit.name.seen)) and fit.score + trace >= 1 and enough


def _inside_a_longer_name(fit: Fit) -> bool:
    """Whether each line with the producer on it holds another name too, as Larrivet Haut-Brion does."""
    tokens = fit.query.tokens
    lines = {tokens[at].line for at in fit.producer.positions if weight(tokens[at].word) > 0.2}
    others = (token for at, token in enumerate(tokens) if at not in fit.named and token.word.isalpha())
    crowded = {token.line for token in others if weight(token.word) == 1}
    return bool(lines) and lines <= crowded and (fit.eponymous or bool(fit.name.missing))


def _contradicted(fit: Fit) -> bool:
    """The label shows a grape or a place, none of which is this wine's, and the wine's own name is not all there."""
    if not untitled(fit.name.missing) and fit.has_producer and not fit.listed_by_us:
        return False
    mentions = [mention for mention in fit.query.mentions if fit.producer.positions.isdisjoint(mention.positions)]
    grapes = {variety(mention.grape) for mention in mentions if mention.grape}
    if grapes and fit.entry.grapes and grapes.isdisjoint(map(variety, fit.entry.grapes)):
        return True
    places = {at for m in mentions if m.place and m.place.region for at in m.positions}
    return bool(places) and places.isdisjoint(fit.context | fit.named) and (fit.listed_by_us or not fit.has_producer)


def _describe(text: str, query: Query, year: int, maker: Fit | None) -> Wine:
    wine = facts(query, year, maker.producer.positions if maker else frozenset())
    if maker:
        return evolve(wine, producer=maker.entry.producer, confidence=KNOWN_PRODUCER)
    if producer := _titled_line(text):
        return evolve(wine, producer=producer[: MAX_LENGTH["producer"]], confidence=OWN_WORDS)
    return evolve(wine, confidence=NO_NAME) if wine.grapes or wine.region else Wine()


def _titled_line(text: str) -> str | None:
    """The first short line that starts or ends with a title such as Château. A lone title joins its neighbour."""
    lines = [line.strip() for line in text.splitlines() if name_words(line)]
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if vocabulary("trailing").issuperset(name_words(line)):
            line = f"{previous} {line}".strip()
        elif all(word in vocabulary("title") or word in LINKS for word in name_words(line)):
            line = f"{line} {following}"
        words = name_words(line)
        titled = not vocabulary("title").isdisjoint((words[0], words[-1])) and "bouteille" not in words
        if titled and len(words) < 7 and any(word.isalpha() and word not in LINKS for word in distinctive(words)):
            return line.title() if line.isupper() else line
    return None


def _without_founding_year(wine: Wine, query: Query, year: int) -> Wine:
    old = {
        at: word for at, word in enumerate(query.words) if query.tokens[at].dated and word < str(year - OLDEST_LIKELY)
    }
    return evolve(wine, vintage=vintage(query.tokens, year, old)) if wine.vintage in old.values() else wine
