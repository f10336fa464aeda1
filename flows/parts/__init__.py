"""What assistants share. Here are the pure readers of typed English; `turnchart.machines.parts` has the states."""

from turnchart.flows.parts._answers import Answer, read_answer
from turnchart.flows.parts._command_words import read_command
from turnchart.flows.parts._dates import AmbiguousDate, read_date
from turnchart.flows.parts._money import Price, read_currency, read_price
from turnchart.flows.parts._options import read_option

__all__ = [
    "AmbiguousDate",
    "Answer",
    "Price",
    "read_answer",
    "read_command",
    "read_currency",
    "read_date",
    "read_option",
    "read_price",
]
