"""All that tasks say: the sentences that they share, and those made for each task when the chart is built."""

from collections.abc import Iterator
from datetime import date, time
from string import Formatter
from typing import Any

from turnchart.engine import Secrets, Turn, Wording, to_json
from turnchart.engine.text import words
from turnchart.flows._tasks.declaration import Slot, Task, Values
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.stack import Frame
from turnchart.flows.values import Amount, Date, Money, Time
from turnchart.flows.values._showing import show

WORDING: Wording = {
    "task.greeting": "Hello. What can I do for you?",
    "task.menu": "Here is what I can do.",
    "task.more": "I can help with the options below, and also with these: {tasks}.",
    "task.welcome": "You're welcome.",
    "task.farewell": "All right. I'm here if you need me.",
    "task.nothing_open": "There's nothing under way just now.",
    "not_understood.task": "Sorry, I can't help with that.",
    "not_understood.question": "Sorry, I can't answer that.",
    "task.which": "Which did you mean?",
    "task.full": "That's a lot at once. Let's finish or cancel something first.",
    "task.help": "You can change an answer, go back, cancel, or ask me for something else.",
    "task.help.confirming": "Nothing happens until you say yes. You can also change an answer, or cancel.",
    "task.needed": "I can't go on without that one, but you can cancel.",
    "task.first": "There's no earlier answer to go back to.",
    "task.no_hurry": "No hurry.",
    "task.unsure": "No hurry. Nothing happens until you say yes.",
    "task.change": "What would you like to change?",
    "task.retry": "That didn't finish. Shall I try again?",
    "task.cancelled": "All right, I've cancelled that.",
    "task.stopped": "I've stopped there.",
    "task.carry_on": "All right, let's carry on.",
}
_EMPTY = "—"
_SHOWN: dict[type[Any], Any] = {date: Date(), time: Time(), Amount: Money()}
_NOUNS = {Date: "Date", Time: "Time", Money: "Amount"}
_PREPOSITIONS = {"on", "at", "when", "by", "for", "in"}


def wording_of(task: Task, given: Wording) -> Wording:
    """The task's own sentences, which `given` may replace. A sentence that is one word needs a key like any other."""
    doing = escaped(task.description.rstrip(". "))
    asked = doing if doing[1:2].isupper() else doing[:1].lower() + doing[1:]
    resumed = f"the {task.name}" if _is_noun(task) else f"your earlier request: {asked}"
    wording: dict[str, str | tuple[str, ...]] = {
        f"task.{task.name}.resumed": f"Back to {resumed}.",
        f"task.{task.name}.next": f"Next: {asked}.",
        f"task.{task.name}.dropped": f"Cancelled: {asked}.",
        f"task.{task.name}.about": f"This is for your request: {asked}.",
    }
    lines = {slot.name: f"{escaped(label_of(slot))}: {{{slot.name}}}" for slot in task.slots}
    if isinstance(task.confirm, str):
        mentioned = {name for name, _ in fields_of(given.get(task.confirm, task.confirm))}
        wording[f"task.{task.name}.details"] = tuple(line for name, line in lines.items() if name not in mentioned)
    else:
        listed = (f"{doing}.", *lines.values(), "Shall I go ahead?")
        wording[f"task.{task.name}.confirm"] = listed if lines else f"{doing}: shall I go ahead?"
    sentences = [task.done, task.confirm, *(slot.question for slot in task.slots)]
    wording |= {sentence: sentence for sentence in sentences if isinstance(sentence, str)}
    return wording | {slot.description: escaped(slot.description) for slot in task.slots if slot.description}


def label_of(slot: Slot) -> str:
    """What a list or a chip calls the slot. "On" would be no name for a date."""
    label = slot.name.replace("_", " ").strip().capitalize()
    return _NOUNS.get(type(slot.kind), label) if slot.name in _PREPOSITIONS else label


def fields_of(template: str | tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each placeholder, with its format."""
    for line in [template] if isinstance(template, str) else template:
        yield from ((name, spec or "") for _, name, spec, _ in Formatter().parse(line) if name is not None)


def shown(turn: Turn, plan: Plan, values: Values, empty: str = _EMPTY) -> dict[str, str]:
    """The one way out for values, into the parameters of a message."""
    return {name: show(turn, slot.kind, values[name]) if name in values else empty for name, slot in plan.slots.items()}


def tell(turn: Turn, plan: Plan, frame: Frame, key: str, status: str, /, **more: Any) -> Turn:
    """Say where the task stands, in words and as data."""
    values = plan.values(frame)
    data = {
        "task": plan.name,
        "values": {name: Secrets.MASK if name in plan.secrets else frame.values[name] for name in values},
        "asking": frame.asking if status == "asking" else None,
        "status": status,
    }
    is_list = key == f"task.{plan.name}.confirm"  # It drops the line of an empty slot.
    return turn.say(key, "task", data=data, **shown(turn, plan, values, "" if is_list else _EMPTY), **more)


def shown_result(turn: Turn, result: Any) -> Any:
    kind = _SHOWN.get(type(result))
    return show(turn, kind, result) if kind else _EMPTY if result is None else to_json(result)


def _is_noun(task: Task) -> bool:
    """Whether the task is known by its name, as "make a transfer" shows."""
    sentences = (words(sentence)[-2:] for sentence in (task.description, *task.examples))
    return any(ending in (["a", task.name], ["an", task.name]) for ending in sentences)


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
