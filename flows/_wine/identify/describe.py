"""What a text says of a wine that is on no list. Every field comes from the user's own words."""

from collections.abc import Sequence

from attrs import evolve

from turnchart.flows._wine.identify.fit import Fit, distinctive
from turnchart.flows._wine.identify.query import Query
from turnchart.flows._wine.identify.tokens import LINKS, spelling, stretches, vintage
from turnchart.flows._wine.reference.lists import vocabulary
from turnchart.flows._wine.reference.mentions import everyday
from turnchart.flows._wine.values import MAX_LENGTH, Wine

KNOWN_PRODUCER = 50
OWN_WORDS = 30
NO_NAME = 10

_PRODUCER_CUES = {"by", "from", "producer"}


def facts(query: Query, year: int, named: frozenset[int] = frozenset()) -> Wine:
    """The vintage, place, type and grapes, leaving out the `named` positions: Château Margaux is not a place."""
    mentions = [mention for mention in query.mentions if named.isdisjoint(mention.positions)]
    places = [mention.place for mention in mentions if mention.place]
    where = max(places, key=lambda place: (bool(place.appellation), bool(place.region)), default=None)
    return Wine(
        vintage=vintage(query.tokens, year, named),
        region=where.region if where else None,
        appellation=where.appellation if where else None,
        country=where.country if where else None,
        type=next((mention.type for mention in mentions if mention.type), None),
        grapes=tuple(dict.fromkeys(mention.grape for mention in mentions if mention.grape)),
    )


def describe(query: Query, year: int, maker: Fit | None, *, expected: bool = False) -> Wine:
    """`maker` is a wine by the producer that the query names. Unless a wine is `expected`, small talk gives nothing."""
    named = maker.producer.positions if maker else frozenset()
    runs = [run for run in stretches(query.tokens, named) if _trim(query, run) or _dated(query, run)]
    main = max(runs, key=lambda run: (not named.isdisjoint(run), _evidence(query, run)), default=[])
    if not (maker or expected or _evidence(query, main) >= 2):
        return Wine()
    producer, name = ([], [at for at in main if at not in named]) if maker else _split(query, main)
    credited = next((run for run in runs if _cued(query, run) and _unlisted(query, run)), None)
    if credited and not maker:
        producer, rest = _split(query, credited)
        producer, rest = (producer, rest) if producer else (_name(query, credited), [])
        name = rest if credited is main else main
    if (maker or producer) and not _name(query, name):
        # The name stands apart: "a Shiraz from Penfolds", "a Penfolds called Moonbeam".
        apart = (run for run in runs if run is not main and run is not credited)
        name = next((run for run in apart if _may_be_a_name(query, run, main)), [])
    if not (maker or producer or _unlisted(query, name)):
        name = []
    producer_text = maker.entry.producer if maker else spelling(query.tokens, producer)
    name_text = spelling(query.tokens, _name(query, name))
    return evolve(
        facts(query, year, named.union(producer)),
        producer=producer_text[: MAX_LENGTH["producer"]] or None,
        wine_name=name_text[: MAX_LENGTH["wine_name"]] or None,
        confidence=KNOWN_PRODUCER if maker else OWN_WORDS if producer or name_text else NO_NAME,
    )


def _evidence(query: Query, run: Sequence[int]) -> int:
    """How strongly a run of words looks like a wine. Two is enough."""
    tokens = [query.tokens[at] for at in run]
    whole_message = len(run) == len(query.tokens)
    own = [query.tokens[at] for at in _unlisted(query, run)]
    unusual = [token for token in own if token.word not in everyday() and token.word.isalpha()]
    points = 0
    for mention in query.mentions:
        if mention.positions[0] in run:
            telling = mention.grape or (mention.place and mention.place.region)
            ordinary = all(query.words[at] in everyday() for at in mention.positions)
            points += 2 if (telling and not ordinary) or (len(own) == 0 and whole_message) else 1
    if _dated(query, run):
        points += 2 if unusual or whole_message or sum(token.capital for token in own) > 1 else 1
    if own and any(token.word in vocabulary("title") - everyday() for token in tokens):
        points += 2 if whole_message or any(token.capital for token in own) else 1
    if unusual and any(token.word in vocabulary("style") for token in tokens):
        points += 1 + whole_message
    if whole_message and unusual and 1 < len(own) < 6 and all(token.capital for token in own):
        points += 2
    return points


