"""The reading of typed text that the engine itself needs. `turnchart.flows.parts` builds on it."""

from turnchart.engine.text._filler import POLITE_CLOSINGS, POLITE_OPENINGS
from turnchart.engine.text._folding import fold, words
from turnchart.engine.text._numbers import (
    CARDINAL,
    ORDINAL,
    Numeral,
    find_numbers,
    in_digits,
    read_number,
    read_ordinal,
)

__all__ = [
    "CARDINAL",
    "ORDINAL",
    "POLITE_CLOSINGS",
    "POLITE_OPENINGS",
    "Numeral",
    "find_numbers",
    "fold",
    "in_digits",
    "read_number",
    "read_ordinal",
    "words",
]
