"""Bottle sizes, by name or by volume."""

import re
from decimal import Decimal

from turnchart.engine.text import words
from turnchart.flows._wine.values import LITRES
from turnchart.flows.values import InvalidValue

_LONGEST = 80
_OTHER_NAMES = {
    "Piccolo": "split, snipe, mini",
    "Demi": "half",
    "Standard": "regular, normal, full, ordinary, usual, std",
    "Litre": "liter, one litre, one liter",
    "Magnum": "mag",
    "Jeroboam": "double magnum",
    "Methuselah": "imperial, imperiale, mathusalem",
    "Balthazar": "balthasar",
    "Nebuchadnezzar": "nabuchodonosor",
}
SIZE_NAMES = {size.lower(): size for size in LITRES} | {
    name: size for size, names in _OTHER_NAMES.items() for name in names.split(", ")
}
_FILLER = {"a", "the", "it", "its", "is", "size", "sized", "bottle", "bottles", "bouteille", "btl", "please"}
_MILLILITRES = {size: Decimal(str(litres)) * 1000 for size, litres in LITRES.items()}
# A label rounds the piccolo's 187.5 ml either way.
_BY_VOLUME = {volume: size for size, volume in _MILLILITRES.items()} | {Decimal(n): "Piccolo" for n in (187, 188)}
_VOLUME = re.compile(
    r"(?P<number>-?[0-9]*[.,]?[0-9]+)[ -]?(?:(?P<unit>ml|cl|dl|l|(?:milli|centi|deci)?lit(?:re|er))s?\b|ltrs?\b|lt\b)?"
)
_PER_UNIT = {"m": 1, "c": 10, "d": 100, "l": 1000}


def read_size(text: str) -> str:
    """The key of `LITRES` that "magnum", "half bottle", "75 cl" or "Magnum (1,5 l)" means."""
    text = " ".join(text.lower().split())
    sizes = _sizes(text.replace("1/2", "half").replace("½", "half")) if len(text) <= _LONGEST else set()
    if len(sizes) == 1 and (size := sizes.pop()):
        return size
    listed = ", ".join(f"{size} ({litres:g} l)" for size, litres in LITRES.items())
    raise InvalidValue("That is not a bottle size I know. Choose from {options}.", options=listed)


def _sizes(text: str) -> set[str | None]:
    """What the name and each volume say, so that the caller can see whether they agree."""
    sizes = {_by_volume(volume) for volume in _VOLUME.finditer(text)}
    said = words(_VOLUME.sub(" ", text))
    if name := " ".join(word for word in said if word not in _FILLER):
        return sizes | {SIZE_NAMES.get(name)}
    return sizes or {"Standard" if "bottle" in said else None}


def _by_volume(volume: re.Match[str]) -> str | None:
    number = volume["number"]
    unit = (volume["unit"] or volume[0][len(number) :]).strip(" -")[:1]
    if unit == "m" and re.fullmatch(r"[0-9]{1,2}[.,][05]00", number):
        number = re.sub(r"[.,]", "", number)  # "1,500 ml"
    amount = Decimal(number.replace(",", "."))
    if unit:
        return _BY_VOLUME.get(amount * _PER_UNIT[unit])
    # "750", "75" and "0.75" can each mean one size only.
    return next(filter(None, (_BY_VOLUME.get(amount * scale) for scale in (1, 10, 1000))), None)
