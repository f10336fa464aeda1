"""The value to store for each field of a wine or a bottle, from text that is meant for that field alone."""

import re
from collections.abc import Mapping
from datetime import date, timedelta

from turnchart.engine import InputError, Refusal
from turnchart.engine.text import fold, tidy, words
from turnchart.flows._wine.sizes import read_size
from turnchart.flows._wine.values import MAX_LENGTH, TYPES
from turnchart.flows._wine.vintages import read_vintage
from turnchart.flows.parts import read_currency, read_date, read_price
from turnchart.flows.values import InvalidValue

LABELS = {
    "producer": "Producer",
    "wine_name": "Name",
    "vintage": "Vintage",
    "region": "Region",
    "appellation": "Appellation",
    "country": "Country",
    "type": "Type",
    "grapes": "Grapes",
    "size": "Size",
    "location": "Location",
    "source": "Source",
    "price": "Price",
    "currency": "Currency",
    "purchase_date": "Purchase date",
    "notes": "Notes",
    "consumed_on": "Date",
}
TYPE_NAMES = {fold(name): name for name in TYPES} | {
    **dict.fromkeys(("rouge", "tinto", "rosso"), "Red"),
    **dict.fromkeys(("blanc", "blanco", "bianco"), "White"),
    **dict.fromkeys(("rosado", "rosato", "pink"), "Rosé"),
    **dict.fromkeys(("fizz", "bubbly", "sparkling white", "sparkling rose", "sparkling red"), "Sparkling"),
    **dict.fromkeys(("port", "sherry", "madeira"), "Fortified"),
    "sweet": "Dessert",
}
_NEEDED = ("producer", "wine_name", "size")
_LONGEST_GRAPES = 255


def checked(name: str, text: str, today: date) -> dict[str, str]:
    """A price may bring its currency. "" empties a field. Raises InputError."""
    text = tidy(text.strip() if name == "notes" else " ".join(text.split()))
    if not text:
        if name in _NEEDED:
            raise InputError("This one is needed.")
        return {name: ""}
    if name == "price":
        price = read_price(text)
        return {name: price.amount, **({"currency": price.currency} if price.currency else {})}
    return {name: _value(name, text, today)}


def all_checked(texts: Mapping[str, str], today: date) -> dict[str, str] | Refusal:
    """The first bad value refuses them all. A price's own currency outranks the field's."""
    fields: dict[str, str] = {}
    for name, text in sorted(texts.items(), key=lambda item: item[0] == "price"):
        try:
            fields |= checked(name, text, today)
        except InputError as error:
            return refusal(error, name)
    return fields


def refusal(error: InputError, name: str | None = None) -> Refusal:
    worded = {**error.refusal.params, "cause_key": error.refusal.key} if isinstance(error, InvalidValue) else {}
    params = {**worded, "cause": str(error)}
    return Refusal("{label}: {cause}", {**params, "label": LABELS[name]}) if name else Refusal("bad_value", params)


def _value(name: str, text: str, today: date) -> str:
    match name:
        case "vintage":
            if vintage := read_vintage(f"vintage {text}", today.year):
                return vintage
            raise InputError("That is not a plausible vintage. Give one year, such as 2015, or NV.")
        case "type":
            if kind := TYPE_NAMES.get(" ".join(w for w in words(text[:80]) if w not in ("a", "the", "wine", "one"))):
                return kind
            raise InvalidValue("That is not a type of wine I know. Choose from {options}.", options=", ".join(TYPES))
        case "size":
            return read_size(text)
        case "currency":
            return read_currency(text)
        case "purchase_date" | "consumed_on":
            day = read_date(text, today)
            if day > today + timedelta(days=1):  # With no time zone given, the user may be a day ahead.
                raise InvalidValue("{day} is in the future.", day=day.isoformat())
            return day.isoformat()
    if len(text) > (limit := MAX_LENGTH.get(name, _LONGEST_GRAPES)):
        raise InvalidValue("Keep it to {limit} characters.", limit=limit)
    return ", ".join(filter(None, map(str.strip, re.split(r"[,;/&+]| and ", text)))) if name == "grapes" else text
