"""The guards, handlers and prompts that all tasks share. Each works on the task at the top of the stack."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from operator import or_
from typing import Any

from attrs import evolve

from turnchart.engine import Done, Effect, Guard, Refusal, Secrets, Turn, Wording
from turnchart.flows._tasks import stack
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.requests import Requests, wants_another
from turnchart.flows._tasks.stack import Frame, current, update
from turnchart.flows._tasks.wording import fields_of, label_of, shown, shown_result, tell
from turnchart.flows.values import Choice, YesNo

Chips = Iterator[tuple[str, Mapping[str, Any]]]
LAST_SAID, CHOICES = "tasks.said", "tasks.choices"


def is_up(task: str) -> Guard:
    def guard(turn: Turn) -> bool:
        return stack.current_task(turn) == task

    guard.__name__ = f"{task}_is_up"
    return guard


def needs_check(turn: Turn) -> bool:
    return current(turn).checking is not None


def needs_value(turn: Turn) -> bool:
    return current(turn).asking is not None


def is_doubtful(turn: Turn) -> bool:
    return current(turn).doubtful


def was_tried(turn: Turn) -> bool:
    return current(turn).attempt is not None


def is_inferred(turn: Turn) -> bool:
    """Whether the action is anything but the user's own answer to the question on screen."""
    return turn.inferred or turn.unprompted


def is_retryable(turn: Turn) -> bool:
    return bool(turn.event.retryable)


def lost_secret(turn: Turn) -> bool:
    return any(value in turn.event.lost for value in current(turn).values.values())


def reopen_lost(turn: Turn) -> Turn:
    """A write that never began is as if untried. One that may have landed keeps its key and its other values."""
    frame = current(turn)
    for name in [name for name, value in frame.values.items() if value in turn.event.lost]:
        frame = frame.reopening(name, Refusal("error.secret_gone"))
    may_have_landed = frame.retried or turn.event.advice or not turn.state.endswith(".running")
    return update(turn, frame if may_have_landed else evolve(frame, attempt=None))


def has_answers(turn: Turn) -> bool:
    return bool(current(turn).given)


def has_room(turn: Turn) -> bool:
    return len(stack.frames(turn)) + len(_requests(turn)) <= stack.DEEPEST


def is_open(turn: Turn) -> bool:
    return any(frame.task == turn.event.task for frame in stack.frames(turn))


def fix_key(turn: Turn) -> Turn:
    """An effect's key comes from the step's seed. With one seed for every try, a write that did land is not doubled."""
    frame = current(turn)
    attempt = frame.attempt or turn.fresh_id("attempt")
    return evolve(update(turn, evolve(frame, attempt=attempt, retried=bool(frame.attempt))), seed=attempt)


def note_choices(turn: Turn) -> Turn:
    return turn.note(CHOICES, {"tasks": [*dict.fromkeys(turn.event.tasks)], "text": turn.event.text})


def forget_choices(turn: Turn) -> Turn:
    return turn.note(CHOICES, None)


def change_slot(turn: Turn) -> Turn:
    return update(turn, current(turn).reopening(turn.event.slot))


def clear_slot(turn: Turn) -> Turn:
    return update(turn, current(turn).without(turn.event.slot))


