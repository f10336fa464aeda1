"""Typed text that is a command or an answer, and so skips Understand."""

from turnchart.engine import Followed, Reading
from turnchart.engine.text import words
from turnchart.flows._kitchen.context import KitchenTurn
from turnchart.flows._kitchen.phrases import LONGEST, parse
from turnchart.flows._kitchen.phrases.places import locate
from turnchart.flows._kitchen.phrases.remarks import signal_in
from turnchart.flows._kitchen.subdomains import SHOPPING, TASKS
from turnchart.flows._kitchen.think import proposed
from turnchart.flows.parts import read_answer, read_command, read_consent

_LONGEST_ASIDE = 6


def command(turn: KitchenTurn, text: str) -> Reading:
    """ "Never mind" and "forget that" are signals here, which Understand reads."""
    if (name := read_command(text)) is None:
        return _in_a_task(turn, text) if turn.state.startswith("tasks.") else None
    if name == "go_back" and turn.state == "ready" and "undo" in words(text):
        return "submit_text"
    signal = signal_in(text.strip(" .!"))
    is_signal = signal and (signal.signal == "reset" or (signal.signal == "forget" and turn.state == "ready"))
    return "submit_text" if is_signal else name


def _in_a_task(turn: KitchenTurn, text: str) -> Reading:
    """The steps of a recipe sound like orders, so only a request that names a list, or a plain look, is one."""
    commands = parse(text, turn.today).commands
    names_a_list = (place := locate(text[:LONGEST])[0]) and place.table in (SHOPPING, TASKS)
    if commands and (names_a_list or all(one.verb in ("show", "cookable") for one in commands)):
        return "submit_text"
    is_dictated = turn.state == "tasks.add_recipe.asking" and len(words(text)) > _LONGEST_ASIDE and not turn.unprompted
    return {"type": "set_slots", "text": text} if is_dictated else None


def request(turn: KitchenTurn, text: str) -> Reading:
    """What the rules cannot read goes to a model if there is one, and is otherwise matched by its meaning."""
    parsed = turn.has_meaning and not turn.has_model and parse(text, turn.today, turn.context.last)
    return None if parsed and parsed.unread and not parsed.partial else "submit_text"


def answer(turn: KitchenTurn, text: str) -> Reading:
    """ "Yes, delete them" agrees, and "yes, but keep the milk" does not. What is no answer is a new request."""
    # A bare "delete it" is a request here, whose "it" may not be what was proposed.
    given = read_answer(text) and read_consent(text, proposed(turn))
    if given is None or (given.kind == "no" and len(given.rest.split()) > 2):
        return "submit_text"
    return Followed("yes", given.rest) if given.kind == "yes" and given.rest else given.kind
