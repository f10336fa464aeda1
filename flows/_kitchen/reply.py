"""Reply: saying what happened, and nothing else."""

import re
from collections.abc import Iterable

from attrs import evolve

from turnchart.flows._kitchen.commands import Line
from turnchart.flows._kitchen.context import KitchenTurn, Request, amend, as_earlier
from turnchart.flows._kitchen.wording import WORDING

_REMEMBERED = 1500
_DONE = (
    r"(?:added|deleted|removed|saved|updated|cleared|created|changed|moved|scheduled|planned|ticked|logged|marked"
    r"|put|stored)"
)
_CLAIM = re.compile(
    rf"\b(?:(?:i|we)(?:['’]ve| have)?|(?:has|have) been|was|were|(?:is|are) now|successfully)"
    rf"(?: (?:just|now|also|successfully))? {_DONE}\b"
    rf"|^\W*(?:{_DONE}|done|all set)\b(?<!put)",
    re.I,
)


def without_claims(text: str) -> str:
    """A model's words, less any sentence that says that something was changed."""
    return "".join(part for part in re.split(r"(?<=[.!?\n])(?=\s)", text) if not _CLAIM.search(part)).strip()


def tell(turn: KitchenTurn) -> KitchenTurn:
    for line in _merged(turn.context.request.lines):
        turn = turn.say(line.key, line.category, **line.params)
    return amend(turn, lines=())


def tell_of_changes(turn: KitchenTurn) -> KitchenTurn:
    """Before a question that may end the plan. Rows that were only read can wait."""
    return tell(amend(turn, lines=tuple(line for line in turn.context.request.lines if line.category != "rows")))


def say_again(turn: KitchenTurn) -> KitchenTurn:
    recent = turn.context.recent
    return turn.say("said", text=recent[-1][1]) if recent else turn.say("greeting", variant="greeting")


def finish(turn: KitchenTurn) -> KitchenTurn:
    """The request is over. Its gist stays, for a model to read the next one by."""
    if not (text := turn.context.request.text):
        return turn
    # Tasks have wording of their own.
    ours = (
        one
        for one in turn.messages
        if one.role != "user" and one.category != "task" and not one.key.startswith("task.")
    )
    answer = "\n".join(message.in_words(WORDING) for message in ours)
    recent = (*turn.context.recent[-1:], (_start_of(text), _start_of(answer)))
    return turn.set(request=Request(), recent=recent, earlier=as_earlier(turn.context.request))


def greet(turn: KitchenTurn) -> KitchenTurn:
    is_new = turn.event is None and turn.context.entities.turn == 0
    return turn.say("greeting", variant="greeting") if is_new else turn


def _start_of(text: str) -> str:
    return text if len(text) <= _REMEMBERED else f"{text[:_REMEMBERED]}…"


def _merged(lines: Iterable[Line]) -> list[Line]:
    """Three things added to one list make one sentence."""
    merged: list[Line] = []
    for line in lines:
        last = merged[-1] if merged else None
        if (
            last
            and "place" in line.params
            and "names" in line.params
            and (last.key, last.params.get("place")) == (line.key, line.params["place"])
        ):
            merged[-1] = evolve(last, params={**last.params, "names": [*last.params["names"], *line.params["names"]]})
        else:
            merged.append(line)
    return merged
