"""Commands in the wine conversation.

A command is a whole message, and no trigger or filler is a wine indicator, so "Château Cancel" is never one.
"""

from turnchart.engine.text import words
from turnchart.flows.parts import read_command

_MOST_WORDS = 6
WINE_COMMANDS = {
    f"{verb} {which} wine".strip(): "start_over"
    for verb in ("", "try", "try a", "identify", "identify a", "start a", "start with a")
    for which in ("new", "different", "another")
}


def read_wine_command(text: str) -> str | None:
    """As `read_command`, with "new wine" and its like. A message of more than six words is a search."""
    command = read_command(text, WINE_COMMANDS)
    return command if command and len(words(text)) <= _MOST_WORDS else None
