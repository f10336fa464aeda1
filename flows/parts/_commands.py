"""Handlers and the reader of the commands that work in every state."""

from collections.abc import Mapping

from turnchart.engine import Guard, Reading, Refusal, Turn
from turnchart.flows.parts._command_words import is_negated_command, read_command


def read_commands(turn: Turn, text: str, extra: Mapping[str, str] | None = None) -> Reading:
    """For `Chart(commands=...)`, together with the transitions of `global_commands`."""
    if command := read_command(text, extra or {}):
        return command
    return Refusal("All right, nothing has changed.") if is_negated_command(text, extra or {}) else None


def draw_divider(turn: Turn) -> Turn:
    return turn.say("Starting afresh.", variant="divider")


def is_at(state: str) -> Guard:
    def at_home(turn: Turn) -> bool:
        return f".{turn.state}".endswith(f".{state.lstrip('/')}")

    return at_home


def cancel(turn: Turn) -> Turn:
    return turn.say("All right, I've cancelled that.", variant="info", close=True)


def close(turn: Turn) -> Turn:
    return turn.say("Goodbye. Everything stays as it is, for when you come back.", variant="info", close=True)
