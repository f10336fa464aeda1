"""A message cut into tokens, each of which remembers where it was typed. The kinds match patterns against these."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from turnchart.engine.text import find_numbers, words

_TOKEN = re.compile(
    r"""(?P<link>https?://\S*[\w/]|\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+)
      | (?P<ordinal>\d+)(?:st|nd|rd|th)\b
      | (?P<number>\d\d?(?=-\d\d?(?![\d/:.,-]\d|\d))|(?:(?<![\w.,!?)])\.)?\d+(?:[.,:/'’-]\d+)*)
      | (?P<word>[ap]\.m\b|[^\W\d_](?:[^\W_]|[\u0300-\u036f]|['’‘`´"](?=[^\W\d_]))*)
      | (?P<hyphen>(?<=\w)-(?=[^\W\d]))
      | \S""",
    re.I | re.X,
)


class Sentence:
    """`words` are folded, with numbers in digits and every ordinal as "3th". A mark is a token too."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_shouted = text.isupper()
        self.words: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        spelt = {numeral.start: numeral for numeral in find_numbers(text)}
        for match in _TOKEN.finditer(text):
            start, end = match.span()
            if match.lastgroup == "hyphen" or (self.ends and start < self.ends[-1]):
                continue
            if (numeral := spelt.get(start)) and numeral.end >= end:
                word, end = f"{numeral.value}{'th' * numeral.ordinal}", numeral.end
            else:
                word = _folded(match)
            self.words.append(word)
            self.starts.append(start)
            self.ends.append(end)
        self._plain = " ".join(self.words)
        self._offsets = [0, *accumulate(len(word) + 1 for word in self.words)]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, place: int) -> str:
        """The word there, or "" beyond either end."""
        return self.words[place] if 0 <= place < len(self.words) else ""

    def typed(self, first: int, stop: int | None = None) -> str:
        start, end = self.span(first, stop or first + 1)
        return self.text[start:end]

    def tidy(self, first: int, stop: int) -> str:
        return " ".join(self.typed(first, stop).split())

    def span(self, first: int, stop: int) -> tuple[int, int]:
        return self.starts[first], self.ends[stop - 1]

    def places(self, start: int, end: int) -> tuple[int, int]:
        """The tokens that a span of characters touches."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def before(self, place: int, count: int) -> str:
        return " ".join(self.words[max(place - count, 0) : place])

    def after(self, place: int, count: int) -> str:
        """The words from `place` on."""
        return " ".join(self.words[place : place + count])

    def is_capital(self, place: int) -> bool:
        return 0 <= place < len(self.words) and self.text[self.starts[place]].isupper()

    def is_joined(self, place: int) -> bool:
        """Whether the token follows the one before with no space."""
        return 0 < place < len(self.words) and self.text[self.ends[place - 1] : self.starts[place]] in ("", "-")

    def is_opening(self, place: int) -> bool:
        return self[place - 1] in ("", ".", "!", "?")

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int, int]]:
        """Each match of a `phrase` in the words, with its first token and the one after its last."""
        for match in pattern.finditer(self._plain):
            yield match, bisect_left(self._offsets, match.start()), bisect_left(self._offsets, match.end())


def phrase(pattern: str) -> re.Pattern[str]:
    """A pattern that matches whole tokens."""
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@lru_cache(maxsize=16)
def sentence(text: str) -> Sentence:
    """Every kind is given the same text, which is cut only once."""
    return Sentence(text)


def _folded(match: re.Match[str]) -> str:
    token = match[0]
    if match.lastgroup == "word":
        return token.lower() if token.isascii() and token.isalnum() else "".join(words(token)) or token
    if not token.isascii():
        token = "".join(str(unicodedata.decimal(char, char)) for char in token)
    return f"{token[:-2]}th" if match.lastgroup == "ordinal" else token.lower()
