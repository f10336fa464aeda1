"""The service for `MatchText`: which intent's examples a sentence is nearest to, if it is near any."""

import math
from collections import Counter
from functools import lru_cache
from typing import Any

import numpy
from attrs import frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import MatchText
from turnchart.engine._services import Call
from turnchart.engine.models._encoder import Encode, Encoder

# Chosen on CLINC's sentences. docs/understanding.md gives the figures.
_SURE, _POSSIBLE = 0.33, 0.25
_LEAD = 0.045
_SHRINKAGE = 0.25
_WEIGHT_OF_WORDS = 0.15
_OFFERED = 4


@frozen
class TextMatcher:
    chart: Chart
    encoder: Encoder

    def __call__(self, effect: MatchText, call: Call) -> tuple[str, ...]:
        node, valid = self.chart.hierarchy.nodes.get(effect.state), set(effect.labels)
        examples = tuple((it.label, *it.examples) for it in (node.intents if node else ()) if it.label in valid)
        if not examples:
            return ()
        cosines, scores = _classifier(self.encoder.encode, examples).weigh(effect.text)
        best, *others = numpy.argsort(-scores)[:_OFFERED]
        if cosines[best] >= _SURE and all(scores[best] - scores[other] >= _LEAD for other in others):
            return (examples[best][0],)
        return tuple(examples[at][0] for at in (best, *others)) if others and cosines[best] >= _POSSIBLE else ()


class _Classifier:
    """Nearest centroid, after the directions in which one intent's examples differ have been played down."""

    def __init__(self, encode: Encode, examples: tuple[tuple[str, ...], ...]) -> None:
        self._encode = encode
        encoded = [[encode(text) for text in texts] for texts in examples]
        vectors = [numpy.array([it.vector for it in each]) for each in encoded]
        centroids = numpy.array([each.mean(axis=0) for each in vectors])
        residuals = numpy.vstack([each - each.mean(axis=0) for each in vectors])
        spread, directions = numpy.linalg.eigh(residuals.T @ residuals)
        self._whitening = directions / numpy.sqrt(spread.clip(0) / _SHRINKAGE + 1)
        self._centroids, self._whitened = _unit(centroids), _unit(centroids @ self._whitening)
        self._tokens = [frozenset().union(*(it.tokens for it in each)) for each in encoded]
        self._users = Counter(token for tokens in self._tokens for token in tokens)

    def weigh(self, text: str) -> tuple[Any, Any]:
        """For each intent, how near the text is, and a score that tells near neighbours apart."""
        said = self._encode(text)
        rarity = {token: math.log(len(self._tokens) / (self._users[token] or 1)) for token in said.tokens}
        shared = numpy.array([sum(rarity[token] for token in said.tokens & tokens) for tokens in self._tokens])
        scores = self._whitened @ _unit(said.vector @ self._whitening)
        return self._centroids @ said.vector, scores + _WEIGHT_OF_WORDS * shared / (sum(rarity.values()) or 1)


_classifier = lru_cache(maxsize=64)(_Classifier)


def _unit(vectors: Any) -> Any:
    return vectors / numpy.linalg.norm(vectors, axis=-1, keepdims=True)
