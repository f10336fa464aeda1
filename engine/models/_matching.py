"""The service for `MatchText`: which intent's examples a sentence is nearest to, if it is near any."""

import math
from collections.abc import Sequence

from attrs import frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import MatchText
from turnchart.engine._services import Call
from turnchart.engine.models._encoder import Encoder, Encoding

# Cosines, chosen on two of CLINC's domains. docs/understanding.md gives the figures for the others.
_SURE, _POSSIBLE = 0.37, 0.25
_LEAD = 0.03
_WEIGHT_OF_WORDS = 0.15
_OFFERED = 3


@frozen
class TextMatcher:
    chart: Chart
    encoder: Encoder

    def __call__(self, effect: MatchText, call: Call) -> tuple[str, ...]:
        node = self.chart.hierarchy.nodes.get(effect.state)
        intents = [intent for intent in (node.intents if node else ()) if intent.label in effect.labels]
        if not intents:
            return ()
        said = self.encoder(effect.text)
        centres = [_centre([self.encoder(text) for text in (intent.label, *intent.examples)]) for intent in intents]
        cosines = [float(centre.vector @ said.vector) for centre in centres]
        shares = _shares_of_words(said, centres)
        scores = [cosine + _WEIGHT_OF_WORDS * share for cosine, share in zip(cosines, shares, strict=True)]
        best, *others = sorted(range(len(intents)), key=scores.__getitem__, reverse=True)[:_OFFERED]
        if cosines[best] >= _SURE and all(scores[best] - scores[other] >= _LEAD for other in others):
            return (intents[best].label,)
        return tuple(intents[at].label for at in (best, *others)) if others and cosines[best] >= _POSSIBLE else ()


def _centre(examples: Sequence[Encoding]) -> Encoding:
    total = sum((example.vector for example in examples[1:]), examples[0].vector)
    return Encoding(total / math.sqrt(total @ total), frozenset().union(*(example.tokens for example in examples)))


def _shares_of_words(said: Encoding, intents: Sequence[Encoding]) -> list[float]:
    """How much of the sentence each intent's examples hold, rare words weighing more. It parts near neighbours."""
    weights = {it: math.log(len(intents) / (sum(it in intent.tokens for intent in intents) or 1)) for it in said.tokens}
    total = sum(weights.values()) or 1.0
    return [sum(weights[token] for token in said.tokens & intent.tokens) / total for intent in intents]
