"""Cutting a message into words, and telling the talk around a wine from its name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from attrs import frozen

from turnchart.flows._wine.names import ARTICLES, name_words
from turnchart.flows._wine.reference.lists import vocabulary
from turnchart.flows._wine.values import EARLIEST_VINTAGE

LINKS = ARTICLES | {"and", "of", "y", "e"}
"""Words that join the parts of a name and say nothing themselves."""

_WORD = re.compile(r"[^\W_]+(?:['’‘`´ʼ][^\W_]+)*|&")
_NON_VINTAGE = re.compile(r"\b(?:n[./]v\b\.?|non[- ]?vintage\b)", re.IGNORECASE)
_AMOUNT = re.compile(
    r"[$£€] ?\d[\d.,]{0,9}|\b\d[\d.,]{0,9} ?(?:%(?: ?(?:vol|abv))?|[$£€]"
    r"|(?:[mc]?l|bottles?|euros?|dollars|pounds|x)\b)",
    re.IGNORECASE,
)
_SHORT_YEAR = re.compile(r"(?<!\w)['’‘](\d\d)\b(?!['’])")
_SHORT_TITLES = {
    "Château ": re.compile(r"\b(?:ch\.? |chat\. |ch\.)(?=\w)", re.IGNORECASE),
    "Domaine ": re.compile(r"\b(?:dom\. ?(?!p[eé]r)|dne\.? )(?=\w)", re.IGNORECASE),
}
_GLUED_YEAR = re.compile(r"(?<=[^\W\d_]{3})(?=(?:19|20)\d\d\b)")


@frozen
class Token:
    word: str
    """Folded for comparison."""
    text: str
    """As typed, after whatever parted it from the word before. Empty for the rest of a word such as d'Yquem."""
    capital: bool
    filler: bool
    line: int = 0

    @property
    def dated(self) -> bool:
        """Whether it has the shape of a vintage, plausible or not."""
        return self.word == "nv" or (len(self.word) == 4 and self.word.isdecimal() and "1800" <= self.word < "3000")


def tokenize(line: str, year: int) -> list[Token]:
    """The words of `line`, without prices and volumes, and with '15 and non-vintage in their plain forms."""
    line = _AMOUNT.sub(" ", _NON_VINTAGE.sub("NV", unicodedata.normalize("NFC", line)))
    line = _SHORT_YEAR.sub(lambda digits: str(year - (year - int(digits[1])) % 100), _GLUED_YEAR.sub(" ", line))
    for title, short in _SHORT_TITLES.items():
        line = short.sub(title, line)
    found = list(_WORD.finditer(line))
    mixed_case = not line.isupper()
    tokens: list[Token] = []
    row = 0
    for at, match in enumerate(found):
        gap = line[found[at - 1].end() : match.start()] if at else ". "
        row += "\n" in gap
        capital = mixed_case and match[0][0].isupper()
        before_capital = mixed_case and at + 1 < len(found) and found[at + 1][0][0].isupper()
        text = (gap if at and len(gap) < 4 and gap.isprintable() else " ") + match[0]
        for word in name_words(match[0]):
            if word not in vocabulary("filler") or word == "of" or match[0] == "&":
                filler = False
            elif word == "and":
                filler = not before_capital
            elif any(mark in gap for mark in ".!?:"):
                filler = not (capital and before_capital and word in vocabulary("praise"))
            else:
                filler = not capital or word in ("i", "im", "ive", "id", "ill")
            tokens.append(Token(word, text, capital, filler, row))
            text = ""
    return tokens


def stretches(tokens: Sequence[Token], kept: Iterable[int] = ()) -> list[list[int]]:
    """The positions of each run of words between fillers. Those in `kept` are known to be part of a name."""
    kept = set(kept)
    runs: list[list[int]] = [[]]
    for at, token in enumerate(tokens):
        if token.filler and at not in kept:
            runs.append([])
        else:
            runs[-1].append(at)
    return [run for run in runs if run]


def vintage(tokens: Sequence[Token], year: int, named: Iterable[int] = ()) -> str | None:
    """The last plausible year, or NV, that is not among the `named` positions."""
    named = set(named)
    for at in reversed(range(len(tokens))):
        word = tokens[at].word
        before = [token.word for token in tokens[max(at - 2, 0) : at]]
        if at in named or not tokens[at].dated:
            continue
        if word == "nv":
            return "NV"
        # "Bought in 2020" and "since 1844" date something else.
        other = before and (before[-1] in vocabulary("founded") or (before[-1] == "in" and before[0] != "made"))
        if not other and EARLIEST_VINTAGE <= int(word) <= year + 1:
            return word
    return None


def spelling(tokens: Sequence[Token], positions: Sequence[int]) -> str:
    """The user's own words at those positions."""
    text = "".join(tokens[at].text for at in positions).strip(" ,;:.-–/!?\"“”')")
    return text + ")" * (text.count("(") > text.count(")"))
