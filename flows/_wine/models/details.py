"""A model's account of a wine, cut down to what is in range and, for scores and prices, what has a source."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated
from urllib.parse import urlsplit

from turnchart.engine.models import Completion, Source
from turnchart.engine.text import words
from turnchart.flows._wine import reference
from turnchart.flows._wine.models.fields import Answer, Confidence, NoneIsEmpty, never_null, one_of, text
from turnchart.flows._wine.values import (
    EARLIEST_VINTAGE,
    MAX_LENGTH,
    CriticScore,
    DrinkWindow,
    Enrichment,
    GrapeShare,
    Wine,
)

_BODIES = ("Light", "Medium-Light", "Medium", "Medium-Full", "Full")
_LEVELS = ("Low", "Medium-Low", "Medium", "Medium-High", "High")
_SWEETNESS = ("Dry", "Off-Dry", "Medium-Sweet", "Sweet")
_MATURITY = ("young", "ready", "peak", "declining")
_LONGEST_LIFE = 150
_MOST = 20
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_SCORE_OR_PRICE = re.compile(
    r"[$£€¥] ?\d|\d ?(?:[$£€]|/ ?100\b|(?:points?|pts|dollars|euros?|pounds|USD|GBP|EUR)\b)|\d-point\b"
    r"|\b(?:USD|GBP|EUR) ?\d|\b(?:scor(?:ed?|es|ing)|rat(?:ed|ing))\b[^.]{0,30}\b(?:[5-9]\d|100)\b",
    re.IGNORECASE,
)

Prose = Annotated[str | None, text(2000), never_null()]
Name = Annotated[str | None, text(100), never_null()]
Level = Annotated[str | None, one_of(*_LEVELS), never_null(*_LEVELS)]


class Share(Answer):
    grape: Name = None
    percentage: float | None = None


class Window(Answer):
    start: int | None = None
    end: int | None = None
    maturity: Annotated[str | None, one_of(*_MATURITY), never_null(*_MATURITY)] = None


class Score(Answer):
    critic: Name = None
    score: float | None = None
    year: int | None = None
    source: int | None = None


class Price(Answer):
    amount: float | None = None
    currency: Annotated[str | None, text(3), never_null()] = None
    source: int | None = None


class Details(Answer):
    overview: Prose = None
    tasting_notes: Prose = None
    pairing_notes: Prose = None
    production_method: Prose = None
    appellation: Annotated[str | None, text(MAX_LENGTH["appellation"]), never_null()] = None
    grape_varieties: Annotated[list[Share], NoneIsEmpty] = []  # noqa: RUF012
    alcohol_content: float | None = None
    drink_window: Window | None = None
    body: Annotated[str | None, one_of(*_BODIES), never_null(*_BODIES)] = None
    tannin: Level = None
    acidity: Level = None
    sweetness: Annotated[str | None, one_of(*_SWEETNESS), never_null(*_SWEETNESS)] = None
    confidence: Confidence = 0


class SourcedDetails(Details):
    critic_scores: Annotated[list[Score], NoneIsEmpty] = []  # noqa: RUF012
    average_price: Price | None = None


def checked(details: Details, wine: Wine, year: int, notes: Completion) -> Enrichment:
    """`notes` is the web search that the details were drawn from, and has no sources if there was none."""
    vintage = int(wine.vintage) if wine.vintage and wine.vintage.isdecimal() else EARLIEST_VINTAGE
    weakest, strongest = {"Fortified": (15, 26), None: (5, 26)}.get(wine.type, (5, 17))
    alcohol = details.alcohol_content
    sourced = details if isinstance(details, SourcedDetails) else SourcedDetails()
    price, price_source = _price(sourced.average_price, notes)
    return Enrichment(
        overview=_prose(details.overview),
        tasting_notes=_prose(details.tasting_notes),
        pairing_notes=_prose(details.pairing_notes),
        production_method=_prose(details.production_method),
        appellation=details.appellation,
        grape_varieties=_blend(details.grape_varieties),
        alcohol_content=alcohol if alcohol and weakest <= alcohol <= strongest else None,
        drink_window=_window(details.drink_window, range(vintage, year + _LONGEST_LIFE)),
        critic_scores=_scores(sourced.critic_scores, notes, range(vintage, year + 1)),
        body=details.body,
        tannin=details.tannin,
        acidity=details.acidity,
        sweetness=details.sweetness,
        average_price=price,
        price_source=price_source,
        confidence=details.confidence / 100,
    )


def _prose(prose: str | None) -> str | None:
    """Without any sentence that gives a score or a price, which would escape the need for a source."""
    sentences = re.split(r"(?<=[.!?]) ", prose or "")
    return " ".join(sentence for sentence in sentences if not _SCORE_OR_PRICE.search(sentence)) or None


def _blend(shares: list[Share]) -> tuple[GrapeShare, ...]:
    """The grapes, with their percentages only if those make a whole."""
    parts = {reference.grape(share.grape) or share.grape: share.percentage for share in shares[:_MOST] if share.grape}
    known = {grape: round(part) for grape, part in parts.items() if part is not None and 0.5 < part <= 100}
    whole = 95 <= sum(known.values()) <= 105
    return tuple(GrapeShare(grape, known.get(grape) if whole else None) for grape in parts)


def _window(window: Window | None, years: range) -> DrinkWindow | None:
    if window is None:
        return None
    given = [year for year in (window.start, window.end) if year is not None]
    sound = (given or window.maturity) and given == sorted(given) and all(year in years for year in given)
    return DrinkWindow(window.start, window.end, window.maturity) if sound else None


def _scores(scores: list[Score], notes: Completion, years: range) -> tuple[CriticScore, ...]:
    """Those with a source, whose critic and number stand together on one line of the notes."""
    lines = [set(words(line)) for line in notes.text.splitlines()]
    kept = (
        CriticScore(one.critic, int(one.score), one.year if one.year in years else None)
        for one in scores[:_MOST]
        if one.critic and one.score and one.score in range(50, 101) and _source(one.source, notes)
        if any({*words(one.critic), str(int(one.score))} <= line for line in lines)
    )
    return tuple(dict.fromkeys(kept))


def _price(price: Price | None, notes: Completion) -> tuple[str | None, str | None]:
    """The amount, if the notes hold it, and its source with the currency that it is quoted in."""
    source = _source(price.source, notes) if price else None
    if not (price and source):
        return None, None
    amount = next((number for number in _numbers(notes.text) if float(number) == price.amount), None)
    if not amount:
        return None, None
    site = urlsplit(source.url).hostname or source.url
    if site == "vertexaisearch.cloud.google.com":  # Gemini cites a redirect, whose title is the site.
        site = source.title or site
    return f"{amount:f}", f"{site}, in {price.currency.upper()}" if price.currency else site


def _source(number: int | None, notes: Completion) -> Source | None:
    return notes.sources[number - 1] if number and 1 <= number <= len(notes.sources) else None


def _numbers(prose: str) -> Iterator[Decimal]:
    """Each number in `prose`. A last group of three digits is thousands, and any other is decimals."""
    for number in _NUMBER.findall(prose):
        *groups, last = re.split(r"[.,]", number)
        yield Decimal("".join(groups) + ("." if groups and len(last) != 3 else "") + last)
