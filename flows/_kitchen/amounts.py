"""Quantities and units, as a cook says them."""

import re
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from turnchart.engine import InputError
from turnchart.engine.text import CARDINAL, fold, read_quantity

PIECE = "piece"
"""The unit of whatever is just counted."""

# Each measure's dimension, its size in grams or millilitres, and its other spellings. Spoons and cups are metric.
_MEASURES = {
    "g": ("mass", 1.0, "gram gramme gr"),
    "kg": ("mass", 1000.0, "kilo kilogram kilogramme"),
    "oz": ("mass", 28.349523125, "ounce"),
    "lb": ("mass", 453.59237, "pound"),
    "ml": ("volume", 1.0, "millilitre milliliter"),
    "cl": ("volume", 10.0, "centilitre centiliter"),
    "l": ("volume", 1000.0, "litre liter ltr"),
    "tsp": ("volume", 5.0, "teaspoon"),
    "tbsp": ("volume", 15.0, "tablespoon"),
    "cup": ("volume", 250.0, ""),
}
# Pints, quarts and gallons differ by country, so they are never converted.
_COUNTED = """can tin jar bottle carton bag box pack packet package tub tube bunch head clove slice stick bar loaf roll
    pinch sprig block case pint quart gallon piece"""
_PLURALS = {unit: unit + ("es" if unit.endswith(("x", "ch")) else "s") for unit in (*_COUNTED.split(), "cup")}
_PLURALS["loaf"] = "loaves"
_UNITS = {
    **{
        name + end: unit
        for unit, (*_, names) in _MEASURES.items()
        for name in (unit, *names.split())
        for end in ("", "s")
    },
    **{name: unit for unit, plural in _PLURALS.items() for name in (unit, plural)},
    **dict.fromkeys(("pc", "pcs", "each", "count", "unit", "units", "item", "items"), PIECE),
}
_NUMBER = (
    r"\d{1,6} \d/[1-9]\d?|\d{1,3}/[1-9]\d?|\d{0,6} ?[¼½¾⅓⅔⅛]|[1-9]\d{0,2}(?:,\d{3})+|"
    r"[1-9]\d{0,2} 0\d\d|\d{0,9}[.,]\d{1,6}|\d{1,9}|"
    rf"(?:zero|a couple(?: of)?|a pair of|half(?: an?)?|a half|a quarter(?: of a)?|three quarters of a|{CARDINAL})\b"
)
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_AMOUNT = (
    rf"(?:(?P<number>{_NUMBER})(?P<half> and a half)?|an?(?= (?:dozen|{_UNIT})\b))(?: more| extra)?(?P<dozen> dozen)?"
    rf"(?: ?(?P<unit>{_UNIT})\b\.?(?P<more> and a half)?| ?x)?"
)
_LEADING = re.compile(rf"{_AMOUNT}(?: more)?(?: of)?(?: (?P<name>.+))?", re.I)
_TRAILING = re.compile(rf"(?P<name>.+?)(?: x ?| \(|[,:] | (?=\d\S* ?(?:{_UNIT})$)){_AMOUNT}\)?", re.I)
_SHARE = re.compile(r"(half|a third|a quarter|two thirds|three quarters)(?: of)? (?:the|my|our) (.+)", re.I)
_VAGUE = re.compile(
    r"^(?:(?:some|an?|the|th[eo]se|my|our|any|more|another|a few|a little|a bit of|of|about|roughly|around) )+", re.I
)
_NO_AMOUNT = re.compile(r"half (?:and|&) half|7 ?up|(?:five|5) spice|00 flour|\d+ ?(?:%|percent)", re.I)
# Nobody weighs a thousandth of a gram, so "1,500 g" has only its English meaning.
_TWO_WAYS = re.compile(
    r"(?<!\d)(?<!\d[.,])([1-9]\d{0,2})(?:\.|,(?!\d{3} ?(?:gr?|gramm?e?s?|ml|millilit\w+)\b))(\d{3})(?![.,]?\d)", re.I
)


@frozen
class Item:
    name: str
    quantity: float | None = None
    unit: str | None = None


def read_item(text: str) -> Item:
    """ "2 kg of rice", "a dozen eggs", "milk x2". The name is empty for a bare amount."""
    text = text.strip()
    bare = _VAGUE.sub("", text)
    found = _LEADING.fullmatch(text) or _LEADING.fullmatch(bare) or _TRAILING.fullmatch(bare)
    if not found or _NO_AMOUNT.match(bare) or (number := read_quantity(found["number"] or "1")) is None:
        return Item(bare)
    quantity = (number + 0.5 * bool(found["half"] or found["more"])) * (12 if found["dozen"] else 1)
    return Item(_VAGUE.sub("", found["name"] or ""), round(quantity, 3), _UNITS.get((found["unit"] or "").lower()))


def read_share(text: str) -> tuple[float | None, str]:
    """ "Half of the rice" is 0.5 and "rice"."""
    found = _SHARE.fullmatch(text.strip())
    return (read_quantity(found[1]), found[2]) if found else (None, text)


def refuse_ambiguous(text: str) -> None:
    """ "1.000" is one in London and a thousand in Berlin."""
    if found := _TWO_WAYS.search(text):
        whole, rest = found.groups()
        decimal = f"{whole}.{rest}".rstrip("0").rstrip(".")
        fix = f"{whole}{rest} or {decimal}{'' if rest.endswith('0') else '0'}"
        raise InputError(f'"{found[0]}" could mean {whole}{rest} or {decimal}. Write {fix}.')


def convert(quantity: float, unit: str | None, into: str | None) -> float | None:
    """None if the two units measure different things."""
    if unit == into:
        return quantity
    one, other = (_UNITS.get(fold(name or PIECE), name) for name in (unit, into))
    if one == other:
        return quantity
    if one in _MEASURES and other in _MEASURES and _MEASURES[one][0] == _MEASURES[other][0]:
        return round(quantity * _MEASURES[one][1] / _MEASURES[other][1], 4)
    return None


def spell_item(row: Mapping[str, Any]) -> str:
    return f"{spell(row['quantity'], row['unit'])} {row['name']}".strip()


def spell(quantity: float | None, unit: str | None) -> str:
    if quantity is None:
        return ""
    name = "" if unit in (None, PIECE) else _PLURALS.get(unit, unit) if quantity > 1 else unit
    return f"{quantity:.10g} {name}".strip()