class Handlers:
    def __init__(self, plans: Mapping[str, Plan], requests: Requests, wording: Wording) -> None:
        self._plans, self._requests, self._wording = plans, requests, wording

    def _top(self, turn: Turn) -> tuple[Plan, Frame]:
        frame = current(turn)
        return self._plans[frame.task], frame

    # Starting and ending

    def begin(self, turn: Turn) -> Turn:
        turn, asked = stack.note_origin(turn), []
        for request in _requests(turn):
            plan = self._plans[request.task]
            asked.append(self._filled(turn, plan, Frame(plan.name), request, None))
        (first, *others), below = asked, stack.frames(turn)
        same = [at for at, frame in enumerate(below) if frame.task == first.task]
        if same and not (others or first.values or first.reopened or wants_another(_requests(turn)[0].text)):
            # It is asked for by name alone, and is already open.
            asked = [below.pop(same[-1])]
            turn = stack.keep(turn, below)
        return stack.push(turn, asked)

    def take_up(self, turn: Turn) -> Turn:
        """Announce the task whose turn has come. One that a new version of the chart lacks is dropped."""
        held = [frame for frame in stack.frames(turn) if frame.task in self._plans]
        if held and (waiting := held[-1].waiting):
            turn = turn.say(f"task.{held[-1].task}.{waiting}")
            held[-1] = evolve(held[-1], waiting=None)
        return stack.keep(turn, held)

    def finish(self, turn: Turn) -> Turn:
        plan, frame = self._top(turn)
        result = turn.event.result if plan.task.effect and isinstance(turn.event, Done) else None
        turn = tell(stack.pop(turn), plan, frame, plan.task.done, "done", result=shown_result(turn, result))
        said = turn.messages[-1]
        turn = turn.note(LAST_SAID, [said.key, {name: it for name, it in said.params.items() if name != "data"}])
        return plan.task.after(turn, {**plan.values(frame), "result": result}) if plan.task.after else turn

    def cancel(self, turn: Turn) -> Turn:
        """End the task that the action names, or else the current one."""
        held = stack.frames(turn)
        name = getattr(turn.event, "task", held[-1].task)
        frame = held.pop(max(at for at, frame in enumerate(held) if frame.task == name))
        # A write that failed may yet have landed, so it is not said to be cancelled.
        # Nor is a task that would itself have cancelled something.
        plan = self._plans[name]
        key = "task.stopped" if frame.attempt or self._requests.ends(plan, "cancel") else "task.cancelled"
        return tell(stack.keep(turn, held).note(LAST_SAID, None), plan, frame, key, "cancelled")

    def give_up(self, turn: Turn) -> Turn:
        return tell(stack.pop(turn).note(LAST_SAID, None), *self._top(turn), "task.stopped", "cancelled")

    def cancel_all(self, turn: Turn) -> Turn:
        for frame in reversed(stack.frames(turn)):
            if plan := self._plans.get(frame.task):
                turn = tell(turn.note(LAST_SAID, None), plan, frame, f"task.{plan.name}.dropped", "cancelled")
        return stack.keep(turn, [])

    # Filling

    def take_stock(self, turn: Turn) -> Turn:
        plan, frame = self._top(turn)
        return update(turn, plan.settle(turn, frame))

    def has_these_slots(self, turn: Turn) -> bool:
        named = {name for name, value in turn.event.values.items() if value is not None}
        return bool(named or turn.event.text) and named <= self._top(turn)[0].slots.keys()

    def gives_only_secrets(self, turn: Turn) -> bool:
        plan, frame = self._top(turn)
        named = {name for name, value in turn.event.values.items() if value is not None}
        return frame.asking in plan.secrets and named <= plan.secrets.keys() and turn.event.text in ("", Secrets.MASK)

    def fill(self, turn: Turn) -> Turn:
        plan, frame = self._top(turn)
        return update(turn, self._filled(turn, plan, frame, turn.event, frame.asking).reconsidered())

    def _filled(self, turn: Turn, plan: Plan, frame: Frame, action: Any, asked: str | None) -> Frame:
        is_sure = not turn.inferred
        if action.text:
            heard = plan.hear(turn, frame, action.text, asked)
            frame = plan.take(frame, heard)
            if plan.writes and not plan.confirms:
                is_sure &= self._requests.is_read_in_full(plan.name, action.text, heard)
                # Only English is known well enough to tell that no word takes a request back.
                is_sure &= turn.locale.startswith("en") or self._requests.is_example(action.text)
        if any(action.values.get(name) for name in plan.secrets):
            frame = plan.take(frame, plan.taken(turn))
        return evolve(plan.take_json(frame, action.values, turn.today), doubtful=frame.doubtful or not is_sure)

    def has_slot(self, turn: Turn) -> bool:
        plan, frame = self._top(turn)
        return any(slot.name == turn.event.slot for slot in plan.applying(plan.values(frame)))

    def can_be_left(self, turn: Turn) -> bool:
        return turn.event.slot in self._top(turn)[0].optional

    def go_back(self, turn: Turn) -> Turn:
        plan, frame = self._top(turn)
        values = plan.values(frame)
        latest = next((name for name in reversed(frame.given) if name in values), frame.given[-1])
        return update(turn, frame.reopening(latest))

    def note_verdict(self, turn: Turn) -> Turn:
        plan, frame = self._top(turn)
        slot = plan.slots[frame.checking or ""]
        if turn.event.result:
            return update(turn, frame.refusing(slot.name, str(turn.event.result)))
        passed = {**frame.passed, slot.name: plan.fingerprint(slot, turn, plan.values(frame))}
        return update(turn, evolve(frame, passed=passed))

    def is_as_read_back(self, turn: Turn) -> bool:
        """False if a new version of the chart, or a change of context, has left something to ask, fill in or check."""
        plan, frame = self._top(turn)
        return plan.settle(turn, frame) == frame

    # Questions

    def ask(self, turn: Turn) -> Turn:
        plan, frame = self._top(turn)
        # With no event, the question is being repeated after a message that was turned down.
        if turn.event is not None and (problem := frame.reopened.get(frame.asking or "")):
            turn = turn.say(problem[0], variant="warning", **problem[1])
        slot = plan.slots.get(frame.asking or "")
        return tell(turn, plan, frame, slot.question if slot else "task.change", "asking")

    def answers(self, turn: Turn) -> Chips:
        plan, frame = self._top(turn)
        slot = plan.slots.get(frame.asking or "")
        # A typed number picks the chip in that place, so options that are numbers get no chips.
        if slot and isinstance(slot.kind, Choice) and not any(str(it).isdigit() for it in slot.kind.options):
            yield from ((slot.kind.show(it), {"values": {slot.name: it}}) for it in slot.kind.options)
        elif slot and isinstance(slot.kind, YesNo):
            yield from (("Yes", {"values": {slot.name: True}}), ("No", {"values": {slot.name: False}}))

    def skip(self, turn: Turn) -> Chips:
        plan, frame = self._top(turn)
        if frame.asking in plan.optional and any(self.answers(turn)):
            yield "Skip", {"slot": frame.asking}

    def read_back(self, turn: Turn) -> Turn:
        """A value that the task's own sentence leaves out is listed before it."""
        plan, frame = self._top(turn)
        if not isinstance(plan.task.confirm, str):
            return tell(turn, plan, frame, f"task.{plan.name}.confirm", "confirming")
        values, details = plan.values(frame), f"task.{plan.name}.details"
        if any(name in values for name, _ in fields_of(self._wording[details])):
            turn = turn.say(details, **shown(turn, plan, values, ""))
        return tell(turn, plan, frame, plan.task.confirm, "confirming")

    def changeable(self, turn: Turn) -> Chips:
        plan, frame = self._top(turn)
        return ((label_of(slot), {"slot": slot.name}) for slot in plan.applying(plan.values(frame)))

    def offer_retry(self, turn: Turn) -> Turn:
        return tell(turn, *self._top(turn), "task.retry", "confirming")

    def explain(self, turn: Turn) -> Turn:
        if stack.current_task(turn):
            plan, frame = self._top(turn)
            slot = plan.slots.get(frame.asking or "")
            turn = turn.say(slot.description if slot and slot.description else f"task.{plan.name}.about")
        return turn.say("task.help.confirming" if turn.state.endswith(".confirming") else "task.help").ask_again()

    def choices(self, turn: Turn) -> Chips:
        noted = turn.notes[CHOICES]
        for name in filter(self._plans.__contains__, noted["tasks"]):
            yield self._plans[name].task.description, {"task": name, "text": noted["text"]}

    # Effects

    def check_of(self, plan: Plan) -> Callable[[Turn], Effect]:
        def check(turn: Turn) -> Effect:
            frame = current(turn)
            kind = plan.slots[frame.checking or ""].check
            assert kind
            return plan.request(kind, turn, plan.values(frame))

        check.__annotations__["return"] = reduce(or_, (slot.check for slot in plan.task.slots if slot.check))
        return check

    def effect_of(self, plan: Plan, kind: type[Effect]) -> Callable[[Turn], Effect]:
        def effect(turn: Turn) -> Effect:
            return plan.request(kind, turn, plan.values(current(turn)))

        effect.__annotations__["return"] = kind
        return effect


def _requests(turn: Turn) -> list[Any]:
    return list(getattr(turn.event, "requests", [turn.event]))
