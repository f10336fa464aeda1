"""The typed words that are about the conversation. All other text is `submit_text`, for the chart's guards to route."""

import re

from turnchart.engine import Reading
from turnchart.engine.text import fold
from turnchart.flows._sld.context import SldTurn
from turnchart.flows._sld.handlers import LOOP
from turnchart.flows.parts._commands import NOTHING_CHANGED, read_commands

_LONGEST = 100
_UNDO = re.compile(
    r"(?:(?:please|oops|no|sorry|ok|okay|actually|now|just|can you|could you) )*"
    r"(?:(?:undo|revert|take back)(?: (?:that|it|this|again|(?:the |my |that )?last(?: \w+)?))?|take (?:that|it) back)"
    r"(?: (?:please|again|too|thanks))*"
)


def command(turn: SldTurn, text: str) -> Reading:
    """Only a plain "undo" takes edits back; "go back" does not. At a question, either just drops the question."""
    if turn.state == "ready" and len(text) < _LONGEST and _UNDO.fullmatch(fold(text)):
        return "undo"
    reading = read_commands(turn, text)
    # "Do it again" and "don't stop" are requests, where a model is there to hear them.
    for_the_model = reading == NOTHING_CHANGED or (reading == "retry" and not LOOP.can_resume(turn))
    return None if for_the_model and turn.has_model and turn.state == "ready" else reading
