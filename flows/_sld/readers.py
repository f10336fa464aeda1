"""Which action a typed message is."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from turnchart.engine import Followed, Intent, Reader, Reading, Refusal
from turnchart.flows._sld.commands.corrections import corrected
from turnchart.flows._sld.commands.reading import understand
from turnchart.flows._sld.commands.values import Command
from turnchart.flows._sld.context import Drafting, Line, SldTurn
from turnchart.flows._sld.handlers import LOOP
from turnchart.flows.parts import LAST_CHANGE, read_commands, read_consent, unread

_LONGEST = 100
_LAST = rf"(?: (?:{LAST_CHANGE}|again|(?:the |my |that )?last(?: command)?))?"
_REGRET = r"(?:^(?:(?:no|wait|whoops|sorry|my mistake|wrong one|that(?:'s| is| was) (?:a mistake|wrong))[,.!]? )+)?"
_HISTORY = {
    "redo": re.compile(rf"\b(?:re-?do|re-?apply){_LAST}(?: again)?\b|\bundo (?:the|that|my) undo\b", re.I),
    "undo": re.compile(rf"{_REGRET}\b(?:(?:undo|revert|take back){_LAST}|take (?:that|it) back)(?: again)?\b", re.I),
    "reverse": re.compile(rf"{_REGRET}\b(?:put|change|bring) (?:that|it|them) back(?: again)?\b", re.I),
}
_KEEP_IT = re.compile(rf"{_REGRET}(?:keep|i (?:still )?need(?:ed)?) (?:it|that|them)[.!]?", re.I)
_DO_THAT = re.compile(r"(?:^yes,? (?:please )?)?\b(?:do (?:that|it|so)|go ahead)\b", re.I)

INTENTS: list[Intent[Drafting]] = [
    Intent(label, {"type": "ask", "topic": topic}, examples=examples.split("|"))
    for topic, label, examples in (
        ("validate", "Check the drawing", "is my design sound|look it over for mistakes|would this pass inspection"),
        ("show", "Show the drawing", "what have I drawn so far|run me through the installation"),
        ("load", "Total load", "how much electricity does it all use|how heavy is the demand on the supply"),
        ("unconnected", "What is not connected", "did I forget to wire anything|what still has no supply"),
        ("bill", "Bill of materials", "what do I order from the wholesaler|list the materials for a quote"),
        ("library", "Components on offer", "what kinds of equipment can be drawn|which symbols do you have"),
    )
]


def command(turn: SldTurn, text: str) -> Reading:
    """Only a plain "undo" takes edits back; "go back" does not. At a question, either just drops the question."""
    for action, pattern in _HISTORY.items() if turn.state == "ready" and len(text) < _LONGEST else ():
        if (found := pattern.search(text)) and not unread(text, found):
            is_after_undo = turn.context.lines[-1:] == (Line("user", "undo"),)
            return action if action != "reverse" else "redo" if is_after_undo else "undo"
    if turn.state == "ready" and _KEEP_IT.fullmatch(text) and (before := _just_done(turn)) and before.verb == "delete":
        return Refusal("already_deleted")
    reading = read_commands(turn, text)
    if reading is None and turn.state == "confirming" and _is_another_request(text):
        return Followed("no", text)
    # "Do it again" and "don't stop" are requests, where a model is there to hear them.
    for_the_model = isinstance(reading, Refusal) or (reading == "retry" and not LOOP.can_resume(turn))
    return None if for_the_model and turn.has_model and turn.state == "ready" else reading


def doubtful(turn: SldTurn, text: str) -> tuple[Mapping[str, Any], Sequence[str]] | None:
    """For `ask_first`: the commands in a message that was not read in full, unless a model is there to read it."""
    if turn.has_model:
        return None
    understood = understand(text)
    is_a_command = any(it.changes or it.is_plain for it in understood.commands)
    if not is_a_command and (before := _just_done(turn)) and (reworded := corrected(before, text)):
        return {"type": "carry_out", "text": reworded}, ()
    return None if understood.is_certain else ({"type": "carry_out", "text": understood.text}, ())


def request(asking_first: Reader[Drafting]) -> Reader[Drafting]:
    def read(turn: SldTurn, text: str) -> Reading:
        understood = understand(text)
        is_fix = understood.is_certain and [(it.verb, it.values) for it in understood.commands] == [("fix", {})]
        if turn.context.remedy and (is_fix or ((found := _DO_THAT.search(text)) and not unread(text, found))):
            return {"type": "carry_out", "text": turn.context.remedy}
        return asking_first(turn, text) or ("submit_text" if understood.commands or turn.has_model else None)

    return read


def _just_done(turn: SldTurn) -> Command | None:
    """The last message's one command, if it was carried out."""
    context = turn.context
    if not context.lines or context.recent.message != context.group:
        return None
    commands = understand(context.lines[-1].text).commands
    return commands[0] if len(commands) == 1 else None


def _is_another_request(text: str) -> bool:
    answer = read_consent(text, text)
    is_an_answer = answer and answer.kind != "unsure" and not understand(text).is_certain
    return bool(understand(text).commands) and not is_an_answer
