"""Which of the listed options a message picks."""

import re
from collections.abc import Sequence

from turnchart.engine.text import words

_LONGEST = 1000
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth"),
    *("seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"),
)
_FROM_THE_END = {"last": 1, "final": 1, "bottom": 1, "second last": 2, "next last": 2, "penultimate": 2}
_FILLER = {
    *("the", "a", "an", "that", "this", "it", "its", "is", "thats", "of", "to", "and", "for", "with", "me"),
    *("option", "number", "choice", "item", "pick", "choose", "select", "use", "take", "go", "want", "like"),
    *("i", "id", "ill", "would", "will", "mean", "meant", "lets", "please", "pls", "thanks", "ok", "okay", "yes"),
}
_REFUSALS = {"no", "not", "dont", "never", "none", "neither", "without"}


def read_option(text: str, labels: Sequence[str]) -> int | None:
    """The index that a whole label, a number, an ordinal, or words found in exactly one label pick."""
    said = words(text) if len(text) <= _LONGEST else []
    if not said:
        return None
    options = [words(label) for label in labels]
    if said in options:
        typed = [index for index, label in enumerate(labels) if label.casefold() == text.strip().casefold()]
        return _only(typed or [index for index, option in enumerate(options) if option == said])
    core = _core(words(re.sub(r"\bno\.? ?(?=[0-9]+\W*$)", "", text, flags=re.I)))  # "no. 2" is a number
    position = _position(core, len(labels))
    if position is not None:
        return position if 0 <= position < len(labels) and not re.match(r"\s*[-−]\d", text) else None
    if not core:
        return None
    whole = [index for index, option in enumerate(options) if _core(option) == core]
    # A bare "no" answers a question; it does not name "No Girls Winery".
    partial = [index for index, option in enumerate(options) if set(core) <= set(option) and set(core) - _REFUSALS]
    return _only(whole or partial)


def _core(said: list[str]) -> list[str]:
    core = [word for word in said if word not in _FILLER]
    return core[:-1] if len(core) > 1 and core[-1] == "one" else core


def _position(core: list[str], count: int) -> int | None:
    phrase = " ".join(core)
    if number := re.fullmatch(r"([0-9]{1,2})(?:st|nd|rd|th)?", phrase):
        return int(number[1]) - 1
    if phrase in _FROM_THE_END:
        return count - _FROM_THE_END[phrase]
    if phrase == "top":
        return 0
    return next((names.index(phrase) for names in (_NUMBERS, _ORDINALS) if phrase in names), None)


def _only(indexes: list[int]) -> int | None:
    return indexes[0] if len(indexes) == 1 else None