def _may_be_a_name(query: Query, run: Sequence[int], main: Sequence[int]) -> bool:
    introduces = _cued(query, main) and run[-1] == main[0] - 2
    called = run[0] > 0 and query.words[run[0] - 1] in ("called", "named")
    return bool(_name(query, run)) and (introduces or called or _evidence(query, run) >= 2)


def _split(query: Query, run: Sequence[int]) -> tuple[list[int], list[int]]:
    """The producer and the name. A producer ends with a title such as Estate, or before a grape, place or style."""
    run = _trim(query, run)
    own = _unlisted(query, run)
    titles = [at for at in run if query.words[at] in vocabulary("title")]
    if not own:
        return (run, []) if titles and titles[0] == run[0] and len(run) > 1 else ([], run)
    if query.words[own[0]].isdigit() and own[0] != run[0]:
        return [], run
    start = min(own[0], *titles[:1]) if titles else own[0]
    while start - 1 in run and query.words[start - 1] in LINKS and query.tokens[start - 1].capital:
        start -= 1
    end = own[0] + 1
    while end in run and (end in own or query.words[end] in LINKS or end in titles):
        end += 1
        if end - 1 in titles and end not in titles:
            break
    rest = [at for at in run if not start <= at < end]
    if not (_name(query, rest) or any(start <= at < end for at in titles)):
        return [], run
    return _trim(query, range(start, end)), rest


def _name(query: Query, run: Sequence[int]) -> list[int]:
    """`run` without its vintage, and without the region, country and type that may follow a name."""
    run = list(run)
    year = next((at for at in reversed(run) if _dated(query, [at])), None)
    if year is not None and _trim(query, run[: run.index(year)]):
        run = run[: run.index(year)]
    run = _trim(query, [at for at in run if at != year])
    for mention in reversed(query.mentions):
        place = mention.place
        if place and not place.appellation and mention.positions[0] in run[bool(place.region) :]:
            after = [at for at in run if at > mention.positions[-1]]
            if all(any(m.type and at in m.positions for m in query.mentions) for at in after):
                run = _trim(query, run[: run.index(mention.positions[0])])
    return run


def _unlisted(query: Query, run: Sequence[int]) -> list[int]:
    """The positions of words that are no grape, place, type, style, title or vintage."""
    mentioned = {at for mention in query.mentions for at in mention.positions}
    plain = vocabulary("style") | vocabulary("title") | LINKS
    return [at for at in run if at not in mentioned and query.words[at] not in plain and not query.tokens[at].dated]


def _dated(query: Query, run: Sequence[int]) -> bool:
    return any(query.tokens[at].dated and not (at and query.words[at - 1] in vocabulary("founded")) for at in run)


def _cued(query: Query, run: Sequence[int]) -> bool:
    """Whether "by", "from" or "the producer is" leads up to the run."""
    before = [word for word in query.words[: run[0]] if word != "is"] if run else []
    return bool(before) and before[-1] in _PRODUCER_CUES


def _trim(query: Query, run: Sequence[int]) -> list[int]:
    """`run` without loose links at its ends. A capital, or a foreign article, starts a name: The Laird, la Tâche."""
    run = list(run)
    while run and query.words[run[-1]] in LINKS and not query.tokens[run[-1]].capital:
        run.pop()
    while run and query.words[run[0]] in ("a", "an", "the", "of", "and"):
        if query.tokens[run[0]].capital and query.words[run[0]] == "the" and distinctive(query.words[run[0] + 1 :][:1]):
            break
        del run[0]
    return run
