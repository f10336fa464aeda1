"""The reading of typed text that the engine itself needs. `turnchart.flows.parts` builds on it."""

from turnchart.engine.text._folding import fold, words

__all__ = ["fold", "words"]
