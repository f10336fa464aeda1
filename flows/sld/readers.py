"""The typed words that are about the conversation. All other text is `submit_text`, for the chart's guards to route."""

import re

from turnchart.engine.text import fold
from turnchart.engine.turn import Reading
from turnchart.flows.parts.commands import read_commands
from turnchart.flows.sld.context import SldTurn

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
    return read_commands(turn, text)


def any_text(turn: SldTurn, text: str) -> Reading:
    """A request goes to the tool loop, so no model is first asked to make an action of it."""
    return "submit_text"
