"""A value as it is read back in the locale of a turn."""

from typing import Any

from turnchart.engine import Turn
from turnchart.flows.values._choices import Choice, YesNo
from turnchart.flows.values._kind import Kind


def show(turn: Turn, kind: Kind[Any], value: Any) -> str:
    if turn.locale == "en":
        return kind.show(value)
    if isinstance(kind, YesNo):
        return turn.translate("Yes" if value else "No").lower()
    text = kind.show(value, turn.locale)
    return turn.translate(text) if isinstance(kind, Choice) else text
