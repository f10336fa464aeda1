"""What typed text means at each point of a task. The order is: a command, another request, values, an answer.

A reader only chooses the action. It passes the text along, and the handler takes the values from it.
"""

import re
from collections.abc import Mapping
from typing import Any

from turnchart.engine import Followed, Reading, Refusal, Turn
from turnchart.engine.text import fold, pick
from turnchart.flows._tasks import stack
from turnchart.flows._tasks.handlers import CHOICES
from turnchart.flows._tasks.naming import is_removal, slot_named
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.requests import Request, Requests, wants_another
from turnchart.flows._tasks.stack import Frame
from turnchart.flows._tasks.wording import shown
from turnchart.flows.parts import Answer, read_command, read_consent
from turnchart.flows.parts._command_words import is_negated_command
from turnchart.flows.parts._secret import MASK
from turnchart.flows.values import Heard, Text

_SOUNDS_LIKE_A_REQUEST = re.compile(r"\b(?:i|id|im|ive|me|my|you|please)\b")
_BUT = re.compile(r"\b(?:but|except)\b")
_NOT_YET = re.compile(r"\b(?:but|first|before|wait|if|unless|after(?! that)|once|until|instead)\b")
_INSTEAD = re.compile(r"\binstead\b")
_EVERYTHING = re.compile(
    r"(?:\w+ )?(?:cancel|stop|forget) (?:it |them )?(?:everything|all|both)(?: of \w+)?(?: please)?"
)
_AMENDS = re.compile(r"\b(?:make|change|no|not|actually)\b")
_HESITATES = re.compile(
    r"(?:(?:ok|okay|um+|oh) )?(?:(?:wait|hold on|hang on|(?:one|(?:just |give me )?a) (?:moment|minute|second|sec)|hm+"
    r"|let me (?:think|see|check|look))(?: please)?(?: |$))+"
)
_DECLINES = re.compile(r"\b(?:thanks|thank you|dont|do not|not now|later|changed my mind|(?:leave|keep) it)\b")
_NO_CHANGE = re.compile(r"(?:actually )?(?:nothing|none|no changes?)\b|.*\b(?:as it is|as is)$")
_GREETING = re.compile(r"(?:hi|hello|hey|hiya|good (?:morning|afternoon|evening))(?: there)?")
_THANKS = re.compile(r"(?:(?:ok|okay|great|perfect|many) )?(?:thanks|thank you|thx|cheers)(?: a lot| \w+ much)?")
_FAREWELL = re.compile(r"(?:(?:ok|okay|thanks|thank you) )*(?:bye|goodbye|good bye|bye bye|see you|good night)")


