"""A model's guess at a wine, held against what the user typed and what the label says."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Literal

from attrs import evolve, frozen
from pydantic import Field
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from turnchart.flows._wine import reference
from turnchart.flows._wine.effects import Identify
from turnchart.flows._wine.models.fields import Answer, Confidence, NoneIsEmpty, one_of, text
from turnchart.flows._wine.names import key, name_words, similar
from turnchart.flows._wine.reference.lists import vocabulary
from turnchart.flows._wine.reference.mentions import descriptive
from turnchart.flows._wine.values import EARLIEST_VINTAGE, HIGH_CONFIDENCE, MAX_LENGTH, TYPES, Wine

SURE = 85
"""The confidence at which a match by the rules, or the first tier's answer, needs no second opinion."""

_MAX_GRAPES = 20
_PLACE = ("region", "appellation", "country")
_NON_VINTAGE = re.compile(r"\b(?:n[./]?v|non[- ]?vintage)\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?![0-9])")


class Guess(Answer):
    producer: Annotated[str | None, text(MAX_LENGTH["producer"])] = None
    wine_name: Annotated[str | None, text(MAX_LENGTH["wine_name"])] = None
    vintage: Annotated[str | None, text(20)] = None
    region: Annotated[str | None, text(MAX_LENGTH["region"])] = None
    appellation: Annotated[str | None, text(MAX_LENGTH["appellation"])] = None
    country: Annotated[str | None, text(MAX_LENGTH["country"])] = None
    type: Annotated[Literal[TYPES] | None, one_of(*TYPES)] = None  # type: ignore[valid-type]
    grapes: Annotated[list[Annotated[str | None, text(60)]], NoneIsEmpty] = Field(
        default=[], json_schema_extra={"maxItems": _MAX_GRAPES}
    )
    confidence: Confidence = 0


