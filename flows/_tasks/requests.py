"""Which tasks a message asks for, and in which of its clauses."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve, frozen

from turnchart.engine import Turn
from turnchart.engine.text import POLITE_OPENINGS, fold, words
from turnchart.flows._tasks.declaration import Task
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.stack import DEEPEST, Frame
from turnchart.flows.parts import unread
from turnchart.flows.parts.examples import Examples
from turnchart.flows.values import Heard, Text

_LONGEST = 1000
_JOIN = r"(?:and|then|also|but|plus|after that|afterwards)\b"
_BREAK = re.compile(rf"(?:(?:[,;]|(?<=[.?!]))\s+|(?<!\s)\s++(?={_JOIN}))(?P<joined>(?:{_JOIN},?\s+)+)?", re.IGNORECASE)
_OPENING = "|".join([*map(fold, POLITE_OPENINGS), "no(?! need| longer)", "wait", "i"])
_WITHDRAWS = re.compile(
    rf"(?:(?:{_OPENING}) )*+(?P<verb>cancel|forget(?: about)?|never ?mind|drop|scrap|abort|stop"
    r"|(?:dont|do not|never|no longer|didnt)(?: (?:want|need|ask)(?: you)?(?: to)?)?"
    r"(?! (?:know|remember|forget|let|have))"
    r"|no need (?:to|for)|(?:ich )?(?:will|mochte) (?:nicht|kein\w*)) (?P<what>.+)"
)
_FIRST_WORDS = re.compile(rf"(?:(?:{_OPENING}) )*+(?:\w+ ){{3}}")
_ORDER = re.compile(r"((?:\S+ ){0,5}?[a-z]+ )([A-Z][a-z]+)(?: [^ ]+){0,6}")
_ANOTHER = re.compile(r"\b(?:another|also|as well|too|one more|a second|a new)\b")
_ENDING = frozenset({"cancel", "stop", "remove", "delete"})
_WHOLE = re.compile(r"(.*)", re.DOTALL)
# What is safe is listed, since "I have 3", "I ordered 3" and "someone needs 3" are all made of everyday words.
_GLUE = frozenset(words("I we me us it it's is that this them to for on in at with by from make yes"))


@frozen
class Request:
    tasks: tuple[str, ...]
    """Several if it is a close call."""
    text: str
    start: int = 0
    after: int = 0
    """Where the clause before it ends."""
    joined: bool = False
    """Whether a word such as "and" came before it."""
    tail: str = ""
    """The clauses of `text` after the one that makes the request."""


class Requests:
    def __init__(self, plans: Mapping[str, Plan]) -> None:
        self._plans = plans
        samples = {name: _samples(plan.task) for name, plan in plans.items()}
        self._examples = Examples(samples)
        self._words = {name: {*words(" ".join(each))} for name, each in samples.items()}
        self._ending = {name for name, plan in plans.items() if _ENDING & {*words(plan.task.description)[:1]}}
        self._whole = {fold(sample) for each in samples.values() for sample in each}

    def find(self, turn: Turn, text: str, *, strict: int = 0) -> list[Request]:
        """One request, which is the whole text, or several, each with its own clauses."""
        several = self.by_clause(turn, text)
        if len(several) > 1:
            return [evolve(several[0], text=text[: several[0].start] + several[0].text, start=0, after=0), *several[1:]]
        # One clause can mislead, and the encoder weighs them all.
        in_a_clause = several[0].tasks if several and not turn.has_meaning else ()
        tasks = self.match(text, strict=strict) or in_a_clause or self._by_opening(turn, text)
        return [Request(tasks, text)] if tasks else []

    def by_clause(self, turn: Turn, text: str) -> list[Request]:
        """The requests that single clauses plainly make. A clause that makes none belongs to the request before it."""
        found: list[Request] = []
        clauses = list(_clauses(text))
        for at, (start, end, joined) in enumerate(clauses if len(clauses) > 1 else ()):
            clause, after = text[start:end], clauses[at - 1][1] if at else 0
            tasks = self.match(clause, strict=True) or self._by_opening(turn, clause)
            tasks = tasks if len(tasks) == 1 else ()
            if found and tasks in ((), found[-1].tasks):
                # "Send 5 to Ana and 10 to Bob" is two requests. "I lost my card, and block it" is one.
                if joined and self._clashes(turn, found[-1], clause) >= (1 if tasks else 2):
                    found.append(Request(found[-1].tasks, clause, start, after, joined))
                elif joined and self._clashes(turn, found[-1], lent := _verb_of(found[-1].text) + clause) >= 2:
                    found.append(Request(found[-1].tasks, lent, start, after, joined))  # "pay Ana 5 and Bob 10"
                else:
                    found[-1] = evolve(found[-1], text=text[found[-1].start : end], tail=f"{found[-1].tail} {clause}")
            elif tasks:
                found.append(Request(tasks, clause, start, after, joined))
        return found if len(found) <= DEEPEST else []

    def match(self, text: str, *, strict: int = 0) -> tuple[str, ...]:
        """A task that the text turns down is not asked for, unless it is itself for ending something."""
        tasks = self._examples.match(text, strict=strict)
        if not (tasks and (refusal := _WITHDRAWS.fullmatch(fold(text)))) or self.is_example(text):
            return tasks
        verb, is_twice = refusal["verb"].split()[0], refusal["what"].partition(" ")[0] in _ENDING
        named = self._examples.match(refusal["what"])
        return tuple(
            name
            for name in tasks
            if (name in self._ending and not is_twice) or (verb in self._words[name] and name in named)
        )

    def withdrawn(self, text: str) -> tuple[str, ...]:
        """The tasks that the text may be turning down, as "forget the transfer" does."""
        refusal = len(text) <= _LONGEST and _WITHDRAWS.fullmatch(fold(text))
        return self._examples.match(refusal["what"]) if refusal and not self.match(text) else ()

    def ends(self, plan: Plan, text: str) -> bool:
        """Whether the task is for ending something, and the text has its verb."""
        return plan.name in self._ending and words(plan.task.description)[0] in words(text)

    def is_example(self, text: str) -> bool:
        return fold(text) in self._whole

    def is_named(self, request: Request) -> bool:
        """Whether it rests on more than one word, which a name may share with an example by chance."""
        said = words(request.text)
        return any(said == [task] or len(self._words[task].intersection(said)) > 1 for task in request.tasks)

    def is_read_in_full(self, task: str, text: str, heard: Heard) -> bool:
        """Whether each word is courtesy, a value or a word of the task's examples, and none qualifies the rest."""
        whole: Any = _WHOLE.match(text)
        qualifiers = set(unread(text, whole))
        for word in unread(text):
            known = fold(word) in self._words[task]
            is_left = fold(word) in heard.unread or (fold(word) in heard._unused and fold(word) not in _GLUE)
            if not known and (word in qualifiers or is_left):
                return False
        return True

    def _by_opening(self, turn: Turn, text: str) -> tuple[str, ...]:
        """Long values drown a request's own words. So try its first words, if the slots account for the rest."""
        opening = len(text) <= _LONGEST and _FIRST_WORDS.match(fold(text))
        tasks = self.match(opening[0], strict=True) if opening else ()
        if opening and not tasks and (order := _ORDER.fullmatch(text)):
            # In "pay Bob back for lunch", what follows the name says little of the task.
            tasks, text = self.match(order[1], strict=True), order[1] + order[2]
        if len(tasks) != 1 or not (plan := self._plans[tasks[0]]).slots:
            return ()
        heard = plan.hear(turn, Frame(plan.name), text)
        return tasks if heard.values and len({*heard.unread} - self._words[plan.name]) <= 1 else ()

    def _clashes(self, turn: Turn, request: Request, clause: str) -> int:
        """How many slots the request and the clause both fill."""
        plan = self._plans[request.tasks[0]]
        first, second = (plan.hear(turn, Frame(plan.name), text).values for text in (request.text, clause))
        return len(first.keys() & second.keys()) if first != second else 0


