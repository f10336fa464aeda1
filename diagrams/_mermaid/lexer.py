"""Cuts preprocessed text into tokens, in time that is linear in its length."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from turnchart.diagrams._mermaid.characters import LINE_ENDS
from turnchart.diagrams._mermaid.tokens import RULES, SCANNED_FOR, Mode, Rule, Type

_FLAGS = re.IGNORECASE | re.ASCII
# Where an id is due, text that starts with %% gives no token and leaves the mode as it is.
_COMMENT_MARK = Rule("%%")


class Token(NamedTuple):
    type: Type
    text: str
    line: int


def tokenize(text: str, line: int) -> Iterator[Token]:
    """The tokens of `text`, which starts at `line`. The last is END, or INVALID with the rest of its line."""
    lookouts = {mode: _Lookout(pattern, text) for mode, pattern in SCANNED_FOR.items()}
    last_line = line + text.rstrip().count("\n")
    modes, position = [Mode.TOP], 0
    while True:
        lookout = lookouts.get(modes[-1])
        pattern, rules = _compiled(modes[-1], lookout is not None and lookout.sees_it_from(position))
        found = pattern.match(text, position)
        if not found or not found.lastindex:
            break
        rule, lexeme = rules[found.lastindex - 1], found[0]
        if rule.type is Type.ID and lexeme.startswith("%%"):
            rule = _COMMENT_MARK
        elif rule.type is Type.ID:
            lexeme = lexeme.partition("%%")[0]
        if rule.type:
            yield Token(rule.type, lexeme, line)
        if rule.leaves:
            modes.pop()
        if rule.enters:
            modes.append(rule.enters)
        position += len(lexeme)
        line += lexeme.count("\n")
    if position < len(text):
        yield Token(Type.INVALID, text[position:].partition("\n")[0], line)
    else:
        yield Token(Type.END, "", last_line)


@cache
def _compiled(mode: Mode, scanning: bool) -> tuple[re.Pattern[str], list[Rule]]:
    rules = [rule for rule in RULES[mode] if scanning or not rule.scans]
    return re.compile("|".join(f"({rule.pattern})" for rule in rules), _FLAGS), rules


class _Lookout:
    """Tells whether a pattern starts on the rest of a line, searching each stretch of the text only once."""

    def __init__(self, pattern: str, text: str) -> None:
        self._pattern = re.compile(pattern, _FLAGS)
        self._text = text
        self._next = self._line_start = -1

    def sees_it_from(self, position: int) -> bool:
        if position > self._next:
            if found := self._pattern.search(self._text, position):
                self._next = found.start()
                self._line_start = max(self._text.rfind(end, position, self._next) for end in LINE_ENDS) + 1
            else:
                self._next = self._line_start = len(self._text)
        return position >= self._line_start
