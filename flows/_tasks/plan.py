"""A task made ready to run: how sentences and JSON fill its slots, and what it needs next."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

import attrs
from attrs import evolve

from turnchart.engine import Effect, InputError, Refusal, Turn, Write, to_json
from turnchart.flows._tasks.declaration import Slot, Task, Values
from turnchart.flows._tasks.stack import Frame
from turnchart.flows.parts._invalid import refusal_of
from turnchart.flows.parts._secret import MASK, Reference, Secret, without_mentions
from turnchart.flows.values import Heard, Wanted, read_values
from turnchart.flows.values._date import in_time


class Plan:
    def __init__(self, task: Task) -> None:
        self.task, self.name = task, task.name
        self.slots = {slot.name: evolve(slot, kind=Reference()) if slot.secret else slot for slot in task.slots}
        self.secrets = {
            slot.name: Secret(f"task.{task.name}.{slot.name}", slot.name, slot.question, slot.kind)
            for slot in task.slots
            if slot.secret
        }
        self.optional = {slot.name for slot in task.slots if not slot.required or slot.default is not None}
        self.writes = task.effect is not None and issubclass(task.effect, Write)
        self.confirms = self.writes if task.confirm is None else bool(task.confirm)
        self._topic = ". ".join([task.description, *task.examples])
        self._wanted = {
            slot.name: Wanted(slot.name, slot.kind, f"{slot.description} {slot.question}".strip())
            for slot in task.slots
        }

    def values(self, frame: Frame) -> dict[str, Any]:
        """The Python values of the slots that apply."""
        held = {}
        for name, slot in self.slots.items():
            if name in frame.values:
                with suppress(InputError):  # An earlier chart may have stored it. `settle` asks for it again.
                    held[name] = slot.kind.from_json(frame.values[name])
        while idle := [name for name in held if not _applies(self.slots[name], held)]:
            del held[idle[0]]
        return held

    def applying(self, values: Values) -> list[Slot]:
        return [slot for slot in self.slots.values() if _applies(slot, values)]

    def hear(self, turn: Turn, frame: Frame, text: str, asked: str | None = None) -> Heard:
        """What the text says of the slots that apply, and of those that its own values bring in."""
        if asked in self.secrets:
            asked = None
        if MASK in text:
            return self._hear_masked(turn, frame, text, asked)
        values = self.values(frame)
        given = {name: value for name, value in values.items() if name in frame.given}  # A default is still open.

        def among(slots: list[Slot]) -> Heard:
            wanted = [self._wanted[slot.name] for slot in slots if not slot.secret]
            return read_values(text, wanted, today=turn.today, asked=asked, values=given, topic=self._topic, turn=turn)

        heard = among(before := self.applying(values))
        now = self.applying({**values, **heard.values})
        return among([it for it in self.slots.values() if it in before or it in now]) if now != before else heard

    def taken(self, turn: Turn) -> Heard:
        """What this step's action gave to the secret slots. Nothing else can fill them."""
        taken = {name: turn.secrets[secret.key] for name, secret in self.secrets.items() if secret.key in turn.secrets}
        problems = {name: it for name, it in taken.items() if isinstance(it, Refusal)}
        return Heard({name: it for name, it in taken.items() if name not in problems}, problems)

    def _hear_masked(self, turn: Turn, frame: Frame, text: str, asked: str | None) -> Heard:
        text, taken = without_mentions(list(self.secrets.values()), text), self.taken(turn)
        rest = self.hear(turn, frame, text, asked) if text else Heard()
        return evolve(rest, values={**rest.values, **taken.values}, problems={**rest.problems, **taken.problems})

    def take(self, frame: Frame, heard: Heard) -> Frame:
        for name, slot in self.slots.items():
            if name in heard.problems:
                frame = frame.reopening(name, heard.problems[name])
            elif name in heard.values:
                frame = frame.holding(name, slot.kind.to_json(heard.values[name]))
        return frame

    def take_json(self, frame: Frame, given: Mapping[str, Any], today: date) -> Frame:
        """A bad value is not kept: its slot is asked for."""
        for name, slot in self.slots.items():
            if given.get(name) is not None and not slot.secret:
                try:
                    frame = frame.holding(name, self.as_json(slot, given[name], today))
                except InputError as error:
                    frame = frame.reopening(name, refusal_of(error))
        return frame

    def as_json(self, slot: Slot, given: Any, today: date) -> Any:
        """`given` is in JSON form, or is words that hold the value and nothing else. Raises InputError."""
        try:
            return slot.kind.to_json(in_time(slot.kind, slot.kind.from_json(given), today))
        except InputError:
            if isinstance(given, str):
                heard = read_values(given, [self._wanted[slot.name]], today=today, asked=slot.name)
                if slot.name in heard.values and not heard.unread:
                    return slot.kind.to_json(heard.values[slot.name])
            raise

    def default(self, slot: Slot, today: date) -> Any:
        return self.as_json(slot, to_json(slot.default), today)

    def settle(self, turn: Turn, frame: Frame) -> Frame:
        """Fill in the defaults, and note the slot to check next and the slot to ask for next."""
        for name, slot in self.slots.items():
            if name in frame.values:
                try:
                    slot.kind.from_json(frame.values[name])
                except InputError as error:
                    frame = frame.reopening(name, refusal_of(error))
            elif slot.default is not None and name not in frame.reopened:
                frame = evolve(frame, values={**frame.values, name: self.default(slot, turn.today)})
        values = self.values(frame)
        unfilled = [slot for slot in self.applying(values) if slot.name not in values]
        missing = [slot.name for slot in unfilled if slot.name in frame.reopened]
        missing += [slot.name for slot in unfilled if slot.required]
        due = (name for name, args in self._checks(turn, values, missing) if frame.passed.get(name) != args)
        return evolve(frame, asking=next(iter(missing), None), checking=next(due, None))

    def request(self, kind: type[Effect], turn: Turn, values: Values) -> Effect:
        """An effect with its fields filled. One whose slot is empty has its own default, or None."""
        arguments = {}
        for field in attrs.fields(kind):  # type: ignore[arg-type]
            if field.name in values:
                arguments[field.alias] = values[field.name]
            elif field.name not in self.slots and hasattr(turn.context, field.name):
                arguments[field.alias] = getattr(turn.context, field.name)
            elif field.default is attrs.NOTHING:
                arguments[field.alias] = None
        return kind(**arguments)

    def fingerprint(self, slot: Slot, turn: Turn, values: Values) -> Any:
        """All that the slot's check depends on."""
        assert slot.check
        return [slot.kind.to_json(values[slot.name]), to_json(self.request(slot.check, turn, values))]

    def _checks(self, turn: Turn, values: Values, missing: list[str]) -> Iterator[tuple[str, Any]]:
        for name, slot in self.slots.items():
            if slot.check and name in values and attrs.fields_dict(slot.check).keys().isdisjoint(missing):  # type: ignore[arg-type]
                yield name, self.fingerprint(slot, turn, values)


def _applies(slot: Slot, values: Values) -> bool:
    try:
        return slot.when is None or bool(slot.when(values))
    except KeyError:
        return False
