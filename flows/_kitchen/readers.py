"""Typed text that is a command or an answer, and so skips Understand."""

import re

from turnchart.engine import Followed, Reading
from turnchart.engine.text import words
from turnchart.flows._kitchen import dictating
from turnchart.flows._kitchen.context import KitchenTurn, as_earlier
from turnchart.flows._kitchen.phrases import LONGEST, parse
from turnchart.flows._kitchen.phrases.following import follow_up
from turnchart.flows._kitchen.phrases.remarks import signal_in
from turnchart.flows._kitchen.phrases.sentence import is_plainly_a_request
from turnchart.flows._kitchen.think import proposed
from turnchart.flows.parts import read_answer, read_command, read_consent

_HOW_TO = re.compile(
    r"(?:(?:how (?:do|can|would) (?:i|you)|how to|is there (?:a|any) way to) (?:undo|redo|revert|reverse|take .*back"
    r"|(?:add|remove|delete|tick|correct|change)(?: off)? (?:an? )?(?:\w*things?|items?|stuff|recipes?|mistakes?))"
    r"|(?:how|what) does (?:undo|redo))\b",
    re.I,
)
_ABOUT_THE_PROPOSAL = re.compile(
    r"(?:\w+, )?(?:(?:and|but|so) )?(?:(?:what|which) (?:\w+ )?)?(?:would|will|does|won't) (?:that|this|it|you|i|be)\b"
    r"(?! (?:please|mind|add|put|show)).*\?",
    re.I,
)


def command(turn: KitchenTurn, text: str) -> Reading:
    """ "Never mind" and "forget that" are signals here, which Understand reads."""
    if turn.state == "dictating":
        return dictating.read(turn, text)
    if (name := "help" if _HOW_TO.match(text) else read_command(text)) is None:
        # Another request ends a task, though "Friday" or a dish's name may look like one.
        is_in_a_task = turn.state.startswith("tasks.")
        return "submit_text" if is_in_a_task and is_plainly_a_request(text, turn.today) else None
    if name == "go_back" and turn.state == "ready" and "undo" in words(text):
        return "submit_text"
    signal = signal_in(text.strip(" .!"))
    is_signal = signal and (signal.signal == "reset" or (signal.signal == "forget" and turn.state == "ready"))
    return "submit_text" if is_signal else name


def request(turn: KitchenTurn, text: str) -> Reading:
    """What the rules cannot read goes to a model if there is one, and is otherwise matched by its meaning."""
    parsed = turn.has_meaning and not turn.has_model and parse(text, turn.today, turn.context.last)
    is_unread = parsed and parsed.unread and not parsed.partial
    return (
        None
        if parsed and is_unread and not follow_up(text, parsed, turn.context.earlier, turn.today)
        else "submit_text"
    )


def answer(turn: KitchenTurn, text: str) -> Reading:
    """ "Yes, delete them" agrees, and "yes, but keep the milk" does not. What is no answer is a new request."""
    parsed = parse(text, turn.today)
    if follow_up(text, parsed, as_earlier(turn.context.request), turn.today):
        return "submit_text"
    if _ABOUT_THE_PROPOSAL.fullmatch(text[:LONGEST].strip()) and not parsed.commands:
        return "repeat"  # The proposal names all that would change.
    # A bare "delete it" is a request here, whose "it" may not be what was proposed.
    given = read_answer(text) and read_consent(text, proposed(turn))
    if given is None or (given.kind == "no" and len(given.rest.split()) > 2):
        return "submit_text"
    return Followed("yes", given.rest) if given.kind == "yes" and given.rest else given.kind
