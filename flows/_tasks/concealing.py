"""Taking the secrets of tasks out of an action, before anything is recorded."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from turnchart.engine import Refusal, Secrets, Turn
from turnchart.engine.text import fold, words
from turnchart.flows._tasks import stack
from turnchart.flows._tasks.naming import slot_named
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.readers import Readers
from turnchart.flows._tasks.requests import Requests
from turnchart.flows._tasks.stack import Frame
from turnchart.flows.parts import read_command, read_consent, unread
from turnchart.flows.parts._secret import BY_ITSELF, LONGEST, MASK, Secret, as_typed, mentions, strays, without_frame
from turnchart.flows.values import Choice, Text, Wanted, YesNo, read_values

Keep = Callable[[str, str | Refusal], None]
Sent = Mapping[str, Any]
_CODE = re.compile(r"\b\d{4,}+(?<!00)\b")
"""A round number is far more often an amount."""


class Concealer:
    """`owns_all` says that the chart has no readers but those of tasks."""

    def __init__(self, plans: Mapping[str, Plan], requests: Requests, read: Readers, owns_all: bool) -> None:
        self._plans, self._requests, self._read, self._owns_all = plans, requests, read, owns_all

    def declared(self) -> Secrets | None:
        return Secrets(self._conceal, self._asked) if any(plan.secrets for plan in self._plans.values()) else None

    def _top(self, turn: Turn) -> Plan | None:
        return self._plans.get(stack.current_task(turn) or "")

    def _asked(self, turn: Turn) -> Secret | None:
        plan = self._top(turn)
        return plan.secrets.get(stack.current(turn).asking or "") if plan and turn.state.endswith(".asking") else None

    def _conceal(self, turn: Turn, action: Sent, keep: Keep, here: bool) -> Sent:
        top = self._top(turn) if here else None
        if action["type"] == "start_tasks":
            return {**action, "requests": [self._request(turn, it, keep, None) for it in action["requests"]]}
        if action["type"] in ("start_task", "clarify_task"):
            return self._request(turn, action, keep, None)
        if action["type"] not in ("submit_text", "set_slots"):
            return action
        action = self._without_values(turn, action, keep, top)
        if top and action.get("text") and (asked := self._asked(turn)):
            return self._answer(turn, action, keep, top, asked)
        return self._request(turn, action, keep, top)

    def _without_values(self, turn: Turn, action: Sent, keep: Keep, plan: Plan | None) -> Sent:
        """Whatever is given for a secret slot is its value, so that no client can pass a reference in."""
        values = dict(action.get("values", {}))
        for name, given in action.get("values", {}).items():
            secret = plan and plan.secrets.get(name)
            is_misplaced = not (plan and name in plan.slots) and any(name in it.secrets for it in self._plans.values())
            if given is not None and (secret or is_misplaced):
                values[name] = MASK
                if secret and given != MASK:
                    keep(secret.key, secret.checked(as_typed(given), turn.today))
        return {**action, "values": values} if values else action

    def _answer(self, turn: Turn, action: Sent, keep: Keep, plan: Plan, asked: Secret) -> Sent:
        """All of it is secret, unless it is plainly something else. Then only what it asks for is recorded."""
        text, envelope = action["text"], {"type": action["type"]}
        if action["type"] == "submit_text" and len(text) <= LONGEST and not text.lstrip().startswith(('"', "“")):
            if self._read.command(turn, text):
                return action if not any(map(str.isdigit, text)) else {**envelope, "text": strays(text)}
            aside = read_values(text, [Wanted(asked.name, Text())], today=turn.today, asked=asked.name).aside
            if aside in ("help", "skip"):
                return {**envelope, "text": aside}
            if len(text.split()) > 1 and (other := self._other_business(turn, text, plan, asked)):
                return other
            found = mentions(list(plan.secrets.values()), text, turn.today)[1] if len(text.split()) > 1 else []
            if any(secret is not asked or isinstance(value, str) for secret, value in found):
                for secret, value in found:
                    keep(secret.key, value)
                return {**envelope, "text": MASK}
        keep(asked.key, asked.answered(text, turn.today))
        return {**action, "text": MASK}

    def _other_business(self, turn: Turn, text: str, plan: Plan, asked: Secret) -> Sent | None:
        withdrawn = self._requests.withdrawn(text)
        if named := [held.task for held in stack.frames(turn) if held.task in withdrawn]:
            return {"type": "cancel_task", "task": named[-1]}
        change = re.sub(r"(?i) (?:to|should be) .*", "", text)
        slot = slot_named(plan, plan.values(stack.current(turn)), change, plainly=True)
        if slot and slot != asked.name:
            return {"type": "change_slot", "slot": slot}
        if mentions([asked], text, turn.today)[1]:
            return None
        tasks = self._requests.match(text, strict=True)
        return {"type": "start_task", "task": tasks[0]} if len(tasks) == 1 and tasks[0] != plan.name else None

    def _request(self, turn: Turn, action: Sent, keep: Keep, top: Plan | None) -> Sent:
        named = self._plans.get(action.get("task", ""))
        action = self._without_values(turn, action, keep, named) if named else action
        text: str = action.get("text", "")
        if not text:
            return action
        found = []
        for plan in [named, *self._plans.values()] if named else self._plans.values():
            found += mentions(list(plan.secrets.values()), text, turn.today)[1]
        for secret, value in found:
            keep(secret.key, value)
        text = mentions([it for plan in self._plans.values() for it in plan.secrets.values()], text, turn.today)[0]
        asked = [named] if named else [self._plans[it] for one in self._requests.find(turn, text) for it in one.tasks]
        readers = [(plan, Frame(plan.name)) for plan in asked] + ([(top, stack.current(turn))] if top else [])
        if any(plan.secrets for plan, _ in readers):
            masked = strays(text, lambda masked: _heard(turn, readers, masked) != _heard(turn, readers, text))
            spoken_of = [it for plan, _ in readers for it in plan.secrets.values() if _names(it, text) and not found]
            if spoken_of and _CODE.search(masked):  # In "the PIN was wrong, it's 4321", that is no amount.
                for secret in spoken_of:
                    keep(secret.key, BY_ITSELF)
                masked = _CODE.sub(MASK, masked)
            elif top and not (asked or found):
                masked = self._correction(turn, text, masked, keep, top)
            text = masked
        elif self._owns_all and not readers:
            # No rule reads it, so it may be a secret that came late. A model may still need a short number.
            may_be_read = (turn.has_model or turn.has_meaning) and len(without_frame(text).split()) > 1
            text = re.sub(r"\d(?:[ -]?\d){5,}", MASK, text) if may_be_read else strays(text)
        return {**action, "text": text}

    def _correction(self, turn: Turn, text: str, masked: str, keep: Keep, plan: Plan) -> str:
        """What no other slot takes may be meant for a secret that has been given."""
        frame, bare = stack.current(turn), without_frame(text.strip())
        given = [secret for name, secret in plan.secrets.items() if name in frame.values]
        if masked == text and not frame.asking and (fitting := self._could_be(turn, text, bare, plan, given)):
            for secret in fitting:
                keep(secret.key, BY_ITSELF)
            return MASK
        if masked == text:
            heard = plan.hear(turn, frame, text, frame.asking)
            is_known = heard.values or heard.problems or read_command(bare) or read_consent(bare) or not unread(bare)
            is_named = slot_named(plan, plan.values(frame), bare, plainly=False)
            has_text = any(isinstance(it.kind, Text) and not it.secret for it in plan.task.slots)
            is_a_name = has_text and all(secret.is_numeric for secret in given)
            is_framed = bare != text.strip() and len(words(bare)) == 1 and fold(bare) not in ("wrong", "thanks")
            if given and is_framed and not (is_known or is_named or is_a_name or self._read.command(turn, bare)):
                for secret in given:
                    keep(secret.key, BY_ITSELF)
                return text.strip().removesuffix(bare) + MASK
            return text
        rivals = [slot for slot in plan.task.slots if not isinstance(slot.kind, Choice | YesNo)]
        is_alone = len(rivals) == 1 and without_frame(masked.strip()).rstrip(".") == MASK
        for secret in given if not frame.asking else ():
            keep(secret.key, secret.answered(bare, turn.today) if is_alone else BY_ITSELF)
        # "Yes ••••" would pick the chip Yes, for the value that it replaces.
        return MASK if given and not frame.asking and fold(masked) in ("yes", "no") else masked

    def _could_be(self, turn: Turn, text: str, bare: str, plan: Plan, given: list[Secret]) -> list[Secret]:
        """The secrets that a lone word after a no may correct, though another slot would take it."""
        word = bare.rstrip(".!")
        if bare == text.strip() or len(word.split()) != 1:
            return []
        if word.isdigit():
            return given if _CODE.fullmatch(word) and "make it" not in text.lower() else []
        reading, frame = self._read.consent(turn, text), stack.current(turn)
        is_value = isinstance(reading, Mapping) and reading["type"] == "set_slots"
        is_text = all(isinstance(plan.slots[name].kind, Text) for name in plan.hear(turn, frame, text).values)
        return [it for it in given if isinstance(it.kind, Text) and not it.is_numeric] if is_value and is_text else []


def _names(secret: Secret, text: str) -> bool:
    return any(f" {label} " in f" {fold(text[:LONGEST])} " for label in secret.labels)


def _heard(turn: Turn, readers: list[tuple[Plan, Frame]], text: str) -> list[object]:
    heard = ((plan.hear(turn, frame, text, frame.asking), frame) for plan, frame in readers)
    return [(it.values, it.problems.get(frame.asking or "")) for it, frame in heard]
