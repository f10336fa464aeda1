"""Clauses that take a change back, or make it again."""

import re

from turnchart.engine.text import read_number
from turnchart.flows._kitchen.commands import MAX_ITEMS, Command
from turnchart.flows._kitchen.phrases.rules import Rules, Said, doubted, rule
from turnchart.flows.parts import LAST_CHANGE

UNDOING: Rules = []


@rule(
    UNDOING,
    r"(?P<verb>undo|re-?do|revert|reverse|roll back|(?:cancel|take back)(?=.* (?:last|previous) ))"
    rf"(?: (?:{LAST_CHANGE}|(?:the |my |that )?(?:last |previous )?"
    r"(?:(?P<count>\w+) )??(?:changes?|things?|steps?|one|edits?|actions?|(?P<file>import))))?(?: (?P<twice>twice))?",
    r"(?:i take|take|put|change|roll|bring|switch) (?:that|it|them|those) back(?: (?:how|as|the way) it was)?",
    r"(?P<verb>undo (?:the|that|my) (?:last )?undo)",
    r"(?:undo|revert) (?P<what>\w+ing .+|(?:the|that|my) \w+(?: \w+)?)",
)
def _undo(said: Said) -> list[Command] | None:
    """Only the latest change can be undone, so one that is described is shown first."""
    count = read_number(said["count"]) if said["count"] else 2 if said["twice"] else 1
    is_redo = re.fullmatch(r"re-?do|undo .* undo", said["verb"], re.I)
    command = Command("redo" if is_redo else "undo", values={"import": True} if said["file"] else {})
    return doubted([command] * min(count or 0, MAX_ITEMS + 1), said["file"] or said["what"])
