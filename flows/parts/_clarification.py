"""A choice among options: what is asked, and which options a reply singles out."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import frozen
from pydantic import Field, StrictInt

from turnchart.engine import Action, Ambiguous, Reading, Turn
from turnchart.engine.text import CARDINAL, fold, pick
from turnchart.flows.parts._answers import read_answer

_LONGEST = 500
_NEAR = 0.05
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[' \u00a0\u202f](?=\d{3}\b)")
_LARGEST = re.compile(r"\b(?:(?:long|bigg?|larg)(?:e|er|est)?|(?:more|most) (?!expensive)\w+)\b")
_SMALLEST = re.compile(r"\b(?:(?:short|small)(?:er|est)?|(?:fewer|fewest|less|least) (?!expensive)\w+)\b")
_EMPTY = re.compile(r"\b(?:empty|blank)\b")
_ABOUT = re.compile(r"\b(about |around |roughly )?(\d[\d,]{0,11}(?:\.\d)?)(?: ?(k|thousand))?(?: words?)?\b")
_ALL = re.compile(rf"\b(?:both|all|each|every)(?: {CARDINAL})?\b")
_PRAISE = re.compile(r"\b(?:(?<!would )(?<!id )(?:like|love|prefer)|nice|best|better|lovely|great)\b")
_NONE = re.compile(r"(?:no )?(?:neither|none|nothing)(?: one)?(?: of (?:them|those|these))?(?: thanks| thank you)?")


class Choose(Action):
    """The user picks from the listed options. `numbers` are their places in the list, counted from 1."""

    numbers: tuple[StrictInt, ...] = Field(min_length=1)


@frozen
class Option:
    id: str
    label: str
    description: str = ""
    size: int | None = None
    """What "the longer one" and "about 80k" compare."""

    @property
    def caption(self) -> str:
        return f"{self.label} ({self.description})" if self.description else self.label


@frozen
class Question:
    text: str
    options: tuple[Option, ...]
    echoes: tuple[str, ...] = ()
    """Words of the request that an answer may repeat, as in "delete the second novel"."""
    several: bool = False
    """Whether "both" and "1 and 3" are answers."""

    def picked(self, text: str) -> tuple[int, ...]:
        """The indexes of the options that `text` singles out. It is empty if there is any doubt."""
        if len(fitting := self.fitting(text)) == 1:
            return fitting
        if not self.several or len(text) > _LONGEST:
            return ()
        if self._says_only(_ALL, text):
            return tuple(range(len(self.options)))
        parts = [self.fitting(part) for part in re.split(r",? and |, | & ", text)]
        return tuple(sorted({part[0] for part in parts})) if all(len(part) == 1 for part in parts) else ()

    def fitting(self, text: str) -> tuple[int, ...]:
        """The indexes of the options that `text` may mean, where it means one."""
        if len(text) > _LONGEST:
            return ()
        about, joined = " ".join(self.echoes), _SPACED_THOUSANDS.sub("", text)
        labels, captions = [one.label for one in self.options], [one.caption for one in self.options]
        return pick(text, labels, about=about) or pick(joined, captions, about=about) or self._by_size(joined)

    def _by_size(self, text: str) -> tuple[int, ...]:
        sizes = [option.size for option in self.options if option.size is not None]
        if len(sizes) < len(self.options) or not sizes:
            return ()
        margin = 0.0
        if self._says_only(_LARGEST, text):
            wanted: float = max(sizes)
        elif self._says_only(_SMALLEST, text):
            wanted = min(sizes)
        elif self._says_only(_EMPTY, text):
            wanted = 0
        elif (about := self._says_only(_ABOUT, text)) and (about[1] or about[3]):
            wanted, margin = float(about[2].replace(",", "")) * (1000 if about[3] else 1), _NEAR
        else:
            return ()
        return tuple(index for index, size in enumerate(sizes) if abs(size - wanted) <= wanted * margin)

    def _says_only(self, pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
        """The match, if the words around it would leave a pick standing."""
        found = pattern.search(text.lower())
        stands = found and pick(pattern.sub("sought", text.lower(), 1), ["sought"], about=" ".join(self.echoes))
        return found if stands else None


@frozen
class Clarification:
    """The handlers and guards of one choice. `question` builds it from the context."""

    question: Callable[[Turn], Question]
    is_request: Callable[[Turn, str], object]
    """Whether a text that picks no option is a new request, which then replaces the question."""
    destroys: Callable[[Turn], object] = lambda turn: False
    """Whether choosing destroys something. If it does, "the first one?" and "I like the first" do not count."""

    def chosen(self, turn: Turn) -> tuple[Option, ...]:
        """For the guards and handlers of `choose`. `turn.inferred` says whether a model did the choosing."""
        options = self.question(turn).options
        return tuple(options[number - 1] for number in turn.event.numbers)

    def prompt(self, turn: Turn) -> Turn:
        return turn.say("{text}", text=self.question(turn).text)

    def chips(self, turn: Turn) -> Iterator[tuple[str, Mapping[str, Any]]]:
        for number, option in enumerate(self.question(turn).options, 1):
            yield option.caption, {"numbers": [number]}

    def read(self, turn: Turn, text: str) -> Reading:
        question = self.question(turn)
        if self._is_unsure(turn, text):
            return "submit_text"
        if picked := question.picked(text) or question.picked(text.rstrip("? ")):
            return {"type": "choose", "numbers": [index + 1 for index in picked]}
        if 1 < len(fitting := question.fitting(text)) < len(question.options):
            return Ambiguous(
                [(question.options[at].caption, {"type": "choose", "numbers": [at + 1]}) for at in fitting]
            )
        answer = read_answer(text)
        if _NONE.fullmatch(fold(text[:_LONGEST])) or (answer and answer.kind == "no" and not answer.rest):
            # "Not the first one" and "the other one" narrow the choice, and do not give it up.
            return None if re.search(r"\b(?:not the|the other)\b", text, re.I) else "cancel"
        return "submit_text" if self.is_request(turn, text) else None

    def is_on_offer(self, turn: Turn) -> bool:
        question, numbers = self.question(turn), turn.event.numbers
        known = set(numbers) & set(range(1, len(question.options) + 1))
        return len(known) == len(numbers) and (question.several or len(numbers) == 1)

    def is_new_request(self, turn: Turn) -> bool:
        return bool(self.is_request(turn, turn.event.text)) and not self._is_unsure(turn, turn.event.text)

    def _is_unsure(self, turn: Turn, text: str) -> bool:
        question = self.question(turn)
        is_title = any(option.label.casefold() == text.strip().casefold() for option in question.options)
        said = fold(text[:_LONGEST])
        praises = any(all(it not in fold(one.caption) for one in question.options) for it in _PRAISE.findall(said))
        is_weak = ("?" in text or praises) and not is_title
        return is_weak and bool(self.destroys(turn) and question.picked(text.replace("?", "")))
