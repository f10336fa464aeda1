"""The two steps of the bottle form, and the form for a wine that is entered by hand."""

import re
from collections.abc import Callable, Mapping

from turnchart.engine import InputError, Turn
from turnchart.flows._wine.checks import LABELS, checked
from turnchart.flows._wine.kinds import Quantity, Size, Vintage
from turnchart.flows._wine.values import LITRES, TYPES
from turnchart.flows.parts import read_currency, read_price
from turnchart.flows.parts.forms import Field, Form
from turnchart.flows.values import Choice, Date, InvalidValue, Money, Text

_USUAL_CURRENCY = "GBP"
_SHARES = re.compile(
    r"(?i)\b(?:mostly|mainly|with|plus|some|a little|(?:an? )?(?:bit|touch|splash|dash|blend|mix) of|wh\w+ever\b.*)\b"
    r"|\d+ ?%"
)


def _check(name: str) -> Callable[[str, Mapping[str, str], Turn], Mapping[str, str]]:
    def read(text: str, values: Mapping[str, str], turn: Turn) -> Mapping[str, str]:
        fields = checked(name, re.sub(r'^"([^"]+)"$', r"\1", text), turn.today)
        if not all(fields.values()):
            raise InputError("There is nothing readable in that.")
        return fields

    return read


def _grapes(text: str, values: Mapping[str, str], turn: Turn) -> Mapping[str, str]:
    """Without the words for their shares, as in "mostly Syrah with a little Viognier"."""
    return _check("grapes")(_SHARES.sub(",", text), values, turn)


def _price(text: str, values: Mapping[str, str], turn: Turn) -> Mapping[str, str]:
    fields = checked("price", text, turn.today)
    own, submitted = fields.get("currency"), getattr(turn.event, "currency", None)
    # A page sends back whatever the field showed, so only another currency was chosen.
    if own and submitted and (other := read_currency(submitted)) not in (own, _USUAL_CURRENCY, values.get("currency")):
        raise InvalidValue("The price is in {own}, but the currency is {other}.", own=own, other=other)
    return fields


def _currency(text: str, values: Mapping[str, str], turn: Turn) -> str:
    """A price that names its currency has set it already."""
    price = getattr(turn.event, "price", None)
    is_named = isinstance(price, str) and "currency" in values and values.get("price") and _names_currency(price)
    return values["currency"] if is_named else read_currency(text)


def _names_currency(price: str) -> bool:
    try:
        return bool(read_price(price).currency)
    except InputError:
        return False


def _text(name: str, help: str, required: bool = False) -> Field:
    return Field(name, LABELS[name], _check(name), required, kind=Text(), help=help)


STEP1 = Form(
    "bottle_details",
    (
        Field("size", "Size", required=True, default="Standard", choices=tuple(LITRES), kind=Size()),
        _text("location", "Say where the bottle will lie, such as Rack A or the garage.", required=True),
        _text("source", "Name the shop, or the person who gave it to you."),
        Field("quantity", "Bottles", kind=Quantity(), help="Say how many, such as six bottles or a case.", ask=False),
    ),
    submit="bottle_next",
)
STEP2 = Form(
    "bottle_details",
    (
        Field("price", "Price", _price, kind=Money(), help="Give the price of one bottle, such as 12.50 or €12.50."),
        Field("currency", "Currency", _currency, default=_USUAL_CURRENCY, when=lambda values: "price" in values),
        Field("purchase_date", "Purchase date", _check("purchase_date"), kind=Date(past=True)),
    ),
    submit="bottle_submit",
    step=2,
)
MANUAL = Form(
    "manual_entry",
    (
        _text("producer", "Name the estate or the brand that made it.", required=True),
        _text("wine_name", "Give the name on the label. If it has none, repeat the producer.", required=True),
        Field(
            "vintage", "Vintage", _check("vintage"), True, kind=Vintage(), help="Give the year, or NV if it has none."
        ),
        _text("region", "Say where it was grown, such as Rioja."),
        Field("wine_type", "Type", kind=Choice(*TYPES, synonyms={"Rosé": ["pink"], "Sparkling": ["fizz"]})),
        Field("grapes", LABELS["grapes"], _grapes, kind=Text(), help="Name its grapes, such as Syrah and Grenache."),
    ),
    submit="manual_submit",
)
