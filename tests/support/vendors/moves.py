"""What a model does, apart from how its provider sends it."""

import json

from attrs import evolve, field, frozen

from support.provider import Answer


@frozen
class Move:
    text: str = field(default="", converter=lambda value: value if isinstance(value, str) else json.dumps(value))
    calls: tuple = ()
    """(name, arguments) pairs."""
    thinking: int = 0
    """Tokens spent before the answer. They count against the cap."""
    found: tuple = ()
    """The addresses that a search found."""
    cited: tuple = ()
    """Those of them that the text cites."""
    refusal: str = ""
    finish: str = ""
    """In the provider's own words. "length" stands for each one's word for a spent cap."""

    @property
    def tokens(self):
        return self.thinking + len(self.text) // 4 + 20 * len(self.calls)

    def within(self, cap):
        if cap is None or self.tokens <= cap:
            return self
        left = max(cap - self.thinking, 0)
        return evolve(self, text=self.text[: 4 * left], calls=(), thinking=min(self.thinking, cap), finish="length")

    @property
    def pieces(self):
        size = len(self.text) // 3 + 1
        return [self.text[start : start + size] for start in range(0, len(self.text), size)]


class RefusedError(Exception):
    def __init__(self, reason, answer):
        super().__init__(reason)
        self.answer = answer


def error(status, body):
    return Answer(status=status, body=json.dumps(body))


def events(found, *, named=False):
    """Server-sent events, with no closing [DONE]."""
    lines = ((f"event: {event['type']}\n" if named else "") + f"data: {json.dumps(event)}\n\n" for event in found)
    return Answer(tuple(lines), ending="close")


def nodes(schema):
    """Every object in a JSON value."""
    if isinstance(schema, dict):
        yield schema
    if isinstance(schema, dict | list):
        for value in schema.values() if isinstance(schema, dict) else schema:
            yield from nodes(value)
