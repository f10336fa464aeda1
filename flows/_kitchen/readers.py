"""Typed text that is a command or an answer, and so skips Understand."""

from turnchart.engine import Followed, Reading
from turnchart.flows._kitchen.context import KitchenTurn
from turnchart.flows._kitchen.phrases.remarks import signal_in
from turnchart.flows.parts import read_answer, read_command, read_consent


def command(turn: KitchenTurn, text: str) -> Reading:
    """ "Never mind" and "forget that" are signals here, which Understand reads."""
    if (name := read_command(text)) is None:
        return None
    signal = signal_in(text.strip(" .!"))
    is_signal = signal and (signal.signal == "reset" or (signal.signal == "forget" and turn.state == "ready"))
    return "submit_text" if is_signal else name


def answer(turn: KitchenTurn, text: str) -> Reading:
    """ "Yes, delete them" agrees, and "yes, but keep the milk" does not. What is no answer is a new request."""
    # A bare "delete it" is a request here, whose "it" may not be what was proposed.
    given = read_answer(text) and read_consent(text, turn.context.request.proposal)
    if given is None or (given.kind == "no" and len(given.rest.split()) > 2):
        return "submit_text"
    return Followed("yes", given.rest) if given.kind == "yes" and given.rest else given.kind
