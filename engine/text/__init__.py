"""The reading of typed text that the engine itself needs. `turnchart.flows.parts` builds on it."""

from turnchart.engine.text._decoding import decode, decode_stream
from turnchart.engine.text._filler import GREETINGS, POLITE_CLOSINGS, POLITE_OPENINGS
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
from turnchart.engine.text._picking import pick
from turnchart.engine.text._quantities import read_quantity
from turnchart.engine.text._quoting import counted, listed, quoted, tidy

__all__ = [
    "CARDINAL",
    "GREETINGS",
    "ORDINAL",
    "POLITE_CLOSINGS",
    "POLITE_OPENINGS",
    "Numeral",
    "counted",
    "decode",
    "decode_stream",
    "find_numbers",
    "fold",
    "in_digits",
    "listed",
    "pick",
    "quoted",
    "read_number",
    "read_ordinal",
    "read_quantity",
    "tidy",
    "words",
]
