"""The gateway's settings in the environment."""

import math
import os

from turnchart.engine._errors import InputError


def number(variable: str, unit: str) -> float | None:
    """The variable's value, or None if it is unset or blank. A mistyped limit must not pass as no limit."""
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f"{variable} must be a plain number of {unit}, zero or more, not {text[:40]!r}.")
    return value
