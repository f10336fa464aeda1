"""The slots that a message is shared among, and what each has been given so far."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from attrs import define, field, frozen

from turnchart.engine import Refusal
from turnchart.flows.values._cues import Profile, profile, topic_words
from turnchart.flows.values._kind import Kind
from turnchart.flows.values._lexicon import FUNCTION, QUALITIES, is_verb, listed, stem
from turnchart.flows.values._sentence import Sentence
from turnchart.flows.values._stance import Stance, stances, told
from turnchart.flows.values._text import Text

CORRECTIONS = listed("no nope sorry actually instead rather change switch make mean meant wait oops typo correction")
ONE_ONLY = Refusal("I can take only one. Which is it?")


@frozen
class Wanted:
    """A slot to fill. `about` is its label, question or description, whose words tell it from others of its kind."""

    name: str
    kind: Kind[Any] = field(factory=Text)
    about: str = ""

    @property
    def _profile(self) -> Profile:
        return profile(self.name, self.about)


@define
class Share:
    said: Sentence
    wanted: Sequence[Wanted]
    today: date
    asked: Wanted | None
    before: Mapping[str, Any]
    topic: str
    values: dict[str, Any] = field(factory=dict)
    problems: dict[str, Refusal] = field(factory=dict)
    used: set[int] = field(factory=set)
    """The tokens that have been read."""
    set_aside: set[int] = field(factory=set)
    """The tokens of values that are denied, asked about or hedged."""
    guessed: bool = False
    labelled: bool = False
    """Whether the message said which slot some text is for."""
    stance: list[Stance] = field(init=False)
    known: frozenset[str] = field(init=False)
    """The stems of the words that the task and its slots use."""
    corrects: bool = field(init=False)
    amends: bool = field(init=False)
    """Whether it is plainly about an earlier answer, as "sorry, I meant Bob" is."""

    def __attrs_post_init__(self) -> None:
        self.stance = stances(self.said)
        self.known = topic_words(self.topic).union(*(slot._profile.cues for slot in self.wanted))
        if self.asked is None and not self.before:  # an opening request may well be a question, or tell its story
            self.stance = ["said" if stance == "asked" else stance for stance in self.stance]
        else:
            for place in told(self.said, self.asked._profile.cues if self.asked else frozenset()):
                self.stance[place] = "asked" if self.stance[place] == "asked" else "told"
        self.corrects = not CORRECTIONS.isdisjoint(self.said.words)
        self.amends = not {"meant", "change", "correction"}.isdisjoint(self.said.words)

    def give(self, slot: Wanted, first: int, stop: int, value: Any, problem: Refusal | None = None) -> None:
        self.used.update(range(first, stop))
        if problem is None:
            self.values[slot.name] = value
        else:
            self.values.pop(slot.name, None)
            self.problems[slot.name] = problem

    @property
    def asks_for_text(self) -> bool:
        return self.asked is not None and isinstance(self.asked.kind, Text)

    def is_free(self, place: int) -> bool:
        return place not in self.used and place not in self.set_aside and self.stance[place] == "said"

    def is_plain(self, place: int) -> bool:
        """Whether the word names nothing, or only what the task is about."""
        word = self.said[place]
        common = word in FUNCTION or word in QUALITIES or is_verb(word)
        return common or stem(word) in self.known or not word[0].isalnum()

    def is_given(self, slot: Wanted) -> bool:
        return slot.name in self.values or slot.name in self.problems

    def settle(self, tied: Sequence[Wanted]) -> list[Wanted]:
        """Which slot a value is for, when no word says. Several mean that it could be any of them."""
        if self.asked and self.asked in tied and not any(map(self._is_amended, tied)):
            return [self.asked]
        filled = [slot for slot in tied if slot.name in self.before]
        empty = [slot for slot in tied if slot.name not in self.before]
        return (
            filled if filled and (self.asked is None or not empty or any(map(self._is_amended, filled))) else empty[:1]
        )

    def _is_amended(self, slot: Wanted) -> bool:
        return slot.name in self.before and slot is not self.asked and self.amends


def which_slot(slots: Sequence[Wanted]) -> Refusal:
    return Refusal(
        "Say which that is for: {slots}.", {"slots": ", ".join(slot.name.replace("_", " ") for slot in slots)}
    )
