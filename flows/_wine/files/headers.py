"""Matching a file's column names to our fields."""

import re
from collections.abc import Mapping

from turnchart.engine import InputError
from turnchart.engine.text import quoted, words

Names = Mapping[str, str]
"""For each field, the names that its column may have, best first and separated by commas."""

_LONGEST = 80
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_FILLER = {"wine", "the", "my", "of", "per", "each", "unit", "bottle", "btl", "in", "s"}
_UNITS = {"gbp", "eur", "usd", "aud", "nzd", "cad", "chf", "zar", "sek", "nok", "dkk", "jpy", "ml", "cl", "l"}
# "Price (total)" is not the price of a bottle, nor "Quantity (cases)" a count of them.
_OTHER_MEANINGS = {"case", "cases", "drunk", "consumed", "ordered"}


def squash(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(words(name[:_LONGEST]))


def find_columns(header: list[str], names: Names) -> dict[str, int]:
    """The index of each field's column. Asides and filler words count only where no name fits exactly."""
    found: dict[str, int] = {}
    for spellings in ([squash(name) for name in header], *zip(*map(_looser, header), strict=True)):
        first = {spelling: index for index, spelling in reversed(list(enumerate(spellings)))}
        for field, choices in names.items():
            fitting = (first[choice] for choice in choices.replace(" ", "").split(",") if choice in first)
            if field not in found and (free := [index for index in fitting if index not in found.values()]):
                found[field] = free[0]
    return found


def refuse_repeats(header: list[str], columns: Mapping[str, int]) -> None:
    for index in columns.values():
        if [name.casefold() for name in header].count(header[index].casefold()) > 1:
            raise InputError(f"Two columns are named {quoted(header[index])}. Rename or remove one.")


def _looser(name: str) -> tuple[str, str]:
    name = name[:_LONGEST]
    said = set(words(name))
    if said & _OTHER_MEANINGS or ("total" in said and said & {"price", "cost", "paid"}):
        return "", ""
    bare = [word for word in words(_ASIDE.sub(" ", name)) if word not in _UNITS]
    return "".join(bare), "".join(word for word in bare if word not in _FILLER)
