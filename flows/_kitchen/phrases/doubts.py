"""Whether a request for a change was read in full. One that was not is still understood, but needs a yes.

Nothing here lists what is unsafe. The words before the verb must be those of asking, and each thing a plain name.
"""

import re

from turnchart.engine.text import words
from turnchart.flows._kitchen.amounts import read_item, read_share
from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.foods import KNOWN, stems
from turnchart.flows._kitchen.names import is_a_name, is_grocery, items, may_be_bought
from turnchart.flows._kitchen.phrases.pointers import is_pointer, is_pronoun
from turnchart.flows._kitchen.subdomains import TASKS
from turnchart.flows.parts import unread

_WAYS_TO_ASK = re.compile(
    r"\b(?:(?:don't|dont|do not) (?:let me )?forget(?: to)?"
    r"|(?:remember|remind me|be sure|make sure|help me)(?: to| you)?"
    r"|(?:i|we)(?:'ll| will)?(?: also| just| really| still)? (?:need|want|have to|must)(?:(?: for)? you)?(?: to)?"
    r"|needs?(?: to)?"
    r"|(?:i'd|i would|we'd) (?:like|love|appreciate)(?: it)?(?: if| for)?(?: you)?(?: could| would)?(?: to)?"
    r"|do me a favou?r|mind|alfred|right|quickly|yes|yeah|yep|sure|but|let me|time to)\b",
    re.I,
)
_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) you|please|pls|mind|possible|able|(?:how|what) about)\b", re.I)
_CHORES = frozenset(
    stems("""cook bake defrost thaw marinate soak chop prep preheat oven fridge freezer pantry kitchen dishwasher dishes
    grocery shopping recipe dinner lunch breakfast leftovers dough kettle stove hob""")
)
_CONDITION = re.compile(r"\b(?:if|unless|maybe|perhaps|or not)\b", re.I)


def only_asks(lead: str) -> bool:
    """True of "could you please", and false of "can I", "maybe" and "Sam says"."""
    return not unread(lead, *_WAYS_TO_ASK.finditer(lead))


def is_a_question(clause: str, text: str) -> bool:
    """Whether the clause ends in a question mark that is not that of a polite request."""
    said = words(clause)
    asked = (re.split(r"[.!;] ", question)[-1] for question in text.split("?")[:-1])
    return any(words(one)[-len(said) :] == said and not _REQUEST.search(one) for one in asked)


def names_in(text: str) -> list[str]:
    """Each thing's name, without its amount."""
    return [read_item(read_share(piece)[1]).name for piece in items(text)]


def names_things(text: str) -> bool:
    return is_pointer(text) or is_pronoun(text) or all(is_pointer(one) or is_a_name(one) for one in names_in(text))


def names_foods(text: str) -> bool:
    return all(map(is_grocery, names_in(text)))


def foods_first(text: str) -> tuple[str, str]:
    """The foods that `text` starts with, and the words after them: "two eggs" and "for a cake"."""
    ends = [gap.start() for gap in re.finditer(r",? |$", text[:300])]
    end = next((end for end in reversed(ends) if (names := names_in(text[:end])) and all(map(is_grocery, names))), 0)
    return text[:end], text[end:].strip(" ,")


def is_implausible(command: Command) -> bool:
    """Whether it would store words that may be no thing. A command that must find a row is judged by the rows."""
    name = command.name
    if command.verb == "prefer":
        return command.values["column"] == "allergies" and not is_grocery(name)
    if command.verb != "add" or not name or is_pointer(name):
        return False
    return bool(_CONDITION.search(name)) if command.table == TASKS else not may_be_bought(name)


def is_a_kitchen_chore(text: str) -> bool:
    return any(word in KNOWN or word in _CHORES for word in stems(text))
