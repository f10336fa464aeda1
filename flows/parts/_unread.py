"""Whether a message was read in full.

The words that are safe to pass over are listed, and not those that are unsafe: a negation, a condition, reported speech
and a word that nobody foresaw are all simply left unread.
"""

import re

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, fold

Used = str | tuple[int, int] | re.Match[str]

_TOKEN = re.compile(r"(?:[^\W_]|['’‘`´ʼ\u0300-\u036f])+|(?<!\w)[-−](?=\d)|[^\w\s,.;:!…\"“”()—–\-\ufe0f]")
_HARMLESS = frozenset(
    map(fold, (*POLITE_OPENINGS, *POLITE_CLOSINGS, "the", "a", "an", "my", "our", "some", "of", "thanks a lot"))
)
_LONGEST_PHRASE = max(phrase.count(" ") for phrase in _HARMLESS) + 1
_POLITE_REQUEST = re.compile(r"(?:can|could|would|will) you")
_QUALIFIER = re.compile(
    r"\?|no|not|never|none|nothing|neither|nor|(?:do|does|did|is|are|was|were|has|have|ca|wo|could|would|should)nt"
    r"|almost|nearly|except|but|without|apart|besides|instead|only|or|if|unless|when|whenever|once|until|after|before"
    r"|provided|maybe|perhaps|might|would|should|could|later|said|says|kidding"
)


def unread(text: str, *used: Used) -> tuple[str, ...]:
    """The words of `text`, as typed, that a reader did not use and that could change its sense. Empty means none.

    The reader reports what it used as phrases, as (start, end) spans, or as matches. A match's groups may hold any
    text, so a word such as "if" or "except" in one stays unread. So does "?", unless it ends "can you ...".
    """
    tokens = list(_TOKEN.finditer(text))
    said = [fold(token[0]) or token[0] for token in tokens]
    covered, captured = bytearray(len(text)), bytearray(len(text))
    for one in used:
        if isinstance(one, str):
            start, end = _first_unused([fold(word) or word for word in _TOKEN.findall(one)], said, tokens, covered)
        else:
            start, end = one if isinstance(one, tuple) else one.span()
        _mark(covered, start, end)
        if isinstance(one, re.Match):
            for group in range(one.re.groups):
                _mark(captured, *one.span(group + 1))
    for at, token in enumerate(tokens):
        if all(covered[token.start() : token.end()]) and not (
            captured[token.start()] and _QUALIFIER.fullmatch(said[at])
        ):
            said[at] = ""
    left, at, is_request = [], 0, False
    while at < len(said):
        runs = (said[at : at + length] for length in range(_LONGEST_PHRASE, 0, -1))
        run = next((run for run in runs if " ".join(run) in _HARMLESS), None)
        is_request = is_request or bool(run and _POLITE_REQUEST.fullmatch(" ".join(run)))
        if said[at] == "?" and is_request:
            is_request = False
        elif said[at] and not run:
            left.append(tokens[at][0])
        at += len(run) if run else 1
    return tuple(left)


def qualifiers(text: str) -> tuple[str, ...]:
    """The words of free text, such as "if" and "not", that may hold a request back."""
    return unread(text, *re.finditer(r"(.+)", text))


def _first_unused(
    phrase: list[str], said: list[str], tokens: list[re.Match[str]], covered: bytearray
) -> tuple[int, int]:
    for at in range(len(said) if phrase else 0):
        if said[at : at + len(phrase)] == phrase and not covered[tokens[at].start()]:
            return tokens[at].start(), tokens[at + len(phrase) - 1].end()
    return 0, 0


def _mark(marks: bytearray, start: int, end: int) -> None:
    marks[start:end] = b"\1" * len(marks[start:end])
