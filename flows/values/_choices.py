"""One of some options, and yes or no."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any

from attrs import field, frozen

from turnchart.engine import ChartError
from turnchart.flows.parts._answers import read_answer
from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.values._figures import figures
from turnchart.flows.values._kind import Found
from turnchart.flows.values._lexicon import FUNCTION, POLITE, is_ordinary
from turnchart.flows.values._sentence import Sentence, sentence

_Words = tuple[str, ...]
_CONDITION = re.compile(
    r"(?i)(?:but )?(?:only )?(?:if(?! possible| you (?:can|could))|unless|until|as long as|provided)\b"
)
_ONLY_ASKS = re.compile(r"(?i)(?:ok|okay|right|alright)\W+(?:(?:but|so) )?(?:wh(?:at|y|ich|en)|how)\b")


@frozen(init=False)
class Choice:
    """One of `options`, by its name, by one of its `synonyms`, or by a word that only it has."""

    options: tuple[str, ...]
    _names: Mapping[_Words, str] = field(hash=False, repr=False)
    _parts: Mapping[str, str] = field(hash=False, repr=False)
    _longest: int = field(repr=False)

    def __init__(self, *options: str, synonyms: Mapping[str, Iterable[str]] | None = None) -> None:
        if not options or not all(isinstance(option, str) and option.strip() for option in options):
            raise ChartError('A Choice takes its options as strings, as in Choice("debit", "credit").')
        if unknown := [option for option in synonyms or {} if option not in options]:
            raise ChartError(f"The Choice has synonyms for {unknown[0]!r}, which is not one of its options.")
        names = {
            _key(Sentence(synonym).words): option
            for option, others in (synonyms or {}).items()
            for synonym in ([others] if isinstance(others, str) else others)
        }
        own = {_key(Sentence(option.replace("_", " ")).words): option for option in options}
        uses = Counter(word for name in own for word in set(name))
        parts = {word: own[name] for name in own for word in name if uses[word] == 1 and _tells(word)}
        names |= {("".join(name),): option for name, option in own.items() if all(map(str.isalpha, name))} | own
        self.__attrs_init__(options, names, parts, max(map(len, names)))

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[str]]:
        said, first, hit = sentence(text), 0, False
        words = _key(said.words)
        counts = None
        while first < len(said):
            stops = range(min(first + self._longest, len(said)), first, -1)
            stop = next((stop for stop in stops if words[first:stop] in self._names), first + 1)
            option = self._names.get(words[first:stop])
            if option is None and words[first] in self._parts and (asked or not _in_a_name(said, first)):
                option = self._parts[words[first]]
            if option and stop == first + 1 and said[first].isdigit():
                counts = counts or {figure.start for figure in figures(text, today, asked)}
                option = option if said.starts[first] in counts else None
            elif option and all(word in FUNCTION for word in said.words[first:stop]):
                option = option if asked and _stands_alone(said, first, stop) else None
            if option:
                hit = True
                yield Found(*said.span(first, stop), option)
            first = stop
        if asked and not hit and (option := self._misspelt(text) or self._answered(text, today)):
            yield Found(0, len(text), option)

    def to_json(self, value: str) -> str:
        return value

    def from_json(self, data: Any) -> str:
        if data in self.options:
            return str(data)
        if isinstance(data, str) and (option := self._names.get(_key(sentence(data).words))):
            return option
        raise InvalidValue("Choose one of {options}.", options=", ".join(self.options))

    def show(self, value: str, locale: str = "en") -> str:
        return value

    def _answered(self, text: str, today: date) -> str | None:
        """ "Nope" picks the option "No"."""
        if ("yes",) not in self._names and ("no",) not in self._names:
            return None
        answer = next(YesNo().find(text, today, True), None)
        return self._names.get(("yes" if answer.value else "no",)) if answer else None

    def _misspelt(self, text: str) -> str | None:
        """The one long option that is a letter away from the whole text, and begins as it does."""
        from rapidfuzz.distance import OSA

        typed = text.strip(" .!").casefold()
        if len(typed) < 6 or not typed.replace(" ", "").isalpha() or is_ordinary(typed):
            return None
        near = [
            o
            for o in self.options
            if o.casefold()[:2] == typed[:2] and OSA.distance(typed, o.casefold(), score_cutoff=1) <= 1
        ]
        return near[0] if len(near) == 1 else None


@frozen
class YesNo:
    """A `bool`. Unasked, it is given by the words of its own name, as in "with subtitles" or "no subtitles"."""

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[bool]]:
        said = sentence(text)
        if not asked or not said:
            return
        if said.after(0, 2).rstrip(" .") in ("true", "false"):
            yield Found(0, len(text), said[0] == "true")
        elif (answer := read_answer(text)) and answer.kind in ("yes", "no") and (answer.rest or "?" not in text):
            if _CONDITION.match(answer.rest) or _ONLY_ASKS.match(text):
                return
            rest = text.rfind(answer.rest) if answer.rest else len(text)
            yield Found(said.starts[0], rest if rest > 0 else said.ends[0], answer.kind == "yes")

    def to_json(self, value: bool) -> bool:
        return value

    def from_json(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise InvalidValue("Answer yes or no.")
        return data

    def show(self, value: bool, locale: str = "en") -> str:
        return "yes" if value else "no"


def _key(words: Iterable[str]) -> _Words:
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _tells(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in FUNCTION and word not in ("class", "clas", "extra")


def _in_a_name(said: Sentence, place: int) -> bool:
    """As "France" is in "Paris, France" or "to France", where it does not stand for "Air France"."""
    beside = (said.is_capital(near) and not is_ordinary(said[near]) for near in (place - 1, place + 1))
    placed = said[place - 1] in ("to", "from", "in") or (said[place - 1] == "," and not is_ordinary(said[place - 2]))
    return said.is_capital(place) and (any(beside) or (placed and "change" not in said.before(place, 5)))


def _stands_alone(said: Sentence, first: int, stop: int) -> bool:
    others = said.words[:first][-4:] + said.words[stop : stop + 4]
    return all(word in POLITE or not word.isalnum() or word in ("option", "its", "you") for word in others)
