"""What followed a move, and whether it is what a transcript's lines ask for."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from attrs import Factory, define

from turnchart.engine import Reply, Said
from turnchart.hosts._transcripts.format import Line

_MISSING = object()


@define
class Observed:
    """One exchange as it went."""

    last: Reply
    events: list[Said | tuple[str, dict[str, Any]]] = Factory(list)
    """Messages, and each effect's name and fields, in order."""

    def add(self, reply: Reply) -> None:
        self.last = reply
        self.events += [message for message in reply.messages if message.role != "user" and message.category != "chips"]

    @property
    def messages(self) -> list[Said]:
        return [event for event in self.events if isinstance(event, Said)]

    @property
    def asking(self) -> str | None:
        """The slot of a task, or the field of a form, that was last asked for."""
        asks = [it.data for it in self.messages if it.category in ("task", "form") and isinstance(it.data, Mapping)]
        return asks[-1].get("asking") or asks[-1].get("field") if asks else None


def differences(checks: Sequence[Line], observed: Observed) -> Iterator[tuple[Line, str]]:
    """`run:` lines are not among these, since they are checked as each effect starts."""
    said, at = _squeezed(" ".join(message.text for message in observed.messages)), 0
    state, labels = observed.last.state, [chip.label for chip in observed.last.chips]
    for line in checks:
        if line.key == "<":
            if (end := _find(line.value, said, at)) is None:
                is_early = at and _find(line.value, said, 0) is not None
                yield line, "This was said, but not in this order." if is_early else "This was not said."
            at = end or at
        elif line.key == "not" and _find(line.value.casefold(), said.casefold(), 0) is not None:
            yield line, "This was said."
        elif line.key == "ask" and line.value != observed.asking:
            yield line, f"It asked for {observed.asking or 'no slot or field'}."
        elif line.key == "chips" and line.value != labels:
            yield line, f"The chips are {' | '.join(labels)}." if labels else "There are no chips."
        elif line.key == "state" and not f"{state}.".startswith(f"{line.value}."):
            yield line, f"The state is {state}."


def wrong_fields(expected: Mapping[str, Any], fields: Mapping[str, Any]) -> list[str]:
    """A name with dots reaches into a field."""
    wrong = []
    for name, value in expected.items():
        held: Any = fields
        for part in name.split("."):
            held = held.get(part, _MISSING) if isinstance(held, Mapping) else _MISSING
        if held is _MISSING:
            wrong.append(f"It has no field {name}.")
        elif not _same(value, held):
            wrong.append(f"Its {name} is {in_json(held)}, and not {in_json(value)}.")
    return wrong


def in_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _same(expected: Any, held: Any) -> bool:
    if type(expected) in (int, float) and isinstance(held, str):  # A Decimal is text in JSON.
        with suppress(InvalidOperation):
            return Decimal(str(expected)) == Decimal(held)
    return bool(expected == held) and isinstance(expected, bool) == isinstance(held, bool)


def _find(phrase: str, text: str, at: int) -> int | None:
    """Where the phrase ends in `text`. It may not begin or end inside a word or a number, except at a "..."."""
    pieces = [piece.strip() for piece in _squeezed(phrase).split("...")]
    for index, piece in enumerate(pieces):
        opening = r"(?<!\w)(?<!\d[.,])" if index == 0 and piece[:1].isalnum() else ""
        closing = r"(?!\w)(?!(?<=\d)[.,]\d)" if index == len(pieces) - 1 and piece[-1:].isalnum() else ""
        if not (found := re.compile(opening + re.escape(piece) + closing).search(text, at)):
            return None
        at = found.end()
    return at


def _squeezed(text: str) -> str:
    return " ".join(text.split())
