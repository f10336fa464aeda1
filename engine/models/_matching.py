"""The service for `MatchText`: which intent's examples a sentence is nearest to, if it is near any."""

from functools import lru_cache
from typing import Any

import numpy
from attrs import frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import MatchText
from turnchart.engine._chart.hierarchy import ROOT
from turnchart.engine._services import Call
from turnchart.engine.models._encoder import Encode, Encoder, unit

# Chosen on CLINC's sentences. docs/understanding.md gives the figures.
_SURE, _POSSIBLE = 0.34, 0.25
_LEAD = 0.08
_SHRINKAGE = 0.25
_RIDGE, _WEIGHT_OF_TOKENS = 0.5, 0.85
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
        # Where a question has been asked, the text is more likely a poor answer than a vague request.
        is_asking = node and node.prompt and effect.state != self.chart.hierarchy.leaf_entered(ROOT)
        is_near = cosines[best] >= (_SURE if is_asking else _POSSIBLE)
        return tuple(examples[at][0] for at in (best, *others)) if others and is_near else ()


class _Classifier:
    """Compares whole sentences, which finds the subject, and their tokens, which tells "read" from "add to" a list.

    Sentences go to the nearest centroid, after the directions in which one intent's examples differ have been played
    down. Tokens go to a ridge regression, which learns that what two intents share speaks for neither.
    """

    def __init__(self, encode: Encode, examples: tuple[tuple[str, ...], ...]) -> None:
        self._encode = encode
        encoded = [[encode(text) for text in texts] for texts in examples]
        vectors = [numpy.array([it.vector for it in each]) for each in encoded]
        centroids = numpy.array([each.mean(axis=0) for each in vectors])
        residuals = numpy.vstack([each - each.mean(axis=0) for each in vectors])
        spread, directions = numpy.linalg.eigh(residuals.T @ residuals)
        self._whitening = directions / numpy.sqrt(spread.clip(0) / _SHRINKAGE + 1)
        self._centroids, self._whitened = unit(centroids), unit(centroids @ self._whitening)
        tokens = [it.tokens for each in encoded for it in each]
        self._tokens, self._lengths = numpy.vstack(tokens), numpy.array([len(it) for it in tokens])
        intents = numpy.repeat(numpy.eye(len(examples)), [len(each) for each in examples], axis=0)
        overlaps = numpy.array([self._overlaps(it) for it in tokens])
        self._votes = numpy.linalg.solve(overlaps + _RIDGE * numpy.eye(len(tokens)), intents - intents.mean(axis=0))

    def weigh(self, text: str) -> tuple[Any, Any]:
        """For each intent, how near the text is, and a score that tells near neighbours apart."""
        said = self._encode(text)
        whole, parts = self._whitened @ unit(said.vector @ self._whitening), self._overlaps(said.tokens) @ self._votes
        return self._centroids @ said.vector, whole + _WEIGHT_OF_TOKENS * parts

    def _overlaps(self, tokens: Any) -> Any:
        """With each example: how like each token of either is to the nearest of the other, on average."""
        likeness, starts = tokens @ self._tokens.T, self._lengths.cumsum() - self._lengths
        of_text = numpy.maximum.reduceat(likeness, starts, axis=1).mean(axis=0)
        return (of_text + numpy.add.reduceat(likeness.max(axis=0), starts) / self._lengths) / 2


_classifier = lru_cache(maxsize=64)(_Classifier)
