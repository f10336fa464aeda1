"""A correction of the command before, reworded as a whole command."""

import re

from turnchart.flows._sld.commands.ratings import read_specification
from turnchart.flows._sld.commands.reading import read_commands
from turnchart.flows._sld.commands.values import Command
from turnchart.flows.parts import read_correction

_LAST_VALUE = re.compile(r"(?i)(?P<number>\d+(?:\.\d+)?) ?(?:sq\.? ?)?[a-z]*$")


def corrected(before: Command, text: str) -> str | None:
    """After "make the geyser 2000 W", "no, 1500" is "make the geyser 1500 W"."""
    if not (meant := read_correction(text)):
        return None
    if before.verb == "add" and (before.subject.count or 1) == 1:
        reworded = f"make it {meant}" if read_specification(meant) else f"replace it with {meant}"
        after = _only(reworded)
        return reworded if after and after.is_plain and after.subject.recent else None
    if before.verb not in ("set", "protect", "measure") or before.sign:
        return None
    if not (value := _LAST_VALUE.search(before.text)):
        return None
    end = value.end("number") if meant.replace(".", "", 1).isdigit() else value.end()
    reworded = before.text[: value.start()] + meant + before.text[end:]
    after = _only(reworded)
    return reworded if after and _setting(after) == _setting(before) else None


def _setting(command: Command) -> tuple[object, ...]:
    """What is set, without the value."""
    return command.verb, command.subject, command.values.keys()


def _only(text: str) -> Command | None:
    commands = read_commands(text)
    return commands[0] if len(commands) == 1 else None
