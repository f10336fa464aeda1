"""Handlers and readers that say what was understood of a message, and ask before acting on it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from turnchart.engine import Action, Reading, Turn
from turnchart.flows.parts._questions import consent_reader, words_of
from turnchart.flows.parts._unread import Used, unread

ReportingReader = Callable[[Turn, str], tuple[Mapping[str, Any], Sequence[Used]] | None]
"""Gives an action, and the words that it used."""


class ReadBack(Action):
    """The user may be asking for a change, but their words leave doubt."""

    text: str


@frozen
class Check:
    name: str
    reader: ReportingReader
    questions: Mapping[str, str]

    def read(self, turn: Turn, text: str) -> Reading:
        if (found := self.reader(turn, text)) is None:
            return None
        action, used = found
        is_in_doubt = action["type"] in self.questions and unread(text, *used)
        return {"type": "read_back", "text": text} if is_in_doubt else action

    def has_a_question(self, turn: Turn) -> bool:
        found = self.reader(turn, turn.event.text)
        return found is not None and found[0]["type"] in self.questions

    def keep(self, turn: Turn) -> Turn:
        found = self.reader(turn, turn.event.text)
        return turn.note(self._note, found and found[0])

    def forget(self, turn: Turn) -> Turn:
        return turn.note(self._note, None)

    def prompt(self, turn: Turn) -> Turn:
        return turn.say(self.questions[turn.notes[self._note]["type"]], **self._payload(turn))

    def chip(self, action: str) -> Callable[[Turn], Iterator[tuple[str, Mapping[str, Any]]]]:
        def each(turn: Turn) -> Iterator[tuple[str, Mapping[str, Any]]]:
            if turn.notes[self._note]["type"] == action:
                yield "Yes", self._payload(turn)

        return each

    def answer(self, turn: Turn, text: str) -> Reading:
        """Never None, so that a model cannot answer for the user."""
        return consent_reader(turn.notes[self._note], "no", words_of(self.prompt))(turn, text) or "unsure"

    @property
    def _note(self) -> str:
        return f"ask_first.{self.name}"

    def _payload(self, turn: Turn) -> dict[str, Any]:
        return {name: value for name, value in turn.notes[self._note].items() if name != "type"}
