"""Naming the wine in one typed message."""

from collections.abc import Callable, Mapping, Sequence

from turnchart.flows._wine.identify.describe import describe
from turnchart.flows._wine.identify.fit import Fit, distinctive, ranked, untitled
from turnchart.flows._wine.identify.query import Query
from turnchart.flows._wine.identify.tokens import Token
from turnchart.flows._wine.reference import Entry
from turnchart.flows._wine.reference.entry import CELLAR
from turnchart.flows._wine.reference.lists import vocabulary
from turnchart.flows._wine.reference.mentions import everyday
from turnchart.flows._wine.values import HIGH_CONFIDENCE, Wine

Lookup = Callable[[Mapping[str, float]], list[Entry]]
"""Gives the listed wines that a query's probes point to."""

GUESS = 55
_OWNED = 78


def read(tokens: Sequence[Token], year: int, lookup: Lookup, *, expected: bool = False) -> list[Wine]:
    """The best reading, and then others to offer if the user rejects it."""
    query = Query(tokens)
    fits = ranked(query, lookup(query.probes()))
    sure = [fit for fit in fits if _confidence(fit) >= HIGH_CONFIDENCE]
    if sure and (owned := next((fit for fit in fits if _is_the_same_owned(fit, sure[0])), None)):
        return [owned.wine(year, _OWNED), *(fit.wine(year, GUESS) for fit in sure)]
    own_words = describe(query, year, next(filter(_names_its_producer, fits), None), expected=expected)
    near = [fit for fit in fits if fit in sure or (fit.has_producer and fit.name.positions - fit.producer.positions)]
    others = [fit.wine(year, GUESS) for fit in near]
    if sure and not any(_rivals(sure[0], fit) for fit in sure[1:]):
        return [sure[0].wine(year, _confidence(sure[0])), *others]
    # Several wines bear the name, so it is a name even if nothing else in the message says so.
    if sure and not (own_words.producer or own_words.wine_name):
        own_words = describe(query, year, None, expected=True)
    estate_wines = [fit for fit in fits if _is_the_estate_wine(fit)]
    if len(estate_wines) == 1 and not own_words.wine_name:
        return [estate_wines[0].wine(year, GUESS), own_words]
    return [own_words, *others]


def _is_the_same_owned(fit: Fit, best: Fit) -> bool:
    """A list may call "Monfortino" what the cellar has as "Barolo Monfortino". "Muga Reserva" is no "Gran Reserva"."""
    if fit.entry.source != CELLAR or best.entry.source == CELLAR or fit.unexplained or not fit.named >= best.named:
        return False
    is_unranked = vocabulary("rank").isdisjoint(best.name.seen) or not fit.name.missing
    is_alike = fit.entry.type in (None, best.entry.type) and set(fit.identity[0].split()) & {*best.identity[0].split()}
    has_own_name = distinctive(best.name.seen) and not best.eponymous
    return bool(has_own_name and is_unranked and is_alike and not distinctive(fit.name.missing))


def _is_the_estate_wine(fit: Fit) -> bool:
    """Catalogues list a château's main wine under its appellation, which people do not say."""
    plain = not distinctive(fit.name.seen + fit.name.missing) and not fit.listed_by_us
    return plain and fit.producer.whole and fit.producer.seen[0] == "chateau" and not fit.unexplained


def _confidence(fit: Fit) -> int:
    """Seventy or more only if the query singles the wine out, and says nothing that points elsewhere."""
    return _by_its_words(fit) or (_OWNED if _is_owned_but_for_a_word(fit) else 0)


def _is_owned_but_for_a_word(fit: Fit) -> bool:
    """People shorten the names of their own bottles."""
    said = untitled(dict.fromkeys(fit.producer.seen + fit.name.seen))
    missing = fit.name.missing + fit.producer.missing
    is_telling = set(distinctive(said)) - everyday() and (len(said) > 1 or fit.query.dated)
    # "Fèvre Les Clos" leaves out a first name as well as a place.
    is_short = len(untitled(fit.producer.missing)) == 1 and fit.producer.seen and fit.name.seen
    is_near = 1 <= len(set(untitled(missing))) <= (2 if is_short and not distinctive(fit.name.missing) else 1)
    return fit.entry.source == CELLAR and is_near and bool(is_telling) and not fit.unexplained


def _by_its_words(fit: Fit) -> int:
    name, producer = fit.name, fit.producer
    own_name = [word for word in distinctive(name.seen) if word not in producer.seen]
    if distinctive(name.missing) or (untitled(name.missing) and not own_name) or fit.unexplained:
        return 0
    if not vocabulary("rank").isdisjoint(name.missing):
        return 0
    said = untitled(dict.fromkeys(producer.seen + name.seen))
    if not fit.query.dated and not (producer.whole and len(producer.seen) > 1):
        ordinary = len(said) == 1 and said[0] in everyday()
        doubtful = len(said) == 1 and fit.query.chatty and (fit.slips or name.missing)
        if ordinary or doubtful or all(fit.query.tokens[at].filler for at in fit.named):
            return 0
    if fit.slips and len("".join(said)) < (6 if fit.has_producer else 8):
        return 0
    if fit.has_producer:
        base = 88 if untitled(name.missing) else 96
    elif own_name and not fit.eponymous and not (len(said) == 1 and said[0].isdigit()):
        base = 88 if fit.listed_by_us and not name.missing else 78
    else:
        surname = set(distinctive(producer.seen)) - everyday()
        base = 76 if surname and not (fit.eponymous or producer.slips) else 0
    return base - 4 * fit.slips


def _rivals(best: Fit, other: Fit) -> bool:
    """Whether the query leaves it open which of two wines is meant."""
    if best.has_producer and not untitled(best.name.missing):
        return False
    # Two lists may hold one wine under a longer and a shorter name.
    one, two = ({*" ".join(fit.identity).split()} for fit in (best, other))
    if one == two or (best.entry.source != other.entry.source and (one <= two or two <= one)):
        return False
    return other.named >= best.named and (bool(best.name.missing) or not other.name.missing)


def _names_its_producer(fit: Fit) -> bool:
    """Whether the query names this producer, and not one whose name holds it, as Larrivet Haut-Brion does."""
    sighting, tokens = fit.producer, fit.query.tokens
    core = untitled(sighting.seen)
    if not fit.has_producer or (sighting.slips and len("".join(core)) < 5 + 2 * sighting.slips):
        return False
    if fit.query.chatty and sighting.slips and len("".join(core)) < 8:
        return False
    first, last = min(sighting.positions), max(sighting.positions)
    if everyday().issuperset(core) and not (sighting.whole and len(sighting.seen) > 1):
        # An ordinary word names a producer only next to a grape, place or vintage.
        marks = {at for mention in fit.query.mentions for at in mention.positions}
        marks |= {at for at, token in enumerate(tokens) if token.dated}
        if marks.isdisjoint((first - 1, last + 1)) or sighting.missing or tokens[first].filler:
            return False
    if last + 1 in fit.unexplained and tokens[last + 1].text.startswith("-"):
        return False
    if sighting.whole and not fit.by_alias and not tokens[first].text.startswith("-"):
        return True
    return not any(first - 1 <= at < last for at in fit.unexplained)
