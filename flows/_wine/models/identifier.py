"""The service for `Identify` when a model is set: up through the tiers until one is sure."""

import time
from contextlib import suppress
from functools import partial

from attrs import evolve, frozen

from turnchart.engine import Call, ServiceError
from turnchart.engine.models import Gateway, Picture, Prompt
from turnchart.flows._wine import pictures
from turnchart.flows._wine.effects import Identify
from turnchart.flows._wine.identify import RuleIdentifier, label_text
from turnchart.flows._wine.identify.corrections import follow
from turnchart.flows._wine.models.evidence import Evidence, Guess
from turnchart.flows._wine.models.fields import Preview
from turnchart.flows._wine.values import Wine

_MARGIN = 5.0
"""Seconds kept back from the effect's timeout, so that a slow second tier cannot lose the first one's result."""

_UNNAMED = Wine(confidence=1)

_INSTRUCTIONS = """\
Identify one wine from a person's `messages`, a picture of its label, or both. A later message corrects an earlier one.
`rejected`, if present, lists answers that the person called wrong.
- producer: the estate or brand. wine_name: the cuvée, without producer or year; if it has none, repeat the producer.
- vintage: the four-digit year, or NV, only if it is typed or printed. Never guess it.
- region: the broad one, such as Bordeaux. appellation: the narrow one, such as Margaux.
- confidence: from 0 to 100, how sure you are of the producer and name alone.
Use null for whatever you do not know. If this is not about a wine, every field is null and the confidence is 0."""


@frozen
class ModelIdentifier:
    gateway: Gateway
    rules: RuleIdentifier

    def __call__(self, effect: Identify, call: Call) -> Wine:
        deadline = time.monotonic() + effect.timeout - _MARGIN
        picture = None if effect.picture is None else call.blob(effect.picture)
        prompt = _prompt(effect, picture)
        evidence = self._evidence(effect, call.owner, picture)
        preview = Preview(Guess, evidence.shown, call)
        guess = self.gateway.ask(prompt, Guess, call, on_field=preview.hear)
        # With one model, the second tier would put the same question to the same model.
        if not (evidence.settles(guess) or effect.try_harder) and self.gateway.model(2) != self.gateway.model(1):
            second = evolve(prompt, tier=2, timeout=min(self.gateway.timeout, deadline - time.monotonic()))
            with suppress(ServiceError):
                guess = max(guess, self.gateway.ask(second, Guess, call), key=evidence.strength)
        wine = evidence.shown(guess)
        preview.settle(wine)
        return wine

    def _evidence(self, effect: Identify, owner: str, picture: bytes | None) -> Evidence:
        typed = self.rules.from_text(owner, effect.text, effect.year, effect.rejected)
        # "It's the 2017" names no wine alone, but is true of whichever one the text describes or the picture shows.
        beside = follow(effect.text, effect.year, lambda words: [], [_UNNAMED])[0] if typed == Wine() else typed
        look_up = partial(self.rules.from_text, owner, year=effect.year)
        if picture is None:
            # Only the year: "a white horse on the front" says nothing of the wine's type.
            return Evidence(effect, evolve(typed, vintage=beside.vintage), typed, look_up)
        try:
            label = label_text(picture)
        except ServiceError:  # A model may read what OCR cannot, and needs no OCR at all.
            return Evidence(effect, beside, typed, look_up)
        both = self.rules.from_label(owner, label, effect.year, effect.rejected, text=effect.text)
        return Evidence(effect, beside, both, look_up, label)


def _prompt(effect: Identify, picture: bytes | None) -> Prompt:
    data = {"messages": effect.text.splitlines()}
    if effect.rejected:
        data["rejected"] = [wine.title for wine in effect.rejected]
    shown = () if picture is None else (Picture(pictures.as_jpeg(pictures.prepare(picture))),)
    return Prompt(_INSTRUCTIONS, data, shown, tier=3 if effect.try_harder else 1)