class Readers:
    def __init__(self, plans: Mapping[str, Plan], requests: Requests) -> None:
        self._plans, self._requests = plans, requests

    def request(self, turn: Turn, text: str) -> Reading:
        """Outside any task. A command is no request, unless a task has it as an example or as its name."""
        if (command := read_command(text)) and command not in self._plans and not self._requests.is_example(text):
            return None
        return _starting(turn, self._requests.find(turn, text, strict=2 if turn.has_meaning else 0))

    def idle(self, turn: Turn, text: str) -> Reading:
        """The whole of what `assistant` reads between tasks."""
        said, command = _short(text), read_command(text)
        if reading := self.request(turn, text):
            return reading
        if _GREETING.fullmatch(said):
            return "greet"
        if command in ("help", "repeat"):
            return command
        if _THANKS.fullmatch(said):
            return "thank"
        answer = read_consent(text)
        kind = answer.kind if answer and not answer.rest else None
        if kind == "no" or _FAREWELL.fullmatch(said):
            return "part"
        return Refusal("task.nothing_open") if command or kind or self._requests.withdrawn(text) else None

    def answer(self, turn: Turn, text: str) -> Reading:
        plan, frame = self._top(turn)
        if frame.asking in plan.secrets and text == MASK:
            return _setting(text)
        heard = plan.hear(turn, frame, text, frame.asking)
        if heard.aside == "help":
            return "help"
        if heard.aside == "skip":
            is_optional = frame.asking in plan.optional
            return {"type": "clear_slot", "slot": frame.asking} if is_optional else Refusal("task.needed")
        reading = self._elsewhere(turn, text, heard)
        if not reading and (heard.guessed or not _says_something(heard)):
            reading = self._about_a_slot(plan, frame, text, plainly=True)
        if reading or _says_something(heard):
            return reading or _setting(text)
        return _unanswerable(turn, plan, text, heard, frame.asking)

    def consent(self, turn: Turn, text: str) -> Reading:
        plan, frame = self._top(turn)
        heard = plan.hear(turn, frame, text)
        if reading := self._elsewhere(turn, text, heard, consents=True):
            return reading
        if _corrects(plan, frame, heard):
            return _setting(text)
        answer = read_consent(text, _read_back(turn, plan, frame))
        if answer and answer.kind == "yes":
            return Followed("yes", answer.rest) if answer.rest else "yes"
        if heard.aside == "help":
            return "help"
        if reading := self._about_a_slot(plan, frame, text, plainly=answer is None):
            return reading
        if answer is None:
            return _unanswerable(turn, plan, text, heard, None)
        if answer.kind == "no" and answer.rest.istitle() and (reading := self._bare_name(turn, answer.rest)):
            return reading
        if answer.rest and turn.has_model:
            return None
        if answer.kind == "unsure" and answer.rest and _BUT.search(_short(text)):
            return "no"
        return "cancel" if answer.kind == "no" and _DECLINES.search(_short(text)) else answer.kind

    def change(self, turn: Turn, text: str) -> Reading:
        """After a no. A second no cancels, and a yes only has the values read back again."""
        plan, frame = self._top(turn)
        heard = plan.hear(turn, frame, text)
        if reading := self._elsewhere(turn, text, heard):
            return reading
        if _says_something(heard):
            return _setting(text)
        if reading := self._about_a_slot(plan, frame, text, plainly=False):
            return reading
        answer = read_consent(text)
        if _NO_CHANGE.match(_short(text)) or (answer and answer.kind == "yes"):
            return "keep_slots"
        if answer and answer.kind == "no" and not answer.rest:
            return "cancel"
        return "help" if heard.aside == "help" else self._bare_name(turn, text)

    def retry(self, turn: Turn, text: str) -> Reading:
        answer = read_consent(text)
        if answer and not answer.rest:
            return {"yes": "retry", "no": "cancel", "unsure": "repeat"}[answer.kind]
        found = self._requests.find(turn, text, strict=True)
        return _starting(turn, [request for request in found if self._is_new(turn, request)])

    def choice(self, turn: Turn, text: str) -> Reading:
        """Whatever picks neither is read where the conversation was before."""
        noted = turn.notes[CHOICES]
        names = [name for name in noted["tasks"] if name in self._plans]
        if (command := read_command(text)) in ("cancel", "repeat", "go_back"):
            return "repeat" if command == "repeat" else "no"
        picked = [names[at] for at in pick(text, [turn.translate(self._plans[it].task.description) for it in names])]
        if len(picked) == 1:
            return {"type": "start_task", "task": picked[0], "text": noted["text"]}
        answer = read_consent(text)
        if answer and not answer.rest:
            return "no" if answer.kind == "no" else "repeat"
        return Followed("no", text)

    def _top(self, turn: Turn) -> tuple[Plan, Frame]:
        frame = stack.current(turn)
        return self._plans[frame.task], frame

    def command(self, turn: Turn, text: str) -> Reading:
        """Heard first in every task. Text typed before the question answers nothing, but may ask for a task."""
        if turn.unprompted:
            return self.request(turn, text) or Refusal("not_understood.rest", {"text": text})
        command = read_command(text)
        if _EVERYTHING.fullmatch(_short(text)):
            return "start_over"
        if _HESITATES.fullmatch(_short(text)):
            return Refusal("task.no_hurry")
        if command == "cancel" and turn.state.endswith(".confirming") and self._requests.ends(self._top(turn)[0], text):
            return "unsure"  # At "Cancel your booking?", it could mean either.
        if command == "go_back" and not stack.current(turn).given:
            return Refusal("task.first")
        if command == "retry" and not turn.state.endswith(".failed"):
            return "repeat"
        return command or (Refusal("task.carry_on") if is_negated_command(text) else None)

    def _about_a_slot(self, plan: Plan, frame: Frame, text: str, *, plainly: bool) -> Reading:
        slot = slot_named(plan, plan.values(frame), text, plainly=plainly)
        if slot is None:
            return None
        return {"type": "clear_slot" if slot in plan.optional and is_removal(text) else "change_slot", "slot": slot}

    def _bare_name(self, turn: Turn, text: str) -> Reading:
        """A word or two can only be a new value for the task's one free text."""
        plan, frame = self._top(turn)
        free = [name for name in plan.values(frame) if isinstance(plan.slots[name].kind, Text)]
        if len(free) != 1 or len(text.split()) > 3:
            return None
        name = plan.hear(turn, frame, text, free[0]).values.get(free[0])
        return name and {"type": "set_slots", "values": {free[0]: name}}

    def _elsewhere(self, turn: Turn, text: str, heard: Heard, *, consents: bool = False) -> Reading:
        """A request for something other than the task in hand, or for an end to one that is open."""
        plan, frame = self._top(turn)
        if heard.guessed or not _says_something(heard):
            withdrawn = self._requests.withdrawn(text)
            if named := [held.task for held in stack.frames(turn) if held.task in withdrawn]:
                return {"type": "cancel_task", "task": named[-1]}
        found = self._requests.by_clause(turn, text)
        others = [request for request in found if self._is_new(turn, request)]
        if consents and others:
            # A correction may come after the other request: "yes, block my card, and make it 40".
            later = " ".join(request.tail if request in others else request.text for request in found)
            consents = not _corrects(plan, frame, plan.hear(turn, frame, later))
        if others and (first := self._answer_before(turn, text, others[0], consents)):
            return Followed(first, text[others[0].start :])
        others = others or self._whole_request(turn, text, heard, consents)
        if others and len(others[0].tasks) == 1 and _INSTEAD.search(_short(text)):
            return Followed("cancel", text[others[0].start :])
        return _starting(turn, others)

    def _is_new(self, turn: Turn, request: Request) -> bool:
        """Words of the task in hand correct it, unless they say "another", or "and" with values of their own."""
        plan, frame = self._top(turn)
        if request.tasks != (plan.name,):
            return plan.name not in request.tasks
        is_another = wants_another(request.text)
        if not (is_another or request.joined):
            return False
        own = plan.hear(turn, Frame(plan.name), request.text).values
        replaced = len(own.keys() & {*frame.given})
        return replaced > 1 or (is_another and bool(replaced or (frame.given and not own)))

    def _answer_before(self, turn: Turn, text: str, request: Request, consents: bool) -> str | dict[str, Any] | None:
        """What the words before a request say to the task in hand."""
        plan, frame = self._top(turn)
        lead = text[: request.after]
        if read_command(lead) == "cancel":
            return "cancel"
        heard = plan.hear(turn, frame, lead, frame.asking)
        # "Ana, and ..." gives a name. "One moment, ..." does not.
        if _corrects(plan, frame, heard) and (request.joined or not heard.guessed):
            return _setting(lead)
        if not consents or _NOT_YET.search(fold(text)):
            return None
        answer = read_consent(lead, _read_back(turn, plan, frame))
        # "Ok, what's my balance?" only acknowledges.
        return "yes" if answer == Answer("yes") and (answer.outright or request.joined) else None

    def _whole_request(self, turn: Turn, text: str, heard: Heard, consents: bool) -> list[Request]:
        """The better the text fits as an answer, the more plainly it must ask for something else."""
        plan, frame = self._top(turn)
        has_text = any(isinstance(plan.slots[name].kind, Text) for name in heard.values)
        if _says_something(heard) and not (has_text or heard.unread or wants_another(text)):
            return []
        if heard.guessed:
            strict = not _SOUNDS_LIKE_A_REQUEST.search(_short(text))
        else:
            strict = turn.has_meaning or _says_something(heard) or (consents and read_consent(text) is not None)
        found = [request for request in self._requests.find(turn, text, strict=strict) if self._is_new(turn, request)]
        if strict and (heard.guessed or frame.asking in heard.values):
            return [request for request in found if self._requests.is_named(request)]
        # "And the debit card too" asks for the task again, in none of its words.
        held = plan.values(frame)
        replaces = any(name in frame.given and held.get(name) != value for name, value in heard.values.items())
        is_again = replaces and wants_another(text) and not _AMENDS.search(_short(text))
        return found or ([Request((plan.name,), text)] if is_again else [])


