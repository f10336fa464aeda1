"""Which slot a user speaks of without giving its value, as in "the date is wrong" or "leave out the note"."""

import re

from turnchart.engine.text import fold, words
from turnchart.flows._tasks.declaration import Slot, Values
from turnchart.flows._tasks.plan import Plan
from turnchart.flows.values import Date, Integer, Money, Number, Time

_LONGEST = 200
_BY_KIND = {
    Date: "date day when",
    Time: "time hour",
    Money: "amount sum price much",
    Number: "amount number much",
    Integer: "amount number many",
}
_BY_QUESTION = {"who": "who person name recipient", "where": "where place address"}
_GRAMMAR = frozenset(words("a an the of to on at in for from by with is are it its you your do does should what which"))
_CHANGES = re.compile(r"\b(?:change|edit|correct|fix|wrong|incorrect|different|not (?:right|the right|that))\b")
_REMOVES = re.compile(
    r"\b(?:remove|drop|delete|clear|skip|forget|without|leave out|leave off)\b|^(?:no )?no (?!the)\w+$"
)
_AROUND = _GRAMMAR | frozenset(
    words("""change edit correct fix wrong incorrect different not right that that's remove drop delete clear skip
    forget without leave out off no nope i I'd want need like please can could let let's me we got have use pick
    actually sorry wait but just only oh was my and yes ok how gave said""")
)


def slot_named(plan: Plan, values: Values, text: str, *, plainly: bool) -> str | None:
    """The one slot that the whole text is about. With `plainly` it must also ask for a change."""
    said = fold(text) if len(text) <= _LONGEST else ""
    named = set(said.split()) - _AROUND
    if not named or (plainly and not (_CHANGES.search(said) or _REMOVES.search(said))):
        return None
    slots = plan.applying(values)
    held = {name: plan.slots[name].kind.show(value) for name, value in values.items() if _CHANGES.search(said)}
    # A slot's own name counts for more than the words that describe it, or its value, as in "Bob is wrong".
    for names in ({slot.name: slot.name for slot in slots}, {slot.name: _names(slot) for slot in slots}, held):
        fitting = [slot for slot, known in names.items() if named <= set(words(known))]
        if len(fitting) == 1:
            return fitting[0]
    return None


def is_removal(text: str) -> bool:
    return bool(_REMOVES.search(fold(text)))


def _names(slot: Slot) -> str:
    asks = _BY_QUESTION.get(fold(slot.question).partition(" ")[0], "")
    return " ".join([slot.name, slot.description, slot.question, _BY_KIND.get(type(slot.kind), ""), asks])
