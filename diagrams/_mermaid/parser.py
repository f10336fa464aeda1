"""From tokens to a tree of statements. As in Mermaid, nothing has to separate two statements."""

import re
from collections.abc import Iterator
from itertools import pairwise

import attrs

from turnchart.diagrams._mermaid.characters import trim
from turnchart.diagrams._mermaid.lexer import Token
from turnchart.diagrams._mermaid.model import Kind
from turnchart.diagrams._mermaid.tokens import Type
from turnchart.engine import InputError

MAX_LEVELS = 64

_KINDS: dict[Type, Kind] = {Type.FORK: "fork", Type.JOIN: "join", Type.CHOICE: "choice"}
_TWO_WORDS = re.compile(r"\w+ \w", re.ASCII)
_QUOTED_LENGTH = 40


@attrs.frozen
class State:
    """A statement about one state, or one end of an arrow. Only a compound has a `body`."""

    id: str
    line: int
    kind: Kind | None = None
    descriptions: tuple[str, ...] = ()
    body: "list[Statement] | None" = None


@attrs.frozen
class Arrow:
    source: State
    target: State
    label: str


@attrs.frozen
class BareName:
    """`state x` alone, for which Mermaid draws nothing."""

    id: str
    line: int


@attrs.frozen
class Divider:
    """The `--` between two regions."""


@attrs.frozen
class Decoration:
    """A style, a direction, a floating note or a link."""


Statement = State | Arrow | BareName | Divider | Decoration


class Parser:
    def __init__(self, tokens: Iterator[Token], file: str) -> None:
        self._tokens = tokens
        self._file = file
        self._last = self._next = next(tokens)

    def diagram(self) -> tuple[int, list[Statement]]:
        """The line of the header, and the statements after it."""
        while self._accept(Type.NEWLINE):
            pass
        header = self._expect(Type.HEADER)
        statements: list[Statement] = []
        while self._next.type is not Type.END:
            statements += self._statement(level=0)
        return header.line, statements

    def _statement(self, level: int) -> list[Statement]:
        token = self._next
        match token.type:
            case Type.ID | Type.TERMINAL:
                return [self._state_or_arrow()]
            case Type.NAME:
                return self._named(level)
            case Type.ALIAS:
                return [self._aliased(level)]
            case Type.FORK | Type.JOIN | Type.CHOICE:
                kind = _KINDS[self._take().type]
                return [State(trim(token.text[: -len(f"<<{kind}>>")]), token.line, kind)]
            case Type.DIVIDER:
                self._take()
                return [Divider()]
            case Type.NOTE:
                return [self._note()]
            case Type.CLICK:
                return [self._click()]
            case Type.SETTING:
                self._take()
                return [Decoration()]
            case Type.NEWLINE:
                self._take()
                return []
            case _:
                raise self._unexpected("a state or a transition")

    def _state_or_arrow(self) -> State | Arrow:
        source = self._reference()
        target = self._reference() if self._accept(Type.ARROW) else None
        label = self._accept(Type.LABEL)
        text = trim(label.text[1:]) if label else ""
        if target:
            return Arrow(source, target, text)
        return attrs.evolve(source, descriptions=(text,))

    def _reference(self) -> State:
        token = self._accept(Type.TERMINAL) or self._expect(Type.ID)
        if self._accept(Type.CLASS_MARK):
            self._expect(Type.ID, "the name of a class")
        return State(trim(token.text), token.line)

    def _named(self, level: int) -> list[Statement]:
        words = [self._take()]
        while self._next.type is Type.NAME and self._next.line == words[0].line:
            words.append(self._take())
        if self._next.type is not Type.OPEN:
            return [BareName(word.text, word.line) for word in words]
        if any(_TWO_WORDS.match(f"{one.text} {other.text}") for one, other in pairwise(words)):
            raise self._error(words[0], 'a state\'s name is one word; for more, write: state "two words" as name {')
        return [State(words[-1].text, words[-1].line, body=self._body(level + 1))]

    def _aliased(self, level: int) -> State:
        alias = self._take()
        self._expect(Type.AS)
        id = self._expect(Type.ID).text
        if self._next.type is Type.OPEN:
            return State(trim(id), alias.line, descriptions=(alias.text,), body=self._body(level + 1))
        id, *more = id.split(":", 2)
        return State(trim(id), alias.line, descriptions=(trim(alias.text), *more[:1]))

    def _body(self, level: int) -> list[Statement]:
        brace = self._take()
        if level > MAX_LEVELS:
            raise self._error(brace, f"states are nested past the limit of {MAX_LEVELS} levels")
        statements: list[Statement] = []
        while not self._accept(Type.CLOSE):
            if self._next.type is Type.END:
                raise self._error(brace, "this '{' is never closed; its '}' needs a line of its own")
            statements += self._statement(level)
        return statements

    def _note(self) -> State | Decoration:
        note = self._take()
        if self._accept(Type.NOTE_TEXT):
            self._expect(Type.AS)
            self._expect(Type.ID, "the note's name")
            return Decoration()
        self._expect(Type.SIDE)
        subject = self._expect(Type.ID)
        if not self._accept(Type.NOTE_TEXT):
            raise self._error(note, "this note needs ': text' on its line, or 'end note' on a later one")
        return State(trim(subject.text), note.line, "state")

    def _click(self) -> Decoration:
        self._take()
        self._reference()
        if not self._accept(Type.HREF):
            self._expect(Type.STRING)
        self._expect(Type.STRING)
        self._expect(Type.NEWLINE)
        return Decoration()

    def _take(self) -> Token:
        self._last, self._next = self._next, next(self._tokens, self._next)
        return self._last

    def _accept(self, type: Type) -> Token | None:
        return self._take() if self._next.type is type else None

    def _expect(self, type: Type, wanted: str = "") -> Token:
        if self._next.type is not type:
            raise self._unexpected(wanted or type.value)
        return self._take()

    def _unexpected(self, wanted: str) -> InputError:
        token = self._next
        text = trim(token.text)
        found = repr(text[:_QUOTED_LENGTH]) if text else token.type.value
        return self._error(token, f"expected {wanted}, found {found}{self._advice()}")

    def _advice(self) -> str:
        token = self._next
        if token.type in (Type.RESERVED, Type.NOTE, Type.CLICK, Type.HREF) or self._last.type is Type.CLICK:
            return "; a word that Mermaid reserves cannot name a state"
        if token.type is Type.STRING:
            return '; to give a state a longer name, write: state "longer name" as name'
        if token.type is Type.INVALID and "\xa0" in token.text:
            return "; this line holds a no-break space, where Mermaid may need a plain one"
        if token.type is Type.INVALID and token.text.startswith("-"):
            return "; an arrow is -->, a name cannot hold a hyphen, and a label ends at a semicolon (write #59;)"
        if token.type is Type.INVALID and token.text.startswith(":"):
            return "; text must follow a colon, and a colon within a note is written #58;"
        return ""

    def _error(self, token: Token, cause: str) -> InputError:
        return InputError(f"{self._file}:{token.line}: {cause}")
