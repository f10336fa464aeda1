"""Finding the machines that an object holds."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from types import MemberDescriptorType
from typing import Any

from transitions import Event, Machine

from turnchart.engine import Chart

_MOST_DEPTH = 3
_MOST_OBJECTS = 10_000


def machines_in(holder: object) -> dict[str, object]:
    """The nearest charts and `transitions` machines, each by the Python that leads to it from `holder`: `"._fsm"`.

    A machine gives itself, under "". Properties are run only if no attribute of their object holds a machine.
    """
    if _is_machine(holder) and (isinstance(holder, Chart) or _has_transitions(holder)):
        return {"": holder}
    level: list[tuple[str, object]] = [("", holder)]
    for depth in range(_MOST_DEPTH):
        for search in (_stored, _computed, _bound) if depth == 0 else (_stored, _bound):
            inside = ((path + step, value) for path, each in level for step, value in search(each))
            found = [(path, value) for path, value in inside if _is_machine(value) and value is not holder]
            if found:
                first = {id(value): path for path, value in reversed(found)}
                return {path: value for path, value in found if first[id(value)] == path}
        if _is_machine(holder):
            return {"": holder}
        inside = ((path + step, value) for path, each in level for step, value in _stored(each) if _may_hold(value))
        level = list(islice(inside, _MOST_OBJECTS))
    return {}


def _is_machine(value: object) -> bool:
    """A subclass that never ran `Machine.__init__` is only a holder. `isinstance` would load a lazy proxy."""
    return issubclass(type(value), Chart) or (issubclass(type(value), Machine) and "events" in vars(value))


def _has_transitions(machine: object) -> bool:
    return any(not str(trigger).startswith("to_") for trigger in vars(machine)["events"]) or any(
        getattr(state, "events", None) for state in vars(machine)["states"].values()
    )


def _may_hold(value: object) -> bool:
    return type(value) in (list, tuple, dict) or not (
        type(value).__module__ == "builtins" or issubclass(type(value), type)
    )


def _stored(holder: Any) -> Iterator[tuple[str, object]]:
    """Items, and the attributes of the instance, its slots and its class. It runs none of the holder's code."""
    if type(holder) in (list, tuple, dict):
        items = holder.items() if isinstance(holder, dict) else enumerate(holder)
        yield from ((f"[{key!r}]", value) for key, value in islice(items, _MOST_OBJECTS))
        return
    for name, value in _attributes(holder).items():
        with suppress(AttributeError, TypeError):
            yield f".{name}", value.__get__(holder) if type(value) is MemberDescriptorType else value


def _computed(holder: object) -> Iterator[tuple[str, object]]:
    for name, value in _attributes(holder).items():
        if hasattr(type(value), "__get__") and not inspect.isfunction(value):
            with suppress(Exception):  # An unrelated property may need a database or a request.
                yield f".{name}", getattr(holder, name)


def _bound(holder: object) -> Iterator[tuple[str, object]]:
    """A model need not keep its machine, but the methods that it was given are bound to it."""
    for path, value in _stored(holder):
        if type(value) is partial:
            owner = getattr(value.func, "__self__", None)
            if isinstance(owner, Event):
                yield f"{path}.func.__self__.machine", owner.machine
            yield f"{path}.func.__self__", owner


def _attributes(holder: Any) -> dict[str, Any]:
    kind = holder if issubclass(type(holder), type) else type(holder)
    found = {name: value for base in reversed(inspect.getmro(kind)[:-1]) for name, value in vars(base).items()}
    with suppress(AttributeError):
        found.update(object.__getattribute__(holder, "__dict__"))
    # Through `__globals__` and its like, everything holds everything.
    return {name: value for name, value in found.items() if not name.startswith("__") or name == "__pydantic_private__"}
