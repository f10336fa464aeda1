"""A choice among options: what is asked, and which options a reply singles out."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen
from pydantic import Field, StrictInt

from turnchart.engine import Action, Reading, Turn
from turnchart.engine.text import fold, words
from turnchart.flows.parts._answers import read_answer
from turnchart.flows.parts._options import read_option

_LONGEST = 500
_NEAR = 0.05
_THOUSANDS = re.compile(r"(?<=\d)[,.' \u00a0\u202f](?=\d{3}\b)")
_ASKS = re.compile(r"(?:is|are|was|does|did|has|should|which|what|whats|how|why)\b")
_LINKS = re.compile(r"\b(?:(?:which|that) (?:has|is)|called|named|titled|having|of (?:them|those|these|the two))\b")
_NUMBER_ONE = re.compile(r"one(?: please)?|.*\b(?:number|option|choice) one\b.*")
_FILLER = r"(?:(?:the|that|it|its|is|with|i|mean|meant|want|pick|choose|use|take|please|ok|okay|yes|of) ?)*"
_LARGEST = re.compile(rf"{_FILLER}(?:(?:long|bigg?|larg)(?:e|er|est)?|(?:more|most) \w+) ?{_FILLER}")
_SMALLEST = re.compile(rf"{_FILLER}(?:(?:short|small)(?:er|est)?|(?:fewer|fewest|less|least) \w+) ?{_FILLER}")
_EMPTY = re.compile(rf"{_FILLER}(?:empty|blank) ?{_FILLER}")
_ABOUT = re.compile(rf"{_FILLER}(about |around |roughly )?(\d{{1,9}}(?:p\d)?) ?(k|thousand)?(?: word)? ?{_FILLER}")
_ALL = re.compile(rf"{_FILLER}(?:both|all|each|every|them all|all (?:three|four|five)) ?{_FILLER}")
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
        return _read_choice(text, self)


@frozen
class Clarification:
    """The handlers and guards of one choice. `question` builds it from the context."""

    question: Callable[[Turn], Question]
    is_request: Callable[[Turn, str], object]
    """Whether a text that picks no option is a new request, which then replaces the question."""
    destroys: Callable[[Turn], object] = lambda turn: False
    """Whether choosing destroys something. If it does, "the first one?" is too unsure to count."""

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
        if self._is_unsure(turn, text):
            return "submit_text"
        if picked := self.question(turn).picked(text):
            return {"type": "choose", "numbers": [index + 1 for index in picked]}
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
        return "?" in text and not is_title and bool(self.destroys(turn) and question.picked(text))


def _read_choice(text: str, question: Question) -> tuple[int, ...]:
    if len(text) > _LONGEST:
        return ()
    if (index := _single(text, question)) is not None:
        return (index,)
    if not question.several:
        return ()
    if _ALL.fullmatch(_bare(text, question.echoes)):
        return tuple(range(len(question.options)))
    parts = [_single(part, question) for part in re.split(r",? and |, | & ", text)]
    return () if None in parts else tuple(sorted({index for index in parts if index is not None}))


def _single(text: str, question: Question) -> int | None:
    options = question.options
    if named := [index for index, option in enumerate(options) if fold(option.label) == fold(text) != ""]:
        return named[0] if len(named) == 1 else None
    if _ASKS.match(fold(text)) or re.match(r"\s*[-−]\d", text):
        return None
    said = _bare(text, question.echoes)
    for names in ([option.label for option in options], [option.caption for option in options]):
        if (index := read_option(said, [_bare(name, question.echoes) for name in names])) is not None:
            return index
    return _by_size(said, [option.size for option in options])


def _bare(text: str, echoes: Sequence[str]) -> str:
    """Folded, with whole numbers, no plurals, and none of the words that point at no option in particular."""
    text = re.sub(r"(?<=\d)\.(?=\d ?k\b)", "p", _THOUSANDS.sub("", text), flags=re.I)
    text = fold(re.sub(r"\bno\.? ?(?=\d+\W*$)", "", text, flags=re.I))
    # "That one" is not option one.
    dropped = {*words(" ".join(echoes)), *(() if _NUMBER_ONE.fullmatch(text) else ("one", "ones"))}
    kept = (word for word in _LINKS.sub("", text).split() if word not in dropped)
    return " ".join("word" if word == "words" else word for word in kept)


def _by_size(said: str, given: list[int | None]) -> int | None:
    sizes = [size for size in given if size is not None]
    if len(sizes) < len(given) or not sizes:
        return None
    if _LARGEST.fullmatch(said):
        fits = [size == max(sizes) for size in sizes]
    elif _SMALLEST.fullmatch(said):
        fits = [size == min(sizes) for size in sizes]
    elif _EMPTY.fullmatch(said):
        fits = [size == 0 for size in sizes]
    elif (about := _ABOUT.fullmatch(said)) and (about[1] or about[3]):
        wanted = float(about[2].replace("p", ".")) * (1000 if about[3] else 1)
        fits = [abs(size - wanted) <= wanted * _NEAR for size in sizes]
    else:
        return None
    return fits.index(True) if fits.count(True) == 1 else None
