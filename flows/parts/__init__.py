"""What assistants share. Here are the readers and handlers; `turnchart.machines.parts` has the states."""

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, read_number, read_ordinal
from turnchart.flows.parts._answer_words import opens_sentence
from turnchart.flows.parts._answers import Answer, read_answer
from turnchart.flows.parts._clarification import Clarification, Option, Question
from turnchart.flows.parts._command_words import LAST_CHANGE, read_command
from turnchart.flows.parts._commands import read_commands
from turnchart.flows.parts._consent import read_consent
from turnchart.flows.parts._corrections import read_correction
from turnchart.flows.parts._dates import AmbiguousDate, read_date
from turnchart.flows.parts._money import Price, read_currency, read_price
from turnchart.flows.parts._options import read_option
from turnchart.flows.parts._unread import qualifiers, unread
from turnchart.flows.parts._with_a_model import any_text, has_model

__all__ = [
    "LAST_CHANGE",
    "POLITE_CLOSINGS",
    "POLITE_OPENINGS",
    "AmbiguousDate",
    "Answer",
    "Clarification",
    "Option",
    "Price",
    "Question",
    "any_text",
    "has_model",
    "opens_sentence",
    "qualifiers",
    "read_answer",
    "read_command",
    "read_commands",
    "read_consent",
    "read_correction",
    "read_currency",
    "read_date",
    "read_number",
    "read_option",
    "read_ordinal",
    "read_price",
    "unread",
]
