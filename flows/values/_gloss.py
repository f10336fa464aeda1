"""A message in the user's language, with the words that give values put into English, and the way back."""

from collections.abc import Collection

from attrs import frozen

from turnchart.engine.text import fold
from turnchart.flows.values import _german

_LONGEST = 5_000
_GLOSSES = {"de": _german.glosses}


@frozen
class Gloss:
    typed: str
    text: str
    changes: tuple[tuple[int, int, int, int], ...] = ()
    """The span of each expression in `text`, and then in `typed`."""

    def as_typed(self, phrase: str) -> str:
        """The user's own words for a part of `text`. A name keeps its "am" and its "Mai"."""
        if (start := self.text.find(phrase)) < 0:
            return phrase
        return self.typed[self._place(start, False) : self._place(start + len(phrase), True)]

    def _place(self, at: int, is_end: bool) -> int:
        shift = 0
        for start, end, typed_start, typed_end in self.changes:
            if at <= start:
                break
            if at < end:
                return typed_end if is_end else typed_start
            shift = typed_end - end
        return at + shift


def gloss(text: str, locale: str, kept: Collection[str] = ()) -> Gloss:
    """The folded words that are `kept`, such as those of a Choice's options, stay as they are."""
    glosses = _GLOSSES.get(locale.partition("-")[0])
    if glosses is None or len(text) > _LONGEST or '"' in text:
        return Gloss(text, text)
    if text.strip()[:1] in ("„", "»"):
        return Gloss(text, text.translate(dict.fromkeys(map(ord, "„“»«"), '"')))
    text = " ".join(text.split())
    english, changes, at = "", [], 0
    for start, end, word in glosses(text, locale):
        if fold(text[start:end]) not in kept:
            english += text[at:start]
            changes.append((len(english), len(english) + len(word), start, end))
            english, at = english + word, end
    return Gloss(text, english + text[at:], tuple(changes))


def in_english(text: str, locale: str) -> str:
    """`text` with its days, times and numbers as the English readers take them, if `locale` is German."""
    return gloss(text, locale).text