def _starting(turn: Turn, requests: list[Request]) -> Reading:
    if len(requests) > 1:
        return {"type": "start_tasks", "requests": [{"task": it.tasks[0], "text": it.text} for it in requests]}
    if not requests:
        return None
    tasks, text = requests[0].tasks, requests[0].text
    if len(tasks) == 1:
        return {"type": "start_task", "task": tasks[0], "text": text}
    # What can weigh the whole sentence may settle a close call without asking.
    return None if turn.has_meaning or turn.has_model else {"type": "clarify_task", "tasks": tasks, "text": text}


def _read_back(turn: Turn, plan: Plan, frame: Frame) -> str:
    """The words of the question, which an answer may say back."""
    asked = plan.task.confirm if isinstance(plan.task.confirm, str) else plan.task.description
    return " ".join([asked, *shown(turn, plan, plan.values(frame), "").values()])


def _unanswerable(turn: Turn, plan: Plan, text: str, heard: Heard, asked: str | None) -> Reading:
    """The encoder would take "any day but Friday" for a request about days, so a failed answer is kept from it."""
    kind = plan.slots[asked].kind if asked in plan.slots else Text()
    has_value = not isinstance(kind, Text) and any(kind.find(text[:1000], turn.today, False))
    is_failed_answer = len(text.split()) <= 2 or (has_value and heard.aside is None)
    if turn.has_model or (turn.has_meaning and not is_failed_answer):
        return None
    if heard.aside == "question":
        return Refusal("not_understood.question")
    return Refusal("not_understood") if turn.has_meaning else None


def _setting(text: str) -> dict[str, Any]:
    return {"type": "set_slots", "text": text}


def _says_something(heard: Heard) -> bool:
    return bool(heard.values or heard.problems)


def _corrects(plan: Plan, frame: Frame, heard: Heard) -> bool:
    values = plan.values(frame)
    return bool(heard.problems) or any(values.get(name) != value for name, value in heard.values.items())


def _short(text: str) -> str:
    return fold(text[:1000])
