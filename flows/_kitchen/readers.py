"""Typed text that is a command or an answer, and so skips Understand."""

import re

from turnchart.engine import Reading
from turnchart.engine.text import fold
from turnchart.flows._kitchen.context import KitchenTurn
from turnchart.flows._kitchen.phrases.remarks import signal_in
from turnchart.flows.parts import read_answer, read_command

_ECHO = re.compile(
    r"(?:(?:please|go ahead|and|do|delete|remove|clear|save|it|them|that|those|all|both|everything|the|list) ?)+"
)


def command(turn: KitchenTurn, text: str) -> Reading:
    """ "Never mind" and "forget that" are signals here, which Understand reads."""
    if (name := read_command(text)) is None:
        return None
    signal = signal_in(text.strip(" .!"))
    is_signal = signal and (signal.signal == "reset" or (signal.signal == "forget" and turn.state == "ready"))
    return "submit_text" if is_signal else name


def answer(turn: KitchenTurn, text: str) -> Reading:
    """ "Yes, delete them" agrees, and "yes, but keep the milk" does not. What is no answer is a new request."""
    given = read_answer(text)
    if given is None:
        return "submit_text"
    if given.rest and not _ECHO.fullmatch(fold(given.rest)):
        return "unsure" if given.kind != "no" else "submit_text" if len(given.rest.split()) > 2 else "no"
    return given.kind
