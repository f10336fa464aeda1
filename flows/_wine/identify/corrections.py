"""Following a wine through several messages, of which the later ones correct the earlier."""

import re
from collections.abc import Sequence

from attrs import evolve

from turnchart.flows._wine.identify.describe import KNOWN_PRODUCER, OWN_WORDS
from turnchart.flows._wine.identify.tokens import LINKS, Token, tokenize
from turnchart.flows._wine.identify.typed import Lookup, read
from turnchart.flows._wine.names import key, similar
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.values import HIGH_CONFIDENCE, Wine

MOST_LINES = 8
MOST_WORDS = 40
LONGEST_CORRECTION = 12

# "It's Bin 707, not Grange". A capital Not may start a name.
_DENIAL = re.compile(
    r"\b(?:not|isn['’]?t|wasn['’]?t|instead of|rather than) (?:(?!\b(?:but|it['’]?s)\b)[^,;.!?]){1,60}"
)


def follow(text: str, year: int, lookup: Lookup, readings: Sequence[Wine] = (Wine(),)) -> Sequence[Wine]:
    """The readings of `text`, best first, given the `readings` of whatever came before it."""
    lines = [line for line in text.splitlines() if line.strip()]
    for line in lines[:1] + lines[1:][1 - MOST_LINES :]:
        known = readings[0] != Wine()
        tokens = _window(tokenize(_DENIAL.sub(" , ", line) if known or "," in line else line, year))
        readings = _correct(readings, tokens, year, lookup) if known else read(tokens, year, lookup)
    return readings


def _window(tokens: list[Token]) -> list[Token]:
    """Of a long message, the part around the first wine that it names, or else around its first year."""
    if len(tokens) <= MOST_WORDS:
        return tokens
    step = MOST_WORDS // 4
    starts = range(0, len(tokens), step)
    named = (at for at in starts if names_a_wine(" ".join(token.word for token in tokens[at : at + 2 * step])))
    dated = (at - step for at, token in enumerate(tokens) if token.dated)
    start = max(next(named, next(dated, 0)) - step // 2, 0)
    return tokens[start : start + MOST_WORDS]


def _correct(readings: Sequence[Wine], tokens: list[Token], year: int, lookup: Lookup) -> list[Wine]:
    before = readings[0]
    alone = read(tokens, year, lookup, expected=True)
    said = alone[0]
    words = [token for token in tokens if not token.filler]
    if all(token.dated or token.word in LINKS or token.word in ("vintage", "year") for token in words):
        return [evolve(wine, vintage=said.vintage or wine.vintage) for wine in readings]

    producer = tokenize(before.producer or "", year)
    name = tokenize(before.wine_name or " ".join(before.grapes) or before.appellation or "", year)
    # The message may add to the name, replace the name, replace the producer, or name another wine.
    mixes = (producer + name + words, producer + words, tokens, words + name)
    for mix in mixes if len(words) <= LONGEST_CORRECTION else (tokens,):
        mixed = alone if mix is tokens else read(mix, year, lookup)
        if mixed[0].confidence >= HIGH_CONFIDENCE:
            vintage = None if _is_another_wine(before, mixed[0]) else before.vintage
            return [evolve(wine, vintage=wine.vintage or vintage) for wine in mixed]
    if not (said.producer or said.wine_name) or _reads_as_a_name(tokens, said, year, lookup):
        return [_merge(before, said)]
    return list(readings)


def _is_another_wine(before: Wine, now: Wine) -> bool:
    pairs = ((before.producer, now.producer), (before.wine_name, now.wine_name))
    return all(old and new and not similar(old, new) for old, new in pairs)


def _reads_as_a_name(tokens: list[Token], said: Wine, year: int, lookup: Lookup) -> bool:
    """Whether unknown words are a correction, as in "it's Bin 999", and not small talk."""
    words = {token.word for token in tokens}
    cued = not words.isdisjoint(("its", "called", "name", "producer", "by", "from", "actually", "meant"))
    return cued or not any(token.filler for token in tokens) or read(tokens, year, lookup)[0] != Wine()


def _merge(before: Wine, said: Wine) -> Wine:
    """What was said, with its gaps filled from before. A new name drops the facts that a list gave for the old one."""
    producer, name = said.producer or before.producer, said.wine_name or before.wine_name
    if before.wine_name and not (before.producer or said.producer) and said.wine_name:
        producer, name = said.wine_name, before.wine_name
    same_producer = key(producer or "") == key(before.producer or "")
    if not same_producer and before.wine_name == before.producer:
        name = said.wine_name
    confidence = before.confidence
    if not same_producer or key(name or "") != key(before.wine_name or ""):
        listed = (before if same_producer else said).confidence >= KNOWN_PRODUCER
        confidence = KNOWN_PRODUCER if listed else OWN_WORDS
        if before.confidence > KNOWN_PRODUCER:
            before = Wine(vintage=before.vintage)
    elif said.country and before.country and said.country != before.country:  # Then it is not the listed wine.
        confidence = min(confidence, KNOWN_PRODUCER)
    where = said if said.region or (said.country and said.country != before.country) else before
    return evolve(
        where,
        producer=producer,
        wine_name=name,
        vintage=said.vintage or before.vintage,
        type=said.type or before.type,
        grapes=said.grapes or before.grapes,
        confidence=confidence,
    )