def wants_another(text: str) -> bool:
    """Whether the text asks for one more of something, and so corrects nothing."""
    return bool(_ANOTHER.search(fold(text[:_LONGEST])))


def _verb_of(request: str) -> str:
    order = _ORDER.fullmatch(request)
    return order[1] if order else ""


def _clauses(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each starts and ends, and whether a joining word came before it. A text that quotes is left whole."""
    start, joined = 0, False
    for gap in _BREAK.finditer(text) if len(text) <= _LONGEST and not {*text} & {'"', "“"} else ():
        if gap.end() > gap.start() and (gap["joined"] or not gap[0].isspace() or text[gap.start() - 1] in ".?!"):
            yield start, gap.start(), joined
            start, joined = gap.end(), bool(gap["joined"])
    yield start, len(text), joined


def _samples(task: Task) -> list[str]:
    """The "Ana" of "pay Ana" is a value, and would make that name alone a request."""
    examples = list(task.examples)
    if any(isinstance(slot.kind, Text) for slot in task.slots):
        examples = [re.sub(r"(?<=[a-z\d] )[A-Z][a-z]+(?: [A-Z][a-z]+)*", "", example) for example in examples]
    samples = {fold(sample): sample for sample in (task.name.replace("_", " "), task.description, *examples)}
    return list(samples.values())
