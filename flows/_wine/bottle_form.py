"""The two steps of the bottle form."""

from collections.abc import Mapping
from datetime import timedelta

from turnchart.engine import InputError, Turn
from turnchart.engine.text import tidy
from turnchart.flows._wine.sizes import read_size
from turnchart.flows._wine.values import LITRES, MAX_LENGTH
from turnchart.flows.parts import read_currency, read_date, read_price
from turnchart.flows.parts.forms import Field, Form


def _size(text: str, values: Mapping[str, str], turn: Turn) -> str:
    return read_size(text)


def _short_text(text: str, values: Mapping[str, str], turn: Turn) -> str:
    text = tidy(" ".join(text.split()))  # As an import would, or an export would come back as another bottle.
    if not text:
        raise InputError("There is nothing readable in that.")
    if len(text) > MAX_LENGTH["location"]:
        raise InputError(f"Keep it to {MAX_LENGTH['location']} characters.")
    return text


def _price(text: str, values: Mapping[str, str], turn: Turn) -> Mapping[str, str]:
    price = read_price(text)
    submitted = getattr(turn.event, "currency", None)
    if price.currency and submitted and (other := read_currency(submitted)) != price.currency:
        raise InputError(f"The price is in {price.currency}, but the currency is {other}.")
    return {"price": price.amount, **({"currency": price.currency} if price.currency else {})}


def _currency(text: str, values: Mapping[str, str], turn: Turn) -> str:
    return read_currency(text)


def _purchase_date(text: str, values: Mapping[str, str], turn: Turn) -> str:
    today = turn.now.date()
    day = read_date(text, today)
    if day > today + timedelta(days=1):  # The clock is in UTC, and the user may be a day ahead.
        raise InputError(f"{day.isoformat()} is in the future.")
    return day.isoformat()


STEP1 = Form(
    "bottle_details",
    (
        Field("size", "Size", _size, required=True, default="Standard", choices=tuple(LITRES)),
        Field("location", "Location", _short_text, required=True),
        Field("source", "Source", _short_text),
    ),
    submit="bottle_next",
)
STEP2 = Form(
    "bottle_details",
    (
        Field("price", "Price", _price),
        Field("currency", "Currency", _currency, default="GBP", when=lambda values: "price" in values),
        Field("purchase_date", "Purchase date", _purchase_date),
    ),
    submit="bottle_submit",
    step=2,
)
