"""Pieces of conversation that any chart can use. Each gives ordinary states or transitions."""

from turnchart.flows.parts._ask_first import ReadBack
from turnchart.flows.parts._commands import read_commands
from turnchart.flows.parts._form import Field, FillField, Form
from turnchart.machines.parts._ask_first import ask_first
from turnchart.machines.parts._commands import global_commands
from turnchart.machines.parts._detour import detour
from turnchart.machines.parts._form import form_step
from turnchart.machines.parts._questions import ask_again, yes_no

__all__ = [
    "Field",
    "FillField",
    "Form",
    "ReadBack",
    "ask_again",
    "ask_first",
    "detour",
    "form_step",
    "global_commands",
    "read_commands",
    "yes_no",
]
