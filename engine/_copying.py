from typing import Any, TypeVar

T = TypeVar("T")
_new, _set = object.__new__, object.__setattr__


def changed(value: T, /, **fields: Any) -> T:
    """`attrs.evolve` for the engine's own classes without slots: much quicker, and a step makes many copies."""
    copy = _new(type(value))
    _set(copy, "__dict__", value.__dict__ | fields)
    return copy
