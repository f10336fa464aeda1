"""What makes a declaration bad. Each fault is found when the chart is built, and named with its remedy."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

import attrs

from turnchart.engine import ChartError, Effect, InputError, Wording, Write
from turnchart.engine.interpreter import result_type
from turnchart.flows._tasks.declaration import Slot, Task
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.wording import fields_of

HUBS = ("switching", "choosing")
_RESERVED = ("result", "data")
_KIND = ("find", "to_json", "from_json", "show")
_ANY_DAY = date(2000, 1, 1)


def validate(tasks: Sequence[Task], context: Collection[str], wording: Wording) -> None:
    """`context` has the names of the context's fields, and `wording` is the builder's own."""
    if not tasks or not all(isinstance(task, Task) for task in tasks):
        raise ChartError("Give a list of one Task or more.")
    _check_names("A task", [task.name for task in tasks], HUBS, r"[\w-]+")
    for task in tasks:
        where = f"Task {task.name!r}"
        if not all(isinstance(text, str) and text.strip() for text in (task.description, task.done, *task.examples)):
            raise ChartError(f"{where} needs text as its description, as `done` and as each example.")
        if not all(isinstance(slot, Slot) for slot in task.slots):
            raise ChartError(f"{where} needs a Slot as each of its slots.")
        names = [slot.name for slot in task.slots]
        _check_names(f"In task {task.name!r}, a slot", names, _RESERVED, r"(?!\d)\w+")
        if task.after is not None and not callable(task.after):
            raise ChartError(f"{where} needs a function as `after`.")
        if task.effect is not None:
            _check_effect(f"The effect of task {task.name!r}", task.effect, [*names, *context])
        if isinstance(task.confirm, str) and task.confirm.strip():
            _check_sentence(f"`confirm` of task {task.name!r}", task.confirm, names, wording)
        elif not isinstance(task.confirm, bool | None):
            raise ChartError(f"{where} needs a sentence, True or False as `confirm`.")
        result = result_type(task.effect) if task.effect else None
        known = [*names, "result"] if task.effect else names
        _check_sentence(f"`done` of task {task.name!r}", task.done, known, wording, result)
        for at, slot in enumerate(task.slots):
            _check_slot(f"Slot {slot.name!r} of task {task.name!r}", slot, [*names, *context])
            earlier = [other.name for other in task.slots[:at] if other.required]
            _check_sentence(
                f"The question of slot {slot.name!r} in task {task.name!r}", slot.question, earlier, wording
            )
        _check_defaults(Plan(task))


def _check_names(what: str, names: Sequence[str], reserved: Collection[str], form: str) -> None:
    for name in names:
        if not (isinstance(name, str) and re.fullmatch(form, name)):
            raise ChartError(f"{what} is named {name!r}. Use letters, digits and underscores, as in Python.")
        if name in reserved:
            raise ChartError(f"{what} is named {name!r}, which is reserved. Rename it.")
    for name, count in Counter(names).items():
        if count > 1:
            raise ChartError(f"{what} named {name!r} is declared twice. Rename one.")


def _check_slot(where: str, slot: Slot, sources: Collection[str]) -> None:
    if not (isinstance(slot.question, str) and slot.question.strip()):
        raise ChartError(f"{where} needs a question.")
    if isinstance(slot.kind, type) or not all(hasattr(slot.kind, method) for method in _KIND):
        raise ChartError(f"{where} has {slot.kind!r} as its kind. Give one such as Date(), with its brackets.")
    if slot.secret and slot.default is not None:
        raise ChartError(f"{where} is secret, and so cannot have a default.")
    if slot.when is not None and not callable(slot.when):
        raise ChartError(f"{where} needs as `when` a function of the values.")
    if slot.check is not None:
        _check_effect(f"{where} has a check that", slot.check, sources)
        if issubclass(slot.check, Write):
            raise ChartError(f"{where} has a Write as its check, which would run unconfirmed. Subclass Effect.")


def _check_defaults(plan: Plan) -> None:
    for slot in plan.task.slots:
        try:
            if slot.default is not None:
                plan.default(slot, _ANY_DAY)
        except InputError as error:
            raise ChartError(
                f"Slot {slot.name!r} of task {plan.name!r} cannot have the default {slot.default!r}. {error}"
            ) from None


def _check_effect(what: str, kind: Any, sources: Collection[str]) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Effect) and "__attrs_attrs__" in dir(kind)):
        raise ChartError(f"{what} must be a subclass of Effect, with @frozen, and not {kind!r}.")
    for field in attrs.fields(kind):  # type: ignore[arg-type]
        if field.default is attrs.NOTHING and field.name not in sources:
            raise ChartError(f"{what} has the field {field.name!r}, and no slot of that name. Add one, or a default.")


def _check_sentence(what: str, sentence: str, known: Iterable[str], wording: Wording, result: Any = None) -> None:
    try:
        used = list(fields_of(wording.get(sentence, sentence)))
    except ValueError:
        raise ChartError(f"{what} has a stray brace. Write {{{{ or }}}} for a brace itself.") from None
    for name, spec in used:
        head, _, part = name.partition("[")
        if name.startswith("result.") and "result" in known:
            raise ChartError(f"{what} uses {{{name}}}. Write {{result[{name.removeprefix('result.')}]}}.")
        if head not in known or (part and head != "result"):
            usable = ", ".join(f"{{{name}}}" for name in known) or "no placeholder"
            raise ChartError(f"{what} uses {{{name}}}, and can use {usable}.")
        if part and attrs.has(result) and (inner := part.partition("]")[0]) not in attrs.fields_dict(result):
            raise ChartError(f"{what} uses {{{name}}}, and {result.__name__} has no field {inner!r}.")
        if spec and not (head == "result" and (part or result in (int, float))):
            raise ChartError(f"{what} gives {{{name}}} a format, but it is already text. Remove ':{spec}'.")
