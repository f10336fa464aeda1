"""Handlers and the reader of the commands that work in every state."""

from turnchart.engine import Reading, Refusal, Turn
from turnchart.flows.parts._command_words import is_negated_command, read_command

NOTHING_CHANGED = Refusal("All right, nothing has changed.")


def read_commands(turn: Turn, text: str) -> Reading:
    """For `Chart(commands=...)`, together with the transitions of `global_commands`."""
    return read_command(text) or (NOTHING_CHANGED if is_negated_command(text) else None)


def draw_divider(turn: Turn) -> Turn:
    return turn.say("Starting afresh.", variant="divider")


def close(turn: Turn) -> Turn:
    return turn.say("Goodbye. Everything stays as it is, for when you come back.", variant="info", close=True)
