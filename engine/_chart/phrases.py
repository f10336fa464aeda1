"""A locale's words for yes, no, cancel and the like, each of which stands for the English that the readers know.

A message counts only if all of it is listed. So a negation, a condition or an unforeseen word is never passed over.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from attrs import frozen

from turnchart.engine._chart.wording import Wording
from turnchart.engine.text import words

WORDS = "words."
"""The key `words.go_back` lists the phrases that mean "go back". Those of `words.filler` mean nothing."""
YES, NO, MAYBE, _NOT, _FILLER = "yes", "no", "maybe", "not", "filler"

_AROUND_SECRETS = "secret."
"""The key `words.secret.password` lists words that count only where they name a secret or lead up to one."""

_LONGEST, _MOST_RUNS = 200, 8
_LABEL = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+){0,2}")
_ONLY_WORDS = re.compile(r"[\w\s\u0300-\u036f,.;:!?…'’—–👍-]*")
_PAUSE = re.compile(r"[,.;:!—–]")
_GAP = re.compile(r"\{\w+\}")
_DOUBT = re.compile(r"\?|…|\.\.")


@frozen
class Phrases:
    meanings: Mapping[tuple[str, ...], str]
    filler: frozenset[tuple[str, ...]]
    frames: Sequence[tuple[re.Pattern[str], str]]
    """Phrases with a placeholder, the longest first, each with its English."""
    glossary: Mapping[str, str]
    """The English for labels and for the words around a secret, by their lower case."""

    @classmethod
    def of(cls, tables: Sequence[Wording]) -> "Phrases | None":
        """A later table adds to the earlier ones, and may give one of their phrases another meaning."""
        given = [
            (" ".join(phrase.split()), key.removeprefix(WORDS).replace("_", " "))
            for table in tables
            for key, lines in table.items()
            if key.startswith(WORDS)
            for phrase in (lines if isinstance(lines, str) else ",".join(lines)).split(",")
            if words(phrase)
        ]
        labels = (pair for table in tables for pair in table.items() if pair[0][:1].isupper())
        glossary = {
            str(own).lower(): it.lower() for it, own in labels if _LABEL.fullmatch(it) and _LABEL.fullmatch(str(own))
        }
        glossary |= {
            own.lower(): it.removeprefix(_AROUND_SECRETS) for own, it in given if it.startswith(_AROUND_SECRETS)
        }
        given = [pair for pair in given if not pair[1].startswith(_AROUND_SECRETS)]
        listed = [(tuple(words(phrase)), meaning) for phrase, meaning in given if not _GAP.search(phrase)]
        framed = sorted((pair for pair in given if _GAP.search(pair[0])), key=lambda pair: -len(pair[0]))
        frames = [(re.compile("(.+)".join(map(re.escape, _GAP.split(it, 1))), re.I), english) for it, english in framed]
        filler = frozenset(phrase for phrase, meaning in listed if meaning == _FILLER)
        meanings = {phrase: meaning for phrase, meaning in listed if meaning != _FILLER}
        return cls(meanings, filler, frames, glossary) if given or glossary else None

    def knows(self, english: str) -> bool:
        return english in self.meanings.values()

    def meaning(self, text: str) -> str | None:
        """The English for the whole of `text`. A yes that is asked, trails off or comes with a no is "maybe"."""
        if len(text) > _LONGEST:
            return None
        return (self._whole(text) if _ONLY_WORDS.fullmatch(text) else None) or self._framed(text)

    def _whole(self, text: str) -> str | None:
        said = tuple(words(text)) or ((YES,) if "👍" in text else ())
        found = {self.meanings[said]} if said in self.meanings else self._each(said)
        if MAYBE in found or (YES in found and (len(found) > 1 or _DOUBT.search(text))):
            return MAYBE
        found -= {NO} if len(found) > 1 else set()  # "No, cancel"
        return found.pop() if len(found) == 1 else None

    def _framed(self, text: str) -> str | None:
        """What fills the placeholder is passed on as it was typed, unless it holds one of `words.not`."""
        for pattern, english in self.frames:
            if found := pattern.fullmatch(" ".join(text.split()).rstrip(".!? ")):
                if any(self.meanings.get((word,)) == _NOT for word in words(found[1])):
                    return None
                return found[1].join(_GAP.split(english, 1)) + "?" * text.rstrip().endswith("?")
        return None

    def opening(self, text: str) -> str | None:
        """What an answer with more after it comes to, if no reader can use the more."""
        first = self.meaning(_PAUSE.split(text[:_LONGEST], maxsplit=1)[0])
        return {YES: MAYBE, MAYBE: MAYBE, NO: NO}.get(first or "")

    def glosses(self, text: str) -> Iterator[str]:
        """`text` with one run of the glossary's words in English, for each run. Later runs may pass over two words."""
        if self.glossary:
            listed = "|".join(map(re.escape, sorted(self.glossary, key=len, reverse=True)))
            known = rf"(?<![^\s,(])(?:{listed})(?=[:=]|[,.;!?]*(?:\s|$))"
            for gap in ("", r"(?: [^\W\d]+){0,2}?"):
                for run in islice(re.finditer(rf"(?i){known}(?:{gap} +{known})*", text), _MOST_RUNS):
                    english = re.sub(rf"(?i){known}", lambda it: self.glossary.get(it[0].lower(), it[0]), run[0])
                    yield text[: run.start()] + english + text[run.end() :]

    def _each(self, said: tuple[str, ...]) -> set[str]:
        """The meanings of the longest phrases that make up `said`. There are none if any word is left over."""
        found, at = set(), 0
        while at < len(said):
            runs = (said[at:end] for end in range(len(said), at, -1))
            if not (phrase := next((run for run in runs if run in self.meanings or run in self.filler), None)):
                return set()
            if phrase not in self.filler:
                found.add(self.meanings[phrase])
            at += len(phrase)
        return found