@frozen
class Evidence:
    request: Identify
    typed: Wine
    """What the rules make of the typed text."""
    by_rules: Wine
    """What they make of the text and the label together."""
    look_up: Callable[[str], Wine]
    """What they make of any other text."""
    label: str = ""
    """What OCR read in the picture."""

    def judge(self, guess: Guess) -> Wine:
        wine = _as_wine(guess)
        wine = self._with_rules(self._with_typed_facts(wine if self._supports(wine) else _doubted(wine)))
        wine = evolve(wine, vintage=self.typed.vintage or self._vintage(guess.vintage, wine) or self.by_rules.vintage)
        return _doubted(wine) if self._rejected(wine) else wine

    def shown(self, guess: Guess) -> Wine:
        """As `judge`, but a name that no list has, and that only repeats what was typed, is never confident."""
        wine = self.judge(guess)
        return _doubted(wine) if wine.confidence >= HIGH_CONFIDENCE and self._only_repeats(wine) else wine

    def settles(self, guess: Guess) -> bool:
        """Whether no second opinion is needed. A mere description can confirm no model, so a sure one is enough."""
        described = not (self.label or self.by_rules.producer or self.by_rules.wine_name)
        confidence, claimed = self.strength(guess)
        return confidence >= SURE or (described and claimed >= SURE)

    def strength(self, guess: Guess) -> tuple[int, int]:
        """The confidence shown, then the model's own, which tells apart two guesses that are both held under 70."""
        wine = self.judge(guess)
        return wine.confidence, 0 if self._rejected(wine) else _as_wine(guess).confidence

    @cached_property
    def _written(self) -> str:
        return f"{self.request.text}\n{self.label}"

    @cached_property
    def _written_words(self) -> list[str]:
        return name_words(self._written)

    @property
    def _unchecked(self) -> bool:
        """OCR is not installed or read nothing, so there is only the model's word for what the picture says."""
        return self.request.picture is not None and not self.label

    def _only_repeats(self, wine: Wine) -> bool:
        typed, label = set(name_words(self.request.text)), "".join(name_words(self.label))
        names = (_words(wine.producer), _words(wine.wine_name))
        repeats = any(name and name <= typed and not all(word in label for word in name) for name in names)
        if not repeats:
            return False
        listed = self.look_up(evolve(wine, vintage=None).title)
        return listed.confidence < HIGH_CONFIDENCE or not _same(listed, wine)

    def _rejected(self, wine: Wine) -> bool:
        return any(key(wine.title) == key(wrong.title) for wrong in self.request.rejected)

    def _with_typed_facts(self, wine: Wine) -> Wine:
        """A type, place or grape that the user named stands, unless the word belongs to the name, as in Red Hook."""
        spare = set(self._written_words) - set(name_words(wine.title))
        typed = self.typed

        def named(value: str | None) -> bool:
            return value is not None and spare.issuperset(name_words(value))

        if named(typed.type):
            wine = evolve(wine, type=typed.type)
        if any(named(getattr(typed, name)) and getattr(typed, name) != getattr(wine, name) for name in _PLACE):
            wine = evolve(wine, **{name: getattr(typed, name) for name in _PLACE})
        if any(named(grape) and grape not in wine.grapes for grape in typed.grapes):
            wine = evolve(wine, grapes=typed.grapes)
        return wine

    def _with_rules(self, wine: Wine) -> Wine:
        """The rules win if they are sure, or confident and more so than the model, or if the model names nothing."""
        found = self.by_rules
        stronger = found.confidence >= max(HIGH_CONFIDENCE, min(SURE, wine.confidence + 1))
        if (wine.producer or wine.wine_name) and (not stronger or self._rejected(found)):
            return wine
        if (found.producer or found.wine_name) and not _same(found, wine):
            return found
        gaps = {name: getattr(found, name) or getattr(wine, name) for name in (*_PLACE, "type", "grapes")}
        return evolve(found, **gaps)

    def _vintage(self, vintage: str | None, wine: Wine) -> str | None:
        """The model's vintage, if the input holds it as something other than a part of the name."""
        years = [year for year in _YEAR.findall(self._written) if self._plausible(year)]
        if vintage and _NON_VINTAGE.fullmatch(vintage.rstrip(".")):
            # A label says "non-vintage" by having no year.
            undated = self.request.picture is not None and not years
            return "NV" if undated or _NON_VINTAGE.search(self._written) else None
        if not vintage or not self._plausible(vintage):
            return None
        in_name = vintage in _YEAR.findall(f"{wine.producer} {wine.wine_name}")
        return vintage if self._unchecked or years.count(vintage) > in_name else None

    def _plausible(self, vintage: str) -> bool:
        return bool(_YEAR.fullmatch(vintage)) and EARLIEST_VINTAGE <= int(vintage) <= self.request.year + 1

    def _supports(self, wine: Wine) -> bool:
        """Whether the input names this wine. "Grange" is enough for its producer; "Merlot" or "Penfolds" is not."""
        if self._unchecked:
            return True
        producer = _words(wine.producer)
        name = _words(wine.wine_name) - producer
        if telling := name - descriptive():
            return self._holds(telling)
        return self._holds(producer - descriptive() or producer) and (not name or self._holds(name))

    def _holds(self, name: set[str]) -> bool:
        """All of the name's numbers are written, and at least half of its words."""
        found = set(filter(self._has, name))
        return bool(name) and 2 * len(found) >= len(name) and not any(word.isdigit() for word in name - found)

    def _has(self, word: str) -> bool:
        if word.isdigit() or len(word) < 5:
            return word in self._written_words
        run_together = word in "".join(name_words(self.label))
        return run_together or bool(extractOne(word, self._written_words, scorer=OSA.distance, score_cutoff=1))


def _as_wine(guess: Guess) -> Wine:
    if guess.producer and guess.producer == guess.country:  # A small model copies the message into every field.
        return Wine()
    grapes = dict.fromkeys(reference.grape(name) or name for name in guess.grapes if name)
    region, appellation, country = guess.region, guess.appellation, guess.country
    place = reference.place(region) if region else None
    if place and place.appellation and (not country or key(country) == key(place.country)):
        region, appellation, country = place.region, appellation or place.appellation, place.country
    return Wine(
        producer=guess.producer,
        wine_name=guess.wine_name,
        region=region,
        appellation=appellation,
        country=country,
        type=guess.type,
        grapes=tuple(grapes)[:_MAX_GRAPES],
        confidence=guess.confidence if guess.producer or guess.wine_name else 0,
    )


def _doubted(wine: Wine) -> Wine:
    return evolve(wine, confidence=min(wine.confidence, HIGH_CONFIDENCE - 1))


def _same(a: Wine, b: Wine) -> bool:
    return similar(a.producer or "", b.producer or "") and similar(a.wine_name or "", b.wine_name or "")


def _words(name: str | None) -> set[str]:
    return set(key(name or "").split()) - vocabulary("title") - {"and"}
