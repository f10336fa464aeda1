"""The typed words that are about the conversation. All other text is `submit_text`, for the chart's guards to route."""

import re

from turnchart.engine import Reading, Refusal
from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, fold
from turnchart.flows._sld.context import SldTurn
from turnchart.flows._sld.handlers import LOOP
from turnchart.flows.parts import read_commands

_LONGEST = 100
_UNDO = re.compile(
    rf"(?:(?:{'|'.join(POLITE_OPENINGS)}|no) )*"
    r"(?:(?:undo|revert|take back)(?: (?:that|it|this|again|(?:the |my |that )?last(?: \w+)?))?|take (?:that|it) back)"
    rf"(?: (?:{'|'.join(POLITE_CLOSINGS)}|again))*"
)


def command(turn: SldTurn, text: str) -> Reading:
    """Only a plain "undo" takes edits back; "go back" does not. At a question, either just drops the question."""
    if turn.state == "ready" and len(text) < _LONGEST and _UNDO.fullmatch(fold(text)):
        return "undo"
    reading = read_commands(turn, text)
    # "Do it again" and "don't stop" are requests, where a model is there to hear them.
    for_the_model = isinstance(reading, Refusal) or (reading == "retry" and not LOOP.can_resume(turn))
    return None if for_the_model and turn.has_model and turn.state == "ready" else reading
