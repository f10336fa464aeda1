"""Kinds of value, each found inside a sentence, and `read_values`, which shares a sentence among several of them."""

from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.values._choices import Choice, YesNo
from turnchart.flows.values._date import Date
from turnchart.flows.values._gloss import in_english
from turnchart.flows.values._kind import Found, Kind
from turnchart.flows.values._numbers import Amount, Integer, Money, Number
from turnchart.flows.values._reading import Heard, Wanted, read_values
from turnchart.flows.values._text import Text
from turnchart.flows.values._time import Time

__all__ = [
    "Amount",
    "Choice",
    "Date",
    "Found",
    "Heard",
    "Integer",
    "InvalidValue",
    "Kind",
    "Money",
    "Number",
    "Text",
    "Time",
    "Wanted",
    "YesNo",
    "in_english",
    "read_values",
]
